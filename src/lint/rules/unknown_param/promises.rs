//! Words that promise a choice which no parameter can make.

use std::ops::Range;

use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Phrases, Prose, Stem};
use crate::lint::subject::Subject;

static INPUT: Phrases = Phrases::new("promises-input");
static PAGES: Phrases = Phrases::new("promises-pages");
static KEY: Phrases = Phrases::new("promises-key");
static FILTERS: Phrases = Phrases::new("promises-filters");

pub fn check(subject: &Subject<'_>) -> Option<Finding> {
    let prose = &subject.description;
    let span = match subject.params.is_empty() {
        true => INPUT.matches(&prose.lower).next()?.span(),
        false => pages(subject)
            .or_else(|| key(subject))
            .or_else(|| filter(subject))?,
    };
    let words = &prose.text[span];
    let message = format!(
        "the text says \"{}\", and the tool has no parameter for that",
        excerpt(words)
    );
    let help = "add the parameter, or correct the text";
    Some(
        Finding::new(Place::DESCRIPTION, message, help)
            .on_words(words)
            .note(),
    )
}

fn pages(subject: &Subject<'_>) -> Option<Range<usize>> {
    let pages = |param: &Param<'_>| {
        param
            .words
            .has_any("page cursor offset limit token after skip start max next option pagination")
    };
    let found = PAGES.matches(&subject.description.lower).next()?;
    (!subject.params.iter().any(pages)).then(|| found.span())
}

/// As in "Closes a page by its index", for a tool that takes an ID.
fn key(subject: &Subject<'_>) -> Option<Range<usize>> {
    let opening = &subject.description.lower[..subject.sentences.first()?.span.end];
    let found = KEY.matches(opening).next()?;
    let is_by_id = subject
        .arguments()
        .all(|it| it.ends_with("id") || !it.is_required)
        && subject.arguments().any(|it| it.is_required);
    (is_by_id && !is_taken(subject, found.captured())).then(|| found.span())
}

/// One of the words in "filter by status, owner or date".
fn filter(subject: &Subject<'_>) -> Option<Range<usize>> {
    const MOST_WORDS: usize = 2;
    let found = FILTERS.matches(&subject.description.lower).next()?;
    // A query or a free-form object may hold any filter.
    if subject
        .params
        .iter()
        .any(|it| it.words.has_any("query q filter where search options"))
    {
        return None;
    }
    let items = found
        .captured()
        .split([',', '/'])
        .flat_map(|it| it.split(" or "))
        .flat_map(|it| it.split(" and "));
    let mut items = items.filter(|it| (1..=MOST_WORDS).contains(&it.split_whitespace().count()));
    let is_lacking = |item: &str| {
        let prose = Prose::new(item);
        prose.words.iter().any(|it| it.is_specific())
            && !prose.has_any("date time more")
            && !is_taken(subject, item)
    };
    items.any(is_lacking).then(|| found.span())
}

/// True when some parameter's name, text or values have one of the `words`.
fn is_taken(subject: &Subject<'_>, words: &str) -> bool {
    let has = |param: &Param<'_>, stem: Stem| {
        let mut values = param.choices().iter().filter_map(|it| it.as_str());
        param.words.has_stem(stem)
            || param
                .description
                .as_ref()
                .is_some_and(|it| it.has_stem(stem))
            || values.any(|it| Prose::new(it).has_stem(stem))
    };
    let prose = Prose::new(words);
    let mut words = prose
        .words
        .iter()
        .filter(|it| !it.class.is(Class::FUNCTION));
    words.any(|word| subject.params.iter().any(|param| has(param, word.stem)))
}
