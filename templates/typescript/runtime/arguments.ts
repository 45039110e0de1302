// Prepares a call's arguments: repairs what clients commonly get wrong, checks, and fills in defaults.

import { exactDigits, isRecord, parseValues } from "./json.js";
import type { Rule, Tool } from "./manifest.js";
import type { Settings } from "./settings.js";
import { type Arguments, Values } from "./template.js";
import { faults } from "./validation.js";

export function prepare(tool: Tool, given: Arguments): Arguments {
  const args = repair(tool, given);
  const found = faults(tool.inputCheck ?? tool.definition.inputSchema, args);
  if (found)
    throw new Error(
      `Invalid arguments for ${tool.definition.name}:\n${found}${tool.usage ?? ""}`,
    );
  return apply(args, 0, tool.rules, true) as Arguments;
}

/** Drops a `null` that stands for an absent argument, and parses JSON that came as text. */
export function repair(tool: Tool, args: Arguments): Arguments {
  return apply(args, 0, tool.rules, false) as Arguments;
}

/** Gives each fixed argument its value, in place of any other. */
export function fix(
  tool: Tool,
  args: Arguments,
  settings: Settings,
): Arguments {
  if (!tool.fixed) return args;
  const fields = new Map(Object.entries(args));
  for (const { name, value, parses } of tool.fixed) {
    fields.delete(name);
    const text = new Values({}, settings).text(value);
    if (text === undefined) continue;
    try {
      fields.set(name, parses ? parseValues(text) : text);
    } catch {
      throw new Error(
        `The value that the server's settings give ${name} is not JSON.`,
      );
    }
  }
  return Object.fromEntries(fields);
}

function apply(
  given: unknown,
  index: number | undefined,
  rules: Rule[],
  fillsDefaults: boolean,
): unknown {
  const rule = index === undefined ? undefined : rules[index];
  if (!rule) return given;
  const value = rule.parses ? parsed(given) : given;
  if (Array.isArray(value))
    return value.map((item) => apply(item, rule.items, rules, fillsDefaults));
  if (!isRecord(value)) return value;

  const properties = new Map(rule.properties);
  const fields = new Map<string, unknown>();
  for (const [key, field] of Object.entries(value)) {
    const inner = properties.get(key);
    if (field === null && inner !== undefined && !rules[inner]?.nullable)
      continue;
    fields.set(key, apply(field, inner ?? rule.values, rules, fillsDefaults));
  }
  for (const [key, inner] of fillsDefaults ? properties : []) {
    const json = rules[inner]?.default;
    if (json !== undefined && !fields.has(key))
      fields.set(key, parseValues(json));
  }
  return Object.fromEntries(fields);
}

/** The number, array or object that a text spells. Any other value stays as it is. */
function parsed(value: unknown): unknown {
  if (typeof value !== "string" || exactDigits(value)) return value;
  try {
    return /^\s*[-\d[{]/.test(value) ? parseValues(value) : value;
  } catch {
    return value;
  }
}
