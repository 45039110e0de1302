import assert from "node:assert/strict";
import { test } from "node:test";
import {
  forHandler,
  fromHandler,
  parse,
  parseValues,
  stringify,
} from "./json.js";

test("a reply keeps its digits", () => {
  const text = '[1.50,123456789012345678901,-0,1e400,"1.0",{"a\\"":0.1}]';
  assert.equal(stringify(parse(text)), text);
});

test("arguments keep their values", () => {
  const value = parseValues("[5.0,1e-6,0.12345678901234567890,1e21]");
  assert.equal(stringify(value), "[5,0.000001,0.12345678901234567890,1e+21]");
});

test("a large integer passes through a handler", () => {
  const { id } = forHandler(parse('{"id":9007199254740993}')) as { id: bigint };
  assert.equal(
    stringify(fromHandler([id, BigInt(id) + 2n])),
    "[9007199254740993,9007199254740995]",
  );
});

test("so does one that a double prints alike", () => {
  assert.equal(
    BigInt(forHandler(parseValues("1234567890123456800")) as bigint),
    1234567890123456800n,
  );
});

test("half a pair is replaced", () => {
  assert.equal(
    parse(String.raw`"\ud83d \ud83d\ude00 \\ud83d"`),
    "\ufffd 😀 \\ud83d",
  );
});
