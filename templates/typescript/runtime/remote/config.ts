// The HTTP server's settings. A wrong one stops it before it listens.

import type { OAuth } from "../manifest.js";
import type { Runtime } from "../runtime.js";
import type { Settings } from "../settings.js";

export const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export interface Config {
  host: string;
  port: number;
  auth: OAuth | { token: string };
  /** Where clients reach the server, if that is known. */
  publicUrl: URL | undefined;
  hosts: string[];
  origins: string[];
  maxBodyBytes: number;
  maxCalls: number;
  readTimeoutMs: number;
}

export function readConfig({ manifest, settings }: Runtime): Config {
  const given = settings.get("MCP_PUBLIC_URL") ?? manifest.url;
  const publicUrl = given ? url("MCP_PUBLIC_URL", given) : undefined;
  const own = publicUrl ? [publicUrl] : [];
  const hosts = [...own, ...urls(settings, "MCP_ALLOWED_HOSTS")];
  const origins = [...own, ...urls(settings, "MCP_ALLOWED_ORIGINS")];
  return {
    host: settings.get("HOST") ?? "127.0.0.1",
    port: integer(settings, "PORT", 3000, 0, 65535),
    auth: readAuth(settings, manifest.oauth),
    publicUrl,
    hosts: [...LOOPBACK, ...hosts.map(({ hostname }) => hostname)],
    origins: origins.map(({ origin }) => origin),
    maxBodyBytes: integer(settings, "MCP_MAX_BODY_BYTES", 4 << 20, 1, 1 << 28),
    maxCalls: integer(settings, "MCP_MAX_CALLS", 256, 1, 4096),
    readTimeoutMs: integer(settings, "MCP_READ_TIMEOUT", 10, 1, 60) * 1000,
  };
}

/** OAuth turns the shared token off, so that a leftover one is no way round the scopes. */
function readAuth(settings: Settings, oauth?: OAuth): Config["auth"] {
  const token = settings.get("MCP_AUTH_TOKEN")?.trim();
  const issuer = settings.get("MCP_OAUTH_ISSUER") ?? oauth?.issuer;
  const audience = settings.get("MCP_OAUTH_AUDIENCE") ?? oauth?.audience;
  if (issuer && audience) {
    secureUrl("The OAuth issuer", issuer);
    return { issuer, audience };
  }
  if (issuer || audience)
    throw new Error(
      "OAuth needs both MCP_OAUTH_ISSUER and MCP_OAUTH_AUDIENCE.",
    );
  if (token) return { token };
  throw new Error(
    "The server would be open to anyone. Set MCP_AUTH_TOKEN, or MCP_OAUTH_ISSUER and MCP_OAUTH_AUDIENCE.",
  );
}

/** Whoever could change the issuer's keys on their way here could sign any token. */
export function secureUrl(name: string, text: string): URL {
  const parsed = url(name, text);
  if (parsed.protocol === "https:" || LOOPBACK.includes(parsed.hostname))
    return parsed;
  throw new Error(`${name} must use https.`);
}

function url(name: string, text: string): URL {
  const parsed = URL.parse(text);
  if (parsed && /^https?:$/.test(parsed.protocol) && !parsed.host.includes("*"))
    return parsed;
  throw new Error(`${name} is not a valid address.`);
}

/** A list with commas. An item with no scheme is taken as https. */
function urls(settings: Settings, name: string): URL[] {
  const items = settings.get(name)?.match(/[^,\s]+/g) ?? [];
  return items.map((item) =>
    url(name, item.includes("://") ? item : `https://${item}`),
  );
}

function integer(
  settings: Settings,
  name: string,
  usual: number,
  least: number,
  most: number,
): number {
  const value = Number(settings.get(name) ?? usual);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new Error(`${name} must be a whole number from ${least} to ${most}.`);
}
