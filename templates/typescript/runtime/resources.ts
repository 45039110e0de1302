// Reads a resource whose URI fits a template, by calling the template's tool.

import {
  type ContentBlock,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
} from "@modelcontextprotocol/server";
import { runAlone } from "./call.js";
import type { ResourceTemplate } from "./manifest.js";
import type { Client, Runtime } from "./runtime.js";
import type { Arguments } from "./template.js";

type Contents = ReadResourceResult["contents"][number];

export async function read(
  runtime: Runtime,
  uri: string,
  client: Client,
  signal: AbortSignal,
): Promise<ReadResourceResult | undefined> {
  for (const template of runtime.manifest.templates) {
    const args = matched(template, uri);
    if (!args) continue;
    const { content, isError } = await runAlone(
      runtime,
      template.tool,
      args,
      client,
      signal,
    );
    const [first] = content;
    if (isError)
      throw new ProtocolError(
        ProtocolErrorCode.InternalError,
        first?.type === "text" ? first.text : "",
      );
    // Only the first block is the resource itself; any other is a note about it.
    const all = content.map((block) =>
      contents(
        block,
        uri,
        block === first ? template.definition.mimeType : undefined,
      ),
    );
    return { contents: all };
  }
  return undefined;
}

function matched(
  template: ResourceTemplate,
  uri: string,
): Arguments | undefined {
  const values = new RegExp(template.pattern).exec(uri)?.slice(1);
  try {
    const entries = values?.map((value, index) => [
      template.arguments[index],
      decodeURIComponent(value),
    ]);
    return entries && Object.fromEntries(entries);
  } catch {
    // Its escapes are not UTF-8.
    return undefined;
  }
}

function contents(
  block: ContentBlock,
  uri: string,
  declared: string | undefined,
): Contents {
  const holder = block.type === "resource" ? block.resource : block;
  const {
    data,
    blob = data,
    text = "",
    mimeType: own,
  } = holder as Partial<Record<"data" | "blob" | "text" | "mimeType", string>>;
  const mimeType = declared ?? own ?? "text/plain";
  return blob === undefined ? { uri, mimeType, text } : { uri, mimeType, blob };
}
