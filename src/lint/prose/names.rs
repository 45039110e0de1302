//! Finds what may be the name of a tool or a parameter in running text.

use std::iter::successors;

use super::Phrases;

/// A run of letters, digits, `_` and `-`.
#[derive(Clone, Copy, Debug)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub before: &'a str,
    pub after: &'a str,
}

const QUOTES: [char; 8] = ['`', '\'', '"', '*', '‘', '’', '“', '”'];

/// The starts of the words that say that a name came before.
const NOUNS: [&[u8; 5]; 3] = [b" para", b" argu", b" tool"];

pub fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    successors(next_mention(text, 0), |last| next_mention(text, last.end()))
}

/// The mentions that are not the ordinary words which make up nearly all of a text.
pub fn notable_mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    mentions(text).filter(Mention::stands_out)
}

fn next_mention(text: &str, from: usize) -> Option<Mention<'_>> {
    let bytes = text.as_bytes();
    let is_first = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_';
    let start = from + bytes[from..].iter().position(is_first)?;
    let end = start
        + bytes[start..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
            .count();
    Some(Mention {
        name: &text[start..end],
        before: &text[..start],
        after: &text[end..],
    })
}

impl<'a> Mention<'a> {
    pub fn is_quoted(&self) -> bool {
        !self.before.ends_with(' ')
            && self.before.ends_with(QUOTES)
            && self.after_call().starts_with(QUOTES)
    }

    /// True for `snake_case` and `camelCase`, which no one writes by accident.
    pub fn is_identifier(&self) -> bool {
        let bytes = self.name.as_bytes();
        bytes[0].is_ascii_lowercase()
            && bytes
                .iter()
                .any(|byte| *byte == b'_' || byte.is_ascii_uppercase())
    }

    /// True inside a path, an address, a placeholder or a dotted name.
    pub fn is_fragment(&self) -> bool {
        let continues = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphanumeric());
        self.before
            .ends_with(['/', '.', '\\', '{', '<', '$', '@', '-', '?', '&'])
            || self.after.starts_with(['/', '*']) && !self.after.starts_with("**")
            || self.after.strip_prefix(['.', ':']).is_some_and(continues)
    }

    /// True when one of `phrases` stands around the name and its quotes.
    pub fn is_in(&self, phrases: &Phrases) -> bool {
        phrases.surround(self.before.trim_end_matches(QUOTES), self.rest())
    }

    /// The words that come before, nearest first, as far as the last punctuation.
    pub fn words_before(&self) -> impl Iterator<Item = &'a str> {
        let words = self
            .before
            .trim_end_matches(QUOTES)
            .trim_end_matches(' ')
            .rsplit(' ');
        let words = words.map(|word| word.rsplit(['(', '\n']).next().unwrap_or(word));
        words.take_while(|word| word.ends_with(|c: char| c.is_ascii_alphabetic()))
    }

    pub fn word_after(&self) -> &'a str {
        let rest = self.rest().strip_prefix(' ').unwrap_or_default();
        &rest[..rest.bytes().take_while(u8::is_ascii_alphabetic).count()]
    }

    /// What follows the name and its closing quote.
    pub fn rest(&self) -> &'a str {
        self.after_call().trim_start_matches(QUOTES)
    }

    fn after_call(&self) -> &'a str {
        self.after.strip_prefix("()").unwrap_or(self.after)
    }

    fn end(&self) -> usize {
        self.before.len() + self.name.len()
    }

    fn stands_out(&self) -> bool {
        self.name
            .bytes()
            .skip(1)
            .any(|byte| !byte.is_ascii_lowercase())
            || self.is_quoted()
            || self.after.starts_with('=')
            || NOUNS
                .iter()
                .any(|noun| self.after.as_bytes().starts_with(*noun))
    }

    /// The text of an entry such as `- name (str): text`, `name - text` or `:param name: text`.
    pub fn entry(&self) -> Option<&'a str> {
        let rest = self.rest().trim_start_matches('?').trim_start_matches(' ');
        let lead = self.before.trim_end_matches(QUOTES).trim_end_matches(' ');
        let is_tagged = lead.ends_with("@param") || lead.ends_with(":param");
        let past_type = match rest.strip_prefix(['(', '[']) {
            Some(inner) => inner[inner.bytes().take(120).position(|byte| byte == b')')? + 1..]
                .trim_start_matches([' ', '*']),
            None => rest,
        };
        let is_marked = past_type.starts_with([':', '：', '–', '—']) || past_type.starts_with("- ");
        let text = rest.trim_start_matches([':', '：', '–', '—', '-', ' ', '*']);
        (is_tagged || is_marked && !past_type.starts_with("://")).then(|| self.lines_of(text))
    }

    /// An entry's first line, which NumPy's style puts below the name, and the lines that are
    /// indented under it. Bounded, to keep scans linear.
    fn lines_of(&self, text: &'a str) -> &'a str {
        let text = text[..text.floor_char_boundary(600)].trim_start();
        let indent = |line: &str| line.len() - line.trim_start().len();
        let near = self
            .before
            .ceil_char_boundary(self.before.len().saturating_sub(80));
        let own = self.before[near..].rsplit_once('\n');
        let own = own.map_or(usize::MAX, |(_, line)| indent(line));
        let lines = text.split_inclusive('\n').enumerate();
        let lines = lines.take_while(|&(index, line)| {
            index == 0 || indent(line) > own && !line.trim().is_empty()
        });
        text[..lines.map(|(_, line)| line.len()).sum()].trim_end()
    }

    /// True when only indentation, a bullet or a documentation tag comes before the name on its
    /// line.
    pub fn starts_line(&self) -> bool {
        let lead = self
            .before
            .trim_end_matches(|c| QUOTES.contains(&c) || " \t-•".contains(c));
        lead.is_empty()
            || lead.ends_with('\n')
            || lead.ends_with("@param")
            || lead.ends_with(":param")
    }
}
