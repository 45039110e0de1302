// Searches, describes and calls in a real API's server, with every address pointed at loopback.
// Usage: node search-real.mjs CONFIG_FILE SERVER MANIFEST QUERY EXPECTED_PATH

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import http from "node:http";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { listen } from "./api.mjs";
import { launch, readEntry } from "./bob.mjs";

const [config, server, manifest, query, path] = process.argv.slice(2);
const address = await listen(
  http.createServer(({ url }, response) => response.end(url)),
);
const { variables } = JSON.parse(readFileSync(manifest, "utf8"));
const values = variables.map(({ name, secret }) => [
  name,
  secret ? "made-up" : address,
]);
const options = launch(readEntry(config, server), Object.fromEntries(values));
options.env.MCP_TEST_API = address;

const client = new Client({ name: "suite", version: "0" });
await client.connect(new StdioClientTransport(options));
const ask = (name, args) => client.callTool({ name, arguments: args });
const size = (value) => Buffer.byteLength(JSON.stringify(value));

const list = await client.listTools();
const found = await ask("search_tools", { query });
assert.ok(size(list) < 5000 && size(found) < 4000);
const answers = [];
for (const { name, writes, required } of JSON.parse(found.content[0].text)
  .tools) {
  const described = await ask("describe_tool", { name });
  assert.equal(JSON.parse(described.content[0].text).name, name);
  if (!writes && Object.keys(required).length === 0)
    answers.push((await ask("call_read_tool", { name })).content[0].text);
}
assert.ok(
  answers.some((url) => url.split("?")[0].endsWith(path)),
  answers.join("\n"),
);
console.log(
  `${server}: a list of ${size(list)} bytes, five results in ${size(found)}`,
);
await client.close();
