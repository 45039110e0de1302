// Serves one client on standard input and output.

import { PassThrough, Writable } from "node:stream";
import {
  StdioServerTransport,
  serveStdio,
} from "@modelcontextprotocol/server/stdio";
import { redactLogs } from "./secrets.js";
import { callsInFlight, createServer } from "./server.js";
import { preferStoredSecrets } from "./settings.js";

const POLL_MILLISECONDS = 5;

preferStoredSecrets();

// Stdout belongs to the protocol. Whatever else is written there, by console.log too, is a log.
const writeProtocol = process.stdout.write.bind(process.stdout);
const output = new Writable({
  write: (chunk: Buffer, _encoding, done) => writeProtocol(chunk, done),
});
redactLogs(process.stdout, process.stderr);
redactLogs(process.stderr);

// The SDK would drop the calls in flight as soon as its input ends.
const input = process.stdin.pipe(new PassThrough(), { end: false });
process.stdin.on("end", () => {
  setInterval(() => {
    if (callsInFlight() === 0 && output.writableLength === 0) process.exit();
  }, POLL_MILLISECONDS);
});

// An exit, unlike death by a signal, ends the commands that are still running.
process.on("SIGTERM", () => process.exit());
process.on("SIGINT", () => process.exit());
process.stdout.on("error", () => process.exit());
// One handler's stray promise or timer must not take the other tools down.
process.on("uncaughtException", (error) => console.error(error));

serveStdio(() => createServer(), {
  transport: new StdioServerTransport(input, output),
  onerror: console.error,
});
