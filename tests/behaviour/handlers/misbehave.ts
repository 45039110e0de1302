import type { Handler } from "../generated/types/misbehave.js";

export const handler: Handler = async ({ how }, { env }) => {
  switch (how) {
    case "throw":
      throw new Error(`refused ${env.TOKEN}`);
    case "panic":
      void Promise.reject(new Error(`stray ${env.TOKEN}`));
      throw "it panicked";
    case "hang":
      return new Promise(() => {});
    case "log":
      console.log("logged", env.TOKEN);
      process.stdout.write("no line break");
      return "logged";
    case "leak":
      return `${env.AWKWARD} ${env.REGION} ${env.SPARE ?? "none"}`;
    case "own":
      console.log("own", env.OWN_KEY);
      return "logged";
    case "missing":
      return env.MISSING;
  }
};
