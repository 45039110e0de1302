// Makes a declared HTTP request.

import type { Payload } from "../payload.js";
import type { Arguments, Template } from "../template.js";
import type { Body } from "./body.js";
import { send } from "./client.js";
import type { Field } from "./fields.js";
import { buildRequest } from "./request.js";
import { readResponse } from "./response.js";

export interface Plan {
  method: string;
  baseUrl: Template;
  /** Its text is percent-encoded already. */
  path: Template;
  query: Field[];
  headers: Field[];
  cookies: Field[];
  body?: Body;
  contentType?: string;
  select: string[];
  fields: string[];
}

export async function perform(
  plan: Plan,
  args: Arguments,
  limit: number,
  signal: AbortSignal,
): Promise<Payload> {
  const response = await send(buildRequest(plan, args), signal);
  return readResponse(plan, response, limit);
}
