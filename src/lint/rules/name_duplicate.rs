use foldhash::HashSet;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::subject::Server;

pub static RULE: Rule = Rule {
    name: "name-duplicate",
    severity: Severity::Error,
    summary: "Two tools have the same name",
    why: "A call names its tool, so only one of the two can ever be reached, and some clients \
          refuse the whole list.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
- name: list_invoices
  description: Lists the invoices settled this year.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
- name: list_paid_invoices
  description: Lists the invoices settled this year.
",
    check: Check::Server(check),
};

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    let mut seen = HashSet::default();
    for tool in server
        .spec
        .tools
        .iter()
        .filter(|tool| !seen.insert(&tool.name))
    {
        let message = format!("an earlier tool is also named `{}`", excerpt(&tool.name));
        found.push(Finding::new(
            Place::Document(format!("{}/name", tool.pointer)),
            message,
            "rename one of the two, or remove it",
        ));
    }
}
