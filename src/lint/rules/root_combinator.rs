use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "root-combinator",
    severity: Severity::Error,
    summary: "An input schema has `oneOf`, `anyOf` or `allOf` at its root",
    why: "This is legal JSON Schema, but Claude's API refuses the whole request, so one such tool \
          disables every other.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  inputSchema:
    type: object
    properties:
      customer: { type: string, description: Whose invoices to list. }
    anyOf: [{ required: [customer] }]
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
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    for keyword in ["oneOf", "anyOf", "allOf"]
        .into_iter()
        .filter(|keyword| subject.tool.input_schema.get(keyword).is_some())
    {
        let help = "list every property at the root and state the condition in the description, \
            or make separate tools";
        found.push(
            Finding::new(
                Place::Input(format!("/{keyword}")),
                format!("Claude refuses `{keyword}` at the root of an input schema"),
                help,
            )
            .on_key(),
        );
    }
}
