// What `search_tools` answers.

import type { Card, Index } from "./ranking.js";

const MATCHES = 5;
const BROWSED = 50;
const MOST_RESULTS = 100;

export interface Query {
  query?: string;
  group?: string;
  limit?: number;
  offset?: number;
}

export function search(
  index: Index,
  { query = "", group = "", limit, offset = 0 }: Query,
  isOff: (name: string) => boolean,
): object {
  const isOn = (tool: number): boolean => !isOff(index.names[tool]!);
  const card = (tool: number): Card => {
    const { idsFrom: all = [], ...rest } = index.card(tool);
    const idsFrom = all.filter((finder) => !isOff(finder.tool));
    return idsFrom.length > 0 ? { ...rest, idsFrom } : rest;
  };
  const browses = query.trim() === "";
  let found = browses ? [] : ranked(index, query);
  if (group) {
    const wanted = group.trim().toLowerCase();
    const [, members = []] =
      index.groups().find(([name]) => name.toLowerCase() === wanted) ?? [];
    found = browses ? members : found.filter((tool) => members.includes(tool));
  }
  found = found.filter(isOn);
  if (found.length === 0) {
    const groups = index
      .groups()
      .map(([name, tools]) => ({ name, count: tools.filter(isOn).length }))
      .filter(({ count }) => count > 0);
    const note =
      "No tool matches. Try other words, or pass one of these groups as `group`.";
    return { tools: [], note, groups };
  }

  // The tool that finds the best match's ID is often the first step.
  const finder = browses || group ? undefined : card(found[0]!).idsFrom?.at(-1);
  const first = finder ? index.names.indexOf(finder.tool) : -1;
  if (first >= 0 && !found.slice(0, MATCHES).includes(first))
    found = found
      .filter((tool) => tool !== first)
      .toSpliced(MATCHES - 1, 0, first);

  const end =
    offset + Math.min(limit ?? (browses ? BROWSED : MATCHES), MOST_RESULTS);
  const cards = found.slice(offset, end).map(card);
  return {
    tools: browses
      ? cards.map(({ name, summary, writes }) => ({ name, summary, writes }))
      : cards,
    nextOffset: end < found.length ? end : undefined,
  };
}

/** A tool's exact name finds that tool first. */
function ranked(index: Index, query: string): number[] {
  const named = index.names.indexOf(query.trim());
  const found = index.rank(query);
  if (named < 0) return found;
  return [named, ...found.filter((tool) => tool !== named)];
}
