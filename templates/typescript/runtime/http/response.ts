// Reads a reply within its size limit, and picks out the wanted part.

import { normalizeEncoding } from "@exodus/bytes/encoding.js";
import type { Job } from "../action.js";
import {
  type Bytes,
  hasByteOrderMark,
  isValid,
  readLimit,
  setBinary,
  setText,
} from "../content.js";
import { stringify } from "../json.js";
import type { HttpPlan } from "../manifest.js";
import { Payload, exactJson } from "../payload.js";
import { type Response, header } from "./client.js";
import { graphqlData } from "./graphql.js";
import { headerNotes } from "./notes.js";
import { keepFields, select } from "./select.js";
import { readBody } from "./unpack.js";

const TEXT_TYPE = /^text\/|json$|[+/]xml$/;
const BINARY_TYPE = /^(image|audio|video)\/|^application\/(pdf|octet-stream)/;

export async function readResponse(
  plan: HttpPlan,
  response: Response,
  job: Job,
): Promise<Payload> {
  const status = response.statusCode;
  const payload = new Payload(status, `HTTP ${status}`);
  for (const name of Object.keys(response.headers))
    payload.headers[name] = header(response, name) ?? "";
  payload.notes = headerNotes(payload, plan.replyHeaders ?? []);

  const contentType = payload.headers["content-type"]?.toLowerCase() ?? "";
  const type = contentType.replace(/;.*/, "").trim();
  const label = /charset="?([^";]+)/.exec(contentType)?.[1];
  const known = label === undefined ? null : normalizeEncoding(label);
  const charset = known === "replacement" ? null : known;
  const picks = Boolean(plan.graphql ?? plan.select ?? plan.fields);
  const needsWhole = job.needsWhole || picks;
  const limit = readLimit(job, needsWhole || !TEXT_TYPE.test(type));
  const read = await readBody(response, limit);
  if (isText(read, type, charset))
    setText(payload, read, charset ?? "utf-8", { ...job, needsWhole });
  else setBinary(payload, read, type);

  if (status >= 300) {
    const when = payload.headers["retry-after"];
    const hint = when ? ` (Retry-After: ${when})` : "";
    const message = payload.binaryType ? "" : payload.text();
    throw new Error(`${payload.ending}${hint}\n${message}`.trimEnd());
  }
  if (plan.graphql || (picks && payload.bytes.length > 0)) pick(payload, plan);
  return payload;
}

/** Some servers declare a charset for everything, so a binary type or a NUL byte overrules it. */
function isText(read: Bytes, type: string, charset: string | null): boolean {
  if (TEXT_TYPE.test(type)) return true;
  if (BINARY_TYPE.test(type)) return false;
  if (hasByteOrderMark(read.bytes) || charset?.startsWith("utf-16"))
    return true;
  return (
    !read.bytes.includes(0) && (charset !== null || isValid(read, "utf-8"))
  );
}

function pick(
  payload: Payload,
  { select: keys = [], fields = [], graphql }: HttpPlan,
): void {
  const part = select(
    graphql ? graphqlData(payload) : exactJson(payload),
    keys,
  );
  if (part === undefined)
    throw new Error(
      `The call ran, but its reply has no /${keys.join("/")}:\n${payload.text()}`,
    );
  const kept = keepFields(part, fields);
  if (kept === undefined)
    throw new Error(
      `The call ran, but its reply has none of the tool's fields:\n${stringify(part)}`,
    );
  payload.bytes = Buffer.from(stringify(kept));
  payload.binaryType = undefined;
}
