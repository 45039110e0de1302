use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::document::Cut;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::Phrases;
use crate::lint::subject::Server;
use crate::spec::limits;

pub static RULE: Rule = Rule {
    name: "description-truncated",
    severity: Severity::Warning,
    summary: "A description is cut short",
    why: "A text that stops in the middle of a sentence has lost its end. Clients cut too: Bob \
          keeps the first 8 KiB of a server's instructions, and Claude Code the first 2,048 \
          characters of a tool's description. The last is a note unless `claude-code` is among \
          the project's clients.",
    bad: "
- name: list_invoices
  description: Lists unpaid invoices, but never drafts or the
",
    good: "
- name: list_invoices
  description: Lists unpaid invoices, never drafts. Returns their numbers and totals.
",
    check: Check::Server(check),
};

static UNFINISHED: Phrases = Phrases::new("unfinished");

fn check(server: &Server<'_>, found: &mut Vec<Finding>) {
    for tool in &server.spec.tools {
        let text = tool.description.as_deref().unwrap_or_default().trim_end();
        let place = || Place::Document(format!("{}/description", tool.pointer));
        let limit = limits::CLAUDE_CODE_DESCRIPTION;
        let end = &text[text.floor_char_boundary(text.len().saturating_sub(24))..];
        let node = server
            .spec
            .document
            .root()
            .descend(&format!("{}/description", tool.pointer));
        if let Some((at, _)) = text.char_indices().nth(limit) {
            let keeps = format!(
                "Claude Code keeps {limit} of these {} characters",
                text.chars().count()
            );
            found.push(
                cut(place(), text, at, &keeps)
                    .note_unless(server.config.has_client(&["claude-code"])),
            );
        } else if UNFINISHED.is_match(end) && node.ok().and_then(Cut::after).is_none() {
            let message = format!(
                "the description of `{}` stops in the middle of a sentence",
                excerpt(&tool.name)
            );
            found.push(Finding::new(place(), message, "finish the sentence"));
        }
    }
    let instructions = server.spec.instructions.as_deref().unwrap_or_default();
    if instructions.len() > limits::BOB_INSTRUCTIONS {
        let at = instructions.floor_char_boundary(limits::BOB_INSTRUCTIONS);
        let keeps = format!("Bob keeps {at} of these {} bytes", instructions.len());
        found.push(cut(
            Place::Document("/instructions".to_owned()),
            instructions,
            at,
            &keeps,
        ));
    }
}

fn cut(place: Place, whole: &str, at: usize, keeps: &str) -> Finding {
    // From the start of the word, so that a credential is still seen for what it is.
    let lost = whole[whole[..at]
        .trim_end_matches(|c: char| c.is_ascii_graphic())
        .len()..]
        .trim();
    let message = format!("{keeps}, and loses the text from \"{}\"", excerpt(lost));
    let help = "shorten it, put what matters first, and move each parameter's details to its own description";
    Finding::new(place, message, help).on_words(&lost[..lost.floor_char_boundary(60)])
}
