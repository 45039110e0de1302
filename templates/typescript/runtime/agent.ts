// The connections that requests go out on, with the proxy and certificate settings.

import { existsSync, readFileSync } from "node:fs";
import * as http from "node:http";
import { BlockList, isIP } from "node:net";
import type { SecureContext } from "node:tls";
import type { Settings } from "./settings.js";

/** Where Unix systems keep the authorities that they trust. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

/** Most servers keep an idle connection for longer, so that none closes under a request. */
const IDLE_MS = 4000;

export interface Outgoing {
  method: string;
  headers?: Record<string, string>;
  body?: Buffer;
  signal: AbortSignal;
}

export type Response = http.IncomingMessage & { statusCode: number };

const agents = new Map<string, Promise<http.Agent>>();
let trusted: Promise<SecureContext> | undefined;

/** Resolves with the head of the reply. The signal is the only time limit. */
export async function exchange(
  url: URL,
  { body, ...outgoing }: Outgoing,
  settings: Settings,
): Promise<Response> {
  const network = settings.network();
  const isSecure = url.protocol === "https:";
  if (!agents.has(url.origin))
    agents.set(url.origin, createAgent(url, network));
  const options = {
    ...outgoing,
    agent: await agents.get(url.origin),
    secureContext: isSecure ? await trust(network) : undefined,
  };
  const { request } = isSecure ? await import("node:https") : http;
  return new Promise((resolve, reject) => {
    const sent = request(url, options, (reply) => resolve(reply as Response));
    // The proxy's refusal would otherwise be taken for the API's reply.
    sent.on("proxyConnect", ({ statusCode }) => {
      if (isSecure && statusCode !== 200)
        reject(new Error(`the proxy answered HTTP ${statusCode}`));
    });
    // Node.js leaves this header out for a method that seldom has a body.
    if (body) sent.setHeader("content-length", body.length);
    sent.on("error", reject).end(body);
  });
}

/** When an API has dropped one idle connection, it has most likely dropped them all. */
export function dropIdleConnections(url: URL): void {
  agents.delete(url.origin);
}

async function createAgent(
  url: URL,
  network: NodeJS.ProcessEnv,
): Promise<http.Agent> {
  const isSecure = url.protocol === "https:";
  const proxy = (isSecure && network.HTTPS_PROXY) || network.HTTP_PROXY;
  const pool = { keepAlive: true, timeout: IDLE_MS };
  if (!proxy || isExempt(url.hostname, network.NO_PROXY ?? ""))
    return new (isSecure ? await import("node:https") : http).Agent(pool);
  const uri = URL.parse(proxy.includes("://") ? proxy : `http://${proxy}`);
  if (!uri) throw new Error("The proxy setting is not a URL.");
  const secureContext =
    uri.protocol === "https:" ? await trust(network) : undefined;
  const Agent = isSecure
    ? (await import("https-proxy-agent")).HttpsProxyAgent
    : (await import("http-proxy-agent")).HttpProxyAgent;
  // With no pool, as its timeout would also cut off a proxy that is slow to connect.
  return new Agent(uri, { secureContext });
}

/** True if NO_PROXY has `*`, the host, a domain above it, or a range that holds its address. */
export function isExempt(hostname: string, noProxy: string): boolean {
  const host = hostname.replace(/^\[|\]$/g, "");
  return noProxy.split(",").some((item) => {
    const [name = "", bits] = item.trim().toLowerCase().split("/");
    const family = isIP(host);
    if (name === "*") return true;
    if (family === 0)
      return name !== "" && `.${host}`.endsWith(name.replace(/^\.?/, "."));
    const most = family === 4 ? 32 : 128;
    const prefix = Number(bits ?? most);
    if (isIP(name) !== family || !(prefix >= 0 && prefix <= most)) return false;
    const range = new BlockList();
    const type = family === 4 ? "ipv4" : "ipv6";
    range.addSubnet(name, Math.trunc(prefix), type);
    return range.check(host, type);
  });
}

function trust(network: NodeJS.ProcessEnv): Promise<SecureContext> {
  return (trusted ??= import("node:tls").then((tls) =>
    tls.createSecureContext({ ca: authorities(tls, network) }),
  ));
}

/** Those of Node.js, those of the system, and those in the files that the settings name. */
function authorities(
  tls: typeof import("node:tls"),
  network: NodeJS.ProcessEnv,
): string[] {
  // Node.js reads the system's own store from version 22.15 on.
  const { getCACertificates } = tls as {
    getCACertificates?: (kind: string) => string[];
  };
  const bundle = getCACertificates
    ? undefined
    : SYSTEM_BUNDLES.find(existsSync);
  const files = [bundle, network.SSL_CERT_FILE, network.NODE_EXTRA_CA_CERTS];
  const extra = files.flatMap((file) => {
    try {
      return file === undefined ? [] : [readFileSync(file, "utf8")];
    } catch {
      console.error(`Could not read the certificates in ${file}.`);
      return [];
    }
  });
  const system = getCACertificates?.("system") ?? [];
  return [...tls.rootCertificates, ...system, ...extra];
}
