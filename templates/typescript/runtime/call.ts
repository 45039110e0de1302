// One tool call, from its raw arguments to its result.

import type { CallToolResult } from "@modelcontextprotocol/server";
import { handlers, perform } from "../tools.js";
import type { Caller } from "./context.js";
import type { Tool } from "./manifest.js";
import { MARGIN_BYTES, type Payload, WHOLE_BYTES, relay } from "./payload.js";
import { finish, toErrorResult, toResult } from "./reply.js";
import { env } from "./settings.js";
import type { Arguments } from "./template.js";
import { faults, fillDefaults, roundedInteger } from "./validation.js";

export async function call(
  tool: Tool,
  args: Arguments,
  cancelled: AbortSignal,
  caller: Caller | undefined,
): Promise<CallToolResult> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const stopped = new Promise<never>((_resolve, reject) => {
    const stop = (message: string): void => {
      reject(new Error(message));
      controller.abort();
    };
    const seconds = tool.timeoutSeconds;
    timer = setTimeout(
      stop,
      seconds * 1000,
      `The call timed out after ${seconds} s.`,
    );
    cancelled.addEventListener("abort", () => stop("The call was cancelled."));
  });
  try {
    cancelled.throwIfAborted();
    const output = await Promise.race([
      stopped,
      run(tool, args, controller.signal, caller),
    ]);
    return finish(tool, toResult(tool, output));
  } catch (error) {
    return finish(tool, toErrorResult(error));
  } finally {
    clearTimeout(timer);
  }
}

async function run(
  tool: Tool,
  args: Arguments,
  signal: AbortSignal,
  caller: Caller | undefined,
): Promise<unknown> {
  check(tool, args);
  const act = (given: object, limit: number): Promise<Payload> => {
    if (!tool.action)
      throw new Error("The tool declares no `http` or `command`.");
    return perform(tool.action, given as Arguments, limit, signal);
  };
  const load = handlers.get(tool.definition.name);
  if (!load) return relay(tool, await act(args, tool.maxBytes + MARGIN_BYTES));
  const { handler } = await load();
  const limit = Math.max(WHOLE_BYTES, tool.maxBytes);
  return handler(args as never, {
    env,
    signal,
    caller,
    run: async (given) => (await act(given, limit)).whole(),
  });
}

function check(tool: Tool, args: Arguments): void {
  const schema = tool.inputCheck ?? tool.definition.inputSchema;
  let found = faults(schema, args);
  if (!found) {
    fillDefaults(args, schema, schema);
    const rounded = roundedInteger(args);
    found =
      rounded &&
      `- ${rounded}: too large to keep exact; it needs to be a string`;
  }
  if (found)
    throw new Error(`Invalid arguments for ${tool.definition.name}:\n${found}`);
}
