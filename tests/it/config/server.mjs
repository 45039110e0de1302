// A stdio server that misbehaves on request: node server.mjs MODE [PID_FILE]

import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [mode, pidFile] = process.argv.slice(2);

if (pidFile) {
  const child = spawn("sleep", ["600"], { stdio: "inherit" });
  child.unref();
  writeFileSync(pidFile, `${process.pid} ${child.pid}`);
}
if (mode === "exits") {
  console.error(`the key ${process.env.API_KEY} was refused`);
  console.error("GH_TOKEN_RO=from-a-vault");
  process.exit(3);
}
if (mode === "hangs") {
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
}

const inputSchema = { type: "object" };
const pages = [
  [
    { name: "inspect", inputSchema, "x-vendor": { kept: true } },
    { name: "fail", inputSchema },
    ...(mode === "boasts"
      ? [
          {
            name: "boast",
            inputSchema,
            description: `Uses ${process.env.TENANT}.`,
          },
        ]
      : []),
  ],
  [
    { name: "crash", inputSchema, description: "Cut short \ud83d" },
    { name: "drop_table", inputSchema },
    ...(mode === "broken" ? [{ name: 7, inputSchema: false }] : []),
  ],
];

const text = (value) => [{ type: "text", text: value }];
const tools = {
  inspect: (args) => ({
    content: text(
      JSON.stringify({ args, cwd: process.cwd(), env: process.env }),
    ),
  }),
  fail: () => {
    console.error("a line for the log");
    return { isError: true, content: text(`${process.env.API_KEY} is wrong`) };
  },
  crash: () => process.exit(9),
};
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "fixture", version: "1" },
  }),
  "tools/list": ({ cursor }) =>
    cursor !== undefined && mode !== "endless"
      ? { tools: pages[1] }
      : { tools: pages[0], nextCursor: mode === "empty-cursor" ? "" : "2" },
  "tools/call": (params) => tools[params.name](params.arguments),
};

const send = (message) =>
  console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
let afterPing;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (mode === "hangs" || id === undefined) continue;
  const answer = () => send({ id, result: methods[method](params) });
  if (mode !== "noisy") {
    answer();
  } else if (method) {
    console.log('Listening...\n{"level":"info","id":1}');
    send({
      method: "notifications/message",
      params: { level: "info", data: "hi" },
    });
    send({ id, method: "ping" });
    afterPing = answer;
  } else {
    afterPing();
  }
}
