// Gets a bearer token from its issuer, and keeps it until shortly before it expires.

import type { Job } from "../action.js";
import { isRecord } from "../json.js";
import { hide } from "../logs.js";
import type { HttpPlan } from "../manifest.js";
import type { Values } from "../template.js";
import { sendOnce } from "./client.js";
import { type Request, buildRequest } from "./request.js";
import { readBody } from "./unpack.js";

const LONGEST_REPLY_BYTES = 64 * 1024;
/** For an issuer that does not say. */
const USUAL_SECONDS = 3600;
/** The part of its life for which a token is used. */
const USED_PART = 0.8;
const REQUEST_TIMEOUT_MS = 30_000;

/** One token request, which all the calls that wait for it share. */
interface Slot {
  pending: Promise<Token>;
  token?: Token;
}

interface Token {
  text: string;
  renewAt: number;
  /** Which way to ask worked. It comes first next time. */
  way: number;
}

/** By the request's content, so that callers with different credentials never share a token. */
const slots = new Map<string, Slot>();

/** `refused` is a token that the API no longer takes. */
export async function getToken(
  plans: HttpPlan[],
  refused: string | undefined,
  values: Values,
  job: Job,
): Promise<string> {
  const ways = await Promise.all(
    plans.map((plan) => buildRequest(plan, values, job.secrets)),
  );
  const key = ways
    .map(({ url, body }) => `${url.href}\0${body?.toString()}`)
    .join();
  const isUsable = ({ token }: Slot): boolean =>
    !token || (Date.now() < token.renewAt && token.text !== refused);
  let slot = slots.get(key);
  if (!slot || !isUsable(slot)) {
    for (const [other, old] of slots) if (!isUsable(old)) slots.delete(other);
    // Other calls wait for it too, so it does not end with this one.
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const fresh: Slot = {
      pending: fetchToken(ways, slot?.token?.way ?? 0, { ...job, signal }),
    };
    fresh.pending.then(
      (token) => (fresh.token = token),
      () => slots.delete(key),
    );
    slots.set(key, (slot = fresh));
  }
  const { text } = await slot.pending;
  job.secrets.add(text);
  hide(text);
  return text;
}

async function fetchToken(
  ways: Request[],
  first: number,
  job: Job,
): Promise<Token> {
  const refusals = new Set<string>();
  for (const request of [...ways.slice(first), ...ways.slice(0, first)]) {
    const asked = Date.now();
    const response = await sendOnce(request, job).catch((cause: unknown) => {
      throw new Error("The token request failed", { cause });
    });
    const body = (
      await readBody(response, LONGEST_REPLY_BYTES)
    ).bytes.toString();
    if (response.statusCode < 300)
      return readToken(body, asked, ways.indexOf(request));
    refusals.add(`HTTP ${response.statusCode}\n${body.trim()}`);
    if (![400, 401, 403].includes(response.statusCode)) break;
  }
  throw new Error(`The issuer gave no token: ${[...refusals].join("\n")}`);
}

function readToken(body: string, asked: number, way: number): Token {
  const {
    access_token: text,
    expires_in: seconds,
    error,
    error_description: reason,
  } = fields(body);
  if (typeof text !== "string" || !text) {
    // The rest of such a reply may hold a token under another name.
    const said = [reason, error].find((value) => typeof value === "string");
    throw new Error(
      `The issuer gave no token: ${said ?? "its reply has no access_token."}`,
    );
  }
  const life = Number(seconds) > 0 ? Number(seconds) : USUAL_SECONDS;
  return { text, renewAt: asked + life * USED_PART * 1000, way };
}

function fields(body: string): Record<string, unknown> {
  try {
    const reply: unknown = JSON.parse(body);
    return isRecord(reply) ? reply : {};
  } catch {
    return {};
  }
}
