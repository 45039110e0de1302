//! A repository's source files as one sequence of words, searched without parsing any language.
//!
//! Quotes, `+`, `///` and line breaks are not words, so wrapped or joined text is still found.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use crate::diagnostic::{Location, Source};

const QUOTES: [char; 3] = ['"', '\'', '`'];
/// Folders and endings that hold tests or build output, which repeat the server's text.
const COPIES: [&str; 10] = [
    "test",
    "tests",
    "__tests__",
    "spec",
    "e2e",
    "fixtures",
    "dist",
    "build",
    "vendor",
    "conftest",
];

/// A word in lower case and without `_`, hashed. `userId` and `user_id` have the same key.
pub type Key = u64;

pub struct Code {
    files: Vec<File>,
    words: Vec<Word>,
    by_key: HashMap<Key, Vec<usize>>,
}

struct File {
    source: Arc<Source>,
    words: Range<usize>,
    is_copy: bool,
}

struct Word {
    key: Key,
    file: usize,
    span: Range<usize>,
}

/// Consecutive words of a text, found in the code.
#[derive(Clone, Debug)]
pub struct Run {
    /// The word that was asked for, or the nearest after it.
    pub at: usize,
    pub words: Range<usize>,
}

impl Code {
    pub fn new(sources: Vec<Arc<Source>>) -> Self {
        let mut code = Self {
            files: Vec::new(),
            words: Vec::new(),
            by_key: HashMap::default(),
        };
        // A TypeScript declaration file has every name, and defines none.
        let sources = sources
            .into_iter()
            .filter(|source| !source.name().ends_with(".d.ts"));
        for (file, source) in sources.enumerate() {
            let first = code.words.len();
            for (key, span) in words(source.text()) {
                code.by_key.entry(key).or_default().push(code.words.len());
                code.words.push(Word { key, file, span });
            }
            let mut parts = source.name().split(['/', '\\', '.', '_']);
            let is_copy = parts.any(|part| COPIES.contains(&part));
            code.files.push(File {
                source,
                words: first..code.words.len(),
                is_copy,
            });
        }
        code
    }

    /// Where each occurrence of these words starts.
    pub fn occurrences(&self, keys: &[Key]) -> impl Iterator<Item = usize> {
        let starts = keys.first().and_then(|first| self.by_key.get(first));
        let is_whole = move |at: &usize| self.keys(*at..at + keys.len()).eq(keys.iter().copied());
        starts.into_iter().flatten().copied().filter(is_whole)
    }

    /// The longest piece of `text` around its word `focus`. Of equal ones, that nearest to `near`.
    pub fn find(&self, text: &[Key], focus: usize, near: Option<usize>) -> Option<Run> {
        /// The word itself may have been put in by a template.
        const WORDS_TRIED: usize = 4;
        let runs = (focus..text.len()).take(WORDS_TRIED).flat_map(|index| {
            self.occurrences(&text[index..=index]).map(move |at| {
                let file = &self.file(at).words;
                let is_same = |(word, key): &(&Word, &Key)| word.key == **key;
                let before = self.words[file.start..at]
                    .iter()
                    .rev()
                    .zip(text[..index].iter().rev());
                let after = self.words[at..file.end].iter().zip(&text[index..]);
                let words =
                    at - before.take_while(is_same).count()..at + after.take_while(is_same).count();
                (index, Run { at, words })
            })
        });
        let is_enough = |run: &Run| match run.words.len() {
            length @ ..3 => length == text.len() && self.is_whole_string(&run.words),
            length => length >= 5 || length * 2 >= text.len() || self.is_whole_string(&run.words),
        };
        let best = runs
            .filter(|(_, run)| is_enough(run))
            .min_by_key(|(index, run)| {
                let length = std::cmp::Reverse(run.words.len());
                (
                    self.is_copy(run.at),
                    length,
                    !self.is_whole_string(&run.words),
                    *index,
                    self.distance(run.at, near),
                )
            });
        best.map(|(_, run)| run)
    }

    /// True when these words are all that a string or a doc comment holds.
    pub fn is_whole_string(&self, words: &Range<usize>) -> bool {
        let (before, after) = (self.gap_before(words.start), self.gap_after(words.end - 1));
        before.contains(QUOTES) && after.contains(QUOTES)
            || before.contains("///") && after.contains('\n') && !after.contains("///")
    }

    /// True for a name that is all of a string, as in `"name"`.
    pub fn is_quoted(&self, words: &Range<usize>) -> bool {
        self.before(words.start).ends_with(['"', '\''])
            && self.after(words.end - 1).starts_with(['"', '\'', ','])
            && self
                .after(words.end - 1)
                .split(['\n', ' '])
                .next()
                .is_some_and(|rest| rest.contains(['"', '\'']))
    }

