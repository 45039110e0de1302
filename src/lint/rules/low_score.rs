use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "low-score",
    severity: Severity::Error,
    summary: "A tool scores below the project's minimum",
    why: "The rule is silent until `min-score` is set in `[lint]`. With `--against`, a tool that \
          was already below the minimum is not reported again.",
    bad: "
# [lint] min-score = 30
- name: list_invoices
  description: Lists unpaid invoices.
",
    good: "
# [lint] min-score = 30
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let (score, minimum) = (&subject.score, subject.server.config.min_score);
    if score.points < minimum {
        let message = format!(
            "`{}` scores {}, and the minimum is {minimum}",
            excerpt(&subject.tool.name),
            score.points
        );
        let help = match score.missing_parts() {
            parts if parts.is_empty() => {
                "say more that is particular to this tool, and remove what is not".to_owned()
            }
            parts => format!("describe its {parts}"),
        };
        found.push(Finding::new(Place::NAME, message, help));
    }
}
