//! Optional parameters that say where or how a tool works, with no word on what it does without them.

use crate::lint::finding::Finding;
use crate::lint::params::{Param, group};
use crate::lint::prose::{Class, Phrases, WordList};
use crate::lint::subject::Subject;

static PLACES: WordList = WordList::new(
    "path dir directory root cwd folder workspace project repo repository database namespace \
     branch board cluster",
);
static WAYS: WordList = WordList::new(
    "mode type target environment format strategy method level scope visibility engine model",
);
static STATES_ABSENCE: Phrases = Phrases::new("states-absence");
static STATES_FALLBACK: Phrases = Phrases::new("states-fallback");

/// `reported` are the parameters that the rule has spoken of already.
pub fn check(subject: &Subject<'_>, reported: &[Finding]) -> Option<Finding> {
    let is_place = |param: &Param<'_>| match &param.words.words[..] {
        [.., place, _] if param.ends_with("id name key slug") => PLACES.has(place),
        _ => param.is_named(&PLACES) || param.is_named(&WAYS) && param.choices().len() > 1,
    };
    let is_silent = |param: &&Param<'_>| {
        !param.is_required
            && is_place(param)
            && !param.ends_with("paths")
            && (param.has_type("string") || param.has_type("array"))
            && param.get("default").is_none_or(|it| it.is_null())
            && (param.description.as_ref()).is_some_and(|it| it.may_be_english())
            && !param.says(&STATES_ABSENCE)
            && !param.says(&STATES_FALLBACK)
            && !param.words.has_any("new exclude include parent")
            && !reported
                .iter()
                .flat_map(|it| &it.subjects)
                .any(|it| it == param.name)
    };
    let mut silent = subject.arguments().filter(is_silent).peekable();
    silent.peek()?;
    // What these leave out is not filtered, or not changed.
    if subject.name.has_any("list search find update edit")
        || subject.name_verb().is(Class::READS)
            && subject.description.has_any("by filter")
            && subject.name.lower.ends_with('s')
        || subject.arguments().any(Param::is_selector)
        || STATES_FALLBACK.is_match(&subject.description.lower)
    {
        return None;
    }
    let message = "nothing says what the tool uses without {}";
    group(silent, message, "name the default, or require it")
}
