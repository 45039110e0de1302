use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::document::child_pointer;
use crate::lint::finding::{Finding, Place};
use crate::lint::subject::Server;

pub static RULE: Rule = Rule {
    name: "unknown-key",
    severity: Severity::Warning,
    summary: "A saved tool has a key that MCP does not define",
    why: "Clients drop keys that they do not know, so a misspelt `annotations` or `outputSchema` \
          silently does nothing. A server's own data belongs in `_meta`. On a tool written with \
          `parameters`, an unknown key stops the spec from being read at all.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  inputSchema: { type: object }
  anotations: { readOnlyHint: true }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  inputSchema: { type: object }
  annotations: { readOnlyHint: true }
",
    check: Check::Server(check),
};

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    let (document, tools) = (&server.spec.document, &server.spec.tools);
    for warning in &server.spec.warnings {
        let Some(location) = &warning.location else {
            continue;
        };
        let before = tools.partition_point(|tool| {
            document.locate(&tool.pointer).span.start <= location.span.start
        });
        let key = location.text().trim_matches(['"', '\'']);
        let pointer = tools[..before]
            .last()
            .map_or_else(String::new, |tool| child_pointer(&tool.pointer, key));
        let finding = Finding::new(
            Place::Document(pointer),
            &warning.message,
            "remove it, or move it into `_meta`",
        )
        .on(location.clone());
        // A near miss is a slip; anything else is the server's own extension.
        found.push(
            match warning
                .help
                .clone()
                .filter(|help| help.starts_with("did you mean"))
            {
                Some(help) => Finding {
                    help: help.into(),
                    ..finding
                },
                None => finding.at_most(Severity::Note),
            },
        );
    }
}
