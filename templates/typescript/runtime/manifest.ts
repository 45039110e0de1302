// The form of server.json, in which the generator has settled all that it can.

import type {
  BlobResourceContents,
  Implementation,
  Prompt,
  Resource,
  ResourceTemplateType,
  TextResourceContents,
  Tool as Definition,
} from "@modelcontextprotocol/server";

export type Schema = Record<string, unknown>;

/** Text with places for arguments and variables. */
export type Template = Piece[];
export type Piece = string | { arg: string } | { env: string };

export interface Manifest {
  info: Implementation;
  instructions?: string;
  /** Where the HTTP server is hosted. */
  url?: string;
  oauth?: OAuth;
  /** The longest timeout of any call, also of a tool behind the search. */
  longestCallSeconds: number;
  variables: Variable[];
  programs?: Programs;
  tools: Tool[];
  resources: DeclaredResource[];
  templates: ResourceTemplate[];
  prompts: DeclaredPrompt[];
}

export interface OAuth {
  issuer: string;
  audience: string;
}

export interface Variable {
  name: string;
  description?: string;
  default?: string;
  secret: boolean;
  required: boolean;
  /** True for a name that clients set for every server, such as USER. */
  inherited?: boolean;
  /** On HTTP, the request header in which each caller sends their own value. */
  header?: string;
}

/** What every command is started with. */
export interface Programs {
  /** The variables that programs need. Any other may be a secret. */
  inherited: string[];
  /** Values for those that Windows programs need and some clients strip. */
  windows: [string, string][];
  /** Searched after PATH, which is short in a client started from the desktop. */
  folders: string[];
}

export interface Tool {
  definition: Definition;
  timeoutSeconds: number;
  maxBytes: number;
  scopes?: Scope[];
  action?: { http: HttpPlan } | { command: CommandPlan };
  /** Arguments whose values come from the spec. With `parses`, the text is JSON for the value. */
  fixed?: { name: string; value: Template; parses: boolean }[];
  /** How to prepare the arguments. The first rule is for the whole object. */
  rules: Rule[];
  /** Ends a validation error, for a tool whose schema the model may not have seen. */
  usage?: string;
  /** The schemas in draft 2020-12, where the published ones would be read differently. */
  inputCheck?: Schema;
  outputCheck?: Schema;
}

export interface Scope {
  /** What a client asks the issuer for. */
  name: string;
  /** What a token may call it. */
  claims: string[];
}

/** What to do with one value. The numbers are positions among the tool's rules. */
export interface Rule {
  nullable?: boolean;
  /** True if text here is JSON for a number, an array or an object. */
  parses?: boolean;
  /** JSON text, in which no number is rounded. */
  default?: string;
  properties?: [string, number][];
  /** The rule for an array's items, and for an object's other properties. */
  items?: number;
  values?: number;
}

export interface HttpPlan {
  method: string;
  baseUrl: Template;
  /** Its text is percent-encoded already. */
  path: Template;
  /** The arguments in the path whose values may hold `/`. */
  segmented?: string[];
  query?: Field[];
  headers?: Field[];
  cookies?: Field[];
  body?: Body;
  contentType?: string;
  /** The requests that can get a bearer token. If the issuer refuses one, the next is tried. */
  token?: HttpPlan[];
  /** True if the reply is GraphQL's `data` and `errors`. */
  graphql?: boolean;
  select?: string[];
  fields?: Selection;
  /** Reply headers to show beside the usual ones, in lower case. */
  replyHeaders?: string[];
}

export interface Field {
  name: string;
  value: Template;
  layout: Layout;
}

export type Layout =
  /** `name=a&name=b`, and an object's own keys as names. */
  | "explode"
  /** `name[key]=a`. */
  | "deep"
  | "json"
  /** One value, with this between its items. */
  | { join: string }
  /** HTTP Basic credentials: the value is the user's name, and this the password. */
  | { basic: Template };

export type Body =
  | { json: Shape }
  /** JSON that the spec does not ask for, which is sent only if it holds an argument. */
  | { implied: Shape }
  | { form: Field[] }
  | { multipart: Part[] }
  | { raw: { value: Template; base64: boolean } };

export type Shape =
  | { constant: string }
  | { template: Template }
  | { array: Shape[] }
  | { object: [string, Shape][] };

export interface Part {
  name: string;
  value: Template;
  filename?: Template;
  contentType?: string;
  base64?: boolean;
  /** True to send an object as one part for each value, named `name[key]`. */
  deep?: boolean;
}

/** The keys to keep, each with what to keep inside it. An empty one keeps everything. */
export type Selection = [string, Selection][];

export interface CommandPlan {
  program: Template;
  groups: Group[];
  cwd?: Template;
  stdin?: Template;
  env: [string, Template][];
  successCodes: number[];
}

/** Elements that are passed together or not at all. */
export interface Group {
  when?: string;
  /** `guard` is the argument whose free text starts the element, where an option could stand. */
  elements: { value: Template; guard?: string }[];
}

export interface DeclaredResource {
  definition: Resource;
  contents: TextResourceContents | BlobResourceContents;
}

/** Resources that are read by calling a tool which no client sees. */
export interface ResourceTemplate {
  definition: ResourceTemplateType;
  /** A regular expression for the URIs, with one group for each of `arguments`. */
  pattern: string;
  arguments: string[];
  tool: Tool;
}

export interface DeclaredPrompt {
  definition: Prompt;
  defaults: Record<string, string>;
  template: Template;
}
