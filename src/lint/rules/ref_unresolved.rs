use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::schemas::Subschema;
use crate::lint::subject::Subject;
use crate::schema::text;
use crate::schema::{self, Endless, LONGEST_CHAIN};
use crate::text::closest;

pub static RULE: Rule = Rule {
    name: "ref-unresolved",
    severity: Severity::Error,
    summary: "A `$ref` leads to no schema",
    why: "A client sees one tool's schema and nothing else, so a reference must lead to a schema \
          inside it. Clients that compile schemas fail on any other, and some then drop the whole \
          tool list. A reference to another file or to a URL is never fetched. A schema may refer to \
          itself only from inside a value, as under `properties` or `items`: through `anyOf` or \
          the like alone, a validator would never finish. At most 64 references and combinators \
          may follow one another.",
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
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    for schema in &subject.schemas {
        if let Some(reference) = text(schema.value, "$ref") {
            check_target(schema, reference, found);
        }
    }
    let roots = subject.schemas.iter().filter(|it| it.pointer.is_empty());
    for endless in roots.flat_map(|root| schema::endless_references(root.value)) {
        let (culprit, fault) = match endless {
            Endless::Loop(culprit) => (culprit, "leads back to itself".to_owned()),
            Endless::TooLong(start) => (
                start,
                format!("starts a chain of over {LONGEST_CHAIN} references and combinators"),
            ),
        };
        let mut schemas = subject.schemas.iter();
        let place = schemas.find(|other| std::ptr::eq(other.value, culprit));
        let shown = excerpt(text(culprit, "$ref").unwrap_or_default());
        found.push(Finding::new(
            place.map_or(Place::NAME, |schema| schema.place("/$ref")),
            format!("`{shown}` {fault}"),
            "refer to a schema that has content of its own; recursion must pass through \
                `properties` or `items`",
        ));
    }
}

fn check_target(schema: &Subschema<'_>, reference: &str, found: &mut Vec<Finding>) {
    let shown = excerpt(reference);
    let (message, help) = match schema::resolve(schema.root, reference) {
        Some(Value::Bool(_) | Value::Object(_)) => return,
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

fn suggestion(root: &Value, reference: &str) -> String {
    const MOST_COMPARED: usize = 200;
    let wanted = reference.rsplit('/').next().unwrap_or_default();
    let near = ["$defs", "definitions"].into_iter().find_map(|keyword| {
        let names = root.get(keyword)?.as_object()?.keys().take(MOST_COMPARED);
        let name = closest(wanted, names.map(String::as_str))?;
        Some(format!("did you mean `#/{keyword}/{name}`?"))
    });
    near.unwrap_or_else(|| {
        "define it in the tool's `$defs`, or write the schema in place".to_owned()
    })
}
