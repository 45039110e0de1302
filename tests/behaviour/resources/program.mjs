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
  // The grandchild holds a request open, so the API sees when it ends.
  tree: () =>
    spawn(process.execPath, ["--eval", `fetch("${args[0]}/v1/hang")`], {
      stdio: "ignore",
    }),
};
modes[mode]();
