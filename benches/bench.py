"""bob-mcp in a scratch folder, with a home folder and a build cache of its own."""

import os
import shutil
from pathlib import Path

import inputs
from measure import Command, Cost, run

NOWHERE = "http://127.0.0.1:9"


class Bench:
    def __init__(self, binary: Path, work: Path, corpus: Path | None) -> None:
        self.binary, self.work, self.corpus = binary, work, corpus
        (work / "home").mkdir(parents=True, exist_ok=True)
        real = {
            "CARGO_HOME": ".cargo",
            "RUSTUP_HOME": ".rustup",
            "npm_config_cache": ".npm",
            "npm_config_userconfig": ".npmrc",
        }
        self.env = {
            **{name: str(Path.home() / folder) for name, folder in real.items()},
            **os.environ,
            "HOME": str(work / "home"),
            "XDG_CACHE_HOME": str(work / "cache"),
        }

    def run(self, args: Command, cwd: Path) -> Cost:
        return run([self.binary, *args], cwd, self.env, may_find=args[0] in ("lint", "doctor"))

    def fresh(self, name: str) -> Path:
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder

    def server(
        self,
        folder_name: str,
        language: str,
        spec: inputs.Json | None,
        handlers: Path | None = None,
    ) -> Command:
        """Builds and registers a server called `s`, and gives the command that starts it.

        With no spec it is the starter.
        """
        folder = self.fresh(folder_name)
        inputs.save(folder / "spec.json", spec)
        if handlers:
            shutil.copytree(handlers, folder / "s/src/tools")
        self.run(
            [
                "new",
                "s",
                *(["--spec", "spec.json"] if spec else []),
                "--lang",
                language,
                "--no-lint",
                "--force",
                "--dir",
                ".",
                "--config",
                "mcp.json",
            ],
            folder,
        )
        return [folder / "s/dist/s"] if language == "Rust" else ["node", folder / "s/dist/stdio.js"]
