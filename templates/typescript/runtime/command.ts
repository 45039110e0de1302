// Runs a declared command: an argument list, never a shell.

import { type ChildProcess, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, resolve } from "node:path";
import spawn from "cross-spawn";
import { own } from "./json.js";
import { network } from "./network.js";
import { Payload, isText } from "./payload.js";
import { projectFolder, setting } from "./settings.js";
import {
  type Arguments,
  type Template,
  fillText,
  fillValue,
  spread,
  toText,
} from "./template.js";

/** What programs need to run. Everything else in the server's environment may be a secret. */
const INHERITED = `HOME LOGNAME USER SHELL TERM LANG LC_ALL TZ TMPDIR
  APPDATA LOCALAPPDATA COMSPEC PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE`.split(
  /\s+/,
);
/** A client started from the desktop has few of these on its PATH. */
const USUAL_FOLDERS = [
  "/opt/homebrew/bin",
  "/usr/local/bin",
  "/usr/bin",
  "/bin",
  dirname(process.execPath),
];
const IS_WINDOWS = process.platform === "win32";

export interface Plan {
  program: Template;
  groups: Group[];
  cwd?: Template;
  stdin?: Template;
  env: [string, Template][];
}

/** Elements that are passed together or not at all. */
interface Group {
  when?: string;
  /** `guard` is the argument whose free text starts the element, where an option could stand. */
  elements: { value: Template; guard?: string }[];
}

const running = new Set<ChildProcess>();
process.on("exit", () => running.forEach(killTree));

export async function perform(
  plan: Plan,
  args: Arguments,
  limit: number,
  signal: AbortSignal,
): Promise<Payload> {
  const program = fillText(plan.program, args);
  if (!program) throw new Error("The command's program is not set.");
  const input = plan.stdin && fillText(plan.stdin, args);
  signal.throwIfAborted();
  const child = start(plan, program, args);
  const stop = (): void => killTree(child);
  running.add(child);
  signal.addEventListener("abort", stop);
  // A program may finish without reading its input.
  child.stdin?.on("error", () => {}).end(input);
  try {
    // Output is read to its end, so that the program is never stopped halfway.
    const [stdout, stderr] = await Promise.all([
      Payload.read(child.stdout!, limit, "drop"),
      Payload.read(child.stderr!, limit, "drop"),
      once(child, "close"),
    ]);
    stdout.status =
      child.exitCode === null ? "a signal" : `exit status ${child.exitCode}`;
    if (child.exitCode !== 0) {
      throw new Error(
        `${program} ended with ${stdout.status}.\n${stderr.text().trimEnd()}\n${stdout.text()}`.trimEnd(),
      );
    }
    if (!isText(stdout.bytes)) stdout.binaryType = "application/octet-stream";
    return stdout;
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

function start(plan: Plan, program: string, args: Arguments): ChildProcess {
  const cwd = resolve(projectFolder, fillText(plan.cwd ?? [], args) ?? "");
  if (!existsSync(cwd)) throw new Error(`The folder ${cwd} does not exist.`);
  const env: NodeJS.ProcessEnv = { ...network, PATH: searchPath() };
  for (const name of INHERITED) env[name] = process.env[name];
  for (const [name, value] of plan.env)
    env[name] = fillText(value, args) ?? env[name];
  // A relative program lies in the project, whichever folder an argument has it run in.
  const executable =
    basename(program) === program ? program : resolve(projectFolder, program);
  const words = plan.groups.flatMap((group) => expand(group, args));
  // Given a pipe, some programs search it instead of their folder.
  const stdin =
    plan.stdin && fillText(plan.stdin, args) !== undefined ? "pipe" : "ignore";
  return spawn(executable, words, {
    cwd,
    env,
    stdio: [stdin, "pipe", "pipe"],
    detached: !IS_WINDOWS,
    windowsHide: true,
  });
}

function expand({ when, elements }: Group, args: Arguments): string[] {
  if (when !== undefined && (own(args, when) ?? false) === false) return [];
  const words: string[][] = [];
  for (const { value, guard } of elements) {
    const texts = spread(fillValue(value, args)).map(toText);
    if (texts.length === 0) return [];
    if (guard && texts.some((text) => text.startsWith("-"))) {
      throw new Error(
        `${guard} must not start with "-": the program would read it as an option.`,
      );
    }
    words.push(texts);
  }
  return words.flat();
}

function searchPath(): string {
  const listed = ["MCP_PATH", "PATH"].flatMap(
    (name) => setting(name)?.split(delimiter) ?? [],
  );
  return [...listed, ...USUAL_FOLDERS].filter(isAbsolute).join(delimiter);
}

function killTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (IS_WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // They have all ended already.
  }
}
