use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::subject::Server;
use crate::spec::limits;

pub static RULE: Rule = Rule {
    name: "description-truncated",
    severity: Severity::Warning,
    summary: "A client cuts a description short",
    why: "Claude Code keeps the first 2,048 characters of a tool's description, and Bob the first \
          8 KiB of a server's instructions. What comes later is lost without notice, and is often \
          the warnings and the result.",
    bad: "
- name: list_invoices
  description: Lists unpaid invoices. [2,048 more characters] Never returns drafts.
",
    good: "
- name: list_invoices
  description: Lists unpaid invoices, never drafts. Returns their numbers and totals.
",
    check: Check::Server(check),
};

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    const HELP: &str = "shorten it, put what matters first, and move each parameter's details to \
        its own description";
    let mut report = |pointer: String, whole: &str, cut: usize, limit: String| {
        // From the start of the word, so that a credential is still seen for what it is.
        let lost = whole[whole[..cut]
            .trim_end_matches(|c: char| c.is_ascii_graphic())
            .len()..]
            .trim();
        let message = format!("{limit}, and loses the text from \"{}\"", excerpt(lost));
        found.push(
            Finding::new(Place::Document(pointer), message, HELP)
                .on_words(&lost[..lost.floor_char_boundary(60)]),
        );
    };
    for tool in &server.spec.tools {
        let description = tool.description.as_deref().unwrap_or_default().trim_end();
        let limit = limits::CLAUDE_CODE_DESCRIPTION;
        if description.len() > limit
            && let Some((cut, _)) = description.char_indices().nth(limit)
        {
            let length = description.chars().count();
            report(
                format!("{}/description", tool.pointer),
                description,
                cut,
                format!("Claude Code keeps {limit} of these {length} characters"),
            );
        }
    }
    if let Some(instructions) = server
        .spec
        .instructions
        .as_deref()
        .filter(|text| text.len() > limits::BOB_INSTRUCTIONS)
    {
        let cut = instructions.floor_char_boundary(limits::BOB_INSTRUCTIONS);
        report(
            "/instructions".to_owned(),
            instructions,
            cut,
            format!("Bob keeps {cut} of these {} bytes", instructions.len()),
        );
    }
}
