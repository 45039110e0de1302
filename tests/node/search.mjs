// A server that uses search, through the official client.
// Usage: node search.mjs CONFIG_FILE SERVER [THE_SAME_SERVER_IN_ANOTHER_LANGUAGE]

import assert from "node:assert/strict";
import http from "node:http";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { OAuth2Issuer, OAuth2Service } from "oauth2-mock-server";
import { listen } from "./api.mjs";
import { launch, readEntry } from "./bob.mjs";
import { MODERN, bearer, call, connect, hostFor, send } from "./hosted.mjs";

const [config, server, twin] = process.argv.slice(2);
const entry = readEntry(config, server);
const requests = [];
const API = await listen(
  http.createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push(`${method} ${url} ${await text(request)}`.trim());
    response.end(`${method} ${url} with ${headers.authorization}`);
  }),
);

async function start(name, env = {}) {
  const options = launch(readEntry(config, name), { API });
  Object.assign(options.env, env);
  const client = new Client({ name: "suite", version: "0" });
  await client.connect(new StdioClientTransport(options));
  return client;
}

const client = await start(server);
after(() => client.close());

async function ask(name, args, asked = client) {
  const { content, isError = false } = await asked.callTool({
    name,
    arguments: args,
  });
  return { text: content.map((block) => block.text).join("\n"), isError };
}
const search = async (args, asked) =>
  JSON.parse((await ask("search_tools", args, asked)).text);
const names = ({ tools }) => tools.map(({ name }) => name);

/** Gives the error's text, and checks that the API saw nothing. */
async function refusal(name, args, asked) {
  const before = requests.length;
  const result = await ask(name, args, asked);
  assert.ok(result.isError, result.text);
  assert.equal(requests.length, before);
  return result.text;
}

test("the list has the four tools and the listed one, and says what is covered", async () => {
  const list = await client.listTools();
  assert.deepEqual(names(list), [
    "search_tools",
    "describe_tool",
    "call_read_tool",
    "call_write_tool",
    "ping",
  ]);
  assert.match(list.tools[0].description, /back office.*Orders, Payments/);
});

test("a match has enough to call it, and the tool that finds its ID comes too", async () => {
  const found = await search({ query: "show me the bill" });
  assert.deepEqual(found.tools[0], {
    name: "get_order_invoice",
    summary: "Returns the invoice of an order.",
    writes: false,
    required: { id: "integer: The order's number." },
    idsFrom: [{ argument: "id", tool: "list_orders" }],
  });
  assert.ok(names(found).includes("list_orders"));
});

for (const [query, name] of [
  ["give the buyer their money back", "create_refund"],
  ["goodwill", "create_refund"],
  ["明天的天气", "get_forecast"],
  ["faktury", "wystaw_fakture"],
  ["delete_draft", "delete_draft"],
])
  test(`"${query}" finds ${name}`, async () => {
    assert.equal(names(await search({ query }))[0], name);
  });

test("no match gives the groups, and a group is browsed in pages", async () => {
  const { tools, groups } = await search({ query: "xyzzy" });
  assert.deepEqual([tools, groups[0]], [[], { name: "Orders", count: 4 }]);
  const first = await search({ group: "orders", limit: "3" });
  const last = await search({ group: "orders", offset: first.nextOffset });
  assert.deepEqual(
    [...names(first), ...names(last)],
    ["list_orders", "get_order_invoice", "delete_order", "delete_draft"],
  );
  assert.equal(last.nextOffset, undefined);
});

test("describe_tool gives the whole definition", async () => {
  const definition = JSON.parse(
    (await ask("describe_tool", { name: "list_orders" })).text,
  );
  assert.deepEqual(definition.inputSchema.properties.state.enum, [
    "open",
    "paid",
  ]);
});

test("a wrong name gives the nearest ones", async () => {
  assert.match(
    await refusal("call_read_tool", { name: "listOrder" }),
    /nearest are: list_orders/,
  );
});

test("a call fills in defaults and hides secrets", async () => {
  const { text, isError } = await ask("call_read_tool", {
    name: "list_orders",
  });
  assert.equal(requests.at(-1), "GET /orders?state=open");
  assert.ok(
    !isError && text.includes("Bearer") && !text.includes("tok-stored"),
    text,
  );
});

test("a call keeps to the tool's own size limit", async () => {
  const direct = await ask("get_report", {});
  assert.match(direct.text, /20 bytes/);
  assert.deepEqual(await ask("call_read_tool", { name: "get_report" }), direct);
});

test("call_write_tool takes arguments as an object or as its JSON", async () => {
  for (const given of [{ cents: 5 }, '{"cents":5}']) {
    requests.length = 0;
    await ask("call_write_tool", { name: "create_refund", arguments: given });
    assert.deepEqual(requests, ['POST /refunds {"cents":5}']);
  }
});

