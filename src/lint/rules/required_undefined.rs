use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::schemas::Subschema;
use crate::schema::list;
use crate::text::closest;

pub static RULE: Rule = Rule {
    name: "required-undefined",
    severity: Severity::Warning,
    summary: "`required` names a property that is not defined",
    why: "The model is told to send an argument that it knows nothing about, and some providers \
          refuse such a schema. This is usually left over from a rename. Objects that take their \
          properties from a union or a reference are spared.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  inputSchema:
    type: object
    properties:
      customer: { type: string, description: Whose invoices to list. }
    required: [customer_id]
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  inputSchema:
    type: object
    properties:
      customer: { type: string, description: Whose invoices to list. }
    required: [customer]
",
    check: Check::Schema(check),
};

const COMPOSING: [&str; 9] = [
    "allOf",
    "anyOf",
    "oneOf",
    "$ref",
    "patternProperties",
    "if",
    "then",
    "else",
    "not",
];

fn check(schema: &Subschema<'_>, found: &mut Vec<Finding>) {
    let properties = schema.get("properties").and_then(Value::as_object);
    let is_undefined = |(_, name): &(usize, &str)| {
        properties.map_or(schema.pointer.is_empty(), |properties| {
            !properties.contains_key(*name)
        })
    };
    let names = list(schema.value, "required")
        .iter()
        .enumerate()
        .filter_map(|(index, name)| Some((index, name.as_str()?)));
    for (index, name) in names.filter(is_undefined) {
        let is_arm =
            schema.pointer.rsplit('/').take(2).any(|key| {
                ["allOf", "if", "then", "else", "not", "dependentSchemas"].contains(&key)
            }) || schema.is_under(&["anyOf", "oneOf"])
                && schema.root["properties"].get(name).is_some();
        if is_arm
            || COMPOSING
                .iter()
                .any(|keyword| schema.get(keyword).is_some())
        {
            return;
        }
        let near = closest(
            name,
            properties
                .into_iter()
                .flat_map(|map| map.keys())
                .take(200)
                .map(String::as_str),
        );
        let help = "define it under `properties`, or remove it from `required`";
        found.push(
            Finding::new(
                schema.place(&format!("/required/{index}")),
                format!("`{}` is required, but is not a property", excerpt(name)),
                help,
            )
            .on_words(name)
            .about(name)
            .suggest(near),
        );
    }
}
