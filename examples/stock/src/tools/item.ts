import type { Handler } from "../generated/types/item.js";

export const handler: Handler = async ({ sku }, { state }) =>
  `${state.count(sku)} in stock`;
