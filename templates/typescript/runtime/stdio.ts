// Serves one client on standard input and output.

import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  type RequestId,
  type Transport,
  parseJSONRPCMessage,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { isRecord, parseValues, stringify } from "./json.js";
import { writeProtocol } from "./logs.js";
import type { Listener, Runtime } from "./runtime.js";
import { createServer } from "./server.js";

const LONGEST_LINE_BYTES = 128 * 1024 * 1024;
const NEWLINE = 10;
/** How long a server with a `teardown` lets its calls finish once it is told to stop. */
const GRACE_MS = 5000;

export const overStdio: Listener = {
  isLocal: true,
  async listen(runtime: Runtime): Promise<void> {
    const lines = new Lines(() => runtime.exit());
    const stop = (): void => {
      setTimeout(() => runtime.exit(), runtime.handlers.state ? GRACE_MS : 0);
      lines.endInput();
    };
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"])
      process.on(signal, stop);
    process.stdout.on("error", stop);
    const client = { caller: undefined, settings: runtime.settings };
    serveStdio(() => createServer(runtime, () => client), {
      transport: lines,
      onerror: console.error,
    });
  },
};

/**
 * One message to a line. Unlike the SDK's transport, this keeps numbers exact, answers a message
 * that it cannot read, and outlives its input until every request has its answer.
 */
class Lines implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  onerror?: Transport["onerror"];

  /** The client's open requests, and the server's open questions. */
  readonly #unanswered = new Set<unknown>();
  readonly #asked = new Set<RequestId>();
  #chunks: Buffer[] = [];
  #length = 0;
  #hasEnded = false;
  #isDone = false;

  constructor(private readonly onDone: () => void) {}

  async start(): Promise<void> {
    process.stdin.on("data", (chunk: Buffer) => this.#read(chunk));
    process.stdin.on("end", () => {
      this.#endLine();
      this.endInput();
    });
  }

  /** Takes no more requests. A question that is still open fails. */
  endInput(): void {
    process.stdin.pause();
    this.#hasEnded = true;
    const error = {
      code: ProtocolErrorCode.InternalError,
      message: "The client has left.",
    };
    for (const id of this.#asked)
      this.onmessage?.({ jsonrpc: "2.0", id, error });
    this.#asked.clear();
    this.#finishIfDone();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    writeProtocol(`${stringify(message)}\n`);
    if (!("method" in message)) this.#settle(message.id);
    else if ("id" in message) this.#asked.add(message.id);
    if (this.#hasEnded && this.#asked.size > 0) this.endInput();
  }

  async close(): Promise<void> {
    this.onclose?.();
  }

  #read(chunk: Buffer): void {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      this.#length += end - start;
      if (this.#length <= LONGEST_LINE_BYTES)
        this.#chunks.push(chunk.subarray(start, end));
      if (newline >= 0) this.#endLine();
      start = end + 1;
    }
  }

  #endLine(): void {
    const isTooLong = this.#length > LONGEST_LINE_BYTES;
    const line = Buffer.concat(this.#chunks).toString().trim();
    this.#chunks = [];
    this.#length = 0;
    if (isTooLong)
      this.#refuse(
        null,
        ProtocolErrorCode.InvalidRequest,
        "The message is over 128 MiB.",
      );
    else if (line) this.#receive(line);
  }

  #receive(line: string): void {
    let json: unknown;
    let message: JSONRPCMessage;
    try {
      json = parseValues(line);
      message = parseJSONRPCMessage(json);
    } catch {
      if (json === undefined)
        return this.#refuse(
          null,
          ProtocolErrorCode.ParseError,
          "The message is not JSON.",
        );
      const id = isRecord(json) ? json.id : null;
      return this.#refuse(
        id,
        ProtocolErrorCode.InvalidRequest,
        "The message is not JSON-RPC.",
      );
    }
    if ("method" in message) {
      // A subscription is answered only when the server stops.
      if ("id" in message && message.method !== "subscriptions/listen")
        this.#unanswered.add(message.id);
      if (message.method === "notifications/cancelled")
        this.#settle(message.params?.requestId);
    } else if (message.id !== undefined) {
      this.#asked.delete(message.id);
    }
    this.onmessage?.(message);
  }

  #refuse(id: unknown, code: number, message: string): void {
    const reply = { jsonrpc: "2.0", id: id ?? null, error: { code, message } };
    writeProtocol(`${stringify(reply)}\n`);
  }

  #settle(id: unknown): void {
    this.#unanswered.delete(id);
    this.#finishIfDone();
  }

  #finishIfDone(): void {
    if (!this.#hasEnded || this.#unanswered.size > 0 || this.#isDone) return;
    this.#isDone = true;
    // The empty write is done once all before it are.
    writeProtocol("", () => this.onDone());
  }
}
