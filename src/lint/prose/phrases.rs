//! The tables of `phrases.txt`. A phrase is tried only in a text that has the words it needs, and
//! there only at the words that it may start with. Both follow from the pattern itself.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;

use super::keys::{Haystack, Index, KEYS, Keys, Lower, tokens};
use super::pattern::{First, Need, Node, Parser, Search};

/// Rules look around each match, so without a limit a long text would take quadratic time.
const MOST_MATCHES: usize = 64;
/// How many bytes on each side of a name [`Phrases::surround`] reads.
const CONTEXT: usize = 80;

/// The text of each `[table]` and each `{part}`, by its name.
static SOURCES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let mut sections = include_str!("phrases.txt").split("\n\n");
    let parts = sections.by_ref().find(|section| section.starts_with('{'));
    let parts = parts.into_iter().flat_map(str::lines);
    let parts = parts.filter_map(|line| line[1..].split_once("} "));
    let tables = sections.filter_map(|section| section.split_once('[')?.1.split_once("]\n"));
    parts.chain(tables).collect()
});

pub struct Phrases {
    name: &'static str,
    table: OnceLock<Table>,
}

/// A set of a table's phrases, one bit for each.
type Set = u32;

#[derive(Default)]
struct Table {
    phrases: Vec<(Node, Vec<Need>)>,
    /// The phrases that may start with a word, by its key.
    by_first: Vec<Set>,
    at_start: Set,
    anywhere: Set,
}

pub struct Match<'t> {
    text: &'t str,
    span: Range<usize>,
    groups: Vec<Range<usize>>,
}

impl Phrases {
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            table: OnceLock::new(),
        }
    }

    pub fn is_match(&self, lower: &(impl Haystack + ?Sized)) -> bool {
        self.matches(lower).next().is_some()
    }

    pub fn matches<'t>(
        &self,
        lower: &'t (impl Haystack + ?Sized),
    ) -> impl Iterator<Item = Match<'t>> {
        let table = self.table.get_or_init(|| Table::new(rows(self.name)));
        let (text, index) = (lower.text(), lower.index());
        let (possible, mut from) = (table.possible(&index.keys), 0);
        let next = move || {
            table
                .find(text, &index, from, possible)
                .inspect(|it| from = it.span.end)
        };
        std::iter::from_fn(next).take(MOST_MATCHES)
    }

    /// True when a phrase fits the text `before` and `after` its `@`.
    pub fn surround(&self, before: &str, after: &str) -> bool {
        self.is_match(&around(before, after))
    }
}

/// The text near a name or a list, with `@` in its place.
pub fn around(before: &str, after: &str) -> Lower {
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(CONTEXT))..];
    let sides = [before, &after[..after.floor_char_boundary(CONTEXT)]];
    Lower::new(&sides.map(|side| side.replace('@', "_")).join("@"))
}

/// Each phrase of a table, with its example.
fn rows(table: &str) -> Vec<[&'static str; 2]> {
    let lines: Vec<&str> = SOURCES[table].lines().collect();
    lines.as_chunks().0.to_vec()
}

impl Table {
    fn new(rows: Vec<[&'static str; 2]>) -> Self {
        let mut table = Self {
            by_first: vec![0; KEYS],
            ..Self::default()
        };
        for (index, [rest, _]) in rows.into_iter().enumerate() {
            let part = |name: &str| SOURCES[name];
            let (phrase, mut firsts) = (Parser { rest, part }.group(), Vec::new());
            phrase.firsts(&mut firsts);
            for first in firsts {
                *match first {
                    First::Start => &mut table.at_start,
                    First::Anything => &mut table.anywhere,
                    First::Text(text) => {
                        let (_, key) = tokens(text).next().expect("no word is empty");
                        &mut table.by_first[key]
                    }
                } |= 1 << index;
            }
            let needs = phrase.needs();
            table.phrases.push((phrase, needs));
        }
        table
    }

    /// The phrases whose words a text with these `keys` may have.
    fn possible(&self, keys: &Keys) -> Set {
        let phrases = self.phrases.iter().enumerate();
        let met = phrases.filter(|(_, (_, needs))| needs.iter().all(|it| it.keys.meets(keys)));
        met.map(|(index, _)| 1 << index).sum()
    }

    fn find<'t>(
        &self,
        text: &'t str,
        index: &Index,
        from: usize,
        possible: Set,
    ) -> Option<Match<'t>> {
        let groups = Vec::new();
        let mut search = Search { text, groups };
        let tokens = index.tokens.iter().take_while(|_| possible != 0);
        for (nth, &(start, key)) in tokens.enumerate().filter(|(_, it)| it.0 >= from) {
            let at_start = if nth == 0 { self.at_start } else { 0 };
            let mut set = possible & (self.anywhere | at_start | self.by_first[key]);
            while set != 0 {
                // Some phrases ask for the white space before a word.
                let at = text[..start].trim_end_matches(' ').len().max(from);
                let (phrase, _) = &self.phrases[set.trailing_zeros() as usize];
                if let Some(end) = search.end_of(phrase, at).filter(|&end| end > start) {
                    let (span, groups) = (start..end, search.groups);
                    return Some(Match { text, span, groups });
                }
                set &= set - 1;
            }
        }
        None
    }
}

impl<'t> Match<'t> {
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// What the phrase captured, in order.
    pub fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        self.groups.iter().cloned()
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
        let near = self
            .text
            .floor_char_boundary(span.start.saturating_sub(REACH))
            ..self.text.floor_char_boundary(span.end + REACH);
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_matches_its_example() {
        let tables = SOURCES.iter().filter(|(_, source)| source.contains('\n'));
        let wrong: Vec<_> = tables
            .flat_map(|(name, _)| rows(name))
            .filter(|&[phrase, example]| {
                let text = example.strip_prefix("    ").expect(example);
                let table = Table::new(vec![[phrase, example]]);
                let text = text.to_ascii_lowercase();
                let index = Index::of(&text);
                table
                    .find(&text, &index, 0, table.possible(&index.keys))
                    .is_none()
            })
            .collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn the_index_loses_no_match() {
        let tables = || SOURCES.iter().filter(|(_, source)| source.contains('\n'));
        let examples = tables().flat_map(|(name, _)| rows(name));
        let examples: Vec<String> = examples.map(|[_, it]| it.trim().to_lowercase()).collect();
        for (name, _) in tables() {
            let table = Table::new(rows(name));
            let mut plain = Table::new(rows(name));
            plain.anywhere = (1 << plain.phrases.len()) - 1;
            for text in &examples {
                let index = Index::of(text);
                let indexed = table.find(text, &index, 0, table.possible(&index.keys));
                let tried = plain.find(text, &index, 0, plain.anywhere);
                assert_eq!(
                    indexed.map(|it| it.span),
                    tried.map(|it| it.span),
                    "{name}: {text}"
                );
            }
        }
    }

    #[test]
    fn a_phrase_matches_whole_words_within_one_sentence() {
        let table = Table::new(vec![["send~ ... to (=<word>)", ""]]);
        let found = |text| {
            table
                .find(text, &Index::of(text), 0, 1)
                .map(|found| found.captured())
        };
        assert_eq!(found("it sends żółty mail  to bob."), Some("bob"));
        assert_eq!(found("resend mail to bob"), None);
        assert_eq!(found("sender of mail to bob"), None);
        assert_eq!(found("send mail. talk to bob"), None);
    }
}
