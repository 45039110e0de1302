// Writes two npm packages to the current folder: one platform's binary, and the launcher that
// depends on every platform's. Usage: package.mjs TARGET BUILD_FOLDER

import { execSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

const PLATFORMS = {
  "x86_64-unknown-linux-gnu": { os: "linux", cpu: "x64", libc: "glibc" },
  "aarch64-unknown-linux-gnu": { os: "linux", cpu: "arm64", libc: "glibc" },
  "x86_64-apple-darwin": { os: "darwin", cpu: "x64" },
  "aarch64-apple-darwin": { os: "darwin", cpu: "arm64" },
  "x86_64-pc-windows-msvc": { os: "win32", cpu: "x64" },
};

const repository = join(import.meta.dirname, "../..");
const cargoToml = fs.readFileSync(join(repository, "Cargo.toml"), "utf8");
const [version, description, license] = [
  "version",
  "description",
  "license",
].map((key) => new RegExp(`^${key} = "(.*)"`, "m").exec(cargoToml)[1]);

/** @param {{ os: string, cpu: string }} platform @returns {string} */
const packageName = ({ os, cpu }) => `bob-mcp-${os}-${cpu}`;

/** @param {string} name @param {object} fields @param {string[]} files */
function pack(name, fields, files) {
  const folder = fs.mkdtempSync(join(tmpdir(), "bob-mcp-npm-"));
  const manifest = { name, version, description, license, ...fields };
  fs.writeFileSync(
    join(folder, "package.json"),
    `${JSON.stringify(manifest, null, 2)}\n`,
  );
  for (const file of [...files, join(repository, "LICENSE")])
    fs.copyFileSync(file, join(folder, basename(file)));
  execSync("npm pack --silent", { cwd: folder });
  const tarball = `${name}-${version}.tgz`;
  fs.copyFileSync(join(folder, tarball), tarball);
  fs.rmSync(folder, { recursive: true });
}

const [target, built] = process.argv.slice(2);
const platform = PLATFORMS[target];
if (!platform) throw new Error(`there is no npm package for ${target}`);

const limits = Object.entries(platform).map(([key, value]) => [key, [value]]);
pack(
  packageName(platform),
  { ...Object.fromEntries(limits), preferUnplugged: true },
  [join(built, platform.os === "win32" ? "bob-mcp.exe" : "bob-mcp")],
);

const binaries = Object.values(PLATFORMS).map((each) => [
  packageName(each),
  version,
]);
pack(
  "bob-mcp",
  {
    bin: { "bob-mcp": "bob-mcp.js" },
    optionalDependencies: Object.fromEntries(binaries),
  },
  [join(import.meta.dirname, "bob-mcp.js"), join(repository, "README.md")],
);
