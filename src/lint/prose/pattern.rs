//! Regular expressions that cost nothing until a text might match.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use regex::bytes::{Captures, Regex, RegexBuilder};

/// Rules look around each match, so without a limit a long text would take quadratic time.
const MOST_MATCHES: usize = 64;

/// An ASCII pattern over lowercase text. White space in it is layout: a space is written `\s`.
pub struct Pattern {
    /// Every match holds one of these. Compiling all patterns would take longer than a small run.
    needles: &'static [&'static str],
    source: &'static str,
    finder: OnceLock<AhoCorasick>,
    compiled: OnceLock<Regex>,
}

pub struct Match<'t> {
    text: &'t str,
    captures: Captures<'t>,
}

impl Pattern {
    pub const fn new(needles: &'static [&'static str], source: &'static str) -> Self {
        Self {
            needles,
            source,
            finder: OnceLock::new(),
            compiled: OnceLock::new(),
        }
    }

    pub fn is_match(&self, lower: &str) -> bool {
        self.regex_for(lower)
            .is_some_and(|regex| regex.is_match(lower.as_bytes()))
    }

    pub fn matches<'t>(&self, lower: &'t str) -> impl Iterator<Item = Match<'t>> {
        let regex = self.regex_for(lower).into_iter();
        regex
            .flat_map(|regex| regex.captures_iter(lower.as_bytes()).take(MOST_MATCHES))
            .map(|captures| Match {
                text: lower,
                captures,
            })
    }

    fn regex_for(&self, lower: &str) -> Option<&Regex> {
        let compile = || {
            RegexBuilder::new(self.source)
                .unicode(false)
                .ignore_whitespace(true)
                .build()
                .expect("the pattern is valid")
        };
        self.may_match(lower)
            .then(|| self.compiled.get_or_init(compile))
    }

    /// False when neither the text nor any part of it can match.
    pub fn may_match(&self, lower: &str) -> bool {
        let build = || {
            // The cheapest kind to build, and the kind of match that is sought many bytes at a time.
            AhoCorasick::builder()
                .kind(Some(AhoCorasickKind::NoncontiguousNFA))
                .match_kind(MatchKind::LeftmostFirst)
                .build(self.needles)
                .expect("the needles are short")
        };
        self.finder.get_or_init(build).is_match(lower)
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
