"""Times commands and MCP servers."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[str | Path]

# What Bob gives a server. NODE_EXTRA_CA_CERTS, for one, would slow every start of Node.js.
BARE_ENVIRONMENT = {"PATH": os.environ["PATH"]}


@dataclass
class Cost:
    seconds: float
    mebibytes: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.mebibytes, other.mebibytes))

    def __str__(self) -> str:
        if self.seconds >= 1:
            return f"{self.seconds:.1f} s"
        return f"{self.seconds * 1000:.{1 if self.seconds < 0.02 else 0}f} ms"


def run(
    command: Command,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    may_find: bool = False,
) -> Cost:
    """Runs a command to its end. With `may_find`, status 1 is no failure."""
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        status = process.wait()
        seconds = time.perf_counter() - started
        errors.seek(0)
        complaints = errors.read().decode()
        if status not in ((0, 1) if may_find else (0,)) or "Traceback" in complaints:
            raise SystemExit(f"{command} failed:\n{complaints}")
    return Cost(seconds)


def peak_mebibytes(command: Command, cwd: Path, env: Mapping[str, str]) -> float:
    """GNU time starts the command, as a child of Python would inherit Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(["time", "--format=%M", f"--output={report.name}", *command], cwd, env, may_find=True)
        return int(report.read().split()[-1]) / 1024


def in_turn(rounds: int, *contenders: Callable[[], Cost]) -> list[Cost]:
    """Each contender's median, over rounds in which they take turns."""
    columns = zip(*([contender() for contender in contenders] for _ in range(rounds)), strict=True)
    return [
        Cost(
            statistics.median(cost.seconds for cost in column),
            statistics.median(cost.mebibytes for cost in column),
        )
        for column in columns
    ]


class Server:
    """A stdio MCP server that has answered the handshake."""

    def __init__(self, command: Command, env: Mapping[str, str] | None = None) -> None:
        self.process = subprocess.Popen(
            command,
            env={**BARE_ENVIRONMENT, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.greet()

    @classmethod
    def on(cls, process: subprocess.Popen[bytes]) -> "Server":
        """The server behind a process that is running already."""
        server = cls.__new__(cls)
        server.process = process
        server.greet()
        return server

    def greet(self) -> None:
        self.last_id = 0
        client = {"name": "benchmark", "version": "0"}
        self.ask(
            "initialize",
            {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client},
        )
        self.send({"method": "notifications/initialized"})

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method: str, params: dict[str, Any]) -> bytes:
        assert self.process.stdout
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        return self.process.stdout.readline()

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


def first_list(command: Command) -> Cost:
    """From spawning a server to its tool list."""
    started = time.perf_counter()
    with Server(command) as server:
        reply = server.ask("tools/list", {})
        cost = Cost(time.perf_counter() - started, server.peak_mebibytes())
    assert json.loads(reply)["result"]["tools"], reply
    return cost


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")
