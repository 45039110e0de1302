import type { Handler } from "../generated/types/reshape.js";

export const handler: Handler = async (args, context) => {
  const reply = await context.run(args);
  const { id } = reply.json<{ id: bigint }>();
  return `{"only":${id}}`;
};
