import type { Handler, Node } from "../generated/types/typed.js";

function weigh({ weight, children = [] }: Node): number {
  return children.reduce((sum, child) => sum + weigh(child), weight);
}

export const handler: Handler = async ({ size, mode, tree, either }) => {
  const total = weigh(tree) * size * (mode === "+1" ? 1 : -1);
  if (either === undefined) return { total };
  return { total, note: typeof either === "string" ? either : `#${either}` };
};
