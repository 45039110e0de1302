use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::Finding;
use crate::lint::params::group;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "param-restates-name",
    severity: Severity::Note,
    summary: "A parameter's description says nothing beyond its name",
    why: "\"The customer ID\" for `customer_id` does not say what the value looks like or where to \
          get one.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    customer_id:
      type: string
      description: The customer ID.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    customer_id:
      type: string
      description: Whose invoices to list, such as cus_4821.
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let restating = subject.params.iter().filter(|param| param.restates_name());
    let message = "the description of {} only repeats the name";
    let help = "say what the value is for, what it looks like and where to get one";
    found.extend(group(restating, message, help));
}
