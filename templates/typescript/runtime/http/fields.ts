// Spells a value as the `name=value` pairs of a query, a form or a cookie header.

import { isRecord, stringify } from "../json.js";
import type { Field } from "../manifest.js";
import {
  type Values,
  isAbsent,
  percentEncode,
  spread,
  toText,
} from "../template.js";

type Encode = (text: string) => string;

export function pairs(
  { name, value: template, layout }: Field,
  values: Values,
  encode: Encode,
): string[] {
  const pair = (key: string, item: unknown): string =>
    `${encode(key)}=${encode(toText(item))}`;
  const value = values.value(template);
  if (isAbsent(value)) return [];
  if (layout === "json") return [pair(name, stringify(value))];
  if (layout === "deep")
    return leaves(name, value).map((leaf) => pair(...leaf));
  if (typeof layout === "object" && "join" in layout) {
    const joined = join(value, layout.join, encode);
    return joined === undefined ? [] : [`${encode(name)}=${joined}`];
  }
  const entries = Object.entries(isRecord(value) ? value : { [name]: value });
  return entries.flatMap(([key, field]) =>
    spread(field).map((item) => pair(key, item)),
  );
}

export function urlEncoded(fields: Field[], values: Values): string {
  return fields
    .flatMap((field) => pairs(field, values, percentEncode))
    .join("&");
}

/** An array's items, or an object's keys and values in turn. Undefined when there are none. */
export function join(
  value: unknown,
  separator: string,
  encode: Encode,
): string | undefined {
  const items = isRecord(value)
    ? Object.entries(value)
        .filter(([, field]) => !isAbsent(field))
        .flat()
    : spread(value);
  return items.length > 0
    ? items.map((item) => encode(toText(item))).join(separator)
    : undefined;
}

/** Each plain value inside `value`, named as in `name[key][0]`. */
export function leaves(name: string, value: unknown): [string, unknown][] {
  if (isAbsent(value)) return [];
  if (typeof value !== "object") return [[name, value]];
  return Object.entries(value).flatMap(([key, inner]) =>
    leaves(`${name}[${key}]`, inner),
  );
}
