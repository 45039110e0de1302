// Reads a reply within its size limit, and picks out the wanted part.

import { pipeline } from "node:stream";
import { TextDecoder } from "node:util";
import { constants, createUnzip } from "node:zlib";
import { isRecord, own } from "../json.js";
import { Payload, WHOLE_BYTES, isText } from "../payload.js";
import { type Response, header } from "./client.js";
import type { Plan } from "./index.js";

const TEXT_TYPE = /^text\/|json$|[+/]xml$/;
const BINARY_TYPE = /^(image|audio|video)\/|^application\/(pdf|octet-stream)/;

export async function readResponse(
  plan: Plan,
  response: Response,
  limit: number,
): Promise<Payload> {
  const contentType = header(response, "content-type")?.toLowerCase() ?? "";
  const mediaType = contentType.replace(/;.*/, "").trim();
  const isLabelledText = TEXT_TYPE.test(mediaType);
  const picks = plan.select.length > 0 || plan.fields.length > 0;

  const payload = await readBody(
    response,
    isLabelledText && !picks ? limit : Math.max(limit, WHOLE_BYTES),
  );
  payload.status = `HTTP ${response.statusCode}`;
  if (
    isLabelledText ||
    (!BINARY_TYPE.test(mediaType) && isText(payload.bytes))
  ) {
    payload.bytes = Buffer.from(decoderFor(contentType).decode(payload.bytes));
  } else {
    payload.binaryType = mediaType || "application/octet-stream";
  }

  if (response.statusCode >= 300) {
    const when = header(response, "retry-after");
    const message = isText(payload.bytes) ? payload.text() : "";
    throw new Error(
      `${payload.status}${when ? ` (Retry-After: ${when})` : ""}\n${message}`.trimEnd(),
    );
  }
  if (picks && payload.bytes.length > 0) {
    const part = select(payload.whole().json(), plan.select);
    if (part === undefined)
      throw new Error(
        `The reply has no /${plan.select.join("/")}:\n${payload.text()}`,
      );
    payload.bytes = Buffer.from(JSON.stringify(keepFields(part, plan.fields)));
    payload.binaryType = undefined;
  }
  return payload;
}

async function readBody(response: Response, limit: number): Promise<Payload> {
  // Some APIs compress without being asked. A failure in the pipeline shows in the reading.
  const isZipped = header(response, "content-encoding") === "gzip";
  const stream = isZipped
    ? pipeline(
        response.body,
        createUnzip({ finishFlush: constants.Z_SYNC_FLUSH }),
        () => {},
      )
    : response.body;
  try {
    return await Payload.read(stream, limit, "leave");
  } catch (cause) {
    throw new Error("The reply broke off", { cause });
  }
}

function decoderFor(contentType: string): TextDecoder {
  try {
    return new TextDecoder(/charset="?([^";]+)/.exec(contentType)?.[1]);
  } catch {
    return new TextDecoder();
  }
}

function select(value: unknown, [key, ...rest]: string[]): unknown {
  if (key === undefined) return value;
  if (!Array.isArray(value))
    return isRecord(value) ? select(own(value, key), rest) : undefined;
  return key === "*"
    ? value.map((item) => select(item, rest) ?? null)
    : select(value[Number(key)], rest);
}

function keepFields(value: unknown, names: string[]): unknown {
  if (names.length === 0) return value;
  if (Array.isArray(value)) return value.map((item) => keepFields(item, names));
  return isRecord(value)
    ? Object.fromEntries(
        Object.entries(value).filter(([name]) => names.includes(name)),
      )
    : value;
}
