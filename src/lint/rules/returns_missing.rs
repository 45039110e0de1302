use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::lint::prose::Class;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "returns-missing",
    severity: Severity::Note,
    summary: "A description does not say what comes back",
    why: "A model plans its next step from what a tool will return. An `outputSchema` counts as \
          saying so, and so does a description that lists what the tool reads.",
    bad: "
- name: close_invoice
  description: Marks an unpaid invoice as settled.
",
    good: "
- name: close_invoice
  description: Marks an unpaid invoice as settled. Returns its new status and date.
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let prose = &subject.description;
    let is_reading = || {
        prose
            .first_verb()
            .is_some_and(|verb| verb.class.is(Class::READS))
    };
    let names_fields = || {
        is_reading()
            && (prose.has_any("including include containing with such")
                || prose.text.contains([',', ':', '(']))
    };
    if subject.takes_advice()
        && subject.tool.output_schema.is_none()
        && !prose.has(Class::RESULT)
        && !names_fields()
    {
        found.push(Finding::new(
            Place::DESCRIPTION,
            "the description does not say what the tool returns",
            "add \"Returns ...\" with the fields that matter, or an `outputSchema`",
        ));
    }
}
