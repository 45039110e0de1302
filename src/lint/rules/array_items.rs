use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Repair};
use crate::lint::schemas::Subschema;
use crate::schema::types;

pub static RULE: Rule = Rule {
    name: "array-items",
    severity: Severity::Error,
    summary: "An array does not say what its items are",
    why: "VS Code and OpenAI refuse an input schema with an array that has no `items`, and the \
          model has to guess what to put in it.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    tags:
      type: array
      description: Labels that an invoice must have.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    tags:
      type: array
      items: { type: string }
      description: Labels that an invoice must have.
",
    check: Check::Schema(check),
};

fn check(schema: &Subschema<'_>, found: &mut Vec<Finding>) {
    let is_array = schema.is_input
        && !schema.pointer.is_empty()
        && types(schema.value).any(|name| name == "array");
    if is_array
        && ["items", "prefixItems", "$ref"]
            .iter()
            .all(|keyword| schema.get(keyword).is_none())
        && !schema.is_under(&["not", "if", "then", "else"])
    {
        let help = "add `items`, such as `{ type: string }`, or `{}` for any value";
        found.push(
            Finding::new(
                schema.place("/type"),
                "VS Code refuses an array with no `items`",
                help,
            )
            .repair(Repair::Add(schema.place(""), "items", "{}".to_owned())),
        );
    }
}
