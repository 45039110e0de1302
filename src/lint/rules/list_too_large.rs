use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::lint::subject::Server;
use crate::search;
use crate::spec::Discovery;

pub static RULE: Rule = Rule {
    name: "list-too-large",
    severity: Severity::Warning,
    summary: "The tool list is larger than Bob accepts",
    why: "Bob does not load a server whose tool list passes 100 KB, or 300 KB in newer versions; \
          `max-list-bytes` in `[lint]` moves the limit from 100,000. With `discovery: search`, a \
          generated server lists four tools that find and call the others. A spec that leaves \
          `discovery` out switches to that by itself.",
    bad: "
# [lint] max-list-bytes = 150
discovery: list
tools:
  - name: list_invoices
    description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    good: "
# [lint] max-list-bytes = 150
discovery: search
tools:
  - name: list_invoices
    description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Server(check),
};

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    let (spec, limit) = (server.spec, server.config.max_list_bytes);
    let searches = search::discovery(spec) == Discovery::Search;
    let listed: Vec<_> = spec
        .tools
        .iter()
        .filter(|tool| tool.listed || !searches)
        .collect();
    let fitting = search::fitting(listed.iter().copied(), limit);
    let Some(tool) = listed.get(fitting) else {
        return;
    };
    let message = format!(
        "Bob would refuse the tool list: only {fitting} of its {} tools fit in {limit} bytes",
        listed.len()
    );
    let help = if searches {
        "mark fewer tools as `listed`"
    } else {
        "offer fewer tools, or set `discovery: search` in a spec of your own"
    };
    let (list, _) = tool.pointer.rsplit_once('/').unwrap_or_default();
    found.push(Finding::new(Place::Document(list.to_owned()), message, help).on_key());
}
