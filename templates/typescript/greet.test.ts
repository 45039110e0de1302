import assert from "node:assert/strict";
import { test } from "node:test";
import { testContext } from "../src/generated/testing.js";
import { handler } from "../src/tools/greet.js";

test("greets in Spanish", async () => {
  const reply = await handler({ name: "Ana", language: "es" }, testContext());
  assert.equal(reply, "Hola, Ana!");
});
