// One tool call, from its raw arguments to its result.

import type { CallToolResult, Progress } from "@modelcontextprotocol/server";
import type { Job } from "./action.js";
import { fix, prepare, repair } from "./arguments.js";
import type { Context, Runner } from "./context.js";
import { explain, logFailure } from "./failure.js";
import { type Question, asking } from "./form.js";
import { forHandler, fromHandler } from "./json.js";
import { hide } from "./logs.js";
import type { Tool } from "./manifest.js";
import { type Payload, whole } from "./payload.js";
import { relay, textBlock, toResult } from "./result.js";
import type { Calls, Client, Runtime } from "./runtime.js";
import type { Secrets } from "./secrets.js";
import { type Arguments, Values } from "./template.js";

/** Takes what a running call has for its client. */
export interface Audience {
  progress(progress: Progress): Promise<void>;
  ask(question: Question): Promise<unknown>;
}

const NOBODY: Audience = {
  progress: async () => {},
  ask: () =>
    Promise.reject(new Error("A resource cannot ask the user a question.")),
};

/** Runs a call that has nothing for its client but its result. */
export function runAlone(
  runtime: Runtime,
  tool: Tool,
  args: Arguments,
  client: Client,
  signal: AbortSignal,
): Promise<CallToolResult> {
  signal.throwIfAborted();
  const call = new Call(runtime, tool, client, NOBODY);
  signal.addEventListener("abort", () => call.cancel());
  return call.answer(args);
}

export const start: Calls["start"] = (
  runtime,
  tool,
  args,
  { client, mcpReq },
) => runAlone(runtime, tool, args, client, mcpReq.signal);

export class Call {
  readonly #secrets: Secrets;
  readonly #controller = new AbortController();
  #fail: ((error: Error) => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #deadline = 0;
  #isOver = false;
  #openRuns = 0;
  /** One question is asked at a time. */
  #questions: Promise<unknown> | undefined;
  /** The latest run of the tool's action. */
  #job: Job | undefined;
  #notes: string[] = [];

  constructor(
    private readonly runtime: Runtime,
    private readonly tool: Tool,
    private readonly client: Client,
    private readonly audience: Audience,
  ) {
    const own = client.settings.callersSecrets();
    own?.forEach(hide);
    this.#secrets = own ? runtime.secrets.and(own) : runtime.secrets;
  }

  async answer(args: Arguments): Promise<CallToolResult> {
    const { tool } = this;
    try {
      const output = await new Promise((resolve, reject) => {
        this.#fail = reject;
        this.#startClock(tool.timeoutSeconds * 1000);
        this.#run(args).then(resolve, reject);
      });
      const result = toResult(tool, output, this.#secrets);
      const notes = this.#notes.join("\n");
      // In a block of their own, so that the first stays pure JSON.
      if (notes) result.content.push(textBlock(tool, notes, this.#secrets));
      return result;
    } catch (error) {
      return {
        content: [textBlock(tool, explain(error), this.#secrets)],
        isError: true,
      };
    } finally {
      this.#isOver = true;
      clearTimeout(this.#timer);
      // No timeout would end what a handler started and did not wait for.
      if (this.#openRuns > 0) this.#controller.abort();
    }
  }

  cancel(message = "The call was cancelled."): void {
    if (this.#isOver) return;
    this.#fail?.(new Error(message));
    this.#controller.abort();
  }

  #startClock(milliseconds: number): void {
    this.#deadline = Date.now() + milliseconds;
    this.#timer = setTimeout(() => {
      const output = this.#job?.outputSoFar?.() ?? "";
      this.cancel(
        `The call timed out after ${this.tool.timeoutSeconds} s.\n${output}`.trimEnd(),
      );
    }, milliseconds);
  }

  async #run(given: Arguments): Promise<unknown> {
    const { tool, runtime } = this;
    const args = fix(tool, prepare(tool, given), this.client.settings);
    const load = runtime.handlers.tools.get(tool.definition.name);
    if (!load) {
      const needsWhole = tool.definition.outputSchema !== undefined;
      return relay(tool, await this.#perform(args, needsWhole));
    }
    const state = await runtime.handlers.state?.get(runtime.settings.env());
    const context = this.#context(state);
    try {
      const { handler } = await runtime.load(load);
      // A call that was given up while it waited for `setup` must not start now.
      this.#controller.signal.throwIfAborted();
      const output = await handler(forHandler(args) as never, context as never);
      return typeof output === "string" ? output : fromHandler(output);
    } catch (error) {
      if (!this.#isOver) logFailure(tool.definition.name, error);
      throw error;
    }
  }

  #context(state: unknown): Context<object, unknown> & Runner<object> {
    return {
      env: this.client.settings.env(),
      state,
      signal: this.#controller.signal,
      caller: this.client.caller,
      progress: async (progress, total, message) => {
        if (this.#isOver) return;
        await this.audience.progress({
          progress,
          total,
          message: message && this.#secrets.redact(message),
        });
      },
      ...asking((question) => {
        const answer = Promise.allSettled([this.#questions]).then(() =>
          this.#ask(question),
        );
        return (this.#questions = answer);
      }),
      run: async (own) => {
        const repaired = repair(this.tool, fromHandler(own) as Arguments);
        const args = fix(this.tool, repaired, this.client.settings);
        this.#openRuns += 1;
        return whole(
          await this.#perform(args, true).finally(() => (this.#openRuns -= 1)),
        );
      },
    };
  }

  /** The clock stands still while a person is being asked. */
  async #ask(question: Question): Promise<unknown> {
    if (this.#isOver) throw new Error("The call is over.");
    const left = this.#deadline - Date.now();
    clearTimeout(this.#timer);
    try {
      return await this.audience.ask(this.#secrets.redactJson(question));
    } finally {
      if (!this.#isOver) this.#startClock(left);
    }
  }

  async #perform(args: Arguments, needsWhole: boolean): Promise<Payload> {
    const { runtime } = this;
    const { manifest, handlers } = runtime;
    const { settings } = this.client;
    const { action, maxBytes } = this.tool;
    const job: Job = {
      serverName: manifest.info.name,
      programs: manifest.programs,
      settings,
      secrets: this.#secrets,
      maxBytes,
      needsWhole,
      signal: this.#controller.signal,
    };
    this.#job = job;
    const values = new Values(args, settings);
    let payload: Payload | undefined;
    if (action && "http" in action && handlers.http) {
      const { perform } = await runtime.load(handlers.http);
      payload = await perform(action.http, values, job);
    } else if (action && "command" in action && handlers.command) {
      const { perform } = await runtime.load(handlers.command);
      payload = await perform(action.command, values, job);
    }
    if (!payload) throw new Error("The tool declares no `http` or `command`.");
    this.#notes = payload.notes;
    return payload;
  }
}
