//! What a tool seems to do to the world, by its name, its description and its action.

use super::params::Param;
use super::prose::{Class, Phrases, Prose};
use super::subject::Subject;
use crate::spec::Action;

static RUNS_ANYTHING: Phrases = Phrases::new("runs-anything");
static TO_RUN: Phrases = Phrases::new("to-run");
static SPENDS: Phrases = Phrases::new("spends");
static TAKES_PAYMENT: Phrases = Phrases::new("takes-payment");

pub fn destroys(subject: &Subject<'_>) -> bool {
    let opening = subject.description.words.first();
    let is_said = opening.is_some_and(|verb| verb.class.is(Class::DESTROYS));
    // What is removed from something usually lives on.
    let is_link = subject.name.has_any("remove") && subject.description.has_any("from")
        || subject.name.has_any("drag cache");
    (subject.name_verb().is(Class::DESTROYS) || is_said)
        && (!is_link || subject.description.has_any("all"))
        || subject.name.has_any("clean cleanup") && !subject.name_verb().is(Class::READS)
        || matches!(&subject.tool.action, Some(Action::Http(http)) if http.method == "DELETE")
}

/// True for a tool that takes code, SQL or a command and runs it.
pub fn runs_anything(subject: &Subject<'_>) -> bool {
    let takes_code = |param: &Param<'_>| {
        param.is_free_text()
            && param
                .words
                .has_any("sql query command cmd script code statement expression cypher")
    };
    subject.sentences.first().is_some_and(|opening| {
        subject.arguments().any(|it| {
            it.ends_with("code script sql") && it.says(&TO_RUN)
                || it.ends_with("sql") && subject.name.has_any("run execute")
        }) && !subject.name.has_any("read select explain")
            && !subject.description.has_any("read")
            || subject.arguments().any(takes_code)
                && RUNS_ANYTHING.is_match(&subject.description.lower[opening.span.clone()])
            || subject.name.has_any("run exec execute eval")
                && RUNS_ANYTHING.is_match(&subject.name.spaced())
    })
}

/// The values of a tool's `action` that have a word of the `class`.
pub fn actions<'a>(subject: &Subject<'a>, class: Class) -> Vec<&'a str> {
    let selector = subject.arguments().find(|param| param.is_selector());
    let values = selector.into_iter().flat_map(|it| it.choices());
    let values = values.filter_map(|value| value.as_str());
    let is_of_class = |value: &&str| {
        Prose::new(value)
            .first_verb()
            .is_some_and(|it| it.class.is(class))
    };
    values.filter(is_of_class).collect()
}

/// True for a tool that spends money, or acts on real people or systems at once.
pub fn spends(subject: &Subject<'_>) -> bool {
    let is_payment =
        |param: &Param<'_>| param.is_number() && param.words.has_any("prize bounty reward payout");
    !subject.name_verb().is(Class::READS)
        && (SPENDS.is_match(&subject.name.spaced())
            || subject.arguments().any(is_payment)
            || TAKES_PAYMENT.is_match(&subject.description.lower))
}

/// True for a tool that writes over what is there.
pub fn writes_over(subject: &Subject<'_>) -> bool {
    static SAYS_SO: Phrases = Phrases::new("writes-over");
    subject.name_verb().is(Class::WRITES)
        && (subject.name.has_any("overwrite replace upsert") || subject.says(&SAYS_SO))
}
