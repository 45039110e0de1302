//! Draws a diagnostic the way rustc does.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Location, Position, Severity};
use crate::text::{defuse, printable};

const TERMINAL_WIDTH: usize = 80;
/// Bytes of a long line kept on each side of a place: minified JSON is one line of megabytes.
const CONTEXT_BYTES: usize = 120;

impl Diagnostic {
    /// The diagnostic with its source line, for a terminal when `styled`. No trailing line break.
    pub fn render(&self, styled: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut title = level.primary_title(defuse(&printable(&self.message)));
        if let Some(rule) = self.rule {
            title = title.id(rule);
        }
        let mut group = Group::with_title(title);
        let mut misplaced = None;
        if let Some(location) = &self.location {
            let Position { line, column } = location.start();
            let name = defuse(&printable(location.source.name()));
            if self.show_snippet {
                let (text, span) = excerpt(location);
                // The library counts the column in the excerpt, which may not start with its line.
                let counted = text[..span.start].chars().count() + 1;
                misplaced =
                    Some([counted, column].map(|column| format!("{name}:{line}:{column}\n")));
                let snippet = Snippet::source(text).path(name).line_start(line);
                group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
            } else {
                group = group.element(Origin::path(name).line(line).char_column(column));
            }
        }
        if let Some(help) = &self.help {
            let help = printable(help);
            let help = if styled { wrap(&help).into() } else { help };
            group = group.element(Level::HELP.message(defuse(&help)));
        }
        let renderer = if styled {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        let text = renderer.term_width(TERMINAL_WIDTH).render(&[group]);
        match misplaced {
            Some([shown, true_place]) => defuse(&text.replacen(&shown, &true_place, 1)),
            None => defuse(&text),
        }
    }
}

/// Breaks a line of help between words, but never inside `code`, which may be pasted.
fn wrap(help: &str) -> String {
    const WIDTH: usize = TERMINAL_WIDTH - "    = help: ".len();
    if help.contains('\n') {
        return help.to_owned();
    }
    let mut is_in_code = false;
    let words = help.split(|c: char| {
        is_in_code ^= c == '`';
        c == ' ' && !is_in_code
    });
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => {
                line.extend([" ", word])
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

/// The first line of a place, and the place within it.
fn excerpt(location: &Location) -> (String, Range<usize>) {
    let text = location.source.text();
    let line = location.source.line_span(location.start().line);
    let within = |offset: usize| text.floor_char_boundary(offset.clamp(line.start, line.end));
    let start = within(location.span.start);
    let end = within(location.span.end.min(start + CONTEXT_BYTES));
    let before = printable(&text[within(start.saturating_sub(CONTEXT_BYTES))..start]);
    let marked = printable(&text[start..end]);
    let after = printable(&text[end..within(end + CONTEXT_BYTES)]);
    (
        format!("{before}{marked}{after}"),
        before.len()..before.len() + marked.len(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Source;

    #[test]
    fn help_wraps_between_words_outside_code() {
        let start = "word ".repeat(12);
        assert_eq!(
            wrap(&format!("{start}`a b c d e` f")),
            format!("{}\n`a b c d e` f", start.trim_end())
        );
    }

    #[test]
    fn a_place_far_into_a_line_keeps_its_column() {
        let source = Source::new("f", format!("\n{}here", "ż".repeat(500)));
        let text = Diagnostic::error("wrong")
            .at(source.location(1001..1005))
            .render(false);
        assert!(
            text.starts_with("error: wrong\n --> f:2:501\n  |\n2 | "),
            "{text}"
        );
    }
}
