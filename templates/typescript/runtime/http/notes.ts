// What a reply's status and headers say that its body does not: more pages, or where a new thing is.

import type { Payload } from "../payload.js";

/** Parts of the names of headers about paging, and about work that was created or started. */
const TELLING =
  "location content-range total next cursor continuation pagina hasmore has-more page-count asyncoperation".split(
    " ",
  );
const STATUSES: Record<number, string> = {
  202: "HTTP 202: the request was accepted, and may not be done yet.",
  206: "HTTP 206: this is only a part of the content.",
  207: "HTTP 207: some of the items may have failed.",
};
const PAGE_LINK = /rel="?[^";,]*\b(next|prev|last)/i;

export function headerNotes(
  { status, headers }: Payload,
  named: string[],
): string[] {
  const isTold = ([name, value]: [string, string]): boolean =>
    named.includes(name) ||
    (name === "link" ? PAGE_LINK.test(value) : isTelling(name));
  const lines = Object.entries(headers)
    .filter(isTold)
    .map(([name, value]) => `${titleCase(name)}: ${value}`);
  return [STATUSES[status] ?? [], lines.toSorted()].flat();
}

/** Next.js marks every reply with headers of its own. */
function isTelling(name: string): boolean {
  return (
    !/nextjs|cookie/.test(name) && TELLING.some((part) => name.includes(part))
  );
}

function titleCase(name: string): string {
  return name.replace(/(^|-)[a-z]/g, (start) => start.toUpperCase());
}
