import { setTimeout as sleep } from "node:timers/promises";
import type { Handler } from "../generated/types/count.js";

export const handler: Handler = async (_args, { env, progress }) => {
  for (const done of [0, 50, 50, 100]) {
    await progress(done, 100, `with ${env.TOKEN}`);
    await sleep(20);
  }
  return "counted";
};
