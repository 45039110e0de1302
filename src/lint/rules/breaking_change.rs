use super::{Change, Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt, listing};
use crate::lint::narrowing;
use crate::schema;

pub static RULE: Rule = Rule {
    name: "breaking-change",
    severity: Severity::Error,
    summary: "A call that worked before would now fail",
    why: "Prompts, skills and `alwaysAllow` lists name tools and arguments. With `--against` or \
          `--snapshot`, the rule reports a tool or parameter that is gone, a parameter that is \
          newly required, and a schema that refuses a value that it took, at any depth; also a \
          field that the `outputSchema` no longer has. It compares what the schemas accept, and \
          not how they are written. A new `enum` or bound that the earlier description already \
          stated is a note. A tool that moved to another linted file is not gone.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer, description: Most invoices to return., maximum: 50 }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer, description: Most invoices to return., maximum: 100 }
",
    check: Check::Change(check),
};

const HELP: &str =
    "keep the old form working, or ignore this rule for the tool in the nearest bob-mcp.toml";

fn check(change: &Change<'_>, found: &mut Vec<Finding>) {
    let before = change.before;
    let Some(after) = change.after else {
        let finding = Finding::new(
            Place::Document("/tools".to_owned()),
            format!(
                "the tool `{}` was removed or renamed",
                excerpt(&before.name)
            ),
            HELP,
        );
        let last_seen = || {
            change
                .earlier
                .document
                .locate(&format!("{}/name", before.pointer))
        };
        found.push(
            finding.on(change
                .spec
                .map_or_else(last_seen, |spec| spec.document.locate_key("/tools"))),
        );
        return;
    };
    for loss in narrowing::losses(&before.input_schema, &after.input_schema) {
        let subject = match loss.path.trim_start_matches('.') {
            "" => "the tool".to_owned(),
            path if loss.is_of_name => format!("the parameter `{}`", excerpt(path)),
            path => format!("`{}`", excerpt(path)),
        };
        let finding = Finding::new(
            Place::Input(loss.pointer),
            format!("{subject} {}", loss.words),
            HELP,
        );
        found.push(finding.on_key().note_unless(!loss.was_documented));
    }
    if let Some(old) = &before.output_schema {
        let parts = after
            .output_schema
            .as_deref()
            .map(|new| schema::reachable(new, new))
            .unwrap_or_default();
        let is_kept = |name: &str| {
            parts
                .iter()
                .any(|part| part["properties"].get(name).is_some())
        };
        let lost: Vec<&str> = schema::properties(old)
            .map(|(name, _)| name)
            .filter(|name| !is_kept(name))
            .collect();
        if !lost.is_empty() {
            found.push(
                Finding::new(
                    Place::Output(String::new()),
                    format!("the result no longer has {}", listing(&lost)),
                    HELP,
                )
                .on_key(),
            );
        }
    }
}
