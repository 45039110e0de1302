//! Finds where another sentence starts with no full stop before it, as appended text often does.

use std::cell::LazyCell;

use super::Reader;
use crate::lint::prose::{Class, Kind, Word, is_word_salad};

impl Reader<'_, '_> {
    /// The index of the first word of a second sentence.
    pub(super) fn run_on(&self, words: &[Word]) -> Option<usize> {
        let is_ideograph = |word: &Word| word.class.is(Class::IDEOGRAPH);
        let first_ideograph = words.iter().position(is_ideograph);
        let last_ideograph = words.iter().rposition(is_ideograph);
        let leads_into_list = self.prose.text[words.last()?.end..].starts_with(":\n");
        // A sentence that is all keywords is left whole, so that its start earns nothing either.
        let is_salad = LazyCell::new(|| is_word_salad(self.prose, Kind::Plain, words));
        (2..words.len() - 1).find(|&at| {
            let (last, word) = (&words[at - 1], &words[at]);
            let gap = self
                .prose
                .text
                .get(last.end..word.start)
                .unwrap_or_default();
            // A capital among the last few words is usually a name.
            let has_room = at + 3 < words.len() || leads_into_list || word.class.is(Class::PRAISE);
            let is_set_off =
                gap.ends_with(' ') || gap.ends_with(" \"") && word.class.is(Class::FUNCTION);
            match () {
                () if gap.ends_with(" [") => word.class.is(Class::CUE),
                () if gap.ends_with(" (") => {
                    self.prose.is_capital(word)
                        && word.class.is(Class::EMPTY)
                        && at + 5 < words.len()
                }
                () if !has_room || !is_set_off || gap.contains([',', ':', '|']) => false,
                () if is_ideograph(word) => {
                    is_ideograph(last) && word.start == last.end + 1 || first_ideograph == Some(at)
                }
                () if self.prose.is_capital(word) => {
                    last_ideograph <= Some(at) && self.opens_sentence(last, word, &words[at + 1])
                }
                () => starts_with_cues(&words[at..]) && !*is_salad,
            }
        })
    }

    /// True when the capital of `word` is not that of a name.
    fn opens_sentence(&self, last: &Word, word: &Word, next: &Word) -> bool {
        let starts_name = || {
            self.prose.text[next.start..].starts_with(char::is_uppercase)
                || self.topic.contains(&word.stem)
                || self.said.contains(&word.stem)
        };
        match () {
            // As in "YouTube".
            () if word.end == next.start => false,
            () if word.class.is(Class::FUNCTION | Class::CUE) => true,
            () if word.class.is(Class::ACTION) => {
                !last.class.is(Class::FUNCTION)
                    && !self.subject.name.has_stem(word.stem)
                    && !starts_name()
            }
            () => !last.class.is(Class::FUNCTION | Class::USE) && !starts_name(),
        }
    }
}

fn starts_with_cues(words: &[Word]) -> bool {
    let is_cue = |word: &Word| word.class.is(Class::CUE);
    is_cue(&words[0]) && words.iter().take(4).filter(|word| is_cue(word)).count() >= 3
}
