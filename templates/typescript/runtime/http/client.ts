// Sends a request: redirects and retries.

import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { dispatcher } from "../agent.js";
import { manifest } from "../manifest.js";
import { holdsSecret } from "../secrets.js";
import type { Request } from "./request.js";

export type Response = Dispatcher.ResponseData;

const MOST_REDIRECTS = 5;
const SAFE_METHODS = ["GET", "HEAD", "OPTIONS", "QUERY"];
const RETRY_WAITS_MS = [250, 750];
const LONGEST_WAIT_MS = 5000;

export function header(response: Response, name: string): string | undefined {
  return [response.headers[name]].flat()[0];
}

export async function send(
  request: Request,
  signal: AbortSignal,
): Promise<Response> {
  for (const usualWait of SAFE_METHODS.includes(request.method)
    ? RETRY_WAITS_MS
    : []) {
    const response = await follow(request, signal);
    const wait = retryAfter(response) ?? usualWait;
    if (![429, 503].includes(response.statusCode) || wait > LONGEST_WAIT_MS)
      return response;
    await response.body.dump();
    await sleep(wait, undefined, { signal });
  }
  return follow(request, signal);
}

function retryAfter(response: Response): number | undefined {
  const text = header(response, "retry-after") ?? "";
  const wait = /^\d+$/.test(text)
    ? Number(text) * 1000
    : Date.parse(text) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

async function follow(first: Request, signal: AbortSignal): Promise<Response> {
  let request = first;
  for (let hops = 0; hops <= MOST_REDIRECTS; hops += 1) {
    const response = await sendOnce(request, signal);
    const location = header(response, "location");
    if (!location || ![301, 302, 303, 307, 308].includes(response.statusCode))
      return response;
    await response.body.dump();
    request = redirect(request, response.statusCode, location);
  }
  throw new Error(`The API redirected more than ${MOST_REDIRECTS} times.`);
}

async function sendOnce(
  { method, url, headers, body }: Request,
  signal: AbortSignal,
): Promise<Response> {
  const all = {
    accept: "*/*",
    "user-agent": manifest.info.name,
    ...Object.fromEntries(headers),
  };
  try {
    return await dispatcher().request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: all,
      body,
      signal,
    });
  } catch (cause) {
    throw new Error(`Could not reach ${url.origin}`, { cause });
  }
}

function redirect(request: Request, status: number, location: string): Request {
  const url = new URL(location, request.url);
  const next = { ...request, url, headers: new Map(request.headers) };
  if (
    (status === 303 && next.method !== "HEAD") ||
    (status < 303 && next.method === "POST")
  ) {
    next.method = "GET";
    next.body = undefined;
    next.headers.delete("content-type");
  }
  if (url.origin === request.url.origin) return next;
  // Any declared header may be a credential, and the API may have copied one into the query.
  next.headers = new Map(
    [...next.headers].filter(([name]) => name === "accept"),
  );
  url.search = url.search
    .slice(1)
    .split("&")
    .filter((pair) => !holdsSecret(pair))
    .join("&");
  if (next.body || holdsSecret(url.href)) {
    throw new Error(
      `The API redirected to ${url.origin}, which is not sent this request's body or secrets.`,
    );
  }
  return next;
}
