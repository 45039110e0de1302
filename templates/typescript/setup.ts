import type { Env } from "./generated/context.js";

/** Runs once, before the first handler. Each handler gets what it returns as `context.state`. */
export async function setup(_env: Env) {
  return {};
}

/** Runs when the server stops, after the calls in flight. */
export async function teardown(_state: Awaited<ReturnType<typeof setup>>) {}
