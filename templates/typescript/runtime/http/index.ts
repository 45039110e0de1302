// Makes a declared HTTP request.

import type { Job, Perform } from "../action.js";
import type { HttpPlan } from "../manifest.js";
import type { Values } from "../template.js";
import { type Response, send } from "./client.js";
import { buildRequest } from "./request.js";
import { readResponse } from "./response.js";
import { getToken } from "./token.js";

export const perform: Perform<"http"> = async (plan, values, job) => {
  const notes: string[] = [];
  try {
    const response = await sendSignedIn(plan, values, job, notes);
    const payload = await readResponse(plan, response, job);
    payload.notes.unshift(...notes);
    return payload;
  } catch (cause) {
    // A write was carried out, although reading its result failed.
    throw notes.length > 0
      ? new Error(`${notes.join(" ")} That failed`, { cause })
      : cause;
  }
};

/** Sends the request with a token if it needs one, and once more if the API refuses that token. */
async function sendSignedIn(
  plan: HttpPlan,
  values: Values,
  job: Job,
  notes: string[],
): Promise<Response> {
  const request = await buildRequest(plan, values, job.secrets);
  if (!plan.token) return send(request, job, notes);
  for (let refused: string | undefined; ;) {
    const token = await getToken(plan.token, refused, values, job);
    request.headers.set("authorization", `Bearer ${token}`);
    const response = await send(request, job, notes);
    if (response.statusCode !== 401 || refused || notes.length > 0)
      return response;
    response.destroy();
    refused = token;
  }
}
