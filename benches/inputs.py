"""The benchmark's inputs: made here, or read from a corpus."""

import itertools
import json
from pathlib import Path
from typing import Any

Json = dict[str, Any]

NOUNS = "invoice order parcel ticket review contract device lease recipe permit".split()

# The SDK's quick start, with the tools of `tool_list` in place of its own.
QUICK_START = """
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

serveStdio(() => {
  const server = new McpServer({ name: "quick-start", version: "1.0.0" });
  for (const { name, description } of TOOLS) {
    const inputSchema = z.object({
      query: z.string().describe("Words to look for."),
      limit: z.number().int().min(1).max(100).default(20).describe("Most to return."),
      state: z.enum(["open", "closed"]).optional().describe("Which ones to search."),
      tags: z.array(z.string()).optional().describe("Labels that each must have."),
    });
    server.registerTool(name, { description, inputSchema }, async ({ query }) => ({
      content: [{ type: "text", text: query }],
    }));
  }
  return server;
});
"""


def tool_list(count: int) -> list[Json]:
    properties = {
        "query": {"type": "string", "description": "Words to look for."},
        "limit": {
            "type": "integer",
            "minimum": 1,
            "maximum": 100,
            "default": 20,
            "description": "Most to return.",
        },
        "state": {
            "type": "string",
            "enum": ["open", "closed"],
            "description": "Which ones to search.",
        },
        "tags": {
            "type": "array",
            "items": {"type": "string"},
            "description": "Labels that each must have.",
        },
    }
    return [
        {
            "name": f"search_{noun}s_{number}",
            "description": f"Searches the {noun}s of branch {number}. Use it to find a "
            f"{noun}'s ID. Returns each match's ID and title as JSON.",
            "inputSchema": {"type": "object", "properties": properties, "required": ["query"]},
        }
        for number, noun in zip(range(count), itertools.cycle(NOUNS))
    ]


def has_sound_parameters(tool: Json) -> bool:
    """agent-friend crashes on the others."""
    parameters = (tool["inputSchema"].get("properties") or {}).values()
    return all(isinstance(it, dict) and not isinstance(it.get("type"), dict) for it in parameters)


def real_tools(corpus: Path | None, count: int) -> list[Json]:
    """Tools spread evenly over the corpus, repeated under new names if it has too few."""
    if not corpus:
        return tool_list(count)
    tools = [
        tool
        for file in sorted(corpus.glob("tools/*.json"))
        for tool in json.loads(file.read_text())["tools"]
    ]
    tools = [tool for tool in tools if has_sound_parameters(tool)]
    chosen = itertools.islice(itertools.cycle(tools[:: max(1, len(tools) // count)]), count)
    present = ({key: value for key, value in tool.items() if value is not None} for tool in chosen)
    return [{**tool, "name": f"{tool['name']}_{number}"} for number, tool in enumerate(present)]


def openapi(operations: int) -> Json:
    def path(tool: Json) -> Json:
        body = {"content": {"application/json": {"schema": tool["inputSchema"]}}}
        responses = {"200": {"description": "The matches."}}
        return {
            "post": {
                "operationId": tool["name"],
                "summary": tool["description"],
                "requestBody": body,
                "responses": responses,
            }
        }

    paths = {f"/{tool['name']}": path(tool) for tool in tool_list(operations)}
    return {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": paths}


def api_documents(corpus: Path | None, work: Path) -> list[Path]:
    """A small and a large OpenAPI document."""
    if corpus:
        return [corpus / "openapi/petstore3.yaml", corpus / "openapi/ibm-instana.yaml"]
    return [save(work / f"{count}-operations.json", openapi(count)) for count in (19, 429)]


def save(path: Path, value: object) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2))
    return path
