use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::params::{Param, group};
use crate::lint::subject::Subject;
use crate::schema;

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
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let root = schema::normalize(&subject.tool.input_schema);
    for (pointer, keyword) in schema::refused_defaults(&root) {
        let pointer = pointer + "/default";
        let default = root.pointer(&pointer).map(Value::to_string);
        let default = excerpt(&default.unwrap_or_default());
        found.push(Finding::new(
            Place::Input(pointer),
            format!("the default `{default}` fails the schema's own `{keyword}`"),
            "choose a default that the schema allows, or remove it",
        ));
    }
    let refuses_null = |param: &&Param<'_>| {
        let types = || schema::accepted_types(&subject.tool.input_schema, param.schema);
        param.schema.get("default") == Some(&Value::Null)
            && param.schema["nullable"] != true
            && types().is_some_and(|types| !types.contains(&"null"))
    };
    let params = subject.params.iter().filter(refuses_null);
    let message = "the default `null` does not fit the type of {}";
    found.extend(group(params, message, "remove the default, or allow `null`").map(Finding::note));
}
