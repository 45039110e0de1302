// Sends the same generated arguments and replies through both languages' behaviour servers.
// Usage: node differential.mjs CONFIG_FILE CONFIG_FILE [SEED [ROUNDS]]

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startApi } from "./api.mjs";
import { readEntry } from "./bob.mjs";
import { openSession } from "./session.mjs";

const SECRET = 's3cr3t+K3y/ż=&9"x';
const PIN = "4711";
const ROUNDS = Number(process.argv[5] ?? 120);
const NUMBERS =
  "0 -0 7 -12 5.0 1.50 0.1 0.000001 1e-7 1E3 1e21 2.5e+300 9007199254740993 -9223372036854775809 123456789012345678901 0.12345678901234567891 3.141592653589793".split(
    " ",
  );
const WORDS = [
  "plain",
  "zażółć",
  "日本語",
  "😀",
  "a b",
  "€",
  '"',
  "\\",
  "\n",
  "100%",
  "&amp;",
  "+",
  "/",
  "x47110",
  "1.4711",
  "s3cr3t",
  "\u2028",
  "{id}",
];

let seed = Number(process.argv[4] ?? 1);
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}
const below = (limit) => Math.floor(random() * limit);
const pick = (items) => items[below(items.length)];
const some = (most, make) => Array.from({ length: below(most + 1) }, make);
const words = () => some(5, () => pick(WORDS)).join(" ");

/** JSON as text, so that its numbers stay as they are written. */
function json(depth = 2, text = words) {
  const scalars = [
    () => pick(NUMBERS),
    () => JSON.stringify(text()),
    () => pick(["true", "null"]),
  ];
  const list = () => `[${some(3, () => json(depth - 1, text))}]`;
  return pick(
    depth > 0 ? [...scalars, list, () => object(depth, text)] : scalars,
  )();
}
const object = (depth = 2, text = words) =>
  `{${some(3, (_, index) => `"k${index}":${json(depth - 1, text)}`)}}`;

const hex = (number, width) =>
  pick([String, (text) => text.toUpperCase()])(
    number.toString(16).padStart(width, "0"),
  );
const escapes = [
  (char) => char,
  (char) => [...Buffer.from(char)].map((byte) => `%${hex(byte, 2)}`).join(""),
  (char) => [...Buffer.from(char)].map((byte) => `%25${hex(byte, 2)}`).join(""),
  (char) => `\\u${hex(char.charCodeAt(0), 4)}`,
  (char) =>
    pick([`&#${char.charCodeAt(0)};`, `&#x${hex(char.charCodeAt(0), 1)};`]),
];
const disguises = [
  () => SECRET,
  () => [...SECRET].map((char) => pick(escapes)(char)).join(""),
  () =>
    Buffer.from(
      `${"u".repeat(below(3))}:${SECRET}${"!".repeat(below(3))}`,
    ).toString(pick(["base64", "base64url"])),
];

const api = await startApi(process.cwd());
const env = { API: api.url, PASSED: SECRET, PIN, NODE: process.execPath };
const sessions = await Promise.all(
  process.argv
    .slice(2, 4)
    .map((file) => openSession(readEntry(file, "behaviour"), env)),
);
after(() => sessions.forEach(({ child }) => child.kill()));

/** The result, once both servers agree on it and on what they sent. */
async function both(tool, args, script = { text: "ok" }) {
  const outcomes = [];
  for (const session of sessions) {
    Object.assign(api, { requests: [], script });
    const { result, line } = await session.call(tool, args);
    assert.ok(!line.includes(JSON.stringify(SECRET).slice(1, -1)), line);
    const texts = result.content.map((block) => block.text ?? block);
    // An echo shows the order of the headers, which is each HTTP library's own.
    texts[0] = texts[0].replace?.(/"headers":\{.*\},"query"/s, "") ?? texts[0];
    const isError = result.isError ?? false;
    if (result.structuredContent)
      assert.ok(line.includes(`"structuredContent":${texts[0]}`), line);
    // Each language's libraries have their own words for the cause.
    if (isError)
      texts[0] = texts[0].replace(
        /(damaged or incomplete|Invalid arguments)[^]*/,
        "$1",
      );
    const sent = api.requests.map(({ method, url, bytes }) => [
      method,
      url,
      bytes.toString(),
    ]);
    outcomes.push({ isError, texts, sent });
  }
  assert.deepEqual(
    outcomes[0],
    outcomes[1],
    `${tool} ${args} ${JSON.stringify(script).slice(0, 600)}\n${JSON.stringify(outcomes).slice(0, 1500)}`,
  );
  return outcomes[0];
}

const SCRIPTED = '{"route":"scripted"}';
const fetch = (script, tool = "fetch") => both(tool, SCRIPTED, script);

function property(name, check, rounds = ROUNDS) {
  test(name, async () => {
    for (let round = 0; round < rounds; round += 1) await check();
  });
}

