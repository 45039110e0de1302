#!/usr/bin/env node
// Runs the binary from the one optional dependency that npm chose for this platform.

const { spawn } = require("node:child_process");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
const platformPackage = `bob-mcp-${process.platform}-${process.arch}`;

/** @param {string} reason @returns {never} */
function fail(reason) {
  console.error(`error: ${reason}`);
  console.error(
    "help: install again without `--omit=optional`, or build bob-mcp with cargo",
  );
  process.exit(2);
}

/** @returns {string} */
function findBinary() {
  const file = process.platform === "win32" ? "bob-mcp.exe" : "bob-mcp";
  try {
    return require.resolve(`${platformPackage}/${file}`);
  } catch {
    return fail(`the package ${platformPackage} is not installed`);
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`bob-mcp did not start: ${error.message}`));
child.on("exit", (status, signal) => {
  if (signal === null) process.exit(status);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
