// Picks the wanted part out of a JSON reply. Undefined means that the reply does not have it.

import { isRecord, own } from "../json.js";
import type { Selection } from "../manifest.js";

/** Follows `keys`, where `*` stands for every item. An item that lacks the rest gives null. */
export function select(value: unknown, [key, ...rest]: string[]): unknown {
  if (key === undefined) return value;
  if (!Array.isArray(value))
    return isRecord(value) ? select(own(value, key), rest) : undefined;
  if (key !== "*")
    return /^\d+$/.test(key) ? select(value[Number(key)], rest) : undefined;
  const items = value.map((item) => select(item, rest));
  const isFound =
    items.length === 0 || items.some((item) => item !== undefined);
  return isFound ? items.map((item) => item ?? null) : undefined;
}

/** Keeps the selected keys of an object, or of each item of a list. */
export function keepFields(whole: unknown, fields: Selection): unknown {
  let isFound = false;
  const keep = (value: unknown, selection: Selection): unknown => {
    const isEmpty =
      value === null || (Array.isArray(value) && value.length === 0);
    isFound ||= selection.length === 0 || isEmpty;
    if (selection.length === 0) return value;
    if (Array.isArray(value)) return value.map((item) => keep(item, selection));
    if (!isRecord(value)) return value;
    const wanted = new Map(selection);
    const kept = Object.entries(value).flatMap(([key, field]) => {
      const inner = wanted.get(key);
      return inner ? [[key, keep(field, inner)]] : [];
    });
    return Object.fromEntries(kept);
  };
  const kept = keep(whole, fields);
  return isFound ? kept : undefined;
}
