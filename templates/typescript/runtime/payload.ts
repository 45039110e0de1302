// What a declared request or command gave back.

import type { Reply } from "./context.js";
import { parseExact } from "./json.js";
import type { Tool } from "./manifest.js";
import { holdsSecret, redactStart } from "./secrets.js";
import { percentEncode } from "./template.js";

/** The most that is read of something that is useless in part: an image, or JSON to pick from. */
export const WHOLE_BYTES: number = 5 * 1024 * 1024;
/** Read beyond a tool's cap, so that a secret which straddles the cut is still recognised. */
export const MARGIN_BYTES: number = 64 * 1024;

export class Payload {
  /** UTF-8, unless `binaryType` is set. */
  bytes: Buffer = Buffer.alloc(0);
  /** The media type, when the bytes are not text. */
  binaryType?: string;
  /** How it ended, as in "HTTP 204". */
  status = "";
  #isPartial = false;

  /** Keeps up to `limit` bytes of a stream. The rest is left unread, or read and dropped. */
  static async read(
    stream: AsyncIterable<Buffer>,
    limit: number,
    rest: "leave" | "drop",
  ): Promise<Payload> {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream) {
      if (size < limit) chunks.push(chunk);
      size += chunk.length;
      if (size > limit && rest === "leave") break;
    }
    const payload = new Payload();
    payload.bytes = Buffer.concat(chunks, Math.min(size, limit));
    payload.#isPartial = size > limit;
    return payload;
  }

  text(): string {
    const text = this.bytes.toString();
    return this.#isPartial ? redactStart(text) : text;
  }

  /** An integer too large for a number becomes a bigint, which `JSON.stringify` writes back. */
  json<T = unknown>(): T {
    try {
      return parseExact(this.text()) as T;
    } catch {
      throw new Error(`The reply is not the expected JSON:\n${this.text()}`);
    }
  }

  whole(): this {
    if (this.#isPartial)
      throw new Error("The reply is too large to use. Ask for less.");
    return this;
  }
}

/** What a handler would return to pass the payload on unchanged. */
export function relay(tool: Tool, payload: Payload): unknown {
  const isEmpty = payload.bytes.length === 0;
  if (tool.definition.outputSchema)
    return isEmpty ? {} : payload.whole().json();
  if (isEmpty) return `Done (${payload.status}), with no output.`;
  return payload.binaryType
    ? binaryReply(tool, payload.whole().bytes, payload.binaryType)
    : payload.text();
}

function binaryReply(tool: Tool, bytes: Buffer, mimeType: string): Reply {
  if (holdsSecret(bytes.toString())) {
    throw new Error(
      "The reply holds one of this server's secrets, so it is withheld.",
    );
  }
  const data = bytes.toString("base64");
  if (mimeType.startsWith("image/"))
    return { content: [{ type: "image", data, mimeType }] };
  const uri = `reply:${percentEncode(tool.definition.name)}`;
  return {
    content: [{ type: "resource", resource: { uri, mimeType, blob: data } }],
  };
}

/** True for UTF-8 without NUL. It may stop in the middle of a character. */
export function isText(bytes: Buffer): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
    return !bytes.includes(0);
  } catch {
    return false;
  }
}
