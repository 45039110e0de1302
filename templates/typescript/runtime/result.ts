// A tool's result, and the last checks before it leaves the server.

import type {
  CallToolResult,
  ContentBlock,
} from "@modelcontextprotocol/server";
import { isRecord, parse, stringify } from "./json.js";
import type { Tool } from "./manifest.js";
import { type Payload, exactJson, whole } from "./payload.js";
import type { Secrets } from "./secrets.js";
import { percentEncode } from "./template.js";
import { faults } from "./validation.js";

/** What a handler would return to pass the payload on unchanged. */
export function relay(tool: Tool, payload: Payload): unknown {
  const isEmpty = payload.bytes.length === 0;
  if (tool.definition.outputSchema) return isEmpty ? {} : exactJson(payload);
  if (isEmpty) return `Done (${payload.ending}), with no output.`;
  const mimeType = payload.binaryType;
  if (!mimeType) return payload.text();
  const data = whole(payload).bytes.toString("base64");
  if (mimeType.startsWith("image/"))
    return { content: [{ type: "image", data, mimeType }] };
  const uri = `reply:${percentEncode(tool.definition.name)}`;
  return {
    content: [{ type: "resource", resource: { uri, mimeType, blob: data } }],
  };
}

/** Takes the secrets out of a handler's output, and holds it to the tool's schema and size. */
export function toResult(
  tool: Tool,
  output: unknown,
  secrets: Secrets,
): CallToolResult {
  const schema = tool.outputCheck ?? tool.definition.outputSchema;
  if (schema)
    return structured(tool, schema, secrets.redact(stringify(output)));
  if (typeof output === "string")
    return { content: [textBlock(tool, output, secrets)] };
  if (!isRecord(output) || !Array.isArray(output.content))
    throw new Error("The handler must return a string or a CallToolResult.");
  const { content, ...rest } = output as CallToolResult;
  return {
    ...secrets.redactJson(rest),
    content: content.map((block) => cleaned(tool, block, secrets)),
  };
}

function structured(tool: Tool, schema: object, text: string): CallToolResult {
  if (Buffer.byteLength(text) > tool.maxBytes) {
    throw new Error(
      `The call ran, but its result is over ${tool.maxBytes} bytes. Ask for less. It starts:\n${text}`,
    );
  }
  const structuredContent = parse(text);
  const found = faults(schema, structuredContent);
  if (found) {
    throw new Error(
      `The call ran, but its result does not fit the output schema:\n${found}\nIt is:\n${text}`,
    );
  }
  return { content: [{ type: "text", text }], structuredContent };
}

function cleaned(
  tool: Tool,
  block: ContentBlock,
  secrets: Secrets,
): ContentBlock {
  const holder = block.type === "resource" ? block.resource : block;
  const { data, blob } = holder as { data?: string; blob?: string };
  if (secrets.areIn(Buffer.from(data ?? blob ?? "", "base64"))) {
    throw new Error(
      "The reply holds one of this server's secrets, so it is withheld.",
    );
  }
  if ("text" in holder)
    holder.text = textBlock(tool, holder.text, secrets).text;
  return (data ?? blob) ? block : secrets.redactJson(block);
}

export function textBlock(
  { maxBytes }: Tool,
  text: string,
  secrets: Secrets,
): { type: "text"; text: string } {
  const bytes = Buffer.from(secrets.redact(text));
  if (bytes.length <= maxBytes) return { type: "text", text: bytes.toString() };
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  // In a stream, the decoder holds back a character that the cut has split.
  const start = decoder.decode(bytes.subarray(0, maxBytes), { stream: true });
  return { type: "text", text: start + cutNote(maxBytes) };
}

export function cutNote(maxBytes: number): string {
  return `\n[Cut at ${maxBytes} bytes. Ask for less to see the rest.]`;
}
