use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::claims;
use crate::lint::finding::{Finding, excerpt, listing};
use crate::lint::params::Param;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "enum-in-prose",
    severity: Severity::Note,
    summary: "A closed list of values is in the text, and not in an `enum`",
    why: "An `enum` lets the client hold the model to the list, and lets the server refuse \
          anything else with a clear message. Lists of examples are spared.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status:
      type: string
      description: Must be one of draft, open or overdue.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status:
      type: string
      description: Which invoices to list.
      enum: [draft, open, overdue]
",
    check: Check::Param(check),
};

fn check(_: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let prose = param.description.as_ref().filter(|_| {
        param.has_type("string") && !param.has_any(&["enum", "const", "pattern", "oneOf"])
    })?;
    let offer = claims::closed_list(prose)?;
    if prose.has_any("separated combination multiple") {
        return None;
    }
    let message = format!("`{}` lists its values only in prose", excerpt(param.name));
    Some(
        Finding::new(
            param.description_place(),
            message,
            format!("add an `enum` with {}", listing(&offer.values)),
        )
        .on_words(offer.words),
    )
}
