// The program that the suite's command tools run.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

const [mode, ...args] = process.argv.slice(2);
const modes = {
  args: () => console.log(JSON.stringify(args)),
  stdin: () => console.log(`[${readFileSync(0, "utf8")}]`),
  env: () =>
    console.log(
      JSON.stringify(
        Object.keys(process.env).filter((name) =>
          /GIVEN|PASSED|TOKEN|STRAY/.test(name),
        ),
      ),
    ),
  secret: () => console.log(process.env.GIVEN),
  quiet() {},
  flood: () => console.log("x".repeat(3_000_000)),
  fail() {
    console.error("it broke");
    process.exitCode = 3;
  },
  latin1: () => process.stdout.write(Buffer.from("caf\xe9 noir", "latin1")),
  proxy: () => console.log(process.env.HTTP_PROXY),
  "no-match": () => (process.exitCode = 1),
  wordy() {
    console.error(`${"noise\n".repeat(100_000)}the cause`);
    process.exitCode = 3;
  },
  background() {
    spawn(process.execPath, ["--eval", "setTimeout(() => {}, 4000)"], {
      stdio: "inherit",
    }).unref();
    console.log("started");
  },
  stall() {
    console.log("so far");
    setTimeout(() => {}, 60_000);
  },
  // Longer than the Rust SDK waits by itself once its input has closed.
  slow: () => setTimeout(() => console.log("done"), 5500),
  // The grandchild holds a request open, so the API sees when it ends.
  tree: () =>
    spawn(process.execPath, ["--eval", `fetch("${args[0]}/v1/hang")`], {
      stdio: "ignore",
    }),
};
modes[mode]();
