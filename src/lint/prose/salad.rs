//! Detects text that is a list of keywords and not a sentence.

use super::{Class, Kind, Prose, Word};

/// True for a run of keywords with no grammar to hold it together.
pub fn is_word_salad(prose: &Prose<'_>, kind: Kind, words: &[Word]) -> bool {
    if words.len() < 7 || kind == Kind::Code {
        return false;
    }
    let count = |class| {
        words
            .iter()
            .filter(|word| word.class.is(class) && !word.class.is(Class::FOREIGN))
            .count()
    };
    let (grammar, cues, verbs) = (
        count(Class::FUNCTION),
        count(Class::CUE),
        count(Class::READS | Class::WRITES),
    );
    if grammar > 0 && cues < 5 {
        return false;
    }
    let text = &prose.text[words[0].start..words[words.len() - 1].end];
    let has_structure =
        text.contains(['(', ':', '_', '`', '"', '=', '/', '|', '{']) || !text.is_ascii();
    let commas = text.matches(',').count();
    let is_bare = grammar == 0
        && !text.contains(" using ")
        && (kind == Kind::Plain || commas == 0 && words.len() >= 12)
        && prose.are_english(words)
        && if commas == 0 {
            verbs >= 3
                || cues >= 3
                || text.split_whitespace().count() >= 10 && !text.contains("ing ")
        } else {
            verbs >= 4 && commas * 4 >= words.len() * 3
        };
    !has_structure && (is_bare || cues >= 5 && cues * 2 >= words.len() && grammar * 4 < words.len())
}
