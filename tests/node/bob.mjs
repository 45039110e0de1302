// Starts a registered server the way Bob is known to: a bare environment, in the root folder.

import { readFileSync } from "node:fs";

export function readEntry(configFile, name) {
  return JSON.parse(readFileSync(configFile, "utf8")).mcpServers[name];
}

/** The options of a stdio client transport, for a Bob whose own environment is `env`. */
export function launch(entry, env = {}, workspace = process.cwd()) {
  const expand = (text) =>
    text
      .replace("${workspaceFolder}", workspace)
      .replace(/\$\{env:(\w+)\}/g, (_, name) => env[name] ?? "");
  const passed = Object.entries(entry.env ?? {}).map(([name, value]) => [
    name,
    expand(value),
  ]);
  return {
    command: expand(entry.command),
    args: entry.args.map(expand),
    env: { PATH: env.PATH ?? process.env.PATH, ...Object.fromEntries(passed) },
    cwd: "/",
    stderr: "pipe",
  };
}
