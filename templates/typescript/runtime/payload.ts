// What a declared request or command gave back.

import { forHandler, parse } from "./json.js";

export class Payload {
  /** UTF-8, unless `binaryType` is set. */
  bytes: Buffer = Buffer.alloc(0);
  /** The media type, when the bytes are not text. */
  binaryType?: string;
  /** A reply's headers, by lower-case name. */
  headers: Record<string, string> = {};
  /** What the model should know beside the content, such as the address of the next page. */
  notes: string[] = [];
  /** True if there was more than the size limit allows. */
  isPartial = false;

  constructor(
    /** The HTTP status, or a command's exit status. */
    readonly status: number,
    /** The status in words, as in "HTTP 204". */
    readonly ending: string,
  ) {}

  text(): string {
    return this.bytes.toString();
  }

  /** An integer too large for a `number` stays exact, as a `LargeInteger`. */
  json<T = unknown>(): T {
    return forHandler(exactJson(this)) as T;
  }
}

export function exactJson(payload: Payload): unknown {
  const text = whole(payload).text();
  try {
    return parse(text);
  } catch {
    const shown = payload.binaryType ?? text;
    throw new Error(`The reply is not the expected JSON:\n${shown}`);
  }
}

export function whole(payload: Payload): Payload {
  if (payload.isPartial)
    throw new Error(
      "The call ran, but its reply is too large to use. Ask for less.",
    );
  return payload;
}
