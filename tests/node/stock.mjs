// Drives examples/stock with the official client: its state, progress, question and resources.
// Usage: node stock.mjs CONFIG_FILE

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { launch, readEntry } from "./bob.mjs";
import {
  MODERN,
  bearer,
  connect,
  createClient,
  hostFor,
  until,
} from "./hosted.mjs";

const entry = readEntry(process.argv[2], "stock");
const LINES = Array.from({ length: 20_000 }, (_, index) => ({
  sku: `S ${index % 10_000}`,
  count: 1,
}));
const text = ({ content }) => content[0].text;

const starters = {
  async stdio(t, env, version, answer) {
    const transport = new StdioClientTransport(launch(entry, env));
    const server = { logs: "", client: createClient(version, answer) };
    transport.stderr.on("data", (chunk) => (server.logs += chunk));
    await server.client.connect(transport);
    t.after(() => server.client.close());
    return Object.assign(server, { pid: transport.pid });
  },
  async http(t, env, version, answer) {
    const server = await hostFor(t, entry, env);
    const client = await connect(
      server.url,
      { requestInit: { headers: bearer() } },
      version,
      answer,
    );
    return Object.assign(server, { client, pid: server.child.pid });
  },
};

for (const [transport, starter] of Object.entries(starters)) {
  for (const version of [undefined, MODERN]) {
    const label = `${transport}, ${version ?? "handshake"}`;
    const start = async (t, answer, file = "stock.db") => {
      const folder = mkdtempSync(resolve("db-"));
      const server = await starter(
        t,
        { STOCK_DB: join(folder, file) },
        version,
        answer,
      );
      server.receive = (lines, options) =>
        server.client.callTool(
          { name: "receive_delivery", arguments: { lines } },
          options,
        );
      return Object.assign(server, { folder });
    };

    test(`${label}: calls share one state, report progress and ask before a delete`, async (t) => {
      const [questions, steps] = [[], []];
      const server = await start(t, ({ params }) => ({
        action: questions.push(params.message) === 1 ? "decline" : "accept",
      }));
      const { client } = server;
      const read = async () =>
        (await client.readResource({ uri: "stock://S%207" })).contents[0].text;
      const remove = async () =>
        text(
          await client.callTool({
            name: "delete_item",
            arguments: { sku: "S 7" },
          }),
        );
      await Promise.all([
        server.receive(LINES, {
          onprogress: ({ progress }) => steps.push(progress),
        }),
        server.receive([]),
      ]);
      assert.deepEqual(steps.slice(0, 2), [500, 1000]);
      assert.deepEqual(
        [await remove(), await read(), await remove()],
        ["Kept S 7.", "2 in stock", "Deleted S 7."],
      );
      assert.equal(questions[1], "Delete S 7? 2 are in stock.");
      await assert.rejects(read(), /There is no item S 7/);
      assert.equal(server.logs.match(/is open/g).length, 1);
    });

    test(`${label}: a setup that fails says why, and the next call tries again`, async (t) => {
      const server = await start(t, undefined, "later/stock.db");
      assert.equal((await server.client.listTools()).tools.length, 2);
      assert.doesNotMatch(server.logs, /setup/);
      assert.match(
        text(await server.receive([])),
        /^The server's setup failed: .*open/i,
      );
      await until(() =>
        /setup failed: .*\n(.*\n)* +at .*src\/setup\.(ts|rs):\d/.test(
          server.logs,
        ),
      );
      mkdirSync(join(server.folder, "later"));
      assert.equal(text(await server.receive([])), "Booked 0 lines.");
    });

    const signal = version ? "SIGTERM" : "SIGHUP";
    test(
      `${label}: after ${signal}, teardown follows the call in flight`,
      { skip: process.platform === "win32" },
      async (t) => {
        const server = await start(t);
        const onprogress = ({ progress }) =>
          progress === 500 && process.kill(server.pid, signal);
        assert.equal(
          text(await server.receive(LINES, { onprogress })),
          "Booked 20000 lines.",
        );
        await until(() => server.logs.includes("is closed"));
      },
    );
  }
}

test("teardown runs when the client closes the server's input", async (t) => {
  const server = await starters.stdio(t, { STOCK_DB: ":memory:" });
  await server.client.callTool({
    name: "receive_delivery",
    arguments: { lines: [] },
  });
  await server.client.close();
  await until(() => server.logs.includes("is closed"));
});
