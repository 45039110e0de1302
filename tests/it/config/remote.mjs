// The official SDK's HTTP transports on loopback. Prints its port, and ends with its stdin.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";

const sdk = (name) =>
  import(`../../node/node_modules/sdk-1.32/dist/esm/server/${name}.js`);
const { McpServer } = await sdk("mcp");
const { SSEServerTransport } = await sdk("sse");
const { StreamableHTTPServerTransport } = await sdk("streamableHttp");

async function connect(transport) {
  const server = new McpServer({ name: "remote", version: "1" });
  server.registerTool("hello", { description: "Says hello." }, () => ({
    content: [{ type: "text", text: "hello over HTTP" }],
  }));
  await server.connect(transport);
  return transport;
}

const sessions = new Map();
const http = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
  if (request.headers.authorization !== "Bearer open-sesame") {
    response.writeHead(401).end(`unknown: ${request.headers.authorization}`);
  } else if (pathname === "/away") {
    // The same server under another origin.
    response
      .writeHead(307, {
        location: `http://localhost:${http.address().port}/mcp`,
      })
      .end();
  } else if (pathname === "/page") {
    response.end("<html></html>");
  } else if (pathname === "/sse") {
    const transport = new SSEServerTransport("/messages", response);
    sessions.set(transport.sessionId, transport);
    await connect(transport);
  } else if (pathname === "/messages") {
    await sessions
      .get(searchParams.get("sessionId"))
      .handlePostMessage(request, response);
  } else {
    const transport =
      sessions.get(request.headers["mcp-session-id"]) ??
      (await connect(
        new StreamableHTTPServerTransport({
          sessionIdGenerator: randomUUID,
          enableJsonResponse: pathname === "/json",
          onsessioninitialized: (id) => sessions.set(id, transport),
        }),
      ));
    await transport.handleRequest(request, response);
  }
});
http.listen(0, "127.0.0.1", () => console.log(http.address().port));
process.stdin.on("end", () => process.exit()).resume();
