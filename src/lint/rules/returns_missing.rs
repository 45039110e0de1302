use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::lint::prose::Prose;
use crate::lint::subject::Server;
use crate::lint::{Part, ToolScore};

pub static RULE: Rule = Rule {
    name: "returns-missing",
    severity: Severity::Note,
    summary: "A tool makes something and does not say what comes back",
    why: "After creating or starting something, a model needs its ID, path or status for the \
          next step. Any wording counts, and so does an `outputSchema`.",
    bad: "
- name: create_invoice
  description: Drafts an invoice for one customer.
",
    good: "
- name: create_invoice
  description: Drafts an invoice for one customer. Returns its number and due date.
",
    check: Check::Totals(check),
};

const MAKING: [&str; 6] = ["create", "generate", "start", "submit", "upload", "export"];

fn check(server: &Server<'_>, scores: &[ToolScore], found: &mut Vec<Finding>) {
    for ((tool, name), ToolScore { score, .. }) in
        server.spec.tools.iter().zip(&server.names).zip(scores)
    {
        if name
            .first_verb()
            .is_some_and(|verb| MAKING.contains(&name.word(verb)))
            && score.missing.contains(&Part::Result)
            && !score.missing.contains(&Part::Action)
            && tool
                .description
                .as_deref()
                .is_some_and(|text| Prose::new(text).is_english())
        {
            found.push(Finding::new(
                Place::Document(format!("{}/description", tool.pointer)),
                "the description does not say what the tool returns",
                "add \"Returns ...\" with the fields that matter, or an `outputSchema`",
            ));
        }
    }
}
