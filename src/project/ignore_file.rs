//! Adds patterns to `.gitignore` and `.bobignore`, which are the user's files.

use crate::files::{in_style_of, plain_text};

/// What keeps `.env` out of git, with its copies and what a killed run leaves of it.
pub const SECRET_PATTERNS: &str = ".env\n.env*\n*.env\n!.env.example\n.bob-mcp-tmp-*\n";

/// The file with whichever of `lines` it lacks.
pub fn with_lines(old: &[u8], lines: &str) -> Vec<u8> {
    let text = plain_text(old);
    let missing: String = lines
        .lines()
        .filter(|line| !text.lines().any(|present| present.trim() == *line))
        .flat_map(|line| [line, "\n"])
        .collect();
    if missing.is_empty() {
        return old.to_vec();
    }
    // The last pattern that matches wins, so the user's exceptions must stay below ours.
    let new = if text.lines().any(|line| line.starts_with('!')) {
        format!("{missing}{text}")
    } else if text.is_empty() || text.ends_with('\n') {
        format!("{text}{missing}")
    } else {
        format!("{text}\n{missing}")
    };
    in_style_of(old, &new)
}
