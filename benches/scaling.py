"""Every other command, and tool calls, at the usual size and at ten and a hundred times that."""

import json
import subprocess
import time
from functools import partial
from pathlib import Path

import inputs
from bench import NOWHERE, Bench
from measure import Command, Cost, Server, in_turn, peak_mebibytes, print_header, print_row, run

FACTORS = [1, 10, 100]
CALL_SECONDS = 2
ECHO_API = """
const server = http.createServer((request, response) => request.pipe(response));
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
"""


def prepare(bench: Bench, factor: int) -> Path:
    """A committed project of 20 tools, 20 operations and 5 servers, each times `factor`."""
    name = f"scale-{factor}"
    tools = inputs.tool_list(20 * factor)
    tools[0] = {**tools[0], "command": ["echo", "{query}"]}
    bench.server(name, "TypeScript", {"tools": tools})
    folder = bench.work / name
    inputs.save(folder / "api.json", inputs.openapi(20 * factor))
    servers = {
        f"server-{number}": {"command": "node", "args": ["--version"], "env": {"KEY": "${env:KEY}"}}
        for number in range(5 * factor)
    }
    inputs.save(folder / "many.json", {"mcpServers": servers})
    for args in (
        ["init"],
        ["add", "s"],
        ["-c", "user.name=b", "-c", "user.email=b@example.com", "commit", "-m", "Add"],
    ):
        run(["git", *args], folder)
    return folder


def commands(bench: Bench) -> None:
    folders = [prepare(bench, factor) for factor in FACTORS]
    rows: dict[str, Command] = {
        "--help": ["--help"],
        "import": ["import", "api.json", "--base-url", NOWHERE],
        "new --dry-run": ["new", "t", "--spec", "spec.json", "--dry-run"],
        "sync, nothing to do": ["sync", "s"],
        "sync --check": ["sync", "s", "--check"],
        "lint": ["lint", "s"],
        "lint --against": ["lint", "s", "--against", "HEAD"],
        "call": [
            "call",
            "s",
            "search_invoices_0",
            "--args",
            '{"query": "a"}',
            "--config",
            "mcp.json",
        ],
        "list": ["list", "--config", "many.json"],
        "add": ["add", "new", "--force", "--config", "many.json", "--", "node"],
        "doctor": ["doctor", "--config", "many.json"],
    }
    print_header("Command", "20 tools or 5 servers", "10 times that", "100 times that")
    for label, args in rows.items():
        costs = in_turn(5, *(partial(timed, bench, args, folder) for folder in folders))
        peaks = [peak_mebibytes([bench.binary, *args], folder, bench.env) for folder in folders]
        print_row(
            f"`{label}`",
            *(f"{cost}, {peak:.0f} MiB" for cost, peak in zip(costs, peaks, strict=True)),
        )


def timed(bench: Bench, args: Command, folder: Path) -> Cost:
    cost = bench.run(args, folder)
    if args[0] == "add":
        bench.run(["remove", "new", "--config", "many.json"], folder)
    return cost


def calls_a_second(server: Server, tool: str, text: str) -> str:
    params = {"name": tool, "arguments": {"text": text}}
    assert not json.loads(server.ask("tools/call", params))["result"].get("isError")
    count, started = 0, time.perf_counter()
    while time.perf_counter() - started < CALL_SECONDS:
        server.ask("tools/call", params)
        count += 1
    return f"{count / (time.perf_counter() - started):,.0f}"


def calls(bench: Bench) -> None:
    text = {"text": {"type": "string"}}
    counted = {
        "type": "object",
        "properties": {"words": {"type": "integer"}, "seconds": {"type": "number"}},
        "required": ["words", "seconds"],
    }
    speed = {"words_per_minute": {"type": "integer", "default": 240}}
    tools = {
        "handler": {
            "name": "estimate_reading_time",
            "parameters": text | speed,
            "outputSchema": counted,
        },
        "HTTP": {
            "name": "post",
            "parameters": text,
            "http": {"baseUrl": "${API}", "method": "POST"},
        },
        "command": {
            "name": "cat",
            "parameters": text,
            "command": {"run": ["cat"], "stdin": "{text}"},
        },
    }
    spec = {"env": {"API": {}}, "tools": list(tools.values())}
    handlers = Path(__file__).parent.parent / "examples/reading-time/src/tools"
    print_header("Calls a second, one at a time", "500 bytes", "5 kB", "50 kB")
    with subprocess.Popen(["node", "--eval", ECHO_API], stdout=subprocess.PIPE, text=True) as api:
        assert api.stdout
        try:
            env = {"API": f"http://127.0.0.1:{api.stdout.readline().strip()}"}
            for language in ("TypeScript", "Rust"):
                with Server(
                    bench.server(f"calls-{language}", language, spec, handlers), env
                ) as server:
                    for kind, tool in tools.items():
                        print_row(
                            f"{language}, {kind}",
                            *(
                                calls_a_second(server, str(tool["name"]), "word " * 100 * factor)
                                for factor in FACTORS
                            ),
                        )
        finally:
            api.kill()
