import type { Handler } from "../generated/types/fixed_in_handler.js";

export const handler: Handler = async (args, context) => {
  const other = { ...args, region: "us" };
  return (await context.run(other as never)).text();
};
