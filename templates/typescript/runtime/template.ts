// Fills in text that has places for arguments and variables. What is filled in is never expanded again.

import { exactDigits, own, stringify } from "./json.js";
import type { Piece, Template } from "./manifest.js";
import type { Settings } from "./settings.js";

export type Arguments = Record<string, unknown>;

/** What the places in a template stand for. */
export class Values {
  constructor(
    readonly args: Arguments,
    private readonly settings: Settings,
  ) {}

  piece(piece: Piece): unknown {
    if (typeof piece === "string") return piece;
    return "arg" in piece
      ? own(this.args, piece.arg)
      : this.settings.declared(piece.env);
  }

  /** A lone argument keeps its type. Undefined when something that the template holds is absent. */
  value(template: Template): unknown {
    const [first] = template;
    return first && template.length === 1
      ? this.piece(first)
      : this.text(template);
  }

  text(template: Template | undefined): string | undefined {
    const values = template?.map((piece) => this.piece(piece));
    return values?.some(isAbsent) ? undefined : values?.map(toText).join("");
  }
}

/** A value as text: a list of plain values is joined with commas, and anything deeper is JSON. */
export function toText(value: unknown): string {
  const isPlain = (item: unknown): boolean =>
    typeof item !== "object" || item === null;
  if (isPlain(value)) return exactDigits(value) ?? String(value);
  return Array.isArray(value) && value.every(isPlain)
    ? value.map(toText).join(",")
    : stringify(value);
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
