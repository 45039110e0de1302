use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::lint::prose::Class;
use crate::lint::subject::Subject;
use crate::spec::Action;

pub static RULE: Rule = Rule {
    name: "effects-missing",
    severity: Severity::Note,
    summary: "A tool destroys something and does not say so",
    why: "The model decides from the description whether to ask before it calls. The rule speaks \
          when the name or an HTTP `DELETE` shows that the tool destroys something, and no word of \
          the description does.",
    bad: "
- name: purge_drafts
  description: Tidies the draft invoices of one customer.
",
    good: "
- name: purge_drafts
  description: Deletes the draft invoices of one customer. This cannot be undone.
",
    check: Check::Tool(check),
};

const WARNINGS: &str = "permanent permanently irreversible undone destructive deletion removal \
    lost cancel stop close end undo";

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let (tool, prose) = (subject.tool, &subject.description);

    let destroys = subject.name_verb().is(Class::DESTROYS)
        || matches!(&tool.action, Some(Action::Http(http)) if http.method == "DELETE");
    let says_so = || prose.has(Class::DESTROYS) || prose.has_any(WARNINGS);
    if destroys && subject.takes_advice() && !says_so() {
        found.push(Finding::new(
            Place::DESCRIPTION,
            "the tool destroys something, and the description does not say so",
            "say what is lost, and whether it can be undone",
        ));
    }
}
