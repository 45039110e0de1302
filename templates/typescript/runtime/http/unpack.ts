// Reads a reply's body up to a limit, and undoes its compression.

import { type Transform, pipeline } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate } from "node:zlib";
import type { Bytes } from "../content.js";
import { type Response, header } from "./client.js";

const DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", createGunzip],
  ["x-gzip", createGunzip],
  ["deflate", createInflate],
  ["br", createBrotliDecompress],
]);

export async function readBody(
  response: Response,
  limit: number,
): Promise<Bytes> {
  let read = await take(response, limit).catch((cause: unknown) => {
    throw new Error("The reply broke off", { cause });
  });
  const codings = header(response, "content-encoding")
    ?.toLowerCase()
    .match(/[^,\s]+/g);
  for (const coding of codings?.toReversed() ?? [])
    if (read.bytes.length > 0) read = await decompress(read, coding, limit);
  return read;
}

async function decompress(
  read: Bytes,
  coding: string,
  limit: number,
): Promise<Bytes> {
  const create = DECOMPRESSORS.get(coding);
  if (coding === "zstd" || coding === "compress")
    throw new Error(
      `The reply is compressed with ${coding}, which this server cannot read.`,
    );
  // Some servers put a charset or `identity` here.
  if (!create) return read;
  const chunks: Buffer[] = [];
  try {
    const stream = pipeline([read.bytes], create(), () => {});
    const unpacked = await take(stream, limit, chunks);
    return { ...unpacked, isPartial: unpacked.isPartial || read.isPartial };
  } catch (cause) {
    if (read.isPartial)
      return { bytes: Buffer.concat(chunks), isPartial: true };
    throw new Error(`The reply's ${coding} data is damaged or incomplete`, {
      cause,
    });
  }
}

/** Leaves the rest unread, and closes the stream. */
async function take(
  stream: AsyncIterable<Buffer>,
  limit: number,
  chunks: Buffer[] = [],
): Promise<Bytes> {
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  return {
    bytes: Buffer.concat(chunks, Math.min(size, limit)),
    isPartial: size > limit,
  };
}
