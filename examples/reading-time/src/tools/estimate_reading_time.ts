import type { Handler } from "../generated/types/estimate_reading_time.js";

export const handler: Handler = async ({ text, words_per_minute }) => {
  const words = text.match(/\S+/g)?.length ?? 0;
  return { words, seconds: Math.ceil((words * 60) / words_per_minute) };
};
