//! The values of an `enum` that a model cannot choose between without being told.

use serde_json::Value;

use crate::lint::finding::{Finding, listing};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Prose, is_listed, mentions};
use crate::lint::subject::Subject;

const MOST_COMPARED: usize = 24;
/// Words that rank a way of working, and do not say what it does.
const GRADES: &str = "basic simple standard normal advanced expert comprehensive full detailed \
    deep quick fast smart auto minimal thorough extended balanced strict relaxed lenient aggressive \
    moderate conservative hybrid lite enhanced";

pub fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let choices = param.choices().iter().take(MOST_COMPARED);
    let values: Vec<&str> = choices.filter_map(Value::as_str).collect();
    let is_unsaid = |value: &&str| {
        let texts = param.statements().map(|said| said.prose);
        texts.chain([&subject.description]).all(|prose| {
            !prose.has(Class::IDEOGRAPH)
                && !mentions(prose.text).any(|it| it.name.eq_ignore_ascii_case(value))
        })
    };
    let twins = values.iter().find_map(|&short| {
        let long = values.iter().find(|long| is_variant(short, long))?;
        Some(vec![short, *long]).filter(|both| both.iter().all(is_unsaid))
    });
    let grades = || {
        let grades = values.iter().copied();
        let grades: Vec<&str> = grades.filter(|it| is_listed(it, GRADES)).collect();
        (grades.len() > 1 && grades.len() * 2 >= values.len() && grades.iter().all(is_unsaid))
            .then_some(grades)
    };
    // As with a `mode` that is described as "The mode".
    let bare = || {
        let is_bare = |prose: &Prose<'_>| {
            prose.words.iter().all(|it| {
                !it.is_specific() || param.words.has_stem(it.stem) || subject.name.has_stem(it.stem)
            })
        };
        (param.ends_with("mode strategy behavior behaviour method")
            && values.len() > 1
            && param.description.as_ref().is_some_and(is_bare)
            && values.iter().all(is_unsaid))
        .then(|| values.clone())
    };
    let alike = listing(&twins.or_else(grades).or_else(bare)?);
    let message = format!("{{}} offers {alike}, and nothing says how they differ");
    let help = "say what each value does, and drop any that is only another spelling";
    Some(param.finding(&message, help).note())
}

/// True for `wait` and `waiting`, or `cancel` and `cancelled`.
fn is_variant(short: &str, long: &str) -> bool {
    let ending = long.strip_prefix(short).filter(|_| short.len() > 3);
    ending.is_some_and(|it| matches!(it, "ing" | "ed" | "d" | "led"))
}
