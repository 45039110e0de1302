// Calls every tool of some generated servers, and has express-openapi-validator judge each
// request against the original document. Everything listens on loopback.
//
//   node check.js DOCUMENT SPEC.json SERVER...
//
// The spec must have been imported with --base-url. Fails if under 85% of the calls pass, or if
// two servers send different requests.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { unescape as unescapeQuery } from "node:querystring";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import express from "express";
import { middleware } from "express-openapi-validator";
import { generateSync } from "json-schema-faker";
import { convertObj } from "swagger2openapi";
import { parse } from "yaml";

const LEAST_PASS_RATE = 0.85;
const BYTES = Buffer.from("some file").toString("base64");
const TRANSPORT_HEADERS = [
  "accept-encoding",
  "accept-language",
  "connection",
  "content-length",
  "host",
  "sec-fetch-mode",
  "user-agent",
];

const [documentPath, specPath, ...serverPaths] = process.argv.slice(2);
const spec = JSON.parse(readFileSync(specPath, "utf8"));
const ajv = addFormats(new Ajv({ strict: false, logger: false }));

async function readDocument() {
  const text = readFileSync(documentPath, "utf8");
  let document = documentPath.endsWith(".json")
    ? JSON.parse(text)
    : parse(text, { maxAliasCount: -1 });
  if (document.swagger) {
    document = (await convertObj(document, { patch: true, warnOnly: true }))
      .openapi;
  }
  // One path that the validator cannot route would stop it for all. Calls to those are refused.
  const paths = Object.entries(document.paths).filter(
    ([path]) => !/\}\{|\?/.test(path),
  );
  const judged = {
    ...document,
    paths: Object.fromEntries(paths),
    servers: [{ url: "/" }],
  };
  return JSON.parse(JSON.stringify(judged), (key, value) => {
    // Two defaults of OpenAPI that the validator needs spelt out.
    if (value?.nullable === true && !value.type) delete value.nullable;
    const bodies =
      key === "requestBodies"
        ? Object.values(value)
        : key === "requestBody"
          ? [value]
          : [];
    for (const body of bodies.filter(({ content }) => content))
      body.required ??= false;
    return value;
  });
}

/** The API. `seen` holds the last request, and the validator's objection if it had one. */
async function startApi(apiSpec, seen) {
  const app = express();
  app.use((request, _, next) => {
    const chunks = [];
    const emit = request.emit.bind(request);
    request.emit = (event, ...rest) => {
      if (event === "data") chunks.push(rest[0]);
      return emit(event, ...rest);
    };
    Object.assign(seen, { request, chunks });
    next();
  });
  app.use(
    express.json({ type: ["json", "+json"], strict: false, limit: "50mb" }),
  );
  app.use(express.urlencoded({ extended: true, limit: "50mb" }));
  app.use(
    express.text({
      type: (request) => !request.is("multipart"),
      limit: "50mb",
    }),
  );
  // A form's fields are all text, so only there are types coerced.
  for (const coerceTypes of [false, "array"]) {
    const options = {
      validateApiSpec: false,
      validateRequests: { coerceTypes },
      ajvFormats: { mode: "full" },
    };
    const validator = express
      .Router()
      .use(middleware({ apiSpec: structuredClone(apiSpec), ...options }));
    app.use((request, response, next) =>
      Boolean(request.is("urlencoded", "multipart")) === Boolean(coerceTypes)
        ? validator(request, response, next)
        : next(),
    );
  }
  app.use((_, response) => response.json({}));
  app.use((error, _, response, _next) => {
    seen.objection = error.message;
    response.status(400).json({});
  });
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

async function connect(path, baseUrl) {
  const value = (name) =>
    name.endsWith("_BASE_URL") ? baseUrl : `value-of-${name}`;
  const env = Object.fromEntries(
    Object.keys(spec.env).map((name) => [name, value(name)]),
  );
  const [command, ...args] = path.endsWith(".js")
    ? [process.execPath, path]
    : [resolve(path)];
  const client = new Client({ name: "wire-check", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env }));
  return client;
}

/** Keeps made-up values short, and not empty: an empty text is no path segment. */
function narrow(schema) {
  const types = [schema?.type].flat();
  if (types.includes("string")) {
    if (schema.contentEncoding) schema.const = BYTES;
    schema.minLength ??= 1;
    if (schema.maxLength > schema.minLength + 100)
      schema.maxLength = schema.minLength + 100;
  }
  if (types.includes("array")) {
    schema.minItems ??= 1;
    schema.maxItems = Math.min(
      schema.maxItems ?? Infinity,
      schema.minItems + 1,
    );
  }
  return schema;
}

