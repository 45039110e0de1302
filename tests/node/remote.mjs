// What the behaviour server does over HTTP beside its tools: guards, limits, logs and draining.
// Usage: node remote.mjs CONFIG_FILE PROJECT

import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import http from "node:http";
import net from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { listen } from "./api.mjs";
import { readEntry } from "./bob.mjs";
import {
  MODERN,
  TOKEN,
  bearer,
  call,
  connect,
  get,
  host,
  hostFor,
  rpc,
  send,
  until,
} from "./hosted.mjs";

const entry = readEntry(process.argv[2], "behaviour");
const project = process.argv[3];
const requestInit = { headers: bearer() };
const status = async (...request) => (await send(...request)).status;

/** An API that answers only when it is told to. */
async function heldApi() {
  const held = [];
  const url = await listen(
    http.createServer((_request, response) => held.push(response)),
  );
  return { held, url };
}

test("the official clients of both eras list the spec's tools and call one", async (t) => {
  const { url } = await hostFor(t, entry);
  const clients = [
    await connect(url, { requestInit }),
    await connect(url, { requestInit }, MODERN),
  ];
  assert.deepEqual(
    clients.map((client) => client.getNegotiatedProtocolVersion()),
    ["2025-11-25", MODERN],
  );
  for (const sdk of ["sdk-1.12", "sdk-1.32"]) {
    const { Client } = await import(`${sdk}/client/index.js`);
    const { StreamableHTTPClientTransport } = await import(
      `${sdk}/client/streamableHttp.js`
    );
    clients.push(new Client({ name: sdk, version: "0" }));
    await clients
      .at(-1)
      .connect(
        new StreamableHTTPClientTransport(new URL(url), { requestInit }),
      );
  }
  const manifest = fs.readFileSync(join(project, "src/generated/server.json"));
  const tools = JSON.parse(manifest).tools.map((tool) => tool.definition);
  for (const client of clients) {
    assert.equal((await client.listTools()).tools.length, tools.length);
    assert.equal(
      (await client.callTool({ name: "whoami" })).content[0].text,
      "nobody",
    );
    await client.close();
  }
  const listed = await send(url, bearer(), rpc("tools/list"));
  assert.deepEqual(JSON.parse(listed.body).result.tools, tools);
  assert.equal(listed.headers["mcp-session-id"], undefined);
});

test("only the token gets in, and health needs none", async (t) => {
  const { url } = await hostFor(t, entry);
  assert.match(url, /^http:\/\/127\.0\.0\.1:/);
  const wrong = [
    "",
    "Bearer",
    `Basic ${TOKEN}`,
    TOKEN,
    `Bearer ${TOKEN}x`,
    `Bearer ${TOKEN.slice(0, -1)}`,
    "Bearer é",
  ];
  for (const headers of [
    {},
    ...wrong.map((authorization) => ({ authorization })),
  ]) {
    const reply = await send(url, headers);
    assert.equal(reply.status, 401, headers.authorization);
    assert.match(reply.headers["www-authenticate"], /^Bearer /);
  }
  assert.equal(await status(`${url}?access_token=${TOKEN}`), 401);
  assert.equal(await status(url, { authorization: `bearer ${TOKEN}` }), 200);
  assert.equal((await get(url, "/health", { host: "10.0.0.7" })).status, 200);
  assert.equal((await get(url, "/mcp", bearer())).status, 405);
  assert.equal(
    (await get(url, "/.well-known/oauth-protected-resource")).status,
    404,
  );
});

test("it does not start with no guard, or with a wrong setting", async (t) => {
  const taken = new URL((await hostFor(t, entry)).url).port;
  const file = join(project, ".env");
  fs.renameSync(file, `${file}.away`);
  t.after(() => fs.renameSync(`${file}.away`, file));
  for (const [env, message] of [
    [{ MCP_AUTH_TOKEN: "" }, "open to anyone"],
    [{ MCP_AUTH_TOKEN: " " }, "open to anyone"],
    [{ MCP_AUTH_TOKEN: "${env:TOKEN}" }, "open to anyone"],
    [{ MCP_OAUTH_AUDIENCE: "a" }, "needs both"],
    [
      { MCP_OAUTH_ISSUER: "http://id.invalid", MCP_OAUTH_AUDIENCE: "a" },
      "must use https",
    ],
    [{ PORT: "http" }, "PORT must be a whole number"],
    [{ PORT: taken }, "in use"],
    [{ MCP_MAX_CALLS: "0" }, "MCP_MAX_CALLS must be"],
    [{ MCP_ALLOWED_HOSTS: "*" }, "MCP_ALLOWED_HOSTS is not a valid"],
  ]) {
    const started = host(entry, env).then((server) => server.child.kill());
    await assert.rejects(
      started,
      new RegExp(`status 1: Error: [^]*${message}`),
    );
  }
});

