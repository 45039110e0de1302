// A context for calling a handler in a unit test.

import type { Caller, Context, FormValues, Runner } from "./context.js";
import { asking } from "./form.js";
import type { Manifest } from "./manifest.js";
import { Payload } from "./payload.js";
import { Settings } from "./settings.js";

/** What the handler will meet. Nothing is read from `.env`, and no request is made. */
export interface Script<Env, State> {
  /** The spec's defaults hold for the variables that are not set here. */
  env?: Partial<Env>;
  state?: State;
  caller?: Caller;
  /** What each `context.run` returns in turn: text, or a value as JSON. */
  replies?: unknown[];
  /** The user's answers in turn: true or false for `confirm`, or a form's values for `ask`. */
  answers?: (boolean | FormValues)[];
}

export function scripted<Env, State>(
  manifest: string,
  script: Script<Env, State>,
): Context<Env, State> & Runner<unknown> {
  const { variables } = JSON.parse(manifest) as Manifest;
  const environment = (script.env ?? {}) as NodeJS.ProcessEnv;
  const [replies, answers] = [
    [...(script.replies ?? [])],
    [...(script.answers ?? [])],
  ];
  return {
    env: new Settings({
      folder: ".",
      fileText: "",
      stored: new Map(),
      environment,
      variables,
      isLocal: true,
    }).env() as Env,
    state: script.state as State,
    signal: new AbortController().signal,
    caller: script.caller,
    progress: async () => {},
    ...asking(async () => {
      const content = next(answers, "answer");
      return content ? { action: "accept", content } : { action: "decline" };
    }),
    run: async () => {
      const reply = next(replies, "reply");
      const payload = new Payload(200, "HTTP 200");
      payload.bytes = Buffer.from(
        typeof reply === "string" ? reply : JSON.stringify(reply),
      );
      return payload;
    },
  };
}

function next<T>(items: T[], kind: string): T {
  if (items.length === 0) throw new Error(`The test gave no ${kind}.`);
  return items.shift() as T;
}
