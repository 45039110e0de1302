// JSON that keeps 64-bit integers, as bigints: an ID must not be rounded on its way through.

import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

interface SourceAwareJson {
  parse(
    text: string,
    reviver: (
      key: string,
      value: unknown,
      context: { source?: string },
    ) => unknown,
  ): unknown;
  rawJSON(text: string): unknown;
}

let sourceAware: SourceAwareJson | undefined;

function sourceAwareJson(): SourceAwareJson {
  if (sourceAware) return sourceAware;
  // Node 20 has this behind a flag, which only new contexts see.
  if (!("rawJSON" in JSON))
    setFlagsFromString("--harmony-json-parse-with-source");
  sourceAware = runInNewContext("JSON") as SourceAwareJson;
  return sourceAware;
}

Object.defineProperty(BigInt.prototype, "toJSON", {
  configurable: true,
  writable: true,
  value(this: bigint): unknown {
    return sourceAwareJson().rawJSON(this.toString());
  },
});

export function parseExact(text: string): unknown {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const value = sourceAwareJson().parse(
    text,
    (_key, parsed, { source = "" }) =>
      /^-?\d+$/.test(source) && !Number.isSafeInteger(parsed)
        ? BigInt(source)
        : parsed,
  );
  return structuredClone(value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A field of the object itself, so that `constructor` is not found on every object. */
export function own(object: Record<string, unknown>, key: string): unknown {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}
