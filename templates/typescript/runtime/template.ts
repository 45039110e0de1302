// Text with places for arguments and variables. What is filled in is never expanded again.

import { own } from "./json.js";
import { declared } from "./settings.js";

export type Arguments = Record<string, unknown>;
export type Piece = string | { arg: string } | { env: string };
export type Template = Piece[];

export function pieceValue(piece: Piece, args: Arguments): unknown {
  if (typeof piece === "string") return piece;
  return "arg" in piece ? own(args, piece.arg) : declared(piece.env);
}

/** A lone argument keeps its type. Undefined when something that it holds is absent. */
export function fillValue(template: Template, args: Arguments): unknown {
  const [first] = template;
  return first && template.length === 1
    ? pieceValue(first, args)
    : fillText(template, args);
}

export function fillText(
  template: Template,
  args: Arguments,
): string | undefined {
  let text = "";
  for (const piece of template) {
    const value = pieceValue(piece, args);
    if (isAbsent(value)) return undefined;
    text += toText(value);
  }
  return text;
}

/** A value as text: a list of plain values is joined with commas, and anything deeper is JSON. */
export function toText(value: unknown): string {
  const isPlain = (item: unknown): boolean =>
    typeof item !== "object" || item === null;
  if (isPlain(value)) return String(value);
  return Array.isArray(value) && value.every(isPlain)
    ? value.map(toText).join(",")
    : JSON.stringify(value);
}

/** An array's items or the value alone, without nulls. */
export function spread(value: unknown): unknown[] {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  return items.filter((item) => !isAbsent(item));
}

export function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}

export function percentEncode(text: string): string {
  return encodeURIComponent(text).replace(
    /[!'()*]/g,
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}
