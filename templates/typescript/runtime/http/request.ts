// Builds a request from its plan. No argument can change where it goes.

import { isRecord, stringify } from "../json.js";
import { hide } from "../logs.js";
import type { Field, HttpPlan, Piece } from "../manifest.js";
import type { Secrets } from "../secrets.js";
import { type Values, isAbsent, percentEncode, toText } from "../template.js";
import { buildBody } from "./body.js";
import { join, pairs, urlEncoded } from "./fields.js";

export interface Request {
  method: string;
  url: URL;
  /** By lower-case name. */
  headers: Map<string, string>;
  body?: Buffer;
}

export async function buildRequest(
  plan: HttpPlan,
  values: Values,
  secrets: Secrets,
): Promise<Request> {
  const url = buildUrl(plan, values);
  const headers = new Map<string, string>();
  const body = plan.body && (await buildBody(plan.body, values));
  if (body) {
    const boundary = body.boundary ? `; boundary=${body.boundary}` : "";
    headers.set("content-type", plan.contentType + boundary);
  }
  for (const field of plan.headers ?? []) {
    const text = headerText(field, values, secrets);
    if (text === undefined) continue;
    if (/[^\t -~\x80-\uffff]/.test(text)) {
      throw new Error(
        `The header ${field.name} cannot hold a line break or control character.`,
      );
    }
    // Headers are sent a byte to a character.
    headers.set(field.name.toLowerCase(), Buffer.from(text).toString("latin1"));
  }
  const cookies = plan.cookies?.flatMap((field) =>
    pairs(field, values, encodeCookie),
  );
  if (cookies?.length)
    headers.set(
      "cookie",
      cookies.concat(headers.get("cookie") ?? []).join("; "),
    );
  return { method: plan.method, url, headers, body: body?.bytes };
}

function buildUrl(plan: HttpPlan, values: Values): URL {
  const url = URL.parse(values.text(plan.baseUrl) ?? "");
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.search) {
    throw new Error(
      "The base URL must be an http or https address with no credentials or query.",
    );
  }
  const path = plan.path.map((piece) => pathText(piece, plan, values)).join("");
  if (path) url.pathname = url.pathname.replace(/\/+$/, "") + path;
  url.search = urlEncoded(plan.query ?? [], values);
  return url;
}

function pathText(piece: Piece, plan: HttpPlan, values: Values): string {
  if (typeof piece === "string") return piece;
  const name = "arg" in piece ? piece.arg : piece.env;
  const text = join(values.piece(piece), ",", percentEncode) ?? "";
  const isSegmented = plan.segmented?.includes(name);
  const segments = isSegmented ? text.split("%2F") : [text];
  if (segments.some((segment) => ["", ".", ".."].includes(segment))) {
    const subject = isSegmented ? `Each segment of ${name}` : name;
    throw new Error(`${subject} must not be empty, "." or "..".`);
  }
  return segments.join("/");
}

function headerText(
  field: Field,
  values: Values,
  secrets: Secrets,
): string | undefined {
  const { layout } = field;
  const value = values.value(field.value);
  if (isAbsent(value)) return undefined;
  if (layout === "json") return stringify(value);
  if (typeof layout === "object" && "basic" in layout) {
    const pair = `${toText(value)}:${values.text(layout.basic) ?? ""}`;
    const credentials = Buffer.from(pair).toString("base64");
    secrets.add(credentials);
    hide(credentials);
    return `Basic ${credentials}`;
  }
  return layout === "explode" && isRecord(value)
    ? pairs(field, values, String).join(",")
    : join(value, ",", String);
}

function encodeCookie(text: string): string {
  return text.replace(/[^!-~]+|[",;\\]/g, encodeURIComponent);
}
