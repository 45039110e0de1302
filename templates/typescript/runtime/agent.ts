// The connections that requests go out on, with the proxy and certificate settings.

import { readFileSync } from "node:fs";
import { createSecureContext, rootCertificates } from "node:tls";
import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import { network } from "./network.js";

let shared: Dispatcher | undefined;

export function dispatcher(): Dispatcher {
  if (shared) return shared;
  const files = [network.SSL_CERT_FILE, network.NODE_EXTRA_CA_CERTS].filter(
    (file) => file !== undefined,
  );
  const ca = files.map((file) => readFileSync(file, "utf8"));
  const tls =
    ca.length > 0
      ? {
          secureContext: createSecureContext({
            ca: [...rootCertificates, ...ca],
          }),
        }
      : {};
  // The caller's own timeout is the only one.
  const options = { connect: tls, headersTimeout: 0, bodyTimeout: 0 };
  const [httpProxy = "", httpsProxy = ""] = [
    network.HTTP_PROXY,
    network.HTTPS_PROXY,
  ].map(proxyUrl);
  const proxies = {
    httpProxy,
    httpsProxy,
    noProxy: network.NO_PROXY ?? "",
    proxyTunnel: false,
    requestTls: tls,
    proxyTls: tls,
  };
  shared =
    httpProxy || httpsProxy
      ? new EnvHttpProxyAgent({ ...options, ...proxies })
      : new Agent(options);
  return shared;
}

function proxyUrl(text: string | undefined): string | undefined {
  return text && !text.includes("://") ? `http://${text}` : text;
}
