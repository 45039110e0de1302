//! The tables of `phrases.txt`, each compiled into one regular expression on first use.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

const TABLES: &str = include_str!("phrases.txt");
/// Rules look around each match, so without a limit a long text would take quadratic time.
const MOST_MATCHES: usize = 64;
/// How many bytes on each side of a name [`Phrases::surround`] reads.
const CONTEXT: usize = 80;

pub struct Phrases {
    table: &'static str,
    compiled: OnceLock<Regex>,
}

pub struct Match<'t> {
    text: &'t str,
    captures: Captures<'t>,
}

impl Phrases {
    pub const fn new(table: &'static str) -> Self {
        Self {
            table,
            compiled: OnceLock::new(),
        }
    }

    pub fn is_match(&self, lower: &str) -> bool {
        self.regex().is_match(lower.as_bytes())
    }

    pub fn matches<'t>(&self, lower: &'t str) -> impl Iterator<Item = Match<'t>> {
        let all = self.regex().captures_iter(lower.as_bytes());
        all.take(MOST_MATCHES).map(|captures| Match {
            text: lower,
            captures,
        })
    }

    /// True when a phrase fits the text `before` and `after` its `@`.
    pub fn surround(&self, before: &str, after: &str) -> bool {
        let before = &before[before.floor_char_boundary(before.len().saturating_sub(CONTEXT))..];
        let after = &after[..after.floor_char_boundary(CONTEXT)];
        let sides = [before, after].map(|side| side.to_ascii_lowercase().replace('@', "_"));
        self.is_match(&sides.join("@"))
    }

    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let phrases: Vec<&str> = rows(self.table)
                .into_iter()
                .map(|[phrase, _]| phrase)
                .collect();
            compile(&phrases.join("|"))
        })
    }
}

/// Each phrase of a table, with its example.
fn rows(table: &str) -> Vec<[&'static str; 2]> {
    let heading = format!("[{table}]");
    let lines = TABLES.lines().skip_while(|line| *line != heading).skip(1);
    let lines: Vec<&str> = lines.take_while(|line| !line.is_empty()).collect();
    assert!(!lines.is_empty(), "phrases.txt has no {heading}");
    lines.as_chunks().0.to_vec()
}

fn compile(phrase: &str) -> Regex {
    let parts = TABLES.lines().take_while(|line| !line.starts_with('['));
    let parts = parts
        .filter(|line| line.starts_with('{'))
        .filter_map(|line| line.split_once(' '));
    let source = parts
        .fold(phrase.to_owned(), |source, (name, part)| {
            source.replace(name, part)
        })
        .replace(' ', r"\s")
        .replace(r"\(", r"\x28")
        .replace('(', "(?:")
        .replace("(?:=", "(");
    let built = RegexBuilder::new(&source).unicode(false).build();
    built.expect("a test compiles every phrase")
}

impl<'t> Match<'t> {
    pub fn span(&self) -> Range<usize> {
        self.whole_characters(self.captures.get_match().range())
    }

    /// What the phrase captured, in order.
    pub fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        let groups = self.captures.iter().skip(1).flatten();
        groups.map(|group| self.whole_characters(group.range()))
    }

    /// The first group, or else the whole match.
    pub fn value(&self) -> Range<usize> {
        self.groups().next().unwrap_or_else(|| self.span())
    }

    pub fn captured(&self) -> &'t str {
        &self.text[self.value()]
    }

    pub fn text(&self) -> &'t str {
        &self.text[self.span()]
    }

    pub fn before(&self) -> &'t str {
        &self.text[..self.span().start]
    }

    pub fn after(&self) -> &'t str {
        &self.text[self.span().end..]
    }

    /// The sentence or bracket that holds the match, as far as a short look each way finds it.
    pub fn clause(&self) -> &'t str {
        const REACH: usize = 160;
        let span = self.span();
        let near = self.whole_characters(
            span.start.saturating_sub(REACH)..self.text.len().min(span.end + REACH),
        );
        let (before, after) = (
            &self.text[near.start..span.start],
            &self.text[span.end..near.end],
        );
        let start = [". ", "\n", "(", "; "]
            .iter()
            .filter_map(|mark| before.rfind(mark))
            .max()
            .map_or(0, |at| at + 1);
        let end = [". ", "\n", ")", "; "]
            .iter()
            .filter_map(|mark| after.find(mark))
            .min()
            .unwrap_or(after.len());
        &self.text[near.start + start..span.end + end]
    }

    fn whole_characters(&self, span: Range<usize>) -> Range<usize> {
        self.text.floor_char_boundary(span.start)..self.text.ceil_char_boundary(span.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_matches_its_example() {
        let is_heading = |name: &&str| name.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let tables = TABLES
            .lines()
            .filter_map(|line| line.strip_prefix('[')?.strip_suffix(']'));
        for [phrase, example] in tables.filter(is_heading).flat_map(rows) {
            let text = example
                .strip_prefix("    ")
                .expect(example)
                .to_ascii_lowercase();
            assert!(
                compile(phrase).is_match(text.as_bytes()),
                "{phrase}\n{example}"
            );
        }
    }
}
