// A context for calling a handler in a unit test.

import type { ActionContext, Env, State } from "./context.js";
import { type Script, scripted } from "./runtime/testing.js";
import manifest from "./server.json" with { type: "text" };

export function testContext(
  script: Script<Env, State> = {},
): ActionContext<unknown> {
  return scripted(manifest, script);
}
