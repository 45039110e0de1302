// Takes the data out of a GraphQL reply, which reports errors with status 200.

import { isRecord, stringify } from "../json.js";
import { type Payload, exactJson } from "../payload.js";
import { isAbsent } from "../template.js";

/** The data. If it is partial, the payload gets a note with the errors. */
export function graphqlData(payload: Payload): unknown {
  const reply = exactJson(payload);
  const { data, errors } = isRecord(reply) ? reply : {};
  const hasErrors = Array.isArray(errors)
    ? errors.length > 0
    : !isAbsent(errors);
  const hasData =
    isRecord(data) && !(hasErrors && Object.values(data).every(isAbsent));
  if (!hasData) {
    throw new Error(
      hasErrors
        ? `The GraphQL request failed:\n${stringify(errors)}`
        : `The GraphQL reply has no data:\n${payload.text()}`,
    );
  }
  if (hasErrors)
    payload.notes.push(`The data is partial. Its errors: ${stringify(errors)}`);
  return data;
}
