// The official SDK, serving only the revision that has no handshake: node modern.mjs stdio|http PROJECT
// PROJECT is a folder that has the SDK installed.
// Over HTTP it prints its port, and ends with its stdin.

import { createServer } from "node:http";
import { createRequire } from "node:module";

const require = createRequire(`${process.argv[3]}/`);
const { McpServer, createMcpHandler } = require("@modelcontextprotocol/server");
const { serveStdio } = require("@modelcontextprotocol/server/stdio");

function factory() {
  const server = new McpServer({ name: "modern", version: "1" });
  server.registerTool("hello", { description: "Says hello." }, () => ({
    content: [{ type: "text", text: "hello with no handshake" }],
  }));
  return server;
}

if (process.argv[2] === "stdio") {
  serveStdio(factory, { legacy: "reject" });
} else {
  const handler = createMcpHandler(factory, { legacy: "reject" });
  const http = createServer(async (request, response) => {
    const { method, headers } = request;
    const init = { method, headers, body: request, duplex: "half" };
    const reply = await handler.fetch(
      new Request("http://127.0.0.1/mcp", init),
    );
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    response.end(await reply.text());
  });
  http.listen(0, "127.0.0.1", () => console.log(http.address().port));
  process.stdin.on("end", () => process.exit()).resume();
}
