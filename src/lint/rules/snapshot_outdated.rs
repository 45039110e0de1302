use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::Severity;
use crate::document::Document;
use crate::lint::finding::listing;
use crate::schema::list;

pub static RULE: Rule = Rule {
    name: "snapshot-outdated",
    severity: Severity::Error,
    summary: "The committed tool list is not the server's",
    why: "With `--snapshot FILE`, the file is what the next change is compared with, and what \
          reviewers read to see how the tools changed. `--update` rewrites it. The order of the \
          tools is not a difference.",
    bad: "
# The server now also has list_refunds.
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
- name: list_refunds
  description: Lists the refunds of the last 90 days. Returns their dates and amounts.
",
    check: Check::Snapshot,
};

/// Compares the `saved` list, if its `file` exists, with the `live` one.
pub fn check(saved: Option<&Document>, live: &Value, file: &str) -> Option<Diagnostic> {
    let help = format!("run the same command with `--update`, and commit {file}");
    let Some(saved) = saved else {
        return Some(Diagnostic::error(format!("there is no {file}")).help(help));
    };
    let [old, new] = [saved.value(), live].map(|side| list(side, "tools"));
    let changed = new
        .iter()
        .filter(|tool| !old.contains(tool))
        .chain(old.iter().filter(|tool| !new.contains(tool)));
    let mut names: Vec<&str> = changed
        .map(|tool| tool["name"].as_str().unwrap_or_default())
        .collect();
    names.sort_unstable();
    names.dedup();
    let index = old.iter().position(|tool| !new.contains(tool));
    let location = saved
        .locate_key(&index.map_or("/tools".to_owned(), |index| format!("/tools/{index}/name")));
    let message = format!("{file} is out of date for {}", listing(&names));
    (!names.is_empty()).then(|| {
        Diagnostic::error(message)
            .help(help)
            .at(location)
            .without_snippet()
    })
}
