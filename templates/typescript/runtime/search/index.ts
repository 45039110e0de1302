// The four tools that find, describe and call the others.

import { readFileSync } from "node:fs";
import type { CallToolResult } from "@modelcontextprotocol/server";
import { isRecord, parseValues } from "../json.js";
import type { Tool } from "../manifest.js";
import type { Catalog, Route } from "../runtime.js";
import type { Arguments } from "../template.js";
import { disabledBy, nearest } from "./names.js";
import { Index } from "./ranking.js";
import { search } from "./results.js";

/** Checked here, as loading the schema validator would take longer than a search. */
const ARGUMENTS = new Map([
  ["search_tools", ["query", "limit", "group", "offset"]],
  ["describe_tool", ["name"]],
  ["call_read_tool", ["name", "arguments"]],
  ["call_write_tool", ["name", "arguments"]],
]);

/** Neither file is read before it is used, so a server starts as fast with any number of tools. */
export class Search implements Catalog {
  #loaded: Index | undefined;
  /** One tool to a line, in the index's order. */
  #lines: string[] | undefined;
  readonly #tools = new Map<number, Tool>();

  constructor(
    private readonly indexFile: URL,
    private readonly catalog: URL,
  ) {}

  get #index(): Index {
    return (this.#loaded ??= new Index(read(this.indexFile)));
  }

  all(): Tool[] {
    return this.#index.names.map((_, position) => this.#tool(position));
  }

  target(name: string, args: Arguments): Tool | undefined {
    const isRelay = ARGUMENTS.get(name)?.includes("arguments");
    if (ARGUMENTS.has(name) && !isRelay) return undefined;
    const position = this.#index.names.indexOf(
      isRelay ? (args.name as string) : name,
    );
    return position < 0 ? undefined : this.#tool(position);
  }

  route(name: string, args: Arguments, disabled: string[]): Route | undefined {
    const route = this.#route(name, args, disabledBy(disabled));
    const writes =
      route &&
      "tool" in route &&
      route.tool.definition.annotations?.readOnlyHint !== true;
    // A pattern does not count, so that `*` with exceptions can still allow a write.
    const namesRelay = (list: string): boolean =>
      list.split(",").some((rule) => rule.trim() === "call_write_tool");
    if (writes && disabled.some(namesRelay))
      return {
        result: { ...reply("Writing is switched off."), isError: true },
      };
    return route;
  }

  #route(
    name: string,
    args: Arguments,
    isOff: (name: string) => boolean,
  ): Route | undefined {
    const known = ARGUMENTS.get(name);
    if (!known) {
      const tool = isOff(name) ? undefined : this.target(name, args);
      return tool && { tool, args };
    }
    try {
      const stray = Object.keys(args).find((key) => !known.includes(key));
      if (stray !== undefined)
        throw new Error(
          `${name} takes only: ${known.join(", ")}.${known.includes("arguments") ? " Put the tool's own arguments inside `arguments`." : ""}`,
        );
      return this.#answer(name, args, isOff);
    } catch (error) {
      return { result: { ...reply((error as Error).message), isError: true } };
    }
  }

  #answer(
    own: string,
    args: Arguments,
    isOff: (name: string) => boolean,
  ): Route {
    if (own === "search_tools") {
      const query = {
        query: text(args, "query"),
        group: text(args, "group"),
        limit: count(args, "limit", 1),
        offset: count(args, "offset", 0),
      };
      return {
        result: reply(JSON.stringify(search(this.#index, query, isOff))),
      };
    }
    const name = text(args, "name");
    if (name === undefined) throw new Error("`name` is required.");
    const position = this.#index.names.indexOf(name);
    if (position < 0 || isOff(name)) {
      const near = nearest(
        name,
        this.#index.names.filter((other) => !isOff(other)),
      );
      const advice =
        near.length > 0
          ? `The nearest are: ${near.join(", ")}.`
          : "Find one with search_tools.";
      throw new Error(`No tool of that name is available. ${advice}`);
    }
    const tool = this.#tool(position);
    if (own === "describe_tool")
      return { result: reply(JSON.stringify(tool.definition)) };
    if (
      own === "call_read_tool" &&
      tool.definition.annotations?.readOnlyHint !== true
    )
      throw new Error(`${name} is not marked read-only. Use call_write_tool.`);
    return { tool, args: object(args, "arguments") };
  }

  #tool(position: number): Tool {
    this.#lines ??= read(this.catalog).toString().split("\n");
    const tool =
      this.#tools.get(position) ?? (JSON.parse(this.#lines[position]!) as Tool);
    this.#tools.set(position, tool);
    return tool;
  }
}

/** A generated file opens with a notice and a blank line. */
function read(file: URL): Buffer {
  const bytes = readFileSync(file);
  return bytes.subarray(bytes.indexOf("\n", bytes.indexOf("\n") + 1) + 1);
}

function reply(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

function text(args: Arguments, key: string): string | undefined {
  const value = args[key] ?? undefined;
  if (value === undefined || typeof value === "string") return value;
  throw new Error(`\`${key}\` must be a string.`);
}

function count(
  args: Arguments,
  key: string,
  least: number,
): number | undefined {
  const value = parsed(args[key]);
  if (value === undefined) return undefined;
  if (Number.isSafeInteger(value) && (value as number) >= least)
    return value as number;
  throw new Error(`\`${key}\` must be a whole number from ${least}.`);
}

function object(args: Arguments, key: string): Arguments {
  const value = parsed(args[key]) ?? {};
  if (isRecord(value)) return value;
  throw new Error(`\`${key}\` must be an object.`);
}

/** Some clients send a number or an object as JSON text, and `null` for an absent one. */
function parsed(value: unknown): unknown {
  try {
    return (
      (typeof value === "string" ? parseValues(value) : value) ?? undefined
    );
  } catch {
    return value;
  }
}
