//! Detects a sentence that YAML cut short by reading its ` #` as the start of a comment.

use super::Node;
use crate::diagnostic::{Location, excerpt};

/// Words that cannot end a sentence.
const HANGING: &str =
    "a an the to of in on at for from by with into as like and or is are its their";

pub struct Cut {
    pub message: String,
    pub comment: Location,
}

impl Cut {
    pub const HELP: &str = "put the whole text in quotes";

    /// The comment after an unquoted text, if it reads as the rest of that text.
    pub fn after(node: Node<'_>) -> Option<Self> {
        let kept = node.value().as_str().filter(|_| node.is_yaml())?;
        let written = node.location();
        let after = &written.source.text()[written.span.end..];
        let comment = after.trim_start_matches([' ', '\t']).strip_prefix('#')?;
        let start = after.len() - comment.len() - 1;
        let comment = comment.lines().next().unwrap_or_default();
        let rest = &after[..start + 1 + comment.len()];
        let is_plain =
            !written.text().starts_with(['"', '\'', '|', '>']) && !written.text().ends_with('\n');
        (is_plain && is_cut(kept, rest, comment)).then(|| Self {
            message: format!(
                "YAML reads \"#{}\" as a comment, so the text ends before it",
                excerpt(comment)
            ),
            comment: written
                .source
                .location(written.span.end + start..written.span.end + rest.len()),
        })
    }
}

fn is_cut(kept: &str, rest: &str, comment: &str) -> bool {
    let is_set_apart = rest.starts_with("  ") || rest.starts_with('\t');
    let is_note = ["TODO", "FIXME", "NOTE", "noqa", "yamllint"]
        .iter()
        .any(|mark| comment.trim_start().starts_with(mark));
    if is_set_apart || is_note {
        return false;
    }
    let is_finished = kept.ends_with(['.', '!', '?', '。']) && !kept.ends_with("e.g.");
    let hangs = kept.ends_with([',', ':', '('])
        || kept.ends_with("e.g.")
        || HANGING
            .split(' ')
            .any(|word| kept.rsplit(' ').next() == Some(word));
    let goes_on = [" of ", " and ", " or "]
        .iter()
        .any(|word| comment.starts_with(word))
        || comment.trim_end().ends_with('.')
            && !comment.trim_start().starts_with(char::is_uppercase);
    !comment.is_empty() && !comment.starts_with([' ', '#']) || !is_finished && (hangs || goes_on)
}
