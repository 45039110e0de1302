// Builds a request from its plan. No argument can change where it goes.

import { isRecord } from "../json.js";
import { remember } from "../secrets.js";
import {
  type Arguments,
  type Piece,
  fillText,
  fillValue,
  isAbsent,
  percentEncode,
  pieceValue,
  toText,
} from "../template.js";
import { buildBody } from "./body.js";
import { type Field, join, pairs, urlEncoded } from "./fields.js";
import type { Plan } from "./index.js";

export interface Request {
  method: string;
  url: URL;
  /** By lower-case name. */
  headers: Map<string, string>;
  body?: Buffer;
}

export function buildRequest(plan: Plan, args: Arguments): Request {
  const url = buildUrl(plan, args);
  const headers = new Map<string, string>();
  const body = plan.body && buildBody(plan.body, args);
  if (body)
    headers.set(
      "content-type",
      plan.contentType + (body.boundary ? `; boundary=${body.boundary}` : ""),
    );
  for (const field of plan.headers) {
    const text = headerText(field, args);
    if (text === undefined) continue;
    if (/[^\t -~\x80-\uffff]/.test(text)) {
      throw new Error(
        `The header ${field.name} cannot hold a line break or control character.`,
      );
    }
    // Headers are sent a byte to a character.
    headers.set(field.name.toLowerCase(), Buffer.from(text).toString("latin1"));
  }
  const cookies = plan.cookies.flatMap((field) =>
    pairs(field, args, encodeCookie),
  );
  if (cookies.length > 0)
    headers.set(
      "cookie",
      cookies.concat(headers.get("cookie") ?? []).join("; "),
    );
  return { method: plan.method, url, headers, body: body?.bytes };
}

function buildUrl(plan: Plan, args: Arguments): URL {
  const base = fillText(plan.baseUrl, args) ?? "";
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.search) {
    throw new Error(
      "The base URL must be an http or https address with no credentials or query.",
    );
  }
  const path = plan.path.map((piece) => pathText(piece, args)).join("");
  if (path) url.pathname = url.pathname.replace(/\/+$/, "") + path;
  url.search = urlEncoded(plan.query, args);
  return url;
}

function pathText(piece: Piece, args: Arguments): string {
  if (typeof piece === "string") return piece;
  const text = join(pieceValue(piece, args), ",", percentEncode) ?? "";
  if (["", ".", ".."].includes(text)) {
    throw new Error(
      `${"arg" in piece ? piece.arg : piece.env} must not be empty, "." or "..".`,
    );
  }
  return text;
}

function headerText(field: Field, args: Arguments): string | undefined {
  const value = fillValue(field.value, args);
  if (isAbsent(value)) return undefined;
  if (field.layout === "json") return JSON.stringify(value);
  if (field.layout === "basic") {
    const credentials = Buffer.from(toText(value)).toString("base64");
    remember(credentials);
    return `Basic ${credentials}`;
  }
  return field.layout === "explode" && isRecord(value)
    ? pairs(field, args, String).join(",")
    : join(value, ",", String);
}

function encodeCookie(text: string): string {
  return text.replace(/[^!-~]+|[",;\\]/g, encodeURIComponent);
}
