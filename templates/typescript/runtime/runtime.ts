// What all of a server's calls share.

import { dirname } from "node:path";
import type {
  CallToolRequestParams,
  CallToolResult,
  ClientCapabilities,
  InputRequiredResult,
  ReadResourceResult,
  ServerContext,
} from "@modelcontextprotocol/server";
import type { Perform } from "./action.js";
import type { AnyHandler, Caller } from "./context.js";
import { hideAlways } from "./logs.js";
import type { Manifest, Tool } from "./manifest.js";
import { Secrets } from "./secrets.js";
import { Settings } from "./settings.js";
import type { Arguments } from "./template.js";

/** A module is loaded on first use, as a client waits for the tool list before anything else. */
export type Load<Module> = () => Promise<Module>;

export type LoadHandler = Load<{ handler: AnyHandler }>;

/** The code behind the manifest. */
export interface Handlers {
  /** The user's handlers, by their tools' names. */
  tools: Map<string, LoadHandler>;
  state?: SharedState;
  questions?: Load<Calls>;
  templates?: Load<{ read: ReadTemplate }>;
  http?: Load<{ perform: Perform<"http"> }>;
  command?: Load<{ perform: Perform<"command"> }>;
  catalog?: Catalog;
}

/** The tools of a server that uses search. Its manifest has only those that it lists. */
export interface Catalog {
  all(): Tool[];
  /** The tool that a call would run. */
  target(name: string, args: Arguments): Tool | undefined;
  route(name: string, args: Arguments, disabled: string[]): Route | undefined;
}

/** What a call comes to: a tool to run, or an answer. */
export type Route =
  { tool: Tool; args: Arguments } | { result: CallToolResult };

/** What the user's `setup` returned. */
export interface SharedState {
  get(env: object): Promise<unknown>;
  close(): Promise<void>;
}

/** Runs calls for their clients. Only one that has asked a question can be resumed. */
export interface Calls {
  start(
    runtime: Runtime,
    tool: Tool,
    args: Arguments,
    request: Request,
  ): Promise<Outcome>;
  resume?(id: string, request: Request): Promise<Outcome>;
}

export interface Request {
  params: CallToolRequestParams;
  client: Client;
  mcpReq: ServerContext["mcpReq"];
  /** What the client declared in its handshake. Over HTTP, no session remembers that. */
  capabilities: ClientCapabilities | undefined;
}

export type Outcome = CallToolResult | InputRequiredResult;

/** Undefined if no template fits the URI. */
export type ReadTemplate = (
  runtime: Runtime,
  uri: string,
  client: Client,
  signal: AbortSignal,
) => Promise<ReadResourceResult | undefined>;

/** How clients reach the server. */
export interface Listener {
  /** True for stdio, where one client starts the server and chooses its environment. */
  isLocal: boolean;
  listen(runtime: Runtime): Promise<void>;
}

/** Who makes a request. */
export interface Client {
  caller: Caller | undefined;
  /** The server's settings, with what this client sent for itself. */
  settings: Settings;
}

export class Runtime {
  readonly manifest: Manifest;
  readonly settings: Settings;
  readonly secrets: Secrets;
  readonly #modules = new Map<Load<unknown>, unknown>();
  #isExiting = false;

  constructor(
    manifest: string,
    readonly handlers: Handlers,
    isLocal: boolean,
  ) {
    this.manifest = JSON.parse(manifest) as Manifest;
    // The bundle is in dist/. A client may start it in any folder.
    const folder = dirname(import.meta.dirname);
    this.settings = Settings.read(folder, this.manifest.variables, isLocal);
    this.secrets = new Secrets(this.settings.secrets());
    hideAlways(this.settings.secrets());
  }

  /** Each module is imported once, as `import()` resolves its path anew every time. */
  async load<Module>(load: Load<Module>): Promise<Module> {
    if (!this.#modules.has(load)) this.#modules.set(load, await load());
    return this.#modules.get(load) as Module;
  }

  findTool(name: string): Tool | undefined {
    return this.manifest.tools.find((tool) => tool.definition.name === name);
  }

  route(
    name: string,
    args: Arguments,
    { settings }: Client,
  ): Route | undefined {
    const { catalog } = this.handlers;
    if (catalog) return catalog.route(name, args, settings.disabledTools());
    const tool = this.findTool(name);
    return tool && { tool, args };
  }

  /** The tool whose scopes a call needs. */
  target(name: string, args: Arguments): Tool | undefined {
    return this.handlers.catalog?.target(name, args) ?? this.findTool(name);
  }

  /** Runs the user's `teardown`. An exit, unlike death by a signal, also ends running commands. */
  exit(): void {
    if (this.#isExiting) return;
    this.#isExiting = true;
    void Promise.resolve(this.handlers.state?.close()).then(() =>
      process.exit(),
    );
  }
}
