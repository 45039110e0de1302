// Keeps logs off standard output, and secrets out of logs.

import { Secrets } from "./secrets.js";

let hidden = new Secrets([]);

/** Writes to the real standard output, also after `captureOutput`. */
export const writeProtocol = process.stdout.write.bind(process.stdout);

/** Sets the server's own secrets, which are hidden for good. */
export function hideAlways(secrets: string[]): void {
  hidden = new Secrets(secrets);
}

/** Hides a caller's secret, or a token that was issued. */
export function hide(secret: string): void {
  hidden.add(secret);
}

/**
 * From now on, all that the process prints goes to stderr with secrets redacted. Node.js has no
 * other way to keep a stray `console.log` out of the protocol than to replace the streams' `write`.
 */
export function captureOutput(): void {
  const write = process.stderr.write.bind(process.stderr) as (
    ...args: unknown[]
  ) => boolean;
  const log = (chunk: string | Uint8Array, ...rest: unknown[]): boolean =>
    write(hidden.redact(Buffer.from(chunk).toString()), ...rest);
  process.stdout.write = process.stderr.write = log;
}
