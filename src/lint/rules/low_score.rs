use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::ToolScore;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::subject::Server;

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
    check: Check::Totals(check),
};

fn check(server: &Server<'_>, scores: &[ToolScore], found: &mut Vec<Finding>) {
    let minimum = server.config.min_score;
    let tools = server.spec.tools.iter().zip(scores);
    for (tool, ToolScore { score, .. }) in tools.filter(|(_, it)| it.score.points < minimum) {
        let message = format!(
            "`{}` scores {}, and the minimum is {minimum}",
            excerpt(&tool.name),
            score.points
        );
        let help = match score.missing_parts() {
            parts if parts.is_empty() => "`--verbose` shows what each sentence earned".to_owned(),
            parts => format!("describe its {parts}"),
        };
        found.push(Finding::new(
            Place::Document(format!("{}/name", tool.pointer)),
            message,
            help,
        ));
    }
}
