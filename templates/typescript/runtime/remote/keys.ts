// The OAuth issuer's public keys, cached.

import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type JSONWebKeySet,
  type JWTVerifyGetKey,
  createLocalJWKSet,
  errors,
} from "jose";
import { isRecord } from "../json.js";
import type { Settings } from "../settings.js";
import { secureUrl } from "./config.js";
import { Refusal } from "./refusal.js";

const FRESH_MS = 10 * 60 * 1000;
/** While the issuer is down its last keys stay in use, and it is asked again this often. */
const RETRY_MS = 60 * 1000;
/** Made-up key IDs must not become a flood of requests to the issuer. */
const PAUSE_MS = 1000;
const FETCH_TIMEOUT_MS = 5000;

/** Finds a token's key. One that is unknown may be new, so the keys are fetched again. */
export function issuerKeys(
  issuer: string,
  settings: Settings,
): JWTVerifyGetKey {
  let keys: JWTVerifyGetKey | undefined;
  let pending: Promise<void> | undefined;
  let triedAt = 0;
  let staleAt = 0;

  async function refresh(): Promise<void> {
    await sleep(Math.max(0, triedAt + PAUSE_MS - Date.now()));
    try {
      keys = createLocalJWKSet(await fetchKeys(issuer, settings));
      staleAt = Date.now() + FRESH_MS;
    } catch (error) {
      console.error(`Could not fetch the issuer's keys: ${String(error)}`);
      staleAt = Date.now() + RETRY_MS;
    }
    triedAt = Date.now();
    pending = undefined;
  }

  return async (header, token) => {
    try {
      if (keys && Date.now() < staleAt) return await keys(header, token);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
    }
    await (pending ??= refresh());
    if (keys) return keys(header, token);
    throw Refusal.unavailable("The OAuth issuer's keys could not be fetched.");
  };
}

async function fetchKeys(
  issuer: string,
  settings: Settings,
): Promise<JSONWebKeySet> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, "");
  const metadata = await fetchJson(
    `${origin}/.well-known/oauth-authorization-server${path}`,
    settings,
  ).catch(() =>
    fetchJson(`${origin}${path}/.well-known/openid-configuration`, settings),
  );
  if (!isRecord(metadata) || typeof metadata.jwks_uri !== "string")
    throw new Error("its metadata has no jwks_uri");
  if (metadata.issuer !== issuer)
    throw new Error(`it calls itself ${JSON.stringify(metadata.issuer)}`);
  const address = secureUrl("Its jwks_uri", metadata.jwks_uri);
  return (await fetchJson(address.href, settings)) as JSONWebKeySet;
}

async function fetchJson(
  address: string,
  settings: Settings,
): Promise<unknown> {
  const { exchange } = await import("../agent.js");
  const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
  const url = new URL(address);
  const reply = await exchange(url, { method: "GET", signal }, settings);
  if (reply.statusCode === 200) return json(reply);
  reply.destroy();
  throw new Error(`${address} answered ${reply.statusCode}`);
}
