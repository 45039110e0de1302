// A stdio server whose two tools come on two pages.
import { createInterface } from "node:readline";

const tool = (name, description) => ({
  name,
  description,
  inputSchema: { type: "object" },
});

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "paged", version: "1.0.0" },
  }),
  "tools/list": (params) =>
    params?.cursor
      ? { tools: [tool("on_second_page", "Gets data")] }
      : { tools: [tool("count_sheep", "Counts the flock.")], nextCursor: "2" },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = results[method]
    ? { result: results[method](params) }
    : { error: { code: -32601, message: "no such method" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
