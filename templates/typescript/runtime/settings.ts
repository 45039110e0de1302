// Variables, from the project's .env file and from the environment.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Env } from "../env.js";
import { manifest } from "./manifest.js";

const ASSIGNMENT =
  /^[ \t]*(?:export +)?(\w+)[ \t]*=(?:[ \t]*(?:"((?:[^"\\]|\\[^])*)"|'([^']*)')(?=[ \t]*(?:#|$))|(.*))/gm;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r" };

/** Found from the bundle in dist/, as a client may start it in any folder. */
export const projectFolder: string = dirname(import.meta.dirname);

const file = join(projectFolder, ".env");
const fileText = existsSync(file)
  ? new TextDecoder().decode(readFileSync(file))
  : "";
const stored = parse(fileText.replace(/\r\n?/g, "\n"));
let storedSecretsWin = false;

/** Nothing in a value is expanded. */
function parse(text: string): Map<string, string> {
  const values = new Map<string, string>();
  for (const [, name = "", double, single, bare] of text.matchAll(ASSIGNMENT)) {
    const unescaped = double?.replace(
      /\\([nr"\\])/g,
      (_, char: string) => ESCAPES[char] ?? char,
    );
    values.set(
      name,
      unescaped ?? single ?? bare?.replace(/[ \t]#.*/, "").trim() ?? "",
    );
  }
  return values;
}

/** Keeps a broad token in the client's environment from displacing the one stored here. */
export function preferStoredSecrets(): void {
  storedSecretsWin = true;
}

/** Every value that `name` has been given, the one that counts first. */
export function candidates(name: string): string[] {
  const values = [process.env[name] ?? "", stored.get(name) ?? ""];
  if (storedSecretsWin && manifest.variables[name]?.secret) values.reverse();
  // A client leaves `${env:NAME}` as it is when it cannot expand it.
  return values.filter((value) => value && !value.startsWith("${env:"));
}

export function setting(name: string): string | undefined {
  return candidates(name)[0] ?? manifest.variables[name]?.default;
}

/** The value, or an error that says where to set it. */
export function requireSetting(name: string): string {
  const value = setting(name);
  if (value !== undefined) return value;
  const description = manifest.variables[name]?.description;
  const about = description ? ` (${description})` : "";
  const remedy = fileText.includes("\0")
    ? "UTF-16 is not read: save as UTF-8"
    : "Set it in";
  throw new Error(
    `${name} is not set${about}. ${remedy} ${file} and restart the server.`,
  );
}

/** A declared variable's value. Only one that is not required may be absent. */
export function declared(name: string): string | undefined {
  return manifest.variables[name]?.required
    ? requireSetting(name)
    : setting(name);
}

/** The declared variables, each looked up when it is read. */
export const env = {} as Env;

for (const name of Object.keys(manifest.variables)) {
  Object.defineProperty(env, name, { get: () => declared(name) });
}
