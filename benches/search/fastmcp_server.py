"""FastMCP with its BM25 search, over an OpenAPI document or a saved tool list.

Given a second file, it writes there which operation each tool stands for.
"""

import json
import sys
from pathlib import Path

import httpx2
from fastmcp import FastMCP
from fastmcp.server.transforms.search import BM25SearchTransform
from fastmcp.tools import Tool

document = json.loads(Path(sys.argv[1]).read_text())
operations = {}


def note(route: object, tool: Tool) -> None:
    operations[tool.name] = f"{route.method} {route.path}"


if "tools" in document:
    server = FastMCP("peer")
    for tool in document["tools"]:
        description = tool.get("description")
        server.add_tool(
            Tool(name=tool["name"], description=description, parameters=tool["inputSchema"])
        )
else:
    client = httpx2.AsyncClient(base_url="http://127.0.0.1:9")
    server = FastMCP.from_openapi(document, client, mcp_component_fn=note)
if len(sys.argv) > 2:
    Path(sys.argv[2]).write_text(json.dumps(operations))
server.add_transform(BM25SearchTransform())
server.run(show_banner=False)
