use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::subject::Subject;
use crate::schema;

pub static RULE: Rule = Rule {
    name: "param-shapeless",
    severity: Severity::Note,
    summary: "An object does not say which keys it takes",
    why: "With no `properties`, no example and no key named in its text, the model has to invent \
          the object's shape.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    filter: { type: object, description: Which invoices to list. }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    filter: { type: object, description: Which invoices to list., examples: [{ town: Oslo }] }
",
    check: Check::Param(check),
};

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let items = param
        .get("items")
        .map(|items| schema::unwrap(&subject.tool.input_schema, items));
    let value = items.unwrap_or(param.inner);
    let is_open = value["type"] == "object"
        || items.is_some_and(|items| items.as_object().is_some_and(|map| map.is_empty()));
    let has_shape = || {
        schema::properties(value).next().is_some()
            || value["additionalProperties"].get("type").is_some()
            || ["anyOf", "oneOf", "allOf", "patternProperties"]
                .iter()
                .any(|key| value.get(key).is_some())
            || param.shows_example()
            || param.statements().any(|said| {
                said.prose.text.contains(['{', ':']) || said.prose.has_any("arbitrary any pair")
            })
            || subject.description.text.contains('{')
    };
    (is_open && param.is_top_level() && !has_shape()).then(|| {
        let message = format!("nothing says what goes in `{}`", excerpt(param.name));
        Finding::new(
            param.place(),
            message,
            "add `properties`, or show an example",
        )
        .on_key()
        .about(param.path())
    })
}
