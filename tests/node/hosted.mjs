// Starts a generated server over HTTP on loopback, and talks to it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import {
  Client,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";

export const TOKEN = "tok-shared-4";
export const MODERN = "2026-07-28";

export const bearer = (token = TOKEN) => ({ authorization: `Bearer ${token}` });

export async function until(isTrue) {
  for (let tries = 0; !isTrue(); tries += 1) {
    assert.ok(tries < 1000, `never true: ${isTrue}`);
    await sleep(10);
  }
}

/** Starts the HTTP side of the server that a stdio entry starts. Rejects with its log if it ends. */
export async function host(
  { command, args, cwd = "/" },
  env = {},
  onLog = () => {},
) {
  const child = spawn(
    command,
    args
      .filter((arg) => arg !== "--stdio")
      .map((arg) => arg.replace(/stdio\.js$/, "http.js")),
    {
      cwd,
      env: {
        PATH: process.env.PATH,
        PORT: "0",
        MCP_AUTH_TOKEN: TOKEN,
        RUST_LIB_BACKTRACE: "1",
        ...env,
      },
    },
  );
  const server = { child, logs: "", ended: once(child, "close") };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      server.logs += chunk;
      onLog(chunk);
    });
  }
  const address = () => /listening on (\S+)\n/.exec(server.logs)?.[1];
  await until(() => address() || child.exitCode !== null);
  server.url = address();
  if (server.url) return server;
  await server.ended;
  throw new Error(`status ${child.exitCode}: ${server.logs}`);
}

/** The same, for the length of one test. */
export async function hostFor(context, entry, env) {
  const server = await host(entry, env);
  context.after(() => server.child.kill("SIGKILL"));
  return server;
}

/** The official client. It shakes hands, unless it is pinned to a `version` without that. */
export function createClient(version, answer) {
  const client = new Client(
    { name: "suite", version: "0" },
    {
      versionNegotiation: version && { mode: { pin: version } },
      capabilities: answer && { elicitation: { form: {} } },
    },
  );
  if (answer) client.setRequestHandler("elicitation/create", answer);
  return client;
}

export async function connect(url, options, version, answer) {
  const client = createClient(version, answer);
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), options),
  );
  return client;
}

export const rpc = (method, params) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
export const call = (name, args = {}) =>
  rpc("tools/call", { name, arguments: args });

/** One request, with none of a client's manners. */
export async function send(
  url,
  headers = {},
  body = rpc("ping"),
  method = "POST",
) {
  const request = http.request(url, {
    method,
    agent: false,
    headers: {
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      connection: "keep-alive",
      ...headers,
    },
  });
  // The server may answer before it has read the whole body.
  request.on("error", () => {});
  request.end(method === "POST" ? body : undefined);
  const [response] = await once(request, "response");
  return {
    status: response.statusCode,
    headers: response.headers,
    body: await text(response),
  };
}

export const get = (url, path, headers) =>
  send(new URL(path, url), headers, "", "GET");
