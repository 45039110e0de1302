// Makes a payload's content of the bytes that an API or a program sent.

import {
  TextDecoder,
  getBOMEncoding,
  legacyHookDecode,
} from "@exodus/bytes/encoding.js";
import type { Job } from "./action.js";
import type { Payload } from "./payload.js";
import { cutNote } from "./result.js";

/** The most that is read of something that is useless in part: an image, or JSON to pick from. */
const WHOLE_BYTES = 5 * 1024 * 1024;
/** Read beyond a tool's cap, so that a secret which straddles the cut is still recognised. */
const MARGIN_BYTES = 64 * 1024;

export interface Bytes {
  bytes: Buffer;
  isPartial: boolean;
}

/** How much to read. UTF-16 takes up to twice the room of the text that it becomes. */
export function readLimit({ maxBytes }: Job, needsWhole: boolean): number {
  return needsWhole
    ? Math.max(WHOLE_BYTES, maxBytes)
    : 2 * maxBytes + MARGIN_BYTES;
}

export function hasByteOrderMark(bytes: Buffer): boolean {
  return getBOMEncoding(bytes) !== null;
}

/** True if `encoding` has a character for every byte. A part may stop in the middle of one. */
export function isValid(
  { bytes, isPartial }: Bytes,
  encoding: string,
): boolean {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    decoder.decode(bytes, { stream: isPartial });
    return true;
  } catch {
    return false;
  }
}

/** Decodes by the byte order mark, or else as `charset`. */
export function setText(
  payload: Payload,
  { bytes, isPartial }: Bytes,
  charset: string,
  job: Job,
): void {
  const { secrets, maxBytes, needsWhole } = job;
  const limit = readLimit(job, needsWhole);
  const read = {
    bytes: bytes.subarray(0, limit),
    isPartial: isPartial || bytes.length > limit,
  };
  const encoding = getBOMEncoding(read.bytes) ?? charset;
  let text = legacyHookDecode(read.bytes, encoding);
  if (text.includes("\ufffd") && !isValid(read, encoding))
    payload.notes.push(
      `Some bytes were not valid ${encoding}, and show as U+FFFD.`,
    );
  if (read.isPartial)
    text = secrets.redactPart(text, "end") + cutNote(maxBytes);
  payload.bytes = Buffer.from(text);
  payload.isPartial = read.isPartial;
}

export function setBinary(payload: Payload, read: Bytes, type: string): void {
  Object.assign(payload, read, {
    binaryType: type || "application/octet-stream",
  });
}
