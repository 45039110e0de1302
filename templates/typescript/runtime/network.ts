// Proxy and certificate settings, which the client's entry passes on.

import { setting } from "./settings.js";

/** Each standard variable, and the other name that it may arrive under. */
const NAMES = {
  HTTP_PROXY: "http_proxy",
  HTTPS_PROXY: "https_proxy",
  NO_PROXY: "no_proxy",
  SSL_CERT_FILE: "MCP_CA_FILE",
  NODE_EXTRA_CA_CERTS: "MCP_EXTRA_CA_FILE",
};

/** The settings under both names, as programs differ in which they read. */
export const network: NodeJS.ProcessEnv = {};

for (const [name, other] of Object.entries(NAMES)) {
  network[name] = network[other] = setting(name) ?? setting(other);
}
