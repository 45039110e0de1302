// Keeps secrets out of results, errors and logs, and leaves all other data as it is.

import {
  fromBytes,
  matchEnd,
  readings,
  startsEscape,
  toBytes,
} from "./escapes.js";
import { TOKEN, parse, stringify } from "./json.js";

const REDACTED = "[redacted]";
/** Anything shorter would be found all over ordinary text. */
const SHORTEST = 4;
/** A secret that may be part of an ordinary word or number, as `test` is of `latest`. */
const ORDINARY = /^(?:.{0,7}|[a-z]{0,15}|\d{0,15})$/is;
/** The end of a terminal's colour code, after which a word starts. */
const COLOUR = /\[[\d;]*m$/;
/** How many bytes of text one escaped byte of a secret may take. */
const WIDEST_ESCAPE = 12;
/** Tokens come and go, so only this many of the latest are certain to be remembered. */
const MOST_ADDED = 512;

interface Needle {
  bytes: string;
  /** True if it counts only as a whole word. */
  isWord: boolean;
}

const NONE: Needle[] = [];

type Span = [start: number, end: number];

export class Secrets {
  /** By their first byte. */
  readonly #needles = new Map<number, Needle[]>();
  #longest = 0;

  #added = new Set<string>();

  constructor(private readonly given: string[]) {
    for (const secret of given) this.#index(secret);
  }

  /** A copy that also knows one caller's secrets. */
  and(others: string[]): Secrets {
    return new Secrets([...this.given, ...others]);
  }

  add(secret: string): void {
    const isKnown = this.#added.delete(secret);
    if (this.#added.size === 2 * MOST_ADDED) {
      this.#added = new Set([...this.#added].slice(MOST_ADDED));
      this.#needles.clear();
      for (const kept of [...this.given, ...this.#added]) this.#index(kept);
    }
    this.#added.add(secret);
    if (!isKnown) this.#index(secret);
  }

  #index(secret: string): void {
    for (const needle of needles(toBytes(secret))) {
      const alike = this.#startingAs(needle.bytes, 0);
      if (alike.some(({ bytes }) => bytes === needle.bytes)) continue;
      this.#needles.set(needle.bytes.charCodeAt(0), [...alike, needle]);
      this.#longest = Math.max(this.#longest, needle.bytes.length);
    }
  }

  areIn(content: string | Buffer): boolean {
    return this.#needles.size > 0 && this.#find(toBytes(content)).length > 0;
  }

  /** JSON stays valid JSON. */
  redact(text: string): string {
    if (this.#needles.size === 0) return text;
    const bytes = toBytes(text);
    const spans = this.#find(bytes);
    if (spans.length === 0) return text;
    return fromBytes(
      isJson(text) ? this.#redactTokens(bytes, spans) : splice(bytes, spans),
    );
  }

  redactJson<T>(value: T): T {
    const text = stringify(value);
    return this.areIn(text) ? (parse(this.redact(text)) as T) : value;
  }

  /** Redacts a part of a text, and drops the edge where it may hold half of a secret. */
  redactPart(text: string, cutEdge: "start" | "end"): string {
    const margin = WIDEST_ESCAPE * this.#longest;
    const redacted = this.redact(text);
    return cutEdge === "start"
      ? redacted.slice(margin)
      : redacted.slice(0, Math.max(0, redacted.length - margin));
  }

  #startingAs(text: string, at: number): Needle[] {
    return this.#needles.get(text.charCodeAt(at)) ?? NONE;
  }

  /** Where the secrets stand, in order and without overlaps. */
  #find(text: string): Span[] {
    const spans: Span[] = [];
    // `%20test` and `\ntest` hold the word `test`, although a letter or digit comes before it.
    let afterEscape = 0;
    for (let at = 0; at < text.length; at += 1) {
      const escapes = startsEscape(text[at]) ? readings(text, at) : undefined;
      const candidates =
        escapes?.flatMap(({ bytes }) => this.#startingAs(bytes, 0)) ??
        this.#startingAs(text, at);
      for (const { bytes, isWord } of candidates) {
        const mayStart = escapes || mayContinue(text[at + 1], bytes[1]);
        const end = mayStart ? matchEnd(text, at, bytes) : undefined;
        if (end === undefined) continue;
        const isJoined =
          (at !== afterEscape &&
            !COLOUR.test(text.slice(Math.max(0, at - 24), at)) &&
            joins(text, at - 1, -1)) ||
          joins(text, end, 1);
        if (isWord && isJoined) continue;
        const last = spans.at(-1);
        if (last && at < last[1]) last[1] = Math.max(last[1], end);
        else spans.push([at, end]);
      }
      afterEscape = Math.max(afterEscape, escapes?.at(-1)?.end ?? 0);
    }
    return spans;
  }

  /** Replaces each string or number that a span touches. */
  #redactTokens(json: string, spans: Span[]): string {
    let next = 0;
    return json.replace(TOKEN, (token: string, at: number) => {
      while ((spans[next]?.[1] ?? Infinity) <= at) next += 1;
      if ((spans[next]?.[0] ?? Infinity) >= at + token.length) return token;
      const isString = token.startsWith('"');
      const text = isString ? (parse(fromBytes(token)) as string) : "";
      const redacted = this.redact(text);
      return toBytes(JSON.stringify(redacted === text ? REDACTED : redacted));
    });
  }
}

/** The secret itself, each of its lines, and its forms in base64. */
function needles(secret: string): Needle[] {
  if (secret.length < SHORTEST) return [];
  const isWord = ORDINARY.test(secret);
  const lines = secret.split(/[\r\n]/).filter((line) => line.length >= 32);
  const encoded = [btoa(secret), ...(isWord ? [] : base64Cores(secret))];
  const urlSafe = encoded.map((text) =>
    text.replaceAll("+", "-").replaceAll("/", "_"),
  );
  const all = [secret, ...lines, ...encoded, ...urlSafe];
  return all.map((bytes) => ({ bytes, isWord }));
}

/** For each alignment inside a longer base64 text, the characters that the secret alone decides. */
function base64Cores(secret: string): string[] {
  return [0, 1, 2].map((shift) =>
    btoa("\0".repeat(shift) + secret).slice(
      Math.ceil((shift * 4) / 3),
      Math.floor(((shift + secret.length) * 4) / 3),
    ),
  );
}

function mayContinue(
  byte: string | undefined,
  wanted: string | undefined,
): boolean {
  return (
    byte === wanted || byte === "\n" || byte === "\r" || startsEscape(byte)
  );
}

/** True if the byte at `at` carries on a word or a number, looking outward by `step`. */
function joins(text: string, at: number, step: number): boolean {
  if (text[at] !== ".") return /[a-z\d]/i.test(text.charAt(at));
  return /^\d\d$/.test(text.charAt(at - step) + text.charAt(at + step));
}

function isJson(text: string): boolean {
  try {
    return /^\s*["[{]/.test(text) && JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

function splice(text: string, spans: Span[]): string {
  let [result, from] = ["", 0];
  for (const [start, end] of spans) {
    result += text.slice(from, start) + REDACTED;
    from = end;
  }
  return result + text.slice(from);
}
