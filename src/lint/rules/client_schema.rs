use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Repair};
use crate::lint::schemas::Subschema;
use crate::lint::subject::Subject;
use crate::schema::list;

pub static RULE: Rule = Rule {
    name: "client-schema",
    severity: Severity::Warning,
    summary: "A client refuses or misreads a legal schema",
    why: "Clients pass schemas to model providers, and each takes only a part of JSON Schema. \
          The rule checks the limits of the clients that `--client` or `[lint] clients` names. \
          Gemini may refuse a list of types, `const`, `exclusiveMinimum`, and an `enum` that has \
          no type, or has a value that is empty or not a string. OpenAI's models need \
          `properties` on the input schema, which `--fix` adds. Claude Code sends an argument as \
          text when its schema has no `type`. The faults that have a simple repair are notes for \
          a client that is not named.",
    bad: r#"
# [lint] clients = ["gemini"]
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status: { type: string, description: Which invoices to list., enum: ["", open] }
"#,
    good: r#"
# [lint] clients = ["gemini"]
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status: { type: string, description: Which invoices to list., enum: [all, open] }
"#,
    check: Check::Tool(check),
};

/// A limit as it was in January 2027. They move, so each has its source.
struct Limit {
    clients: &'static [&'static str],
    /// The keyword to point at, if the schema breaks the limit.
    broken_by: fn(&Subschema<'_>) -> Option<&'static str>,
    message: &'static str,
    help: &'static str,
    /// True to give a note even when none of the clients is named.
    is_general: bool,
}

const GEMINI: &[&str] = &["gemini"];
const LIMITS: &[Limit] = &[
    // OpenAI's SDK; Azure/azure-mcp 197
    Limit {
        clients: &["codex", "cursor", "opencode", "vscode"],
        broken_by: |it| {
            (it.pointer.is_empty() && it.get("properties").is_none()).then_some("/type")
        },
        message: "OpenAI's models refuse an input schema with no `properties`",
        help: "add `properties: {}`",
        is_general: true,
    },
    // microsoft/vscode 246119
    Limit {
        clients: &["vscode"],
        broken_by: |it| {
            it.get("prefixItems")
                .filter(|_| it.get("items").is_none())
                .and(Some("/prefixItems"))
        },
        message: "VS Code refuses an array that has `prefixItems` and no `items`",
        help: "add `items`",
        is_general: true,
    },
    // anthropics/claude-code 81477
    Limit {
        clients: &["claude-code", "claude-desktop"],
        broken_by: |it| {
            is_untyped(it, &["$ref", "anyOf", "oneOf", "allOf", "enum", "const"]).then_some("")
        },
        message: "some clients send an argument as text when its schema has no `type`",
        help: "add a `type`, or a list of them",
        is_general: true,
    },
    Limit {
        clients: &["claude-code", "claude-desktop"],
        broken_by: |it| (is_untyped(it, &[]) && it.get("$ref").is_some()).then_some("/$ref"),
        message: "Claude Code sends an argument as text when its schema is only a `$ref`",
        help: "put the `type` beside the `$ref`",
        is_general: false,
    },
    // Clients that inline references, or drop them, lose these.
    Limit {
        clients: GEMINI,
        broken_by: |it| {
            let target = it.get("$ref")?.as_str()?.strip_prefix('#')?;
            (target.starts_with("/properties") || it.pointer.starts_with(&format!("{target}/")))
                .then_some("/$ref")
        },
        message: "some clients cannot follow a `$ref` that is recursive or points into another property",
        help: "write the schema out, to a fixed depth",
        is_general: true,
    },
    // What Zod writes for an optional value. Clients that drop `not` leave a branch with no type.
    Limit {
        clients: GEMINI,
        broken_by: |it| it.get("not")?.as_object()?.is_empty().then_some("/not"),
        message: "some clients refuse a `not: {}` branch, which no value can match",
        help: "remove the branch",
        is_general: true,
    },
    // sbroenne/mcp-server-excel 607
    Limit {
        clients: GEMINI,
        broken_by: |it| {
            list(it.value, "enum")
                .contains(&"".into())
                .then_some("/enum")
        },
        message: "Gemini refuses an empty string in an `enum`",
        help: "remove it, and make the parameter optional",
        is_general: true,
    },
    // google-gemini/gemini-cli 4400; anomalyco/opencode 11889
    Limit {
        clients: GEMINI,
        broken_by: |it| {
            let is_of_strings =
                it.value["type"] == "string" && list(it.value, "enum").iter().all(Value::is_string);
            it.get("enum").filter(|_| !is_of_strings).and(Some("/enum"))
        },
        message: "Gemini takes an `enum` only of strings, with `type: string`",
        help: "write the values as strings, or use `minimum` and `maximum`",
        is_general: false,
    },
    Limit {
        clients: GEMINI,
        broken_by: |it| it.value["type"].is_array().then_some("/type"),
        message: "Gemini may refuse a list of types",
        help: "name one type, or use `anyOf`",
        is_general: false,
    },
    Limit {
        clients: GEMINI,
        broken_by: |it| it.get("const").and(Some("/const")),
        message: "Gemini may refuse `const`",
        help: "write an `enum` with one value",
        is_general: false,
    },
    // modelcontextprotocol/servers 3812
    Limit {
        clients: GEMINI,
        broken_by: |it| {
            ["/exclusiveMinimum", "/exclusiveMaximum"]
                .into_iter()
                .find(|at| it.get(&at[1..]).is_some())
        },
        message: "Gemini may refuse an exclusive bound",
        help: "use `minimum` or `maximum`",
        is_general: false,
    },
];

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    for limit in LIMITS {
        let is_named = subject.server.config.has_client(limit.clients);
        let schemas = subject
            .schemas
            .iter()
            .filter(|it| it.is_input && (is_named || limit.is_general));
        for (schema, at) in schemas.filter_map(|it| Some((it, (limit.broken_by)(it)?))) {
            let finding = Finding::new(schema.place(at), limit.message, limit.help)
                .on_key()
                .note_unless(is_named);
            found.push(
                match schema.pointer.is_empty() && schema.get("properties").is_none() {
                    true => finding.repair(Repair::AddProperties(schema.place(""))),
                    false => finding,
                },
            );
        }
    }
}

/// True for a top-level parameter that has neither a `type` nor one of the `others`.
fn is_untyped(schema: &Subschema<'_>, others: &[&str]) -> bool {
    let owner = schema.pointer.rsplit_once('/').map(|(owner, _)| owner);
    owner == Some("/properties")
        && others
            .iter()
            .chain(&["type"])
            .all(|keyword| schema.get(keyword).is_none())
}
