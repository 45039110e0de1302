// The connections that requests go out on, with the proxy and certificate settings.

import { existsSync, readFileSync } from "node:fs";
import { BlockList, isIP } from "node:net";
import tls from "node:tls";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import type { Settings } from "./settings.js";

/** Where Unix systems keep the authorities that they trust. */
const SYSTEM_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
];

const pools = new Map<string, Dispatcher>();
let secureContext: tls.SecureContext | undefined;

export function dispatcher(url: URL, settings: Settings): Dispatcher {
  let pool = pools.get(url.origin);
  if (!pool)
    pools.set(url.origin, (pool = createPool(url, settings.network())));
  return pool;
}

/** When an API has dropped one idle connection, it has most likely dropped them all. */
export function dropIdleConnections(url: URL): void {
  void pools.get(url.origin)?.close();
  pools.delete(url.origin);
}

function createPool(url: URL, network: NodeJS.ProcessEnv): Dispatcher {
  const isSecure = url.protocol === "https:";
  const proxy = (isSecure && network.HTTPS_PROXY) || network.HTTP_PROXY;
  const isDirect = !proxy || isExempt(url.hostname, network.NO_PROXY ?? "");
  if (isSecure || (!isDirect && proxy.startsWith("https:")))
    secureContext ??= tls.createSecureContext({ ca: authorities(network) });
  const connect = { secureContext };
  // The call's own timeout is the only one.
  const options = { connect, headersTimeout: 0, bodyTimeout: 0 };
  if (isDirect) return new Agent(options);
  const uri = proxy.includes("://") ? proxy : `http://${proxy}`;
  if (!URL.canParse(uri)) throw new Error("The proxy setting is not a URL.");
  const tunnel = { proxyTunnel: false, requestTls: connect, proxyTls: connect };
  return new ProxyAgent({ ...options, ...tunnel, uri });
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

/** Those of Node.js, those of the system, and those in the files that the settings name. */
function authorities(network: NodeJS.ProcessEnv): string[] {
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
