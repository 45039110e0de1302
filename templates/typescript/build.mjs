// Checks the types and bundles the server into dist/, as one file starts faster than many.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** Your own dependencies are loaded from node_modules, where native ones find their files. */
const BUNDLED =
  /^(@modelcontextprotocol\/.*|ajv|ajv-formats|cross-spawn|jose|undici)$/;

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const tsc = spawn(process.execPath, ["node_modules/typescript/bin/tsc"], {
  stdio: "inherit",
});
const [[status], bundle] = await Promise.all([
  once(tsc, "exit"),
  build({
    entryPoints: ["src/generated/runtime/stdio.ts"],
    outdir: "dist",
    bundle: true,
    minify: true,
    platform: "node",
    format: "esm",
    target: "node20",
    loader: { ".json": "text" },
    external: Object.keys(dependencies).filter((name) => !BUNDLED.test(name)),
    write: false,
  }).catch(() => undefined),
]);
if (status !== 0 || !bundle) process.exit(1);

mkdirSync("dist", { recursive: true });
for (const file of bundle.outputFiles) writeFileSync(file.path, file.contents);
