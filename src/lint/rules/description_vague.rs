use super::description_placeholder;
use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "description-vague",
    severity: Severity::Error,
    summary: "A description has only words that fit any tool",
    why: "\"Gets data\" is the weak example in Bob's own guide: it does not say which data, from \
          where, or in what form. The rule speaks only when no word at all is particular to the \
          tool.",
    bad: "
- name: list_invoices
  description: Gets data
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    if subject.is_vague() && !description_placeholder::applies(subject) {
        let message = format!(
            "\"{}\" could describe any tool",
            excerpt(subject.description.text)
        );
        let help = "name what it acts on and what comes back, as in \"Lists a customer's unpaid \
            invoices. Returns their numbers and totals.\"";
        found.push(Finding::new(Place::DESCRIPTION, message, help));
    }
}
