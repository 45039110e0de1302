// Keeps secrets out of results, errors and logs.

import { isRecord } from "./json.js";
import { manifest } from "./manifest.js";
import { candidates } from "./settings.js";
import { percentEncode } from "./template.js";

/** Anything shorter would be found all over ordinary text. */
const SHORTEST_SECRET = 4;

/** Each way that a secret may be written, longest first. */
let spellings: string[] = [];

for (const [name, variable] of Object.entries(manifest.variables)) {
  if (variable?.secret) candidates(name).forEach(remember);
}

/** Adds a secret that the spec does not declare, such as one made from others. */
export function remember(secret: string): void {
  if (secret.length < SHORTEST_SECRET || spellings.includes(secret)) return;
  const inJson = JSON.stringify(secret).slice(1, -1);
  const inUrl = percentEncode(secret);
  const all = new Set([
    ...spellings,
    secret,
    inJson,
    inJson.replaceAll("/", "\\/"),
    inJson.replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    ),
    inUrl,
    inUrl.replaceAll("%20", "+"),
    Buffer.from(secret).toString("base64"),
  ]);
  spellings = [...all].toSorted((a, b) => b.length - a.length);
}

export function redact(text: string): string {
  return spellings.reduce(
    (rest, spelling) => rest.replaceAll(spelling, "[redacted]"),
    text,
  );
}

/** Redacts text that was cut off, perhaps in the middle of a secret. */
export function redactStart(text: string): string {
  const redacted = redact(text);
  return redacted.slice(0, redacted.length - (spellings[0]?.length ?? 0));
}

export function redactJson(value: unknown): unknown {
  if (typeof value === "string") return redact(value);
  if (Array.isArray(value)) return value.map(redactJson);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      redact(key),
      redactJson(field),
    ]),
  );
}

export function holdsSecret(text: string): boolean {
  return spellings.some((spelling) => text.includes(spelling));
}

/** Redacts all that is written to `stream` from now on, and sends it to `target`. */
export function redactLogs(
  stream: NodeJS.WriteStream,
  target: NodeJS.WriteStream = stream,
): void {
  const write = target.write.bind(target) as (...args: unknown[]) => boolean;
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean =>
    write(redact(Buffer.from(chunk).toString()), ...rest);
}
