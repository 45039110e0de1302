// A handler's `confirm` and `ask`, on top of any way to put a question to the user.

import type { Context, Form } from "./context.js";
import { isRecord, rounded } from "./json.js";
import { faults } from "./validation.js";

export interface Question {
  message: string;
  requestedSchema: Form;
}

/** `put` gives the client's answer as the protocol has it. */
export function asking(
  put: (question: Question) => Promise<unknown>,
): Pick<Context, "ask" | "confirm"> {
  async function ask<Answer>(
    message: string,
    requestedSchema: Form,
  ): Promise<Answer | undefined> {
    const answer = await put({ message, requestedSchema });
    if (!isRecord(answer) || answer.action !== "accept") return undefined;
    const content = isRecord(answer.content) ? rounded(answer.content) : {};
    const found = faults(requestedSchema, content);
    if (found) throw new Error(`The answer does not fit the form:\n${found}`);
    return content as Answer;
  }
  const confirm = async (message: string): Promise<boolean> =>
    (await ask(message, { type: "object", properties: {} })) !== undefined;
  return { ask, confirm };
}
