// The loopback API of the behaviour suite, with a second origin, a TLS twin and a proxy.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";

const BYTES = Buffer.from("iVBORwD/", "base64");
const COMPRESSORS = {
  gzip: gzipSync,
  deflate: deflateSync,
  br: brotliCompressSync,
};

/** Answers as a test says. `drop` takes bytes off the end, after any compression. */
function play(script, response) {
  const {
    json,
    text = json ?? "",
    repeat = 1,
    encoding,
    compress,
    drop = 0,
  } = script;
  const { status = 200, type = json ? "application/json" : "text/plain" } =
    script;
  const plain = Buffer.from(text.repeat(repeat), encoding);
  const bytes = compress ? COMPRESSORS[compress](plain) : plain;
  const coding = compress && { "content-encoding": compress };
  response.writeHead(status, {
    "content-type": type,
    ...coding,
    ...script.headers,
  });
  response.end(bytes.subarray(0, bytes.length - drop));
}

export async function listen(server, scheme = "http") {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

function certificates(folder) {
  const make = (name, ...options) => {
    const files = [
      "-keyout",
      `${name}.key`,
      "-out",
      `${name}.pem`,
      "-subj",
      `/CN=${name}`,
    ];
    const key = [
      "-newkey",
      "ec",
      "-pkeyopt",
      "ec_paramgen_curve:P-256",
      "-nodes",
    ];
    execFileSync(
      "openssl",
      ["req", "-x509", "-days", "2", ...key, ...files, ...options],
      { cwd: folder, stdio: "pipe" },
    );
  };
  make("ca");
  make(
    "api",
    "-CA",
    "ca.pem",
    "-CAkey",
    "ca.key",
    "-addext",
    "subjectAltName=IP:127.0.0.1",
    "-addext",
    "basicConstraints=CA:FALSE",
  );
  return {
    key: readFileSync(join(folder, "api.key")),
    cert: readFileSync(join(folder, "api.pem")),
  };
}

export async function startApi(folder) {
  const api = { requests: [], proxied: 0, ca: join(folder, "ca.pem") };

  async function answer(request, response) {
    const { method, url, headers } = request;
    const [path, query = ""] = url.split("?");
    const seen = {
      method,
      url,
      query,
      headers,
      at: Date.now(),
      closed: once(response, "close"),
    };
    seen.bytes = await buffer(request);
    api.requests.push(seen);
    const send = (status, type, body, extra = {}) =>
      response.writeHead(status, { "content-type": type, ...extra }).end(body);
    const json = (text) => send(200, "application/json", text);
    const text = (body) => send(200, "text/plain", body);
    const redirect = (status, location) =>
      send(status, "text/plain", "", { location });
    const token = headers.authorization?.slice("Bearer ".length);
    const routes = {
      echo: () =>
        json(
          JSON.stringify({
            url,
            headers,
            query: Object.fromEntries(new URLSearchParams(query)),
          }),
        ),
      scripted: () => play(api.script, response),
      reset: () =>
        api.requests.length === 1
          ? request.socket.resetAndDestroy()
          : text("again"),
      text: () => text("plain"),
      item: () => json(JSON.stringify({ id: 1, name: token ?? "x" })),
      "wrong-item": () => json('{"id":"one"}'),
      "big-id": () => json('{ "id": 9007199254740993, "name": "x" }'),
      items: () =>
        json(
          '{"data":{"items":[{"id":9007199254740993,"name":"a"},{"id":2}]}}',
        ),
      latin1: () =>
        send(
          200,
          "text/plain; charset=ISO-8859-1",
          Buffer.from("café", "latin1"),
        ),
      gzip: () =>
        send(200, "text/plain", gzipSync("packed"), {
          "content-encoding": "gzip",
        }),
      png: () => send(200, "image/png", BYTES),
      zip: () => send(200, "application/zip", BYTES),
      "binary-secret": () =>
        send(200, "application/octet-stream", `\0${token}`),
      empty: () => response.writeHead(204).end(),
      broken: () => send(500, "text/plain", "oops"),
      large: () => text("x".repeat(2_000_000)),
      wide: () => text(`a${"ż".repeat(50)}`),
      straddle: () => text("x".repeat(12) + token),
      endless() {
        response.writeHead(200, { "content-type": "text/plain" });
        const pour = () =>
          response.write("x".repeat(65536), (error) => error || pour());
        pour();
      },
      stall: () =>
        response.writeHead(200, { "content-type": "text/plain" }).write("x"),
      hang() {},
      late: () => setTimeout(text, 4200, "late"),
      busy() {
        if (api.requests.length === 1) send(503, "text/plain", "later");
        else if (api.requests.length === 2)
          send(429, "text/plain", "later", { "retry-after": "1" });
        else text("at last");
      },
      limited: () =>
        send(429, "text/plain", "later", { "retry-after": "3600" }),
      moved: () => redirect(302, "/v1/echo"),
      "see-other": () => redirect(303, "/v1/echo"),
      away: () => redirect(307, `${api.otherUrl}/v1/echo?sign=1&${query}`),
      loop: () => redirect(302, "/v1/loop"),
    };
    (
      routes[path.split("/")[2]] ??
      (() => send(404, "application/json", '{"message":"no such route"}'))
    )();
  }

  const proxy = http.createServer((request, response) => {
    api.proxied += 1;
    request.url = request.url.replace(api.url, "");
    answer(request, response);
  });
  proxy.on("connect", (_request, socket) => {
    api.proxied += 1;
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const upstream = connect(new URL(api.tlsUrl).port, "127.0.0.1");
    for (const end of [socket, upstream]) end.on("error", () => {});
    socket.pipe(upstream).pipe(socket);
  });

  api.url = await listen(http.createServer(answer));
  api.otherUrl = await listen(http.createServer(answer));
  api.tlsUrl = await listen(
    https.createServer(certificates(folder), answer),
    "https",
  );
  api.proxyUrl = await listen(proxy);
  return api;
}
