import assert from "node:assert/strict";
import { test } from "node:test";
import { parseDotenv } from "./dotenv.js";

test("a quoted value may have several lines", () => {
  assert.deepEqual(parseDotenv('A="x\r\ny" # note\nB=z').get("A"), {
    value: "x\ny",
    brokenAt: undefined,
  });
});

test("an unquoted one names its line", () => {
  for (const value of [
    "-----BEGIN KEY-----\nabc=",
    "first\nsecond",
    `${"A".repeat(64)}\nabc=`,
  ])
    assert.equal(parseDotenv(`\nA=${value}\n`).get("A")?.brokenAt, 2, value);
});
