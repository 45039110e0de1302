// Finds a text inside another, however JSON, URL and HTML escapes are mixed in it.
// All strings here hold UTF-8, one byte to a character.

/** An escape may be escaped again: `%252B` is `%2B`, which is `+`. */
const DEEPEST = 8;
const TAILS: Record<string, RegExp> = {
  "\\": /ud[89ab][\da-f]{2}\\+ud[c-f][\da-f]{2}|u[\da-f]{4}|[nrt"'/\\]/iy,
  "%": /[\da-f]{2}/iy,
  "&": /#\d{1,6};|#x[\da-f]{1,5};|(?:amp|lt|gt|quot|apos);/iy,
};
const NAMED: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  "amp;": "&",
  "lt;": "<",
  "gt;": ">",
  "quot;": '"',
  "apos;": "'",
};

/** What the text at some place may stand for, and where that ends. */
export interface Reading {
  bytes: string;
  end: number;
}

export function toBytes(text: string | Buffer): string {
  return Buffer.from(text).toString("latin1");
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

export function startsEscape(byte: string | undefined): boolean {
  return byte === "\\" || byte === "%" || byte === "&" || byte === "+";
}

/** The byte at `at` itself, then what each further layer of escaping makes of it. */
export function readings(text: string, at: number): Reading[] {
  const all: Reading[] = [];
  let next: Reading | undefined = { bytes: text.charAt(at), end: at + 1 };
  while (next?.bytes && all.length < DEEPEST) {
    all.push(next);
    next = unescape(text, next);
  }
  return all;
}

function unescape(text: string, { bytes, end }: Reading): Reading | undefined {
  if (bytes === "+") return { bytes: " ", end };
  const pattern = TAILS[bytes];
  if (!pattern) return undefined;
  pattern.lastIndex = end;
  const tail = pattern.exec(text)?.[0];
  return tail === undefined
    ? undefined
    : { bytes: decode(bytes, tail), end: end + tail.length };
}

function decode(lead: string, tail: string): string {
  if (lead === "%") return String.fromCharCode(parseInt(tail, 16));
  if (tail.startsWith("#")) {
    const code = Number(`0${tail.slice(1, -1)}`);
    return toBytes(String.fromCodePoint(code));
  }
  const units = tail.match(/[\da-f]{4}/gi)?.map((unit) => parseInt(unit, 16));
  return units ? toBytes(String.fromCharCode(...units)) : (NAMED[tail] ?? tail);
}

/** Where `needle` ends if it starts at `start`. Line breaks may wrap it, as they do base64. */
export function matchEnd(
  text: string,
  start: number,
  needle: string,
): number | undefined {
  const pending: [number, number][] = [[start, 0]];
  const seen = new Set<number>();
  for (let state = pending.pop(); state; state = pending.pop()) {
    const [at, matched] = state;
    if (matched === needle.length) return at;
    const key = at * needle.length + matched;
    if (seen.has(key)) continue;
    seen.add(key);
    for (const { bytes, end } of readings(text, at)) {
      if (needle.startsWith(bytes, matched))
        pending.push([end, matched + bytes.length]);
      else if (matched > 0 && (bytes === "\n" || bytes === "\r"))
        pending.push([end, matched]);
    }
  }
  return undefined;
}
