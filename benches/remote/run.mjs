// Two replicas behind nginx on loopback, one of them stopped midway. Linux only.
// Usage: node run.mjs BOB_MCP FOLDER [typescript] [rust], with nginx on PATH. ../run.py does that.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import http from "node:http";
import net from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const CLIENTS = 100;
const WARM_UP_CALLS = 20_000;
const CALLS = 60_000;
const TOKEN = "benchmark-token";
const MICROSECONDS_A_TICK = 10_000;
const BODY = JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name: "greet", arguments: { name: "Ada" } },
});
const HEADERS = {
  accept: "application/json, text/event-stream",
  authorization: `Bearer ${TOKEN}`,
  "content-type": "application/json",
  "mcp-protocol-version": "2025-11-25",
};

const [binary, work, ...chosen] = process.argv.slice(2);
// Both Rust servers are built in one cache, which is not the user's.
process.env.XDG_CACHE_HOME = join(work, "cache");
const BUILD_DIR = `build.build-dir=${JSON.stringify(join(work, "cache/bob-mcp/cargo"))}`;

/** @param {string} cwd @param {string} program @param {string[]} args */
function run(cwd, program, ...args) {
  execFileSync(program, args, { cwd, stdio: "pipe" });
}

/** The starter server. @param {string} language @returns {string[]} its command */
function generated(language) {
  const flags = [
    "--transport",
    "http",
    "--release",
    "--no-register",
    "--force",
  ];
  run(
    work,
    binary,
    "new",
    language,
    "--lang",
    language,
    "--dir",
    ".",
    ...flags,
  );
  const dist = join(work, language, "dist");
  return language === "rust"
    ? [join(dist, language)]
    : [process.execPath, join(dist, "http.js")];
}

/** @param {string} language @returns {string[]} its command */
function quickStart(language) {
  const folder = join(work, `quick-start-${language}`);
  fs.cpSync(join(import.meta.dirname, `quick-start-${language}`), folder, {
    recursive: true,
  });
  if (language === "rust") {
    // Under its real name, `cargo install --git` would find a second binary in the repository.
    fs.renameSync(join(folder, "Cargo.toml.in"), join(folder, "Cargo.toml"));
    const flags = ["--release", "--locked", "--target-dir", "target"];
    run(folder, "cargo", "build", "--quiet", ...flags, "--config", BUILD_DIR);
    return [join(folder, "target/release/quick-start")];
  }
  run(folder, "npm", "ci");
  return [process.execPath, join(folder, "server.mjs")];
}

/** @returns {Promise<number>} */
async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** @param {number} port @param {http.Agent | false} agent @returns {Promise<boolean>} true for the right answer */
function call(port, agent) {
  return new Promise((done) => {
    const options = {
      host: "127.0.0.1",
      port,
      path: "/mcp",
      method: "POST",
      headers: HEADERS,
      agent,
    };
    const request = http.request(options, (response) => {
      let text = "";
      response.on("data", (chunk) => (text += chunk));
      response.on("close", () =>
        done(response.statusCode === 200 && text.includes("Hello, Ada!")),
      );
    });
    request.on("error", () => done(false)).end(BODY);
  });
}

/** Starts a program, and waits until a call to it works. @param {string[]} command @param {number} port */
async function start([program, ...args], port) {
  const log = fs.openSync(join(work, "log"), "a");
  const env = {
    PATH: process.env.PATH,
    PORT: String(port),
    MCP_AUTH_TOKEN: TOKEN,
  };
  const child = spawn(program, args, { env, stdio: ["ignore", log, log] });
  process.once("exit", () => child.kill());
  for (let tries = 0; !(await call(port, false)); tries += 1) {
    if (tries === 200)
      throw new Error(`${program} does not answer; see ${work}/log`);
    await sleep(50);
  }
  return { child, port };
}

/** @param {number[]} ports */
async function startNginx([first, second]) {
  const values = { FIRST: first, SECOND: second, PORT: await freePort() };
  const template = fs.readFileSync(
    join(import.meta.dirname, "nginx.conf"),
    "utf8",
  );
  fs.writeFileSync(
    join(work, "nginx.conf"),
    template.replace(/@(\w+)/g, (_, name) => values[name]),
  );
  return start(
    ["nginx", "-p", work, "-c", "nginx.conf", "-e", "stderr"],
    values.PORT,
  );
}

/** @param {number} pid @returns {{ ticks: number, mebibytes: number }} */
function usage(pid) {
  const stat = fs
    .readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(") ")[1]
    .split(" ");
  const [, kibibytes] = /VmRSS:\s+(\d+)/.exec(
    fs.readFileSync(`/proc/${pid}/status`, "utf8"),
  );
  return {
    ticks: Number(stat[11]) + Number(stat[12]),
    mebibytes: Math.round(kibibytes / 1024),
  };
}

/** @param {string[]} command @returns {Promise<Record<string, number | string>>} */
async function measure(command) {
  const replicas = [
    await start(command, await freePort()),
    await start(command, await freePort()),
  ];
  const nginx = await startNginx(replicas.map(({ port }) => port));
  const agent = new http.Agent({ keepAlive: true });
  const [kept, stopped] = replicas.map(({ child }) => child);
  const cpu = () =>
    (usage(kept.pid).ticks + usage(stopped.pid).ticks) * MICROSECONDS_A_TICK;
  const memory = [];
  let [sent, lost, atStart, atHalf] = [-WARM_UP_CALLS, 0];

  async function client() {
    while (sent < CALLS) {
      sent += 1;
      if (sent > 0 && sent % (CALLS / 4) === 0)
        memory.push(usage(kept.pid).mebibytes);
      if (sent === 0) atStart = { ms: performance.now(), cpu: cpu() };
      if (sent === CALLS / 2) {
        atHalf = { ms: performance.now(), cpu: cpu() };
        stopped.kill("SIGTERM");
      }
      if (!(await call(nginx.port, agent))) lost += 1;
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, client));
  const ending = stopped.exitCode ?? stopped.signalCode ?? "still running";
  agent.destroy();
  for (const child of [nginx.child, kept, stopped]) child.kill();
  return {
    rate: Math.round((CALLS / 2 / (atHalf.ms - atStart.ms)) * 1000),
    cpu: Math.round((atHalf.cpu - atStart.cpu) / (CALLS / 2)),
    lost,
    ending,
    memory: memory.join(", "),
  };
}

fs.mkdirSync(work, { recursive: true });
fs.rmSync(join(work, "log"), { force: true });
process.setMaxListeners(0);
const languages = chosen.length > 0 ? chosen : ["typescript", "rust"];
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
console.log();
row(
  "Hosted server",
  "Calls a second",
  "CPU a call",
  "Calls lost",
  "MiB at each quarter",
  "Ratio",
  "Goal",
);
console.log(`${"|---".repeat(7)}|`);
for (const language of languages) {
  const commands = [generated(language), quickStart(language)];
  const [own, peer] = [await measure(commands[0]), await measure(commands[1])];
  const cells = ({ rate, cpu, lost, memory }) => [
    rate.toLocaleString("en"),
    `${cpu} µs`,
    lost,
    memory,
  ];
  row(
    `${language}, generated`,
    ...cells(own),
    `${(own.rate / peer.rate).toFixed(1)}x`,
    "2x",
  );
  row(`${language}, SDK quick start`, ...cells(peer), "", "");
  if (own.lost > 0 || own.ending !== 0) process.exitCode = 1;
}
