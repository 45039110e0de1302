// Describes an error: to the model in words, and in the log with the user's own files and lines.

import { readFileSync } from "node:fs";
import { SourceMap, type SourceMapPayload } from "node:module";

const FRAME = /^\s+at .*?(file:\/\/.*):(\d+):(\d+)\)?$/gm;
const OWN_FILE = /^\.\.\/(?!node_modules\/|src\/generated\/)/;

/** An error's message, followed by those of its causes. */
export function explain(error: unknown): string {
  if (!(error instanceof Error))
    return typeof error === "string" ? error : JSON.stringify(error ?? null);
  const reason =
    error.cause ??
    (error instanceof AggregateError ? error.errors[0] : undefined);
  return [error.message, reason instanceof Error && explain(reason)]
    .filter(Boolean)
    .join(": ");
}

/** The source maps are read only now, as loading them with the code would slow every start. */
export function logFailure(name: string, error: unknown): void {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const places = [...stack.matchAll(FRAME)].flatMap(
    ([, url = "", line, column]) =>
      ownPlace(url, Number(line), Number(column)) ?? [],
  );
  console.error(
    [`${name} failed: ${explain(error)}`, ...places].join("\n    at "),
  );
}

function ownPlace(
  url: string,
  line: number,
  column: number,
): string | undefined {
  try {
    const text = readFileSync(new URL(`${url}.map`), "utf8");
    const payload = JSON.parse(text) as SourceMapPayload;
    const origin = new SourceMap(payload).findOrigin(line, column);
    if (!("fileName" in origin) || !OWN_FILE.test(origin.fileName))
      return undefined;
    return `${origin.fileName.slice(3)}:${origin.lineNumber}:${origin.columnNumber}`;
  } catch {
    // The frame is in a dependency, which has no map.
    return undefined;
  }
}