test("Host and Origin must be on their lists", async (t) => {
  const { url } = await hostFor(t, entry, {
    MCP_PUBLIC_URL: "https://public.test/mcp",
    MCP_ALLOWED_HOSTS: "a.test, B.test:8443",
    MCP_ALLOWED_ORIGINS: "https://app.test",
  });
  const expected = {
    host: {
      200: ["localhost:1", "[::1]:2", "A.test", "b.test", "public.test"],
      403: [
        "other.test",
        "a.test.other.test",
        "localhost.other.test",
        "app.test",
        "a b",
      ],
    },
    origin: {
      200: ["http://localhost:5", "https://app.test", "https://public.test"],
      403: ["null", "http://app.test", "https://app.test:1", "https://a.test"],
    },
  };
  for (const [name, statuses] of Object.entries(expected))
    for (const [wanted, values] of Object.entries(statuses))
      for (const value of values)
        assert.equal(
          await status(url, { ...bearer(), [name]: value }),
          Number(wanted),
          value,
        );
});

test("a body that is too large or is not one message gets a clear status", async (t) => {
  const { url } = await hostFor(t, entry, { MCP_MAX_BODY_BYTES: "1000" });
  const padded = (size) => rpc("ping").padEnd(size);
  assert.equal(await status(url, bearer(), padded(1000)), 200);
  assert.equal(await status(url, bearer(), padded(1001)), 413);
  const chunked = { ...bearer(), "transfer-encoding": "chunked" };
  assert.equal(await status(url, chunked, padded(1001)), 413);
  const large = await fetch(url, {
    method: "POST",
    headers: bearer(),
    body: padded(20 << 20),
  });
  assert.equal(large.status, 413);
  const announced = { ...bearer(), "content-length": "1000000000" };
  assert.equal(await status(url, announced), 413);
  assert.equal(await status(url, {}, padded(20 << 20)), 401);
  for (const body of [
    "",
    "{",
    "null",
    "{}",
    `[${rpc("ping")}]`,
    "[".repeat(900),
  ])
    assert.equal(await status(url, bearer(), body), 400, body);
  assert.equal(
    await status(url, { ...bearer(), "content-type": "text/plain" }),
    415,
  );
});

test("a slow client gets 408", async (t) => {
  const server = await hostFor(t, entry, { MCP_READ_TIMEOUT: "1" });
  const head = `POST /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${TOKEN}\r\n`;
  const starts = ["", head, `${head}content-length: 50\r\n\r\n{`];
  await Promise.all(
    starts.map(async (start) => {
      const socket = net.connect(new URL(server.url).port, "127.0.0.1");
      socket.write(start);
      assert.match(await text(socket), /^HTTP\/1.1 408/, start);
    }),
  );
});

test("calls over the limit get 503, and one whose client leaves frees its place", async (t) => {
  const api = await heldApi();
  const server = await hostFor(t, entry, { API: api.url, MCP_MAX_CALLS: "2" });
  const kept = send(server.url, bearer(), call("post_nothing"));
  await until(() => api.held.length === 1);
  const leaving = await connect(server.url, { requestInit });
  const left = assert.rejects(leaving.callTool({ name: "post_nothing" }));
  await until(() => api.held.length === 2);
  const excess = await send(server.url, bearer());
  assert.deepEqual([excess.status, excess.headers["retry-after"]], [503, "1"]);
  assert.equal((await get(server.url, "/health")).status, 200);
  await Promise.all([once(api.held[1], "close"), leaving.close(), left]);
  await until(() => server.logs.includes('"status":499'));
  assert.equal(await status(server.url, bearer()), 200);
  api.held[0].end("done");
  assert.match((await kept).body, /done/);
});

test("each request is one log line, without what the client wrote", async (t) => {
  const server = await hostFor(t, entry);
  await send(server.url, bearer(), call("whoami", { note: "private" }));
  await send(server.url, bearer(), call("private"));
  await send(server.url, bearer(), rpc("private\nline"));
  await send(`${server.url}?private`, bearer("private"));
  await get(server.url, "/private");
  const lines = () => server.logs.split("\n").slice(1, -1);
  await until(() => lines().length >= 5);
  const logged = lines().map((line) => JSON.parse(line));
  assert.deepEqual(
    logged.map((line) => line.status),
    [200, 200, 200, 401, 404],
  );
  const { time, ms, ...first } = logged[0];
  assert.ok(Math.abs(time - Date.now()) < 60_000 && ms >= 0);
  assert.deepEqual(first, {
    method: "POST",
    status: 200,
    path: "/mcp",
    rpc: "tools/call",
    tool: "whoami",
  });
  assert.doesNotMatch(server.logs, /private|tok-/);
});

test(
  "SIGTERM closes the port, answers the calls in flight, and ends with 0",
  { skip: process.platform === "win32" },
  async (t) => {
    const api = await heldApi();
    const server = await hostFor(t, entry, { API: api.url });
    const idle = net.connect(new URL(server.url).port, "127.0.0.1");
    idle.write("GET /health HTTP/1.1\r\nhost: localhost\r\n\r\n");
    const unused = net.connect(new URL(server.url).port, "127.0.0.1");
    const pending = send(server.url, bearer(), call("post_nothing"));
    await until(() => api.held.length === 1);
    server.child.kill("SIGTERM");
    assert.match(await text(idle), /^HTTP\/1.1 200/);
    assert.equal(await text(unused), "");
    await until(() => server.logs.includes("is stopping"));
    await assert.rejects(send(server.url), { code: /ECONNREFUSED|ECONNRESET/ });
    api.held[0].end("late");
    const reply = await pending;
    assert.match(reply.body, /late/);
    assert.equal(reply.headers.connection, "close");
    assert.deepEqual(await server.ended, [0, null]);
  },
);
