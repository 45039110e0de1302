//! Turns users' text into doc comment lines that cannot end the comment or start a Markdown block.

use crate::text::printable;

const WIDTH: usize = 88;
/// The spec has the whole text.
const MOST_LINES: usize = 8;

/// One paragraph. No line starts a Markdown block, which rustdoc would run or clippy would judge.
pub fn lines(text: &str) -> Vec<String> {
    let text = printable(&text.replace('\r', " ")).replace("*/", "*\\/");
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let starts_well =
            !is_block_marker(word) && !word.starts_with(['-', '=', '_', '*', '<', '[', '|']);
        match lines.last_mut() {
            Some(line) if !starts_well || line.chars().count() + word.chars().count() < WIDTH => {
                line.extend([" ", word])
            }
            Some(_) => lines.push(word.to_owned()),
            None if is_block_marker(word) => {}
            None => lines.push(word.to_owned()),
        }
    }
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines[MOST_LINES - 1].push_str(" ...");
    }
    lines
}

fn is_block_marker(word: &str) -> bool {
    let is_numbering = word
        .strip_suffix(['.', ')'])
        .is_some_and(|number| number.chars().all(|c| c.is_ascii_digit()));
    is_numbering
        || matches!(word, "-" | "+" | "*")
        || word.starts_with(['>', '#', '~', '!'])
        || word.starts_with("```")
}
