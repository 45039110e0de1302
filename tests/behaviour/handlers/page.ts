import type { Handler } from "../generated/types/page.js";

export const handler: Handler = async (args, context) => {
  const { status, headers } = await context.run(args);
  return JSON.stringify({ id: args.id, status, type: headers["content-type"] });
};