/** Arguments that fit the tool's own schema, with or without the optional ones. */
function makeArguments(tool, optionalsProbability) {
  const { http } = spec.tools.find(({ name }) => name === tool.name);
  const schema = JSON.parse(JSON.stringify(tool.inputSchema), (_, value) =>
    narrow(value),
  );
  const fits = ajv.compile(schema);
  const files = Object.values({ ...http.multipart, raw: http.raw }).filter(
    (part) => part?.encoding,
  );
  for (let seed = 1; seed <= 40; seed++) {
    // Later tries leave out more and more, for schemas whose optional parts the faker gets wrong.
    const share =
      seed <= 10 ? optionalsProbability : (optionalsProbability * 5) / seed;
    try {
      const made = generateSync(schema, {
        seed,
        optionalsProbability: share,
        maxDepth: 8,
        maxDefaultItems: 2,
      });
      for (const name of files
        .map(({ value }) => value.slice(1, -1))
        .filter((it) => it in made)) {
        made[name] = Array.isArray(made[name])
          ? made[name].map(() => BYTES)
          : BYTES;
      }
      if (fits(made)) return made;
    } catch {
      // The faker gave up on this seed.
    }
  }
  return undefined;
}

/** The request as text, less what HTTP libraries choose for themselves. */
function spell({ request, chunks }) {
  const headers = Object.entries(request.headers).filter(
    ([name]) => !TRANSPORT_HEADERS.includes(name),
  );
  const head = headers.map(([name, value]) => `${name}: ${value}`).toSorted();
  const text = [
    `${request.method} ${request.originalUrl}`,
    ...head,
    Buffer.concat(chunks),
  ].join("\n");
  const boundary = /boundary=(.+)/.exec(
    request.headers["content-type"] ?? "",
  )?.[1];
  return boundary ? text.replaceAll(boundary, "BOUNDARY") : text;
}

/** The text arguments that the request does not hold, which no validator would miss if optional. */
function lost(made, request) {
  const holds = (value) =>
    [
      request,
      unescapeQuery(request),
      unescapeQuery(request.replaceAll("+", " ")),
    ].some(
      (text) =>
        text.includes(value.trim()) ||
        text.includes(JSON.stringify(value).slice(1, -1)),
    );
  const isSent = (name) => !name.endsWith("_filename") && made[name] !== BYTES;
  return Object.keys(made).filter(
    (name) =>
      typeof made[name] === "string" && isSent(name) && !holds(made[name]),
  );
}

const seen = {};
const api = await startApi(await readDocument(), seen);
const baseUrl = `http://127.0.0.1:${api.address().port}`;
const clients = await Promise.all(
  serverPaths.map((path) => connect(path, baseUrl)),
);
const lists = await Promise.all(
  clients.map(async (client) => (await client.listTools()).tools),
);
let [calls, passes, differences] = [
  0,
  0,
  lists.filter((list) => list.length !== spec.tools.length).length,
];

for (const tool of lists[0]) {
  for (const [kind, share] of [
    ["required", 0],
    ["all", 1],
  ]) {
    calls++;
    const made = makeArguments(tool, share);
    const faults = made ? [] : ["no arguments could be made"];
    const requests = [];
    for (const client of made ? clients : []) {
      Object.assign(seen, { request: undefined, objection: undefined });
      const result = await client.callTool({
        name: tool.name,
        arguments: made,
      });
      if (result.isError || !seen.request)
        faults.push(seen.objection ?? result.content[0].text);
      requests.push(seen.request && spell(seen));
    }
    if (requests[0])
      faults.push(
        ...lost(made, requests[0]).map((name) => `${name} was not sent`),
      );
    if (faults.length === 0) passes++;
    else
      console.log(`refused ${tool.name} (${kind}): ${faults[0].slice(0, 200)}`);
    if (new Set(requests).size > 1) {
      differences++;
      console.log(
        `differs ${tool.name} (${kind}): ${JSON.stringify(requests)}`,
      );
    }
  }
}

console.log(
  `${lists[0].length} tools, ${passes} of ${calls} calls valid, ${differences} differences`,
);
await Promise.all(clients.map((client) => client.close()));
api.close();
process.exitCode =
  differences === 0 && passes >= calls * LEAST_PASS_RATE ? 0 : 1;
