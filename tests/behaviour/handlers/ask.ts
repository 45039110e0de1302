import type { Form } from "../generated/runtime/context.js";
import type { Handler } from "../generated/types/ask.js";

let runs = 0;

export const handler: Handler = async ({ message, form, times }, context) => {
  const run = (runs += 1);
  const answers = [];
  for (let round = 0; round < times; round += 1) {
    answers.push(
      form
        ? ((await context.ask(message, form as Form)) ?? null)
        : await context.confirm(message),
    );
  }
  return JSON.stringify({ run, answers });
};
