// Runs a declared command: an argument list, never a shell.

import { type ChildProcess, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Job, Perform } from "../action.js";
import {
  hasByteOrderMark,
  isValid,
  readLimit,
  setBinary,
  setText,
} from "../content.js";
import { Payload } from "../payload.js";
import { start } from "./launch.js";
import { Output, lastWords } from "./output.js";

/** How long output may still arrive from what a finished program left running. */
const LINGER_MS = 100;

const running = new Set<ChildProcess>();
process.on("exit", () => running.forEach(killTree));

export const perform: Perform<"command"> = async (plan, values, job) => {
  const program = values.text(plan.program);
  if (!program) throw new Error("The command's program is not set.");
  job.signal.throwIfAborted();
  const child = start(plan, program, values, job);
  const stdout = new Output(child.stdout!, readLimit(job, true), job);
  const stderr = new Output(child.stderr!, 0, job);
  job.outputSoFar = () => lastWords([stderr, stdout], job);
  await finished(child, program, job);

  const status = child.exitCode ?? -1;
  const ending = child.exitCode === null ? "a signal" : `exit status ${status}`;
  if (!plan.successCodes.includes(status)) {
    const output = lastWords([stderr, stdout], job);
    throw new Error(`${program} ended with ${ending}.\n${output}`.trimEnd());
  }
  const payload = new Payload(status, ending);
  const read = stdout.start();
  const isText =
    !read.bytes.includes(0) ||
    hasByteOrderMark(read.bytes) ||
    isValid(read, "utf-8");
  if (isText) setText(payload, read, "utf-8", job);
  else setBinary(payload, read, "");
  if (status !== 0)
    payload.notes.push(
      `Ended with ${ending}.\n${lastWords([stderr], job)}`.trimEnd(),
    );
  return payload;
};

/** Waits for the program itself, and not for what it started in the background. */
async function finished(
  child: ChildProcess,
  program: string,
  { signal }: Job,
): Promise<void> {
  const stop = (): void => killTree(child);
  running.add(child);
  signal.addEventListener("abort", stop);
  try {
    const lingered = once(child, "exit")
      .then(() => sleep(LINGER_MS, undefined, { ref: false }))
      // One more turn of the event loop reads what is already in the pipes.
      .then(() => setImmediate());
    await Promise.race([once(child, "close"), lingered]);
    for (const pipe of [child.stdout, child.stderr]) (pipe as Socket).unref();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new Error(
      `${program} was not found. Install it, or add its folder to MCP_PATH in the server's .env file.`,
    );
  } finally {
    running.delete(child);
    signal.removeEventListener("abort", stop);
  }
}

function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (process.platform === "win32")
      spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // They have all ended already.
  }
}
