// What a handler is given, and what it gives back.

import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Env } from "../env.js";
import type { Payload } from "./payload.js";

export interface Context {
  /** The variables that the spec declares. Reading a required one that is unset throws. */
  env: Env;
  /** Aborted when the call times out or its client gives up. */
  signal: AbortSignal;
  /** Who signed in with OAuth. Nobody has on stdio, or with the shared token. */
  caller: Caller | undefined;
}

/** What the caller's verified token says. The token itself is never handed on. */
export interface Caller {
  subject: string | undefined;
  clientId: string | undefined;
  scopes: string[];
  claims: Record<string, unknown>;
}

export interface ActionContext<Args> extends Context {
  /** Makes the tool's declared request, or runs its declared command, with `args`. */
  run(args: Args): Promise<Payload>;
}

/** The result of a tool that has no output schema: text, or the whole result. */
export type Reply = string | CallToolResult;

/** Any handler. The tool's schema vouches for its arguments. */
export type AnyHandler = (
  args: never,
  context: ActionContext<object>,
) => unknown;
