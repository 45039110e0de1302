use foldhash::HashSet;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Repair, excerpt};
use crate::lint::schemas::{Subschema, spelling};
use crate::schema::list;

pub static RULE: Rule = Rule {
    name: "enum-repeated",
    severity: Severity::Warning,
    summary: "An `enum` has a value twice",
    why: "JSON Schema asks for distinct values, and strict validators refuse the schema. The \
          second one is often a slip for another value. `--fix` removes it.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status: { type: string, description: Which invoices to list., enum: [draft, open, draft] }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status: { type: string, description: Which invoices to list., enum: [draft, open] }
",
    check: Check::Schema(check),
};

fn check(schema: &Subschema<'_>, found: &mut Vec<Finding>) {
    let mut seen = HashSet::default();
    let mut values = list(schema.value, "enum").iter().enumerate();
    if let Some((index, value)) = values.find(|(_, value)| !seen.insert(*value)) {
        let message = format!("the `enum` has `{}` twice", excerpt(&spelling(value)));
        let finding = Finding::new(
            schema.place(&format!("/enum/{index}")),
            message,
            "remove one",
        );
        found.push(finding.repair(Repair::Deduplicate(schema.place("/enum"))));
    }
}
