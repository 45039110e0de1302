// The official SDK, with logs, progress, questions, resources and a prompt.
// node talkative.mjs serve|reject PROJECT, where `reject` refuses the handshake and PROJECT has the SDK.

import { createRequire } from "node:module";

const require = createRequire(`${process.argv[3]}/`);
const sdk = require("@modelcontextprotocol/server");
const { serveStdio } = require("@modelcontextprotocol/server/stdio");

const text = (value) => ({ type: "text", text: value });
const ask = (message, properties) => (context) => {
  const answer = context.mcpReq.inputResponses?.answer;
  if (answer) return { content: [text(`got ${JSON.stringify(answer)}`)] };
  const required = Object.keys(properties);
  const requestedSchema = { type: "object", properties, required };
  const question = sdk.inputRequired.elicit({ message, requestedSchema });
  return sdk.inputRequired({ inputRequests: { answer: question } });
};

function factory() {
  const capabilities = { logging: {} };
  const server = new sdk.McpServer(
    { name: "talkative", version: "1" },
    { capabilities },
  );
  const description = "Does a long job. It takes a while.";
  server.registerTool("work", { description }, async ({ mcpReq }) => {
    console.error(`signing in with ${process.env.API_KEY}`);
    await mcpReq.log("warning", "the disk is slow");
    const { progressToken } = mcpReq._meta;
    await mcpReq.notify({
      method: "notifications/progress",
      params: { progressToken, progress: 1, total: 2, message: "halfway" },
    });
    return { content: [text("done")] };
  });
  server.registerTool("wipe", {}, ask("Wipe it?", {}));
  server.registerTool(
    "order",
    {},
    ask("What will it be?", {
      cups: { type: "integer", minimum: 1 },
      drink: { type: "string", enum: ["tea", "coffee"] },
    }),
  );
  const host = new sdk.ResourceTemplate("hosts://{name}", { list: undefined });
  server.registerResource("host", host, {}, ({ href }, { name }) => ({
    contents: [{ uri: href, text: `${name} is up` }],
  }));
  const argsSchema = sdk.fromJsonSchema({
    type: "object",
    properties: { days: { type: "string" } },
  });
  server.registerPrompt("plan", { argsSchema }, ({ days }) => ({
    messages: [{ role: "user", content: text(`Plan ${days} days.`) }],
  }));
  return server;
}

serveStdio(factory, { legacy: process.argv[2] });
