// Passes a call's progress and questions to its client, in either era of the protocol.
//
// The newer era answers a question by sending the request again. The call waits here meanwhile,
// so that a handler runs only once.

import { isDeepStrictEqual } from "node:util";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type CallToolResult,
  type ClientCapabilities,
  PROTOCOL_VERSION_META_KEY,
  type Progress,
  ProtocolError,
  ProtocolErrorCode,
  inputRequired,
} from "@modelcontextprotocol/server";
import { type Audience, Call } from "./call.js";
import type { Question } from "./form.js";
import type { Tool } from "./manifest.js";
import type { Outcome, Request, Runtime } from "./runtime.js";

const CANNOT_ASK =
  "This tool has to ask the user a question, which this client cannot do.";
const NO_ANSWER = "The user did not answer the question.";
/** How long a person may take to answer. */
const PATIENCE_MS = 600_000;
const MOST_WAITING = 1024;
const FIRST_MODERN_VERSION = "2026-07-28";

const waiting = new Map<string, Conversation>();

interface Envelope {
  [PROTOCOL_VERSION_META_KEY]?: string;
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
}

export function start(
  runtime: Runtime,
  tool: Tool,
  args: Record<string, unknown>,
  request: Request,
): Promise<Outcome> {
  request.mcpReq.signal.throwIfAborted();
  return new Conversation(runtime, tool, args, request).attend();
}

/** Gives a waiting call its answer. Only the same caller can, with the same request. */
export function resume(id: string, request: Request): Promise<Outcome> {
  const conversation = waiting.get(id);
  if (!conversation || !isSame(conversation.request, request)) {
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      "The question has expired, or another instance of the server asked it. Call the tool again.",
    );
  }
  waiting.delete(id);
  conversation.request = request;
  conversation.onAnswer?.(request.mcpReq.inputResponses?.question);
  return conversation.attend();
}

function isSame(first: Request, second: Request): boolean {
  const essence = ({ params, client }: Request): unknown[] => [
    params.name,
    params.arguments,
    client.caller?.subject,
    client.caller?.clientId,
    client.settings.sent,
  ];
  return isDeepStrictEqual(essence(first), essence(second));
}

class Conversation implements Audience {
  onAnswer: ((answer: unknown) => void) | undefined;
  readonly #call: Call;
  readonly #result: Promise<CallToolResult>;
  /** Answers the open request, if there is one. */
  #reply: ((outcome: Outcome) => void) | undefined;
  #reported = -Infinity;

  constructor(
    runtime: Runtime,
    tool: Tool,
    args: Record<string, unknown>,
    public request: Request,
  ) {
    this.#call = new Call(runtime, tool, request.client, this);
    this.#result = this.#call.answer(args);
  }

  /** Stays with the call until it ends, or until its client has to come back with an answer. */
  attend(): Promise<Outcome> {
    return new Promise((resolve) => {
      this.#reply = resolve;
      this.request.mcpReq.signal.addEventListener("abort", () => {
        if (this.#reply === resolve) this.#call.cancel();
      });
      void this.#result.then(resolve);
    });
  }

  async progress(progress: Progress): Promise<void> {
    const { _meta, notify } = this.request.mcpReq;
    const progressToken = _meta?.progressToken;
    // The protocol allows only progress that grows.
    if (
      progressToken === undefined ||
      !this.#reply ||
      !(progress.progress > this.#reported)
    )
      return;
    this.#reported = progress.progress;
    await notify({
      method: "notifications/progress",
      params: { progressToken, ...progress },
    }).catch(() => {});
  }

  async ask(question: Question): Promise<unknown> {
    const { mcpReq, capabilities } = this.request;
    const envelope: Envelope = mcpReq.envelope ?? {};
    const isModern =
      (envelope[PROTOCOL_VERSION_META_KEY] ?? "") >= FIRST_MODERN_VERSION;
    const declared = isModern
      ? envelope[CLIENT_CAPABILITIES_META_KEY]
      : capabilities;
    const modes = declared?.elicitation;
    // With no session, the only way to learn whether the client can ask is to try.
    if (declared && (!modes || (modes.url && !modes.form)))
      throw new Error(CANNOT_ASK);
    if (isModern) return this.#askInNextRound(question);
    const options = { timeout: PATIENCE_MS, signal: mcpReq.signal };
    const asked = Date.now();
    return mcpReq
      .send({ method: "elicitation/create", params: { ...question } }, options)
      .catch(() => {
        throw new Error(
          Date.now() - asked < PATIENCE_MS ? CANNOT_ASK : NO_ANSWER,
        );
      });
  }

  async #askInNextRound(params: Question): Promise<unknown> {
    if (waiting.size >= MOST_WAITING)
      throw new Error("Too many questions are waiting for an answer.");
    const requestState = crypto.randomUUID();
    const question = { method: "elicitation/create" as const, params };
    this.#reply?.(inputRequired({ inputRequests: { question }, requestState }));
    this.#reply = undefined;
    waiting.set(requestState, this);
    let timer: NodeJS.Timeout | undefined;
    const answer = await new Promise((resolve) => {
      this.onAnswer = resolve;
      timer = setTimeout(resolve, PATIENCE_MS);
    });
    clearTimeout(timer);
    waiting.delete(requestState);
    if (answer === undefined) throw new Error(NO_ANSWER);
    return answer;
  }
}
