use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt, listing};
use crate::lint::patterns;
use crate::lint::schemas::{Subschema, are_equal, fits_type, types};

pub static RULE: Rule = Rule {
    name: "default-invalid",
    severity: Severity::Warning,
    summary: "A default fails its own schema",
    why: "Models copy defaults into their calls, which are then refused. A `null` default on a \
          type that does not allow it, as Python servers often write, is only a note.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return.
      maximum: 100
      default: 500
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return.
      maximum: 100
      default: 50
",
    check: Check::Schema(check),
};

fn check(schema: &Subschema<'_>, found: &mut Vec<Finding>) {
    let Some(default) = schema.get("default").filter(|_| schema.is_input) else {
        return;
    };
    let Some(cause) = refusal(schema.root, schema.value, default, 0) else {
        return;
    };
    let place = schema.place("/default");
    let message = format!("the default `{}` {cause}", excerpt(&default.to_string()));
    found.push(match default {
        Value::Null => Finding::new(place, message, "remove the default, or allow `null`")
            .at_most(Severity::Note),
        _ => Finding::new(
            place,
            message,
            "choose a default that the schema allows, or remove it",
        ),
    });
}

/// Why `rules` refuses `value`, by the keywords that defaults get wrong. Compiling each schema
/// would take too long.
fn refusal(root: &Value, rules: &Value, value: &Value, depth: usize) -> Option<String> {
    const DEEPEST: usize = 4;
    let inner = |rules: &Value, value: &Value| {
        (depth < DEEPEST).then(|| refusal(root, rules, value, depth + 1))?
    };
    let is_allowed_null = value.is_null() && rules["nullable"] == true;
    if !fits_type(rules, value) && !is_allowed_null {
        return Some(format!(
            "does not have the type {}",
            listing(&types(rules).collect::<Vec<_>>())
        ));
    }
    let length = || value.as_str().map(|written| written.chars().count() as f64);
    let count = || value.as_array().map(|items| items.len() as f64);
    rules.as_object()?.iter().find_map(|(keyword, limit)| {
        let breaks = |measured: Option<f64>, is_beyond: fn(&f64, &f64) -> bool| {
            is_beyond(&measured?, &limit.as_f64()?).then(|| format!("breaks `{keyword}: {limit}`"))
        };
        match keyword.as_str() {
            "enum" => limit
                .as_array()?
                .iter()
                .all(|choice| !are_equal(choice, value))
                .then(|| "is not in the `enum`".to_owned()),
            "const" => (!are_equal(limit, value)).then(|| "is not the `const`".to_owned()),
            "minimum" => breaks(value.as_f64(), f64::lt),
            "maximum" => breaks(value.as_f64(), f64::gt),
            "exclusiveMinimum" => breaks(value.as_f64(), f64::le),
            "exclusiveMaximum" => breaks(value.as_f64(), f64::ge),
            "minLength" => breaks(length(), f64::lt),
            "maxLength" => breaks(length(), f64::gt),
            "minItems" => breaks(count(), f64::lt),
            "maxItems" => breaks(count(), f64::gt),
            "pattern" => patterns::refuses(limit.as_str()?, value.as_str()?)
                .then(|| "does not match the `pattern`".to_owned()),
            "items" => value
                .as_array()?
                .iter()
                .find_map(|item| inner(limit, item))
                .map(|cause| format!("has an item that {cause}")),
            "properties" => value.as_object()?.iter().find_map(|(name, part)| {
                Some(format!(
                    "has a `{}` that {}",
                    excerpt(name),
                    inner(limit.get(name)?, part)?
                ))
            }),
            "$ref" => inner(crate::spec::schema::resolve(root, limit.as_str()?)?, value),
            "allOf" => limit.as_array()?.iter().find_map(|arm| inner(arm, value)),
            "anyOf" | "oneOf" => limit
                .as_array()?
                .iter()
                .map(|arm| inner(arm, value))
                .collect::<Option<Vec<_>>>()?
                .into_iter()
                .next(),
            _ => None,
        }
    })
}
