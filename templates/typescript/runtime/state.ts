// What the user's `setup` returned: made once, on first need, and torn down at the end.

import { setTimeout as sleep } from "node:timers/promises";
import { logFailure } from "./failure.js";
import type { Load, SharedState } from "./runtime.js";

const TEARDOWN_SECONDS = 5;

/** The user's `src/setup.ts`. */
export interface Lifecycle {
  setup(env: never): unknown;
  teardown?(state: never): unknown;
}

export class State implements SharedState {
  #value: Promise<unknown> | undefined;

  constructor(private readonly load: Load<Lifecycle>) {}

  /** After a failure, the next call tries again. */
  get(env: object): Promise<unknown> {
    return (this.#value ??= this.load()
      .then(({ setup }) => setup(env as never))
      .catch((cause: unknown) => {
        this.#value = undefined;
        logFailure("setup", cause);
        const reason =
          cause instanceof Error ? cause : new Error(String(cause));
        throw new Error("The server's setup failed", { cause: reason });
      }));
  }

  async close(): Promise<void> {
    const tearDown = async (state: unknown): Promise<void> => {
      try {
        await (await this.load()).teardown?.(state as never);
      } catch (error) {
        logFailure("teardown", error);
      }
    };
    const late = sleep(TEARDOWN_SECONDS * 1000).then(() =>
      console.error(`teardown did not end within ${TEARDOWN_SECONDS} s.`),
    );
    // A setup that failed has been logged, and left nothing to tear down.
    await Promise.race([this.#value?.then(tearDown, () => {}), late]);
  }
}
