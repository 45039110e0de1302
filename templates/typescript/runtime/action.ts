// What a declared request or command is given.

import type { CommandPlan, HttpPlan, Programs } from "./manifest.js";
import type { Payload } from "./payload.js";
import type { Secrets } from "./secrets.js";
import type { Settings } from "./settings.js";
import type { Values } from "./template.js";

/** One tool call, as its action sees it. */
export interface Job {
  readonly serverName: string;
  readonly programs: Programs | undefined;
  readonly settings: Settings;
  readonly secrets: Secrets;
  /** The size at which the tool's result is cut. */
  readonly maxBytes: number;
  /** True if a part of the output would be of no use. */
  readonly needsWhole: boolean;
  readonly signal: AbortSignal;
  /** Set by an action that has something to show if the call times out. */
  outputSoFar?: () => string;
}

interface Plans {
  http: HttpPlan;
  command: CommandPlan;
}

export type Perform<Kind extends keyof Plans> = (
  plan: Plans[Kind],
  values: Values,
  job: Job,
) => Promise<Payload>;
