//! A text, split once into words and sentences for every rule that reads it.

mod keys;
mod lexicon;
mod names;
mod pattern;
mod phrases;
mod salad;
mod sentences;

use std::ops::Range;

pub use keys::Lower;
pub use lexicon::{Class, Stem, WordList, is_listed, stem};
pub use names::{Mention, mentions, notable_mentions};
pub use phrases::{Match, Phrases, around};
pub use salad::is_word_salad;
pub use sentences::{Kind, Sentence};

pub struct Prose<'a> {
    pub text: &'a str,
    pub lower: Lower,
    pub words: Vec<Word>,
    /// Every class that some word has.
    pub classes: Class,
}

/// Identifiers such as `userId` and `user_id` count as their parts.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub start: usize,
    pub end: usize,
    pub stem: Stem,
    pub class: Class,
    is_ascii: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Gap,
    Spaced,
    Han,
    Katakana,
}

impl<'a> Prose<'a> {
    pub fn new(text: &'a str) -> Self {
        let lower = Lower::new(text);
        let words = Vec::with_capacity(text.len() / 5 + 1);
        let mut prose = Self {
            text,
            lower,
            words,
            classes: Class::NONE,
        };
        let (mut start, mut script, mut previous) = (0, Script::Gap, ' ');
        for (at, c) in text.char_indices() {
            let next = Script::of(c);
            if next != script || (c.is_ascii_uppercase() && previous.is_ascii_lowercase()) {
                prose.push_run(start..at, script);
                (start, script) = (at, next);
            }
            previous = c;
        }
        prose.push_run(start..text.len(), script);
        prose
    }

    fn push_run(&mut self, run: Range<usize>, script: Script) {
        match script {
            Script::Gap => {}
            Script::Spaced | Script::Katakana => self.push(run, Class::NONE),
            // Most words are two characters long, and every such pair is taken.
            Script::Han => {
                let width = 3;
                for start in (run.start..(run.end - width).max(run.start + 1)).step_by(width) {
                    self.push(start..run.end.min(start + 2 * width), Class::IDEOGRAPH);
                }
            }
        }
    }

    fn push(&mut self, Range { start, end }: Range<usize>, mut class: Class) {
        let text = &self.lower[start..end];
        let is_ascii = text.is_ascii();
        let stem = if is_ascii {
            stem(text)
        } else {
            stem(&text.to_lowercase())
        };
        class |= if text.as_bytes()[0].is_ascii_digit() {
            Class::NUMBER
        } else {
            Class::of(stem)
        };
        self.classes |= class;
        self.words.push(Word {
            start,
            end,
            stem,
            class,
            is_ascii,
        });
    }

    /// A word in lower case.
    pub fn word(&self, word: &Word) -> &str {
        &self.lower[word.start..word.end]
    }

    /// The words in lower case, with a space between them.
    pub fn spaced(&self) -> String {
        let words = self.words.iter().map(|word| self.word(word));
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn has(&self, class: Class) -> bool {
        self.classes.is(class)
    }

    pub fn has_stem(&self, stem: Stem) -> bool {
        self.words.iter().any(|word| word.stem == stem)
    }

    /// True when one of the space-separated, lowercase `words` occurs, with any ending.
    pub fn has_any(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.has_stem(stem(word)))
    }

    pub fn is_english(&self) -> bool {
        self.are_english(&self.words)
    }

    /// True with no sign of another language, for texts too short to show which they are in.
    pub fn may_be_english(&self) -> bool {
        self.is_english()
            || self.text.is_ascii() && !self.has(Class::FOREIGN) && self.classes != Class::NONE
    }

    /// Asks for evidence of English, since detectors guess wrongly on a few words.
    pub fn are_english(&self, words: &[Word]) -> bool {
        let (mut english, mut foreign) = (0, 0);
        for word in words {
            if word.class.is(Class::FOREIGN) || !word.is_ascii {
                foreign += 1;
            } else if word.end - word.start > 2
                && word.class != Class::NONE
                && word.class != Class::NUMBER
            {
                english += 1;
            }
        }
        english > foreign * 3 && english * 5 >= words.len() && (english > 1 || words.len() < 4)
    }

    /// The first word that names an action, if it comes early enough to be the text's own verb.
    pub fn first_verb(&self) -> Option<&Word> {
        self.words
            .iter()
            .take(5)
            .find(|word| word.class.is(Class::ACTION))
    }
}

impl Word {
    /// True for a word that would not fit just any tool.
    pub fn is_specific(&self) -> bool {
        !self.class.is(Class::EMPTY | Class::PLAIN)
    }
}

impl Script {
    fn of(c: char) -> Self {
        match c {
            _ if c.is_ascii_alphanumeric() => Self::Spaced,
            // Hiragana spells endings and particles.
            '\0'..='\x7f' | '\u{3040}'..='\u{309f}' | '・' => Self::Gap,
            '\u{30a0}'..='\u{30ff}' => Self::Katakana,
            '\u{3400}'..='\u{9fff}' => Self::Han,
            _ if c.is_alphanumeric() => Self::Spaced,
            _ => Self::Gap,
        }
    }
}
