// Sends a request: redirects and retries.

import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "../action.js";
import { type Response, dropIdleConnections, exchange } from "../agent.js";
import { TEST_API } from "../settings.js";
import type { Request } from "./request.js";

export type { Response };

const MOST_REDIRECTS = 5;
const SAFE_METHODS = ["GET", "HEAD", "OPTIONS", "QUERY"];
const RETRY_WAITS_MS = [250, 750];
const LONGEST_WAIT_MS = 5000;
/** The errors of a connection that was open, and closed before the reply came. */
const BROKEN = ["ECONNRESET", "EPIPE"];

/** A header's values, joined with commas. */
export function header(response: Response, name: string): string | undefined {
  return response.headersDistinct[name]?.join(", ");
}

/** `notes` gets a line if the reply is to another request than this one. */
export async function send(
  first: Request,
  job: Job,
  notes: string[],
): Promise<Response> {
  let request = first;
  for (let hops = 0; hops <= MOST_REDIRECTS; hops += 1) {
    const response = await sendPatiently(request, job);
    const status = response.statusCode;
    const location = header(response, "location");
    if (!location || ![301, 302, 303, 307, 308].includes(status))
      return response;
    response.destroy();
    const url = URL.parse(location, request.url.href);
    if (!url || !/^https?:$/.test(url.protocol))
      throw new Error(
        `HTTP ${status}: the API redirected to ${location}, which is not an HTTP address.`,
      );
    if (!SAFE_METHODS.includes(request.method) && status < 307)
      notes.push(redirectedWrite(request.method, status, url));
    request = redirect(request, status, url, job);
  }
  throw new Error(`The API redirected more than ${MOST_REDIRECTS} times.`);
}

/** Only a 303 says that a write was carried out, and where its result is. */
function redirectedWrite(
  method: string,
  status: number,
  { href }: URL,
): string {
  if (status === 303)
    return `The API answered the ${method} with HTTP 303, so ${href} was read for its result.`;
  throw new Error(
    status === 301
      ? `HTTP 301: the ${method} was not carried out, as its address has moved to ${href}`
      : `HTTP 302: the API redirected the ${method} to ${href}\nIt does not say whether the ${method} was carried out. Check before you repeat it.`,
  );
}

async function sendPatiently(request: Request, job: Job): Promise<Response> {
  const waits = SAFE_METHODS.includes(request.method) ? RETRY_WAITS_MS : [];
  for (const usualWait of waits) {
    const response = await sendOnce(request, job);
    const wait = retryAfter(response) ?? usualWait;
    if (![429, 503].includes(response.statusCode) || wait > LONGEST_WAIT_MS)
      return response;
    response.destroy();
    await sleep(wait, undefined, { signal: job.signal });
  }
  return sendOnce(request, job);
}

function retryAfter(response: Response): number | undefined {
  const text = header(response, "retry-after") ?? "";
  const wait = /^\d+$/.test(text)
    ? Number(text) * 1000
    : Date.parse(text) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

export async function sendOnce(
  request: Request,
  job: Job,
  isRetry = false,
): Promise<Response> {
  const { method, url, headers, body } = request;
  try {
    const { origin } = TEST_API ? new URL(TEST_API) : url;
    const all = {
      accept: "*/*",
      "accept-encoding": "gzip",
      "user-agent": job.serverName,
      ...Object.fromEntries(headers),
    };
    return await exchange(
      new URL(origin + url.pathname + url.search),
      { method, headers: all, body, signal: job.signal },
      job.settings,
    );
  } catch (cause) {
    const isBroken = BROKEN.includes(
      (cause as NodeJS.ErrnoException).code ?? "",
    );
    if (!isBroken || isRetry)
      throw new Error(`Could not reach ${url.origin}`, { cause });
    dropIdleConnections(url);
    if (SAFE_METHODS.includes(method)) return sendOnce(request, job, true);
    throw new Error(
      `${url.origin} closed the connection without a reply. The ${method} may have been carried out. Check before you repeat it.`,
    );
  }
}

function redirect(
  request: Request,
  status: number,
  url: URL,
  { secrets }: Job,
): Request {
  const next = { ...request, url, headers: new Map(request.headers) };
  if (status === 303 && next.method !== "HEAD") {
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
    .filter((pair) => !secrets.areIn(pair))
    .join("&");
  if (next.body || secrets.areIn(url.href)) {
    throw new Error(
      `The API redirected to ${url.origin}, which is not sent this request's body or secrets.`,
    );
  }
  return next;
}
