// Installs a bundle as a host does, with the official library, and prints what one call gives.
// node bundle.mjs FILE FOLDER SETTINGS TOOL ARGUMENTS

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "sdk-1.32/client/index.js";
import { StdioClientTransport } from "sdk-1.32/client/stdio.js";

const [file, folder, settings, name, args] = process.argv.slice(2);
const cli = join(
  import.meta.dirname,
  "node_modules/@anthropic-ai/mcpb/dist/cli/cli.js",
);
const mcpb = (...words) => execFileSync(process.execPath, [cli, ...words]);

mcpb("unpack", file, folder);
mcpb("validate", join(folder, "manifest.json"));
const config = await getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")),
  extensionPath: folder,
  systemDirs: {},
  userConfig: JSON.parse(settings),
  pathSeparator: sep,
});
const client = new Client({ name: "host", version: "0" });
await client.connect(new StdioClientTransport(config));
const result = await client.callTool({ name, arguments: JSON.parse(args) });
console.log(result.content[0].text);
await client.close();
