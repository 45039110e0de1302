// Starts the built server and talks to it as a client does. Add your own tools' cases here.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

/**
 * @param {string} method
 * @param {object} params
 * @returns {{ result?: any, error?: { code: number } }}
 */
function ask(method, params = {}) {
  const clientInfo = { name: "test", version: "0" };
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
  const input = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method, params },
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const output = execFileSync(process.execPath, ["dist/stdio.js"], {
    input: input.join(""),
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return JSON.parse(output.trim().split("\n")[1]);
}

test("lists the spec's tools", () => {
  const { tools } = JSON.parse(
    readFileSync("src/generated/server.json", "utf8"),
  );
  assert.deepEqual(
    ask("tools/list").result.tools,
    tools.map((tool) => tool.definition),
  );
});

test("refuses an unknown tool", () => {
  assert.equal(ask("tools/call", { name: "no such tool" }).error?.code, -32602);
});
