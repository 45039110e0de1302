// The server as its spec describes it, read from server.json.

import type {
  BlobResourceContents,
  Implementation,
  Prompt,
  Resource,
  TextResourceContents,
  Tool as Definition,
} from "@modelcontextprotocol/server";
import text from "../server.json";
import type { Action } from "../tools.js";
import type { Template } from "./template.js";

export type Schema = Record<string, unknown>;

export interface Manifest {
  info: Implementation;
  instructions?: string;
  /** Where the HTTP server is hosted. */
  url?: string;
  oauth?: OAuth;
  variables: Record<string, Variable | undefined>;
  tools: Tool[];
  resources: DeclaredResource[];
  prompts: DeclaredPrompt[];
}

export interface OAuth {
  issuer: string;
  audience: string;
}

export interface Variable {
  description?: string;
  default?: string;
  secret: boolean;
  required: boolean;
}

export interface Tool {
  definition: Definition;
  timeoutSeconds: number;
  maxBytes: number;
  scopes?: string[];
  action?: Action;
  /** The schemas in draft 2020-12, where the published ones would be read differently. */
  inputCheck?: Schema;
  outputCheck?: Schema;
}

export interface DeclaredResource {
  definition: Resource;
  contents: TextResourceContents | BlobResourceContents;
}

export interface DeclaredPrompt {
  definition: Prompt;
  defaults: Record<string, string>;
  template: Template;
}

export const manifest = JSON.parse(text) as Manifest;

export function findTool(name: string): Tool | undefined {
  return manifest.tools.find((tool) => tool.definition.name === name);
}
