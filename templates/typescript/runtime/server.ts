// Answers the protocol's requests from the manifest.

import {
  type CallToolRequestParams,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  Server,
  type StandardSchemaV1,
} from "@modelcontextprotocol/server";
import type { Caller } from "./context.js";
import { findTool, manifest } from "./manifest.js";
import { fillText } from "./template.js";

/** The SDK checks a call's shape by itself; its parsed copy would lose a `__proto__` argument. */
const unparsed: StandardSchemaV1<CallToolRequestParams> = {
  "~standard": {
    version: 1,
    vendor: "none",
    validate: (value) => ({ value: value as CallToolRequestParams }),
  },
};

let inFlight = 0;

export function callsInFlight(): number {
  return inFlight;
}

/** The low-level server, because McpServer converts every schema before it answers. */
export function createServer(caller?: Caller): Server {
  const server = new Server(manifest.info, {
    capabilities: { tools: {} },
    instructions: manifest.instructions,
  });
  server.setRequestHandler("tools/list", () => ({
    tools: manifest.tools.map((tool) => tool.definition),
  }));
  server.setRequestHandler(
    "tools/call",
    { params: unparsed },
    async (params, { mcpReq }) => {
      const tool = findTool(params.name);
      if (!tool) throw invalid(`Unknown tool: ${params.name}`);
      inFlight += 1;
      try {
        // Loaded on first use, as a client waits for the tool list before anything else.
        const { call } = await import("./call.js");
        return await call(tool, params.arguments ?? {}, mcpReq.signal, caller);
      } finally {
        inFlight -= 1;
      }
    },
  );
  if (manifest.resources.length > 0) serveResources(server);
  if (manifest.prompts.length > 0) servePrompts(server);
  return server;
}

function serveResources(server: Server): void {
  const { resources } = manifest;
  server.registerCapabilities({ resources: {} });
  server.setRequestHandler("resources/list", () => ({
    resources: resources.map((resource) => resource.definition),
  }));
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: [],
  }));
  server.setRequestHandler("resources/read", ({ params }) => {
    const resource = resources.find(
      ({ definition }) => definition.uri === params.uri,
    );
    if (!resource) throw new ResourceNotFoundError(params.uri);
    return { contents: [resource.contents] };
  });
}

function servePrompts(server: Server): void {
  const { prompts } = manifest;
  server.registerCapabilities({ prompts: {} });
  server.setRequestHandler("prompts/list", () => ({
    prompts: prompts.map((prompt) => prompt.definition),
  }));
  server.setRequestHandler("prompts/get", ({ params }) => {
    const prompt = prompts.find(
      ({ definition }) => definition.name === params.name,
    );
    if (!prompt) throw invalid(`Unknown prompt: ${params.name}`);
    const args = { ...prompt.defaults, ...params.arguments };
    const absent = prompt.definition.arguments?.find(
      ({ name }) => !Object.hasOwn(args, name),
    );
    if (absent) throw invalid(`The argument ${absent.name} is required.`);
    const text = fillText(prompt.template, args) ?? "";
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });
}

function invalid(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