test("a validation error shows the schema", async () => {
  const error = await refusal("call_write_tool", {
    name: "create_refund",
    arguments: { amount: 5 },
  });
  assert.match(
    error,
    /Invalid arguments[^]*"cents":\{"type":"integer","minimum":1/,
  );
});

test("arguments beside the name are refused with advice", async () => {
  assert.match(
    await refusal("call_write_tool", { name: "delete_order", id: 1 }),
    /inside `arguments`/,
  );
});

test("call_read_tool runs no tool that is not marked read-only", async () => {
  for (const name of ["delete_draft", "wystaw_fakture"])
    assert.match(
      await refusal("call_read_tool", { name }),
      /not marked read-only/,
    );
  const nested = {
    name: "call_write_tool",
    arguments: { name: "delete_draft" },
  };
  await refusal("call_read_tool", nested);
});

async function assertOff(asked) {
  const answers = [
    await search({ query: "delete_order", limit: 100 }, asked),
    await search({ query: "invoice" }, asked),
    await search({ group: "Orders" }, asked),
    await refusal("describe_tool", { name: "delete_order" }, asked),
    await refusal(
      "call_write_tool",
      { name: "delete_order", arguments: { id: 1 } },
      asked,
    ),
  ];
  assert.doesNotMatch(JSON.stringify(answers), /delete_order|list_orders/);
  await assert.rejects(ask("delete_order", { id: 1 }, asked), /Unknown tool/);
  assert.ok(
    !(await ask("call_write_tool", { name: "delete_draft" }, asked)).isError,
  );
}

test("with call_write_tool disabled, nothing writes", async (context) => {
  const reader = await start(server, { MCP_DISABLED_TOOLS: "call_write_tool" });
  context.after(() => reader.close());
  const order = { name: "delete_order", arguments: { id: 1 } };
  for (const params of [order, { name: "call_write_tool", arguments: order }]) {
    const { content } = await reader.callTool(params);
    assert.equal(content[0].text, "Writing is switched off.");
  }
});

test("a disabled tool is neither found nor called", async (context) => {
  const limited = await start(server, {
    MCP_DISABLED_TOOLS: "del*_*, !delete_draft,list_orders",
  });
  context.after(() => limited.close());
  await assertOff(limited);
});

for (const version of [undefined, MODERN])
  test(`over HTTP a caller disables more tools, and enables none (${version ?? "handshake"})`, async (context) => {
    const { url } = await hostFor(context, entry, {
      API,
      MCP_DISABLED_TOOLS: "delete_order",
    });
    const headers = {
      ...bearer(),
      "Mcp-Disabled-Tools": "list_*,!delete_order",
    };
    const caller = await connect(url, { requestInit: { headers } }, version);
    context.after(() => caller.close());
    await assertOff(caller);
  });

test("a call needs the tool's own OAuth scopes", async (context) => {
  const issuer = new OAuth2Issuer();
  await issuer.keys.generate("RS256");
  issuer.url = await listen(
    http.createServer(new OAuth2Service(issuer).requestHandler),
  );
  const { url } = await hostFor(context, entry, {
    API,
    MCP_OAUTH_ISSUER: issuer.url,
    MCP_OAUTH_AUDIENCE: "urn:shop",
  });
  const status = async (scope) => {
    const token = await issuer.buildToken({
      scopesOrTransform: (_, payload) =>
        Object.assign(payload, { aud: "urn:shop", scope }),
    });
    const body = call("call_write_tool", {
      name: "delete_order",
      arguments: { id: 1 },
    });
    return (await send(url, bearer(token), body)).status;
  };
  requests.length = 0;
  assert.deepEqual([await status("orders:read"), requests], [403, []]);
  assert.deepEqual(
    [await status("orders:write"), requests],
    [200, ["DELETE /orders/1"]],
  );
});

test(
  "both languages give the same answers",
  { skip: !twin },
  async (context) => {
    const other = await start(twin);
    context.after(() => other.close());
    const words =
      "please show get rid of turn off the orders deleted Invoice listOrders money back who 天气 预报 FAKTURĘ İ ΟΔΟΣ 😀 7 - ping".split(
        " ",
      );
    let seed = 1;
    const next = (below) => (seed = (seed * 48271) % 2147483647) % below;
    for (let round = 0; round < 300; round++) {
      const query = Array.from(
        { length: next(30) },
        () => words[next(words.length)],
      ).join(next(9) ? " " : "");
      for (const [name, args] of [
        [
          "search_tools",
          { query, limit: next(12), group: [undefined, "", "Orders"][next(3)] },
        ],
        ["describe_tool", { name: query.slice(0, 14).toWellFormed() }],
      ])
        assert.deepEqual(
          await ask(name, args, other),
          await ask(name, args),
          query,
        );
    }
  },
);
