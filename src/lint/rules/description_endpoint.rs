use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::Phrases;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "description-endpoint",
    severity: Severity::Warning,
    summary: "A description is only an HTTP method and a path",
    why: "This is what converters write for an operation that has no text. It tells a model how \
          the call travels, and not what it does or when to make it.",
    bad: "
- name: list_invoices
  description: GET /v2/invoices
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

static ENDPOINT: Phrases = Phrases::new("endpoint");

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    if applies(subject) {
        let message = format!(
            "the description of `{}` is only its endpoint",
            excerpt(subject.name.text)
        );
        found.push(Finding::new(
            Place::DESCRIPTION,
            message,
            "say what the tool does and what it returns",
        ));
    }
}

pub fn applies(subject: &Subject<'_>) -> bool {
    subject.description.text.contains(" /") && ENDPOINT.is_match(&subject.description.lower)
}
