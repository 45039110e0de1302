// What a handler is given, and what it gives back.

import type {
  CallToolResult,
  ElicitRequestFormParams,
} from "@modelcontextprotocol/server";
import type { Payload } from "./payload.js";

export interface Context<
  Env = Record<string, string | undefined>,
  State = undefined,
> {
  /** The variables that the spec declares. Reading a required one that is unset throws. */
  env: Env;
  /** What `setup` returned. */
  state: State;
  /** Aborted when the call times out or its client gives up. */
  signal: AbortSignal;
  /** Who signed in with OAuth. Nobody has on stdio, or with the shared token. */
  caller: Caller | undefined;
  /** Reports how far the work is, if the client asked for that. */
  progress(done: number, total?: number, message?: string): Promise<void>;
  /** True only if the user accepted. It throws if the client cannot ask. */
  confirm(message: string): Promise<boolean>;
  /** Has the user fill in a flat form. Undefined if they decline. */
  ask<Answer = FormValues>(
    message: string,
    schema: Form,
  ): Promise<Answer | undefined>;
}

export type Form = ElicitRequestFormParams["requestedSchema"];
export type FormValues = Record<string, string | number | boolean | string[]>;

/** What the caller's verified token says. The token itself is never handed on. */
export interface Caller {
  subject: string | undefined;
  clientId: string | undefined;
  scopes: string[];
  claims: Record<string, unknown>;
}

/** What the context also has if the tool declares `http` or `command`. */
export interface Runner<Args> {
  /** Makes the tool's declared request, or runs its declared command, with `args`. */
  run(args: Args): Promise<Payload>;
}

/** The result of a tool that has no output schema: text, or the whole result. */
export type Reply = string | CallToolResult;

/** Any handler. The manifest vouches for its arguments and its variables. */
export type AnyHandler = (args: never, context: never) => unknown;
