// Reads a .env file. Nothing in a value is expanded.

const ASSIGNMENT =
  /^[ \t]*(?:export +)?(\w+)[ \t]*=(?:[ \t]*(?:"((?:[^"\\]|\\[^])*)"|'([^']*)')(?=[ \t]*(?:#|$))|(.*))/gm;
/** Neither blank, nor a comment, nor an assignment. */
const STRAY_LINE = /^(?!#|$|(?:export +)?\w+[ \t]*=)/;
/** The last line of base64 looks like `name=`. */
const BASE64_END = /^(?=.*[a-z])(?=(?:.{4})+$)[a-zA-Z\d]+==?$/;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r" };

export interface Assignment {
  value: string;
  /** The line of a value that goes on over the next one without quotes, and so is incomplete. */
  brokenAt?: number;
}

export function parseDotenv(file: string): Map<string, Assignment> {
  const text = file.replace(/\r\n?/g, "\n");
  const assignments = new Map<string, Assignment>();
  for (const match of text.matchAll(ASSIGNMENT)) {
    const [whole, name = "", double, single, bare] = match;
    const unescaped = double?.replace(
      /\\([nr"\\])/g,
      (_, char: string) => ESCAPES[char] ?? char,
    );
    const value = unescaped ?? single ?? bare?.replace(/[ \t]#.*/, "").trim();
    const [, nextLine = ""] = text
      .slice(match.index + whole.length)
      .split("\n", 2);
    const isBroken = bare !== undefined && runsOn(bare.trim(), nextLine.trim());
    const line = text.slice(0, match.index).split("\n").length;
    assignments.set(name, {
      value: value ?? "",
      brokenAt: isBroken ? line : undefined,
    });
  }
  return assignments;
}

/** True if an unquoted value is only the first line of a key. */
function runsOn(value: string, nextLine: string): boolean {
  const isOpenKey =
    value.startsWith("-----BEGIN") && !value.includes("-----END");
  return (
    isOpenKey ||
    STRAY_LINE.test(nextLine) ||
    (value.length >= 60 && BASE64_END.test(nextLine))
  );
}
