// Who may call: whoever holds the shared token, or a token from the OAuth issuer.

import { hash, timingSafeEqual } from "node:crypto";
import { type JWTPayload, errors, jwtVerify } from "jose";
import type { Caller } from "../context.js";
import type { Manifest, OAuth, Tool } from "../manifest.js";
import type { Settings } from "../settings.js";
import type { Config } from "./config.js";
import { issuerKeys } from "./keys.js";
import { Refusal } from "./refusal.js";

export const METADATA_PATH = "/.well-known/oauth-protected-resource";

const ALGORITHMS = [
  "RS256",
  "RS384",
  "RS512",
  "PS256",
  "PS384",
  "PS512",
  "ES256",
  "ES384",
  "EdDSA",
];
/** The issuer's clock may be ahead of ours. Expiry gets no such grace. */
const EARLY_SECONDS = 30;
const EXPIRED = "The token has expired.";
const INVALID = "The token is not valid.";

/** Throws a refusal unless the `Authorization` header is good. `resource` is the server's URL. */
export type Guard = (
  header: string | undefined,
  resource: URL,
) => Promise<Caller | undefined>;

export function createGuard(auth: Config["auth"], settings: Settings): Guard {
  return "token" in auth ? tokenGuard(auth.token) : oauthGuard(auth, settings);
}

/** RFC 9728: tells a client where to sign in. */
export function metadata(
  manifest: Manifest,
  { issuer }: OAuth,
  resource: URL,
): object {
  const all = manifest.tools.flatMap((tool) => tool.scopes ?? []);
  const scopes = new Set(all.map(({ name }) => name));
  return {
    resource: resource.href,
    resource_name: manifest.info.name,
    authorization_servers: [issuer],
    bearer_methods_supported: ["header"],
    scopes_supported: scopes.size > 0 ? [...scopes].toSorted() : undefined,
  };
}

export function checkScopes(
  caller: Caller,
  { scopes = [] }: Tool,
  resource: URL,
): void {
  const has = (claim: string): boolean => caller.scopes.includes(claim);
  if (scopes.every(({ claims }) => claims.some(has))) return;
  const scope = scopes.map(({ name }) => name).join(" ");
  const fields = ['error="insufficient_scope"', `scope="${scope}"`];
  throw challenge(
    403,
    `This tool needs a token with: ${scope}`,
    fields,
    resource,
  );
}

function tokenGuard(secret: string): Guard {
  const expected = digest(secret);
  return async (header) => {
    if (!timingSafeEqual(digest(bearer(header)), expected))
      throw invalid(INVALID);
    return undefined;
  };
}

/** Digests are equally long, so comparing them does not give the token's length away. */
function digest(text: string): Buffer {
  return hash("sha256", text, "buffer");
}

function oauthGuard({ issuer, audience }: OAuth, settings: Settings): Guard {
  const keys = issuerKeys(issuer, settings);
  const options = {
    issuer,
    audience,
    algorithms: ALGORITHMS,
    requiredClaims: ["exp"],
    clockTolerance: EARLY_SECONDS,
  };
  return async (header, resource) => {
    const token = bearer(header, resource);
    const { payload } = await jwtVerify(token, keys, options).catch(
      (error: unknown) => {
        throw error instanceof Refusal
          ? error
          : invalid(reason(error), resource);
      },
    );
    if ((payload.exp ?? 0) * 1000 <= Date.now())
      throw invalid(EXPIRED, resource);
    return toCaller(payload);
  };
}

function reason(error: unknown): string {
  if (error instanceof errors.JWTExpired) return EXPIRED;
  const claim = error instanceof errors.JWTClaimValidationFailed && error.claim;
  if (claim === "aud") return "The token is for another audience.";
  return claim === "iss" ? "The token is from another issuer." : INVALID;
}

/** Issuers differ in what they call the client and the scopes. */
function toCaller(claims: JWTPayload): Caller {
  const scopes = texts(claims.scope ?? claims.scp);
  return {
    subject: texts(claims.sub)[0],
    clientId: texts(claims.client_id ?? claims.azp)[0],
    scopes: scopes.flatMap((text) => text.match(/\S+/g) ?? []),
    claims,
  };
}

function texts(claim: unknown): string[] {
  return [claim].flat().filter((value) => typeof value === "string");
}

function bearer(header: string | undefined, resource?: URL): string {
  const token = /^bearer +(.+)$/i.exec(header ?? "")?.[1];
  if (token) return token;
  throw challenge(401, "A bearer token is required.", [], resource);
}

function invalid(message: string, resource?: URL): Refusal {
  const fields = ['error="invalid_token"', `error_description="${message}"`];
  return challenge(401, message, fields, resource);
}

function challenge(
  status: number,
  message: string,
  fields: string[],
  resource?: URL,
): Refusal {
  const path = resource?.pathname.replace(/\/$/, "");
  const place = resource
    ? `resource_metadata="${resource.origin}${METADATA_PATH}${path}"`
    : 'realm="mcp"';
  const header = `Bearer ${[...fields, place].join(", ")}`;
  return new Refusal(status, message, { "www-authenticate": header });
}
