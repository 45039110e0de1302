// POSTs from clients that use the handshake, one at a time, as a transport for the SDK.

import type { ServerResponse } from "node:http";
import {
  type JSONRPCMessage,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
  isJsonContentType,
} from "@modelcontextprotocol/server";
import { stringify } from "../json.js";
import type { Client } from "../runtime.js";
import { Refusal, sendJson } from "./refusal.js";

const EVENT_STREAM = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

/** By the ID that the client was given, which nobody else can guess: what takes its answer. */
const asked = new Map<unknown, (answer: object) => void>();

/** A request that has passed the guards. */
export interface Post {
  message: Record<string, unknown>;
  headers: Record<string, string>;
  /** The server's URL. */
  resource: URL;
  client: Client;
  response: ServerResponse;
}

/** Refuses what the SDK's own transport would. */
export function checkHeaders({ headers, message }: Post): void {
  const { accept = "", "mcp-protocol-version": version } = headers;
  if (
    !accept.includes("application/json") ||
    !accept.includes("text/event-stream")
  )
    throw new Refusal(
      406,
      "Accept both application/json and text/event-stream.",
    );
  if (!isJsonContentType(headers["content-type"] ?? null))
    throw new Refusal(415, "The Content-Type must be application/json.");
  const isKnown = !version || SUPPORTED_PROTOCOL_VERSIONS.includes(version);
  if (!isKnown && message.method !== "initialize")
    throw new Refusal(400, "This protocol version is not supported.");
}

/**
 * Answers with plain JSON, and with an event stream only if something comes before the answer.
 * The SDK's own transport has to be told which beforehand.
 */
export class Exchange implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  onerror?: Transport["onerror"];
  #open?: { post: Post; finish(isPlain: boolean): void } | undefined;

  /** Who sent the message that is being answered. */
  client(): Client {
    if (!this.#open) throw new Error("The client has left.");
    return this.#open.post.client;
  }

  /** Resolves once the message is answered, or its client has left. True after a plain answer. */
  async deliver(post: Post): Promise<boolean> {
    const { message, response } = post;
    if (!("method" in message)) asked.get(message.id)?.(message);
    // With no session, a notification has nothing to act on.
    if (!("method" in message && "id" in message)) {
      response.writeHead(202).end();
      return false;
    }
    if (response.destroyed) return false;
    const isPlain = await new Promise<boolean>((finish) => {
      this.#open = { post, finish };
      response.on("close", () => finish(false));
      this.onmessage?.(message as JSONRPCMessage);
    });
    this.#open = undefined;
    return isPlain;
  }

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#open) return;
    const { post, finish } = this.#open;
    const { response } = post;
    const isAnswer = !("method" in message);
    const isPlain = isAnswer && !response.headersSent;
    if (isPlain) {
      sendJson(response, 200, message);
    } else {
      if (!response.headersSent) response.writeHead(200, EVENT_STREAM);
      const event =
        !isAnswer && "id" in message
          ? { ...message, id: this.#expectAnswer(message.id, response) }
          : message;
      response.write(`event: message\ndata: ${stringify(event)}\n\n`);
      if (isAnswer) response.end();
    }
    if (isAnswer) finish(isPlain);
  }

  async close(): Promise<void> {
    this.onclose?.();
  }

  /** The answer to a question comes in a request of its own. Returns the ID that it will have. */
  #expectAnswer(ownId: RequestId, response: ServerResponse): string {
    const id = crypto.randomUUID();
    asked.set(id, (answer) =>
      this.onmessage?.({ ...answer, id: ownId } as JSONRPCMessage),
    );
    // A person may take longer than any call.
    response.setTimeout(0).on("close", () => asked.delete(id));
    return id;
  }
}