    /// The words of the expression that declares a name: up to the comma, bracket or line break that
    /// ends it, and with the attributes and doc comments above it.
    pub fn declaration(&self, at: usize) -> Range<usize> {
        let (before, after) = (self.before(at), self.after(at));
        let is_quoted = before.ends_with(QUOTES);
        // As in `WithString("name", Required())`, which ends only with its bracket.
        let is_argument = is_quoted && before.trim_end_matches(QUOTES).trim_end().ends_with('(');
        let (mut depth, mut quote, mut is_escaped) =
            (0, before.chars().last().filter(|_| is_quoted), false);
        let mut ends = |&(offset, c): &(usize, char)| {
            let rest = &after[offset + c.len_utf8()..];
            let was_escaped = std::mem::replace(&mut is_escaped, c == '\\');
            match (quote, c) {
                (Some(open), _) => quote = Some(open).filter(|open| *open != c || was_escaped),
                // An apostrophe with no partner on its line is in a comment, or starts a lifetime.
                (_, '\'') => {
                    quote = rest
                        .lines()
                        .next()
                        .is_some_and(|line| line.contains(c))
                        .then_some(c)
                }
                (_, '"' | '`') => quote = Some(c),
                (_, '(' | '[' | '{') => depth += 1,
                (_, ')' | ']' | '}') => depth -= 1,
                (_, ',' | ';') => return depth == 0 && !is_argument,
                (_, '\n') => {
                    return depth == 0 && !is_argument && !rest.trim_start().starts_with('.');
                }
                _ => {}
            }
            depth < 0
        };
        let length = after
            .char_indices()
            .find(&mut ends)
            .map_or(after.len(), |(offset, _)| offset);
        let is_attribute = |line: &&str| {
            ["#[", "///", "@"]
                .iter()
                .any(|mark| line.trim_start().starts_with(mark))
        };
        let mut lines = before.split_inclusive('\n').rev();
        let own_line = if before.ends_with('\n') {
            0
        } else {
            lines.next().map_or(0, str::len)
        };
        let above: usize = lines.take_while(is_attribute).map(str::len).sum();
        let start = if above == 0 {
            before.len()
        } else {
            before.len() - own_line - above
        };
        self.words_in(at, start..self.words[at].span.end + length)
    }

    /// The words from `at` to the next line that starts a new item of the file.
    pub fn block(&self, at: usize) -> Range<usize> {
        let starts_item = |next: &usize| {
            self.before(*next)
                .trim_end_matches(['@', '#', '['])
                .ends_with('\n')
        };
        let end = self.file(at).words.end;
        at..(at + 1..end).find(starts_item).unwrap_or(end)
    }

    fn words_in(&self, at: usize, bytes: Range<usize>) -> Range<usize> {
        let file = &self.file(at).words;
        let index = |offset| {
            file.start + self.words[file.clone()].partition_point(|word| word.span.start < offset)
        };
        index(bytes.start)..index(bytes.end)
    }

    pub fn keys(&self, words: Range<usize>) -> impl Iterator<Item = Key> {
        self.words
            .get(words)
            .into_iter()
            .flatten()
            .map(|word| word.key)
    }

    pub fn text(&self, at: usize) -> &str {
        &self.file(at).source.text()[self.words[at].span.clone()]
    }

    /// The file's text up to a word.
    pub fn before(&self, at: usize) -> &str {
        &self.file(at).source.text()[..self.words[at].span.start]
    }

    pub fn after(&self, at: usize) -> &str {
        &self.file(at).source.text()[self.words[at].span.end..]
    }

    fn gap_before(&self, at: usize) -> &str {
        let is_first = at == self.file(at).words.start;
        if is_first {
            self.before(at)
        } else {
            self.gap_after(at - 1)
        }
    }

    pub fn gap_after(&self, at: usize) -> &str {
        let next = self
            .words
            .get(at + 1)
            .filter(|next| next.file == self.words[at].file);
        let after = self.after(at);
        next.map_or(after, |next| {
            &after[..next.span.start - self.words[at].span.end]
        })
    }

    /// The place of some words of one file.
    pub fn location(&self, words: Range<usize>) -> Location {
        let span = self.words[words.start].span.start..self.words[words.end - 1].span.end;
        self.file(words.start).source.location(span)
    }

    pub fn file_end(&self, at: usize) -> usize {
        self.file(at).words.end
    }

    pub fn is_copy(&self, at: usize) -> bool {
        self.file(at).is_copy
    }

    pub fn is_python(&self, at: usize) -> bool {
        self.file(at).source.name().ends_with(".py")
    }

    /// In words. Every word of another file is equally far.
    pub fn distance(&self, at: usize, other: Option<usize>) -> usize {
        let other = other.filter(|other| self.words[*other].file == self.words[at].file);
        other.map_or(usize::MAX, |other| at.abs_diff(other))
    }

    fn file(&self, at: usize) -> &File {
        &self.files[self.words[at].file]
    }
}

/// The words of source code or of a JSON string. Escapes and string prefixes are not words, and each
/// Chinese or Japanese character is one.
pub fn words(text: &str) -> Vec<(Key, Range<usize>)> {
    let is_ideograph = |c: char| c >= '\u{2e80}' && c.is_alphanumeric();
    let is_letter = |c: char| (c.is_alphanumeric() || c == '_') && !is_ideograph(c);
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = match rest.as_bytes() {
            [b'\\', b'u', digits @ ..]
                if digits.len() >= 4 && digits[..4].iter().all(u8::is_ascii_hexdigit) =>
            {
                6
            }
            [b'\\', b'n' | b'r' | b't' | b'\\', ..] => 2,
            _ if is_letter(first) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (word, after) = rest.split_at(length);
        let is_prefix = matches!(word, "f" | "r" | "rf" | "fr")
            && after.starts_with(['"', '\'', '#'])
            && !text[..at].ends_with(QUOTES);
        if (is_letter(first) || is_ideograph(first)) && !is_prefix {
            found.push((
                FixedState::default().hash_one(word.to_lowercase().replace('_', "")),
                at..at + length,
            ));
        }
        at += length;
    }
    found
}

pub fn keys(text: &str) -> Vec<Key> {
    words(text).into_iter().map(|(key, _)| key).collect()
}
