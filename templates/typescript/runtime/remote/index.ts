// Serves many clients over Streamable HTTP, until a signal drains it.

import { once } from "node:events";
import { type Server, type ServerResponse, createServer } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Listener, Runtime } from "../runtime.js";
import { readConfig } from "./config.js";
import { Routes } from "./routes.js";

const MOST_CONNECTIONS = 8192;
/** Longer than load balancers keep an idle connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 75_000;
const QUIET_MS = 50;
const LONGEST_HOLD_MS = 1000;

const sockets = new Set<Socket>();
const unanswered = new Set<ServerResponse>();
let stopping: Promise<void> | undefined;

export const overHttp: Listener = { isLocal: false, listen };

async function listen(runtime: Runtime): Promise<void> {
  const { info, longestCallSeconds } = runtime.manifest;
  const longestCallMs = 1000 * longestCallSeconds;
  const config = readConfig(runtime);
  const routes = new Routes(runtime, config);
  const server = createServer({
    headersTimeout: config.readTimeoutMs,
    requestTimeout: KEEP_ALIVE_MS,
    keepAliveTimeout: KEEP_ALIVE_MS,
    connectionsCheckingInterval: 1000,
  });
  server.maxConnections = MOST_CONNECTIONS;
  // For a client that does not read its answer.
  server.timeout = longestCallMs + KEEP_ALIVE_MS;
  server.on("connection", (socket) => {
    sockets.add(socket.on("close", () => sockets.delete(socket)));
  });
  server.on("request", async (request, response) => {
    if (stopping) {
      response.setHeader("connection", "close");
      await stopping;
    }
    unanswered.add(response);
    await routes
      .handle(request, response)
      .finally(() => unanswered.delete(response));
  });
  await once(server.listen(config.port, config.host), "listening");

  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
    process.on(signal, () => {
      stopping ??= drain(server, runtime, longestCallMs + config.readTimeoutMs);
    });
  }
  const { address, port } = server.address() as AddressInfo;
  const host = address.includes(":") ? `[${address}]` : address;
  console.error(`${info.name} is listening on http://${host}:${port}/mcp`);
}

/** Resolves once the port is closed. The process ends with the last answer. */
async function drain(
  server: Server,
  runtime: Runtime,
  limitMs: number,
): Promise<void> {
  const { name } = runtime.manifest.info;
  console.error(`${name} is stopping once its calls are answered`);
  for (const response of unanswered)
    if (!response.headersSent) response.setHeader("connection", "close");
  // Closing the port resets the connections queued at it, so new requests wait until none is.
  const deadline = Date.now() + LONGEST_HOLD_MS;
  let isQuiet = false;
  server.on("connection", () => (isQuiet = false));
  while (!isQuiet && Date.now() < deadline) {
    isQuiet = true;
    await sleep(QUIET_MS);
    await setImmediate();
  }
  // Node closes the idle connections, but would wait for one that has never been used.
  for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  server.close(() => runtime.exit());
  // An event stream that had begun could not tell its client to close the connection.
  setInterval(() => server.closeIdleConnections(), QUIET_MS);
  setTimeout(() => runtime.exit(), limitMs);
}
