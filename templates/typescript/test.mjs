// Runs the project's own tests with Node's runner, after compiling those in TypeScript.

import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const COMPILED = "dist/tests";
const SKIPPED = /^(\..*|node_modules|dist)$/;
/** As Node.js finds them: by their names, or in a folder called `test`. */
const TEST = /(^|[\\/])test[\\/].*\.[cm]?js$|[._-](test|spec)\.[cm]?[jt]s$/;

/** @returns {string[]} */
function filesBelow(folder) {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !SKIPPED.test(name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesBelow(path) : [path];
    });
}

const tests = filesBelow(".").filter((path) => TEST.test(path));
const { metafile } = await build({
  entryPoints: tests.filter((path) => path.endsWith("ts")),
  outdir: COMPILED,
  outbase: ".",
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  sourcemap: "inline",
  metafile: true,
});
const files = [
  ...tests.filter((path) => path.endsWith("js")),
  ...Object.keys(metafile.outputs),
];
const options = ["--enable-source-maps", "--test", ...process.argv.slice(2)];
const { status } = spawnSync(process.execPath, [...options, ...files], {
  stdio: "inherit",
});
fs.rmSync(COMPILED, { recursive: true, force: true });
process.exit(status ?? 1);
