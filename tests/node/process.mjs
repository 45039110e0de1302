// What the official client cannot send or do to the behaviour server: odd lines, signals, a closed input.
// Usage: node process.mjs CONFIG_FILE

import assert from "node:assert/strict";
import { test } from "node:test";
import { startApi } from "./api.mjs";
import { readEntry } from "./bob.mjs";
import { until } from "./hosted.mjs";
import { openSession } from "./session.mjs";

const entry = readEntry(process.argv[2], "behaviour");
const api = await startApi(process.cwd());

async function start(t, capabilities) {
  api.requests = [];
  const env = { API: api.url, PASSED: "tok-passed-2", NODE: process.execPath };
  const session = await openSession(entry, env, capabilities);
  t.after(() => session.child.kill("SIGKILL"));
  return session;
}

const sentBody = () => api.requests.at(-1).bytes.toString();

test("long numbers are sent digit for digit", async (t) => {
  const args =
    '{"size":123456789012345678901,"meta":{"a":[9007199254740993,0.12345678901234567891]}}';
  await (await start(t)).call("post_rest", args);
  assert.equal(sentBody(), args);
});

test("structured content keeps a long number", async (t) => {
  api.script = { json: '{"id":123456789012345678901}' };
  const { line } = await (
    await start(t)
  ).call("fetch_typed", '{"route":"scripted"}');
  assert.match(line, /"structuredContent":\{"id":123456789012345678901\}/);
});

test("half an emoji gets an answer", async (t) => {
  await (await start(t)).call("post_rest", String.raw`{"title":"a\ud83d"}`);
  assert.equal(sentBody(), '{"title":"a\ufffd"}');
});

test("a 12 MB request gets an answer", async (t) => {
  const title = "x".repeat(12_000_000);
  const { result } = await (
    await start(t)
  ).call("post_rest", `{"title":"${title}"}`);
  assert.ok(!result.isError && sentBody().includes(title));
});

test("a line that is not JSON gets an error, and the server lives on", async (t) => {
  const session = await start(t);
  assert.equal((await session.exchange(null, "{oops")).error.code, -32700);
  assert.ok((await session.call("whoami")).result);
});

for (const signal of ["SIGHUP", "SIGTERM"]) {
  test(
    `${signal} ends a running command`,
    { skip: process.platform === "win32" },
    async (t) => {
      const session = await start(t);
      void session.call("run_patiently", '{"mode":"tree"}');
      await until(() => api.requests.length > 0);
      session.child.kill(signal);
      await Promise.all([api.requests[0].closed, session.ended]);
    },
  );
}

test("a call is answered long after the input has closed", async (t) => {
  const session = await start(t);
  const answer = session.call("run_patiently", '{"mode":"slow"}');
  session.child.stdin.end();
  assert.equal((await answer).result.content[0].text, "done\n");
  assert.deepEqual(await session.ended, [0, null]);
});

test("an open question fails when the input closes", async (t) => {
  const session = await start(t, { elicitation: {} });
  session.onRequest = () => session.child.stdin.end();
  assert.equal((await session.call("ask")).result.isError, true);
  await session.ended;
});

test("the server ends when its client is gone", async (t) => {
  const { child, ended, call } = await start(t);
  void call("whoami");
  for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
  child.stdin.end();
  assert.deepEqual(await ended, [0, null]);
});
