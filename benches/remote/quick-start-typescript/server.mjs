// The SDK used the usual way: McpServer, zod and its Node.js adapter. No auth, log or draining.

import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";
import { z } from "zod";

const inputSchema = z.object({ name: z.string().min(1) });

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "quick-start", version: "0.1.0" });
  server.registerTool(
    "greet",
    { description: "Greets.", inputSchema },
    ({ name }) => ({
      content: [{ type: "text", text: `Hello, ${name}!` }],
    }),
  );
  return server;
});

createServer(toNodeHandler(handler)).listen(
  Number(process.env.PORT),
  "127.0.0.1",
);
