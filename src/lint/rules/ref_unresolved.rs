use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::{Severity, closest};
use crate::lint::finding::{Finding, excerpt};
use crate::lint::schemas::{Subschema, field, list, text};
use crate::spec::schema;

pub static RULE: Rule = Rule {
    name: "ref-unresolved",
    severity: Severity::Error,
    summary: "A `$ref` leads to no schema",
    why: "A client sees one tool's schema and nothing else, so a reference must lead to a schema \
          inside it. Clients that compile schemas fail on any other, and some then drop the whole \
          tool list. A reference to another file or to a URL is never fetched.",
    bad: r##"
- name: create_invoice
  description: Creates a draft invoice for one customer. Returns the invoice's number.
  parameters:
    address: { $ref: "#/$defs/Address", description: Where the invoice is posted. }
"##,
    good: r##"
- name: create_invoice
  description: Creates a draft invoice for one customer. Returns the invoice's number.
  parameters:
    address: { $ref: "#/$defs/Address", description: Where the invoice is posted. }
  $defs:
    Address: { type: string, maxLength: 200 }
"##,
    check: Check::Schema(check),
};

fn check(schema: &Subschema<'_>, found: &mut Vec<Finding>) {
    let Some(reference) = text(schema.value, "$ref") else {
        return;
    };
    let shown = excerpt(reference);
    let (message, help) = match schema::resolve(schema.root, reference) {
        Some(Value::Bool(_)) => return,
        Some(target @ Value::Object(_)) if leads_back(schema, target) => (
            format!("`{shown}` leads back to itself"),
            "refer to a schema that has content of its own; recursion must pass through \
                `properties` or `items`"
                .to_owned(),
        ),
        Some(Value::Object(_)) => return,
        Some(_) => (
            format!("`{shown}` is not a schema"),
            "refer to the map that holds it".to_owned(),
        ),
        None if !reference.starts_with('#') => (
            format!("`{shown}` is outside the tool's schema"),
            "copy that schema into the tool's `$defs`, and refer to it as \
                `#/$defs/Name`"
                .to_owned(),
        ),
        None => (
            format!("`{shown}` leads nowhere"),
            suggestion(schema.root, reference),
        ),
    };
    found.push(Finding::new(schema.place("/$ref"), message, help));
}

/// True when validation would come back to `schema` without moving into the value.
fn leads_back(schema: &Subschema<'_>, target: &Value) -> bool {
    const MOST_VISITED: usize = 256;
    let mut pending = vec![target];
    for _ in 0..MOST_VISITED {
        let Some(next) = pending.pop() else { break };
        if std::ptr::eq(next, schema.value) {
            return true;
        }
        pending.extend(
            text(next, "$ref").and_then(|reference| schema::resolve(schema.root, reference)),
        );
        pending.extend(list(next, "allOf"));
    }
    false
}

fn suggestion(root: &Value, reference: &str) -> String {
    const MOST_COMPARED: usize = 200;
    let wanted = reference.rsplit('/').next().unwrap_or_default();
    let near = ["$defs", "definitions"].into_iter().find_map(|keyword| {
        let names = field(root, keyword)?
            .as_object()?
            .keys()
            .take(MOST_COMPARED);
        let name = closest(wanted, names.map(String::as_str))?;
        Some(format!("did you mean `#/{keyword}/{name}`?"))
    });
    near.unwrap_or_else(|| {
        "define it in the tool's `$defs`, or write the schema in place".to_owned()
    })
}
