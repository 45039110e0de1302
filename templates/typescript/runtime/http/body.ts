// Builds a request's body.

import { randomUUID } from "node:crypto";
import { isRecord, parseExact } from "../json.js";
import {
  type Arguments,
  type Template,
  fillText,
  fillValue,
  spread,
  toText,
} from "../template.js";
import { type Field, urlEncoded } from "./fields.js";

export type Body =
  | { json: Shape }
  /** JSON that the spec does not ask for, which is sent only if it holds an argument. */
  | { implied: Shape }
  | { form: Field[] }
  | { multipart: Part[] }
  | { raw: { value: Template; base64: boolean } };

type Shape =
  | { constant: string }
  | { template: Template }
  | { array: Shape[] }
  | { object: [string, Shape][] };

interface Part {
  name: string;
  value: Template;
  filename?: Template;
  contentType?: string;
  base64: boolean;
}

/** The bytes, and the boundary between their parts if they have any. Undefined for no body. */
export function buildBody(
  body: Body,
  args: Arguments,
): { bytes: Buffer; boundary?: string } | undefined {
  if ("form" in body)
    return { bytes: Buffer.from(urlEncoded(body.form, args)) };
  if ("multipart" in body) {
    const boundary = `part-${randomUUID()}`;
    const bytes = multipart(body.multipart, args, boundary);
    return bytes && { bytes, boundary };
  }
  if ("raw" in body) {
    const text = fillText(body.raw.value, args);
    return text === undefined
      ? undefined
      : { bytes: decode(text, body.raw.base64) };
  }
  const value =
    "implied" in body
      ? fill(body.implied, args)
      : (fill(body.json, args) ?? ("object" in body.json ? {} : undefined));
  return value === undefined
    ? undefined
    : { bytes: Buffer.from(JSON.stringify(value)) };
}

/** Undefined for an absent argument, and for an array or object that holds only such. */
function fill(shape: Shape, args: Arguments): unknown {
  if ("constant" in shape) return parseExact(shape.constant);
  if ("template" in shape) return fillValue(shape.template, args);
  if ("array" in shape) {
    const items = shape.array
      .map((inner) => fill(inner, args))
      .filter((item) => item !== undefined);
    return shape.array.length === 0 || items.length > 0 ? items : undefined;
  }
  const fields = shape.object
    .map(([key, inner]) => [key, fill(inner, args)])
    .filter(([, field]) => field !== undefined);
  return shape.object.length === 0 || fields.length > 0
    ? Object.fromEntries(fields)
    : undefined;
}

/** Undefined if there is no part, which the format does not allow. */
function multipart(
  parts: Part[],
  args: Arguments,
  boundary: string,
): Buffer | undefined {
  const quote = (name: string): string =>
    name.replace(/["\r\n\\]/g, encodeURIComponent);
  const chunks: Buffer[] = [];
  for (const part of parts) {
    for (const item of spread(fillValue(part.value, args))) {
      let head = `--${boundary}\r\nContent-Disposition: form-data; name="${quote(part.name)}"`;
      if (part.filename)
        head += `; filename="${quote(fillText(part.filename, args) ?? part.name)}"`;
      const contentType =
        part.contentType ??
        (isRecord(item)
          ? "application/json"
          : part.filename && "application/octet-stream");
      if (contentType) head += `\r\nContent-Type: ${contentType}`;
      chunks.push(
        Buffer.from(`${head}\r\n\r\n`),
        decode(toText(item), part.base64),
        Buffer.from("\r\n"),
      );
    }
  }
  if (chunks.length === 0) return undefined;
  return Buffer.concat([...chunks, Buffer.from(`--${boundary}--\r\n`)]);
}

function decode(text: string, isBase64: boolean): Buffer {
  if (!isBase64) return Buffer.from(text);
  try {
    // Unlike Buffer's own decoder, atob refuses what is not base64.
    return Buffer.from(atob(text), "latin1");
  } catch {
    throw new Error("The file's content must be base64.");
  }
}
