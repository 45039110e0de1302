//! The parameters' share of the score: purpose, format, example and optionality.

use super::{Mark, Part};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Prose, Word, WordList};
use crate::lint::subject::Subject;
use crate::schema::text;

const CONSTRAINTS: &[&str] = &[
    "format",
    "pattern",
    "enum",
    "const",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "items",
    "properties",
];

/// `None` for a tool that takes nothing.
pub(super) fn marks(subject: &Subject<'_>) -> Option<[Mark; 4]> {
    subject.params.first()?;
    let mark = |part, weight, earned: &dyn Fn(&Param<'_>) -> f64| {
        let earned = subject.params.iter().map(earned).sum::<f64>() / subject.params.len() as f64;
        Mark {
            part,
            weight,
            earned,
            is_missing: earned < 0.6,
        }
    };
    Some([
        mark(Part::ParameterPurpose, 50.0, &|param| {
            purpose(subject, param)
        }),
        mark(Part::ParameterFormat, 20.0, &format),
        mark(Part::ParameterExample, 15.0, &|param| {
            f64::from(shows_example(param))
        }),
        mark(Part::ParameterOptionality, 15.0, &|param| {
            f64::from(shows_optionality(param))
        }),
    ])
}

fn purpose(subject: &Subject<'_>, param: &Param<'_>) -> f64 {
    let name = &param.words;
    let worth = |prose: &Prose<'_>| {
        // The first sentence gives the purpose; what is appended to it cannot make up for it.
        let end = prose.text.find(". ").unwrap_or(prose.text.len());
        let words = &prose.words[..prose.words.partition_point(|word| word.start < end)];
        let is_related = |word: &Word| {
            word.class
                .is(Class::TECHNICAL | Class::ACTION | Class::FORMAT)
                || !word.class.is(Class::FUNCTION)
                    && (name.has_stem(word.stem) || subject.name.has_stem(word.stem))
        };
        let is_on_topic =
            words.len() < 6 || words.iter().any(is_related) || !prose.are_english(words);
        match words.iter().any(|word| adds_to_name(name, word)) {
            true if is_on_topic => 1.0,
            _ if words.iter().any(|word| name.has_stem(word.stem)) => 0.4,
            _ => 0.0,
        }
    };
    let shared = text(param.inner, "description")
        .filter(|_| param.description.is_none())
        .map(Prose::new);
    param
        .statements()
        .map(|statement| statement.prose)
        .chain(&shared)
        .map(worth)
        .fold(0.0, f64::max)
}

/// True for a word that tells more than a parameter's name does.
pub fn adds_to_name(name: &Prose<'_>, word: &Word) -> bool {
    let is_telling = !word.class.is(Class::EMPTY)
        || word.class.is(Class::READS | Class::WRITES | Class::FOREIGN);
    is_telling && !name.has_stem(word.stem)
}

fn format(param: &Param<'_>) -> f64 {
    let is_stated = || {
        param
            .statements()
            .any(|statement| statement.prose.has(Class::FORMAT | Class::NUMBER))
    };
    if param.has_type("boolean")
        || param.has_any(CONSTRAINTS)
        || is_stated()
        || shows_example(param)
    {
        1.0
    } else if param.has_any(&["type", "anyOf", "oneOf"]) {
        0.5
    } else {
        0.0
    }
}

/// True when a model can see a value that would do.
pub fn shows_example(param: &Param<'_>) -> bool {
    let in_prose = |prose: &Prose<'_>| {
        let is_cue = |word: &Word| {
            word.class.is(Class::EXAMPLE) || matches!(prose.word(word), "g" | "such" | "like")
        };
        let after_cue = prose.words.iter().skip_while(|word| !is_cue(word)).skip(1);
        after_cue.take(4).any(Word::is_specific)
            || prose
                .text
                .bytes()
                .filter(|byte| b"`\"'".contains(byte))
                .count()
                >= 2
    };
    param.has_type("boolean")
        || param.has_any(&["examples", "example", "enum", "const", "properties"])
        || param.is_number() && param.has_any(&["maximum"])
        || param
            .get("default")
            .is_some_and(|default| !default.is_null() && default != "")
        || !param.choices().is_empty()
        || param
            .statements()
            .any(|statement| in_prose(statement.prose))
}

/// True when it is plain whether the argument may be left out, and what happens then.
fn shows_optionality(param: &Param<'_>) -> bool {
    static CUES: WordList =
        WordList::new("optional default omit omitted required unless otherwise leave absent");
    let says_so =
        |prose: &Prose<'_>| prose.words.iter().any(|word| CUES.has(word)) || !prose.is_english();
    param.is_required
        || param.has_any(&["default"])
        || param.statements().any(|statement| says_so(statement.prose))
}
