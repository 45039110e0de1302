use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "description-missing",
    severity: Severity::Error,
    summary: "A tool has no description",
    why: "The description is nearly all that a model knows of a tool. Without one it guesses from \
          the name, and picks the tool wrongly or never.",
    bad: "
- name: list_invoices
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    if subject.description.text.trim().is_empty() {
        let place = if subject.tool.description.is_some() {
            Place::DESCRIPTION
        } else {
            Place::NAME
        };
        let message = format!("`{}` has no description", excerpt(&subject.tool.name));
        let help = "add a `description`: what the tool does, when to use it, what it \
            needs and what it returns";
        found.push(Finding::new(place, message, help));
    }
}
