import assert from "node:assert/strict";
import { test } from "node:test";
import { Secrets } from "./secrets.js";

test("any mix of escapes is found", () => {
  const redacted = new Secrets(["ab+cd/ef="]).redact(
    String.raw`x ab\u002Bcd%2fef&#61; y`,
  );
  assert.equal(redacted, "x [redacted] y");
});

test("a short secret is only a whole word, and JSON stays valid", () => {
  const redacted = new Secrets(["1234"]).redact('{"id":912345,"pin":1234}');
  assert.equal(redacted, '{"id":912345,"pin":"[redacted]"}');
});

test("a token in use outlives those that came and went", () => {
  const secrets = new Secrets(["given-secret"]);
  for (let index = 0; index < 1536; index += 1) {
    secrets.add("token-in-use");
    secrets.add(`passing-${index}-x`);
  }
  const found = ["given-secret", "token-in-use", "passing-0-x"].map((text) =>
    secrets.areIn(text),
  );
  assert.deepEqual(found, [true, true, false]);
});
