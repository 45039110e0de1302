"""From a 300-operation OpenAPI document to the first real API call."""

import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import inputs
from bench import Bench
from measure import BARE_ENVIRONMENT, Command, Cost, Server, in_turn, print_header, run
from peers import GENERATOR, NPM_INSTALL, install, report
from tool_search import PEER_ENVIRONMENT, peer_python

FASTMCP_SERVER = """import json, sys, httpx2
from fastmcp import FastMCP

document = json.load(open(sys.argv[1]))
client = httpx2.AsyncClient(base_url=document["servers"][0]["url"])
FastMCP.from_openapi(document, client).run(show_banner=False)
"""


class Api(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        body = b'{"answer": "pong"}'
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def start_and_call(command: Command) -> Cost:
    started = time.perf_counter()
    with Server(command, PEER_ENVIRONMENT) as server:
        server.ask("tools/list", {})
        reply = server.ask("tools/call", {"name": "ping", "arguments": {}})
        seconds = time.perf_counter() - started
    assert b"pong" in reply, reply
    return Cost(seconds)


def compare(bench: Bench) -> None:
    api = ThreadingHTTPServer(("127.0.0.1", 0), Api)
    threading.Thread(target=api.serve_forever, daemon=True).start()
    content = inputs.openapi(299)
    content["servers"] = [{"url": f"http://127.0.0.1:{api.server_port}"}]
    ping = {"operationId": "ping", "responses": {"200": {"description": "An answer."}}}
    content["paths"]["/ping"] = {"get": ping}
    document = inputs.save(bench.work / "first-call.json", content)
    generator = install(bench, "generator", GENERATOR) / "node_modules/.bin/openapi-mcp-generator"
    own_server = ["node", bench.work / "ours/api/dist/stdio.js"]
    generated = ["node", bench.work / "theirs/api/build/index.js"]

    def ours() -> Cost:
        new = ["new", "api", "--spec", document, "--dir", ".", "--config", "mcp.json"]
        return bench.run(new, bench.fresh("ours")) + start_and_call(own_server)

    def theirs() -> Cost:
        folder = bench.fresh("theirs") / "api"
        cost = run([generator, "--input", document, "--output", folder], env=BARE_ENVIRONMENT)
        cost += run(NPM_INSTALL, folder) + run(["npm", "run", "build"], folder)
        return cost + start_and_call(generated)

    print_header("From 300 operations to an API call", "bob-mcp", "Peer", "Ratio", "Goal")
    in_turn(1, ours, theirs)  # Warms the package cache.
    report("the first time", "openapi-mcp-generator", 6, in_turn(3, ours, theirs))
    fastmcp = [peer_python(bench), "-c", FASTMCP_SERVER, document]
    servers = [own_server, generated, fastmcp]
    own, *others = in_turn(9, *(partial(start_and_call, server) for server in servers))
    for peer, other in zip(["openapi-mcp-generator", "FastMCP"], others, strict=True):
        report("each later start", peer, 2, [own, other])
    api.shutdown()
