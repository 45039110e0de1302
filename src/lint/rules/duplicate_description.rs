use foldhash::HashMap;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::subject::Server;
use crate::spec::Tool;

pub static RULE: Rule = Rule {
    name: "duplicate-description",
    severity: Severity::Warning,
    summary: "Two tools have the same description",
    why: "A model cannot choose between tools that read alike, and one of the two was usually \
          copied and never edited. Letter case, spacing and a final full stop are not differences. \
          Each tool of the group gets a finding.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
- name: list_refunds
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
- name: list_refunds
  description: Lists the refunds of the last 90 days. Returns their dates and amounts.
",
    check: Check::Server(check),
};

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    let mut groups: HashMap<String, Vec<&Tool>> = HashMap::default();
    for tool in &server.spec.tools {
        let description = tool
            .description
            .as_deref()
            .unwrap_or_default()
            .trim()
            .trim_end_matches('.');
        let key = description.to_lowercase().replace(char::is_whitespace, "");
        if !key.is_empty() {
            groups.entry(key).or_default().push(tool);
        }
    }
    for group in groups.values() {
        let Some(second) = group.iter().find(|tool| tool.name != group[0].name) else {
            continue;
        };
        for tool in group {
            let other = if tool.name == group[0].name {
                second
            } else {
                group[0]
            };
            let message = format!(
                "`{}` has the same description as `{}`",
                excerpt(&tool.name),
                excerpt(&other.name)
            );
            found.push(Finding::new(
                Place::Document(format!("{}/description", tool.pointer)),
                message,
                "say what sets this tool apart, and when to use which",
            ));
        }
    }
}
