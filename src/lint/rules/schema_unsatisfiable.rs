use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, listing};
use crate::lint::schemas::Subschema;
use crate::schema::{fits_type, types};

pub static RULE: Rule = Rule {
    name: "schema-unsatisfiable",
    severity: Severity::Error,
    summary: "No value can pass a schema",
    why: "Every call that uses the parameter is refused. The rule finds an empty `enum`, an `enum` \
          or `const` with no value of the stated type, and a minimum above its maximum.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return.
      minimum: 100
      maximum: 10
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return.
      minimum: 10
      maximum: 100
",
    check: Check::Schema(check),
};

const BOUNDS: [(&str, &str); 8] = [
    ("minimum", "maximum"),
    ("exclusiveMinimum", "maximum"),
    ("minimum", "exclusiveMaximum"),
    ("exclusiveMinimum", "exclusiveMaximum"),
    ("minLength", "maxLength"),
    ("minItems", "maxItems"),
    ("minProperties", "maxProperties"),
    ("minContains", "maxContains"),
];

fn check(schema: &Subschema<'_>, found: &mut Vec<Finding>) {
    let mut report = |keyword: &str, message: String, help: &'static str| {
        found.push(Finding::new(
            schema.place(&format!("/{keyword}")),
            message,
            help,
        ))
    };
    for (keyword, value) in schema.value.as_object().into_iter().flatten() {
        let values = match (keyword.as_str(), value) {
            ("enum", Value::Array(values)) => values.as_slice(),
            ("const", value) => std::slice::from_ref(value),
            (name, Value::Number(low)) if name.starts_with("min") || name == "exclusiveMinimum" => {
                for (lower, upper) in BOUNDS.into_iter().filter(|(lower, _)| *lower == name) {
                    let Some(Value::Number(high)) = schema.get(upper) else {
                        continue;
                    };
                    let is_open = lower.starts_with("exclusive") || upper.starts_with("exclusive");
                    if low.as_f64() > high.as_f64() || is_open && low.as_f64() == high.as_f64() {
                        report(
                            lower,
                            format!("no value fits both `{lower}: {low}` and `{upper}: {high}`"),
                            "swap the two, or correct one",
                        );
                    }
                }
                continue;
            }
            _ => continue,
        };
        if values.is_empty() {
            report(
                keyword,
                "`enum` is empty, so no value is allowed".to_owned(),
                "list the allowed values, or remove `enum`",
            );
        } else if !values.iter().any(|value| fits_type(schema.value, value)) {
            let message = format!(
                "no value in `{keyword}` has the type {}",
                listing(&types(schema.value).collect::<Vec<_>>())
            );
            let is_list = types(schema.value).any(|name| name == "array");
            report(
                keyword,
                message,
                if is_list {
                    "move it into `items`"
                } else {
                    "correct the `type`, or write the values in that type"
                },
            );
        }
    }
}
