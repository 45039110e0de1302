use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::claims;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Prose, mentions};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "enum-missing",
    severity: Severity::Warning,
    summary: "A choice has no values",
    why: "For a `type`, `mode` or `status` with no `enum`, list or example, the model has to \
          guess the spelling of a value. It is a note when the parameter is optional.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status: { type: string, description: Which invoices to list. }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status: { type: string, description: Which invoices to list., enum: [draft, open] }
",
    check: Check::Param(check),
};

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    param
        .statements()
        .next()
        .filter(|_| param.is_choice() && !param.shows_example())?;
    let gives_values = |prose: &Prose<'_>| {
        prose
            .text
            .contains([':', '(', '\n', '：', '（', '、', '，', '/'])
            || !prose.may_be_english() && prose.text.contains(|c: char| c.is_ascii_alphanumeric())
            || !claims::offers(prose).is_empty()
            || mentions(prose.text).any(|mention| mention.is_identifier())
            || prose.has_any("free any custom default see")
    };
    if param.statements().any(|said| gives_values(said.prose)) {
        return None;
    }
    let message = format!("nothing says which values `{}` takes", excerpt(param.name));
    let finding = Finding::new(
        param.place(),
        message,
        "add an `enum`, or give examples if any text will do",
    );
    // The tool's description may give the values without naming the parameter.
    let is_sure = subject.is_english
        && param.is_required
        && param.is_top_level()
        && claims::offers(&subject.description)
            .iter()
            .all(|offer| offer.words.contains(" and ") && !offer.is_quoted);
    Some(finding.on_key().about(param.path()).note_unless(is_sure))
}
