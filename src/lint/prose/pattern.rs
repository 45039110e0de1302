//! Regular expressions over lowercase text, compiled on first use.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Captures, Regex, RegexBuilder};

/// Rules look around each match, so without a limit a long text would take quadratic time.
const MOST_MATCHES: usize = 64;

/// An ASCII pattern over lowercase text. White space in it is layout: a space is written `\s`.
pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

pub struct Match<'t> {
    text: &'t str,
    captures: Captures<'t>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self {
            source,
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

    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            RegexBuilder::new(self.source)
                .unicode(false)
                .ignore_whitespace(true)
                .build()
                .expect("the pattern is valid")
        })
    }
}

impl<'t> Match<'t> {
    pub fn span(&self) -> Range<usize> {
        self.whole_characters(self.captures.get_match().range())
    }

    pub fn group_span(&self, name: &str) -> Option<Range<usize>> {
        Some(self.whole_characters(self.captures.name(name)?.range()))
    }

    pub fn group(&self, name: &str) -> Option<&'t str> {
        Some(&self.text[self.group_span(name)?])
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