property("arguments are sent alike, with their values", async () => {
  const args = `{"title":${JSON.stringify(words())},"size":${pick(NUMBERS)},"meta":${object()}}`;
  const { sent } = await both("post_rest", args);
  const plain = (text) =>
    JSON.parse(text, (_key, value) => (value === 0 ? 0 : value));
  assert.deepEqual(plain(sent[0][2]), plain(args));
  for (const digits of args.match(/[\d.]{17,}/g) ?? [])
    assert.ok(sent[0][2].includes(digits));
  const list = `[${some(3, () => json(1))}]`;
  await both(
    "styles",
    `{"list":${list},"object":${object()},"session":${JSON.stringify(words())}}`,
  );
  await both(
    "get_item",
    `{"id":${JSON.stringify(words())},"count":${json(0)},"tags":${pick([list, JSON.stringify(list), "null"])}}`,
  );
});

property(
  "a reply that holds no secret is unchanged, in any charset and compression",
  async () => {
    const text = pick([() => json(), () => `<${words()}>`])();
    const [encoding, type, mark = ""] = pick([
      ["utf8", "application/json"],
      ["utf8", "text/plain; charset=UTF-8", "\ufeff"],
      ["utf8", "application/x-ndjson"],
      ["utf16le", "application/csv; charset=utf-16le"],
      ["utf16le", "text/plain; charset=iso-8859-1", "\ufeff"],
    ]);
    const compress = pick([undefined, "gzip", "deflate", "br"]);
    const { texts } = await fetch({
      text: mark + text,
      encoding,
      type,
      compress,
    });
    assert.deepEqual(texts, [text]);
  },
);

property("any bytes under any label give the same result", async () => {
  const text = String.fromCharCode(...some(12, () => below(256)));
  const charset = pick([
    "",
    "; charset=windows-1252",
    "; charset=windows-1250",
    "; charset=shift_jis",
    "; charset=koi8-r",
    "; charset=utf-16be",
    "; charset=nonsense",
  ]);
  await fetch({
    text,
    encoding: "latin1",
    type: pick(["text/plain", "application/csv", "image/png", ""]) + charset,
  });
});

property("a compressed reply that is cut short is an error", async () => {
  const script = {
    text: json(3) + words(),
    compress: pick(["gzip", "deflate", "br"]),
    drop: 1 + below(4),
  };
  assert.ok((await fetch(script)).isError);
});

property("picked JSON keeps its digits", async () => {
  const items = some(3, () => json());
  const reply = `{"data": {"items": [${items.map((item) => `{"name": ${item}}`)}]}}`;
  assert.deepEqual((await fetch({ json: reply }, "fetch_each")).texts, [
    `[${items}]`,
  ]);
  await fetch({ json: object() }, "fetch_typed");
});

property("no secret comes out, and JSON stays JSON", async () => {
  const disguised = pick(disguises)();
  const holder = () => `${words()} ${disguised} ${words()}`;
  const reply = `{"a":${JSON.stringify(holder())},"pin":${PIN},"b":${json(2, holder)},"id":9${PIN}5}`;
  const [text] = (await fetch({ json: reply }, pick(["fetch", "fetch_typed"])))
    .texts;
  const { a, pin, id } = JSON.parse(text);
  assert.ok(a.includes("[redacted]") && !a.includes(disguised), text);
  assert.deepEqual([pin, id], ["[redacted]", 947115]);
  const [error] = (await fetch({ text: holder(), status: 500 })).texts;
  assert.ok(error.includes("[redacted]") && !error.includes(disguised), error);
});

property(
  "a redirected write is a success only after 303, 307 and 308",
  async () => {
    const status = pick([
      200, 201, 202, 204, 206, 300, 301, 302, 303, 304, 307, 308, 400, 404, 500,
    ]);
    const headers = Object.fromEntries([
      ["location", "/v1/text"],
      ...some(2, () =>
        pick([
          ["link", '</2>; rel="next"'],
          ["link", "</a>; rel=preload"],
          ["x-total-count", "9"],
          ["set-cookie", "next=1"],
        ]),
      ),
    ]);
    await fetch({ text: words(), status, headers });
    const { isError } = await fetch(
      { text: words(), status, headers },
      "submit",
    );
    assert.equal(isError, status >= 300 && ![303, 307, 308].includes(status));
  },
);

property(
  "a reply near a limit is whole, or says that it is cut",
  async () => {
    const [tool, limit] = pick([
      ["fetch_small", 20],
      ["fetch", 100_000],
      ["fetch", 265_536],
      ["fetch_each", 5 * 2 ** 20],
    ]);
    const char = pick(["x", "ż"]);
    const text = `"${char.repeat(Math.floor(limit / Buffer.byteLength(char)) - 4 + below(6))}"`;
    const encoding = limit < 1e6 ? pick(["utf8", "utf16le"]) : "utf8";
    const script = {
      text,
      encoding,
      type: `application/json; charset=${encoding.replace("utf", "utf-")}`,
      compress: pick([undefined, "gzip"]),
    };
    const { texts, isError } = await fetch(script, tool);
    assert.ok(
      isError || texts[0] === text || /\n\[Cut at \d+ bytes/.test(texts[0]),
    );
  },
  ROUNDS / 6,
);
