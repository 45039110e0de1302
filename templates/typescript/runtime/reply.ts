// A tool's result, and the last checks before it leaves the server.

import type {
  CallToolResult,
  ContentBlock,
} from "@modelcontextprotocol/server";
import type { Reply } from "./context.js";
import { parseExact } from "./json.js";
import type { Tool } from "./manifest.js";
import { redact, redactJson } from "./secrets.js";
import { faults } from "./validation.js";

/** Makes a result of what a handler returned, held to the tool's output schema. */
export function toResult(tool: Tool, output: unknown): CallToolResult {
  const schema = tool.outputCheck ?? tool.definition.outputSchema;
  if (!schema) {
    const reply = output as Reply;
    return typeof reply === "string"
      ? { content: [{ type: "text", text: reply }] }
      : reply;
  }
  const text = JSON.stringify(output);
  if (Buffer.byteLength(text) > tool.maxBytes) {
    throw new Error(
      `The call ran, but its result is over ${tool.maxBytes} bytes. Ask for less. It starts:\n${text}`,
    );
  }
  const found = faults(schema, JSON.parse(text));
  if (found) {
    throw new Error(
      `The call ran, but its result does not fit the output schema:\n${found}\nIt is:\n${text}`,
    );
  }
  return {
    content: [{ type: "text", text }],
    structuredContent: parseExact(text),
  };
}

export function toErrorResult(error: unknown): CallToolResult {
  return { content: [{ type: "text", text: explain(error) }], isError: true };
}

function explain(error: unknown): string {
  if (!(error instanceof Error))
    return typeof error === "string" ? error : JSON.stringify(error ?? null);
  const reason =
    error.cause ??
    (error instanceof AggregateError ? error.errors[0] : undefined);
  return [error.message, reason instanceof Error && explain(reason)]
    .filter(Boolean)
    .join(": ");
}

/** Takes out secrets, and holds the result to the tool's size cap. */
export function finish(tool: Tool, result: CallToolResult): CallToolResult {
  const clean = (text: string): string => cut(redact(text), tool.maxBytes);
  const content = result.content.map((block): ContentBlock => {
    if (block.type === "text") return { ...block, text: clean(block.text) };
    if (block.type !== "resource" || !("text" in block.resource)) return block;
    return {
      ...block,
      resource: { ...block.resource, text: clean(block.resource.text) },
    };
  });
  const { structuredContent } = result;
  return structuredContent === undefined
    ? { ...result, content }
    : { ...result, content, structuredContent: redactJson(structuredContent) };
}

function cut(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  return `${text.slice(0, read)}\n[Cut at ${maxBytes} bytes. Ask for less to see the rest.]`;
}
