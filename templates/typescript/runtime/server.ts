// Answers the protocol's requests from the manifest.

import {
  type CallToolRequestParams,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  Server,
  type StandardSchemaV1,
} from "@modelcontextprotocol/server";
import type { Calls, Client, Load, Runtime } from "./runtime.js";
import { Values } from "./template.js";

/** The SDK checks a call's shape by itself; its parsed copy would lose a `__proto__` argument. */
const unparsed: StandardSchemaV1<CallToolRequestParams> = {
  "~standard": {
    version: 1,
    vendor: "none",
    validate: (value) => ({ value: value as CallToolRequestParams }),
  },
};

const plainCalls: Load<Calls> = () => import("./call.js");
const loadCalls = (runtime: Runtime): Promise<Calls> =>
  runtime.load(runtime.handlers.questions ?? plainCalls);

/** The low-level server, because McpServer converts every schema before it answers. */
export function createServer(runtime: Runtime, asker: () => Client): Server {
  const { info, instructions, tools, resources, templates, prompts } =
    runtime.manifest;
  const server = new Server(info, {
    capabilities: { tools: {} },
    instructions,
  });
  server.setRequestHandler("tools/list", ({ params }) => {
    const catalog =
      params?.cursor === "catalog" ? runtime.handlers.catalog : undefined;
    return { tools: (catalog?.all() ?? tools).map((tool) => tool.definition) };
  });
  server.setRequestHandler(
    "tools/call",
    { params: unparsed },
    async (params, { mcpReq }) => {
      const client = asker();
      const request = {
        params,
        client,
        mcpReq,
        capabilities: server.getClientCapabilities(),
      };
      const waitingCall = mcpReq.requestState<string>();
      if (waitingCall !== undefined) {
        const { resume } = await loadCalls(runtime);
        if (!resume) throw invalid("This server asks no questions.");
        return resume(waitingCall, request);
      }
      const route = runtime.route(params.name, params.arguments ?? {}, client);
      if (!route) throw invalid(`Unknown tool: ${params.name}`);
      if ("result" in route) return route.result;
      return (await loadCalls(runtime)).start(
        runtime,
        route.tool,
        route.args,
        request,
      );
    },
  );
  if (resources.length + templates.length > 0)
    serveResources(server, runtime, asker);
  if (prompts.length > 0) servePrompts(server, runtime);
  return server;
}

function serveResources(
  server: Server,
  runtime: Runtime,
  asker: () => Client,
): void {
  const { resources, templates } = runtime.manifest;
  server.registerCapabilities({ resources: {} });
  server.setRequestHandler("resources/list", () => ({
    resources: resources.map((resource) => resource.definition),
  }));
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: templates.map((template) => template.definition),
  }));
  server.setRequestHandler("resources/read", async ({ params }, { mcpReq }) => {
    const resource = resources.find(
      ({ definition }) => definition.uri === params.uri,
    );
    if (resource) return { contents: [resource.contents] };
    const load = runtime.handlers.templates;
    const reader = load && (await runtime.load(load));
    const read = await reader?.read(
      runtime,
      params.uri,
      asker(),
      mcpReq.signal,
    );
    if (!read) throw new ResourceNotFoundError(params.uri);
    return read;
  });
}

function servePrompts(server: Server, { manifest, settings }: Runtime): void {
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
    const text = new Values(args, settings).text(prompt.template) ?? "";
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });
}

function invalid(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
