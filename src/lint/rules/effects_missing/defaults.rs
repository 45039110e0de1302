//! What a call does with its switches, and when its optional arguments are left out.

use crate::lint::finding::{Finding, Place};
use crate::lint::params::{Param, group};
use crate::lint::prose::{Class, Phrases, Prose, WordList};
use crate::lint::subject::Subject;

static HARMFUL: WordList = WordList::new(
    "apply overwrite force delete remove purge clear wipe drop prune cascade replace commit push \
     publish confirm approve",
);
static ON_BY_DEFAULT: Phrases = Phrases::new("on-by-default");
static STATES_EMPTY_CALL: Phrases = Phrases::new("states-empty-call");

/// Switches such as `overwrite` that are on unless the caller turns them off.
pub fn harmful_switches(subject: &Subject<'_>) -> Option<Finding> {
    let is_harmful = |param: &&Param<'_>| {
        let name = &param.words;
        let mut words = name.words.iter().filter(|it| name.word(it) != "auto");
        words.next().is_some_and(|verb| HARMFUL.has(verb))
            && !name.has_any("refresh cache filter style theme format")
            && is_on_by_default(param)
    };
    group(
        subject.arguments().filter(is_harmful),
        "{} is on by default, so the shortest call makes the lasting change",
        "make it `false` by default, or say in the tool's description that it is on",
    )
}

/// A tool that deletes whatever matches, and lets every filter be left out.
pub fn unfiltered_delete(subject: &Subject<'_>) -> Option<Finding> {
    let name = subject.name;
    let is_plural = || name.lower.ends_with('s') || name.has_any("bulk batch many purge prune");
    let is_open = subject.name_verb().is(Class::DESTROYS)
        && is_plural()
        && !name.has_any("all cache clear reset")
        && subject.arguments().any(|it| !it.has_type("boolean"))
        && !subject.arguments().any(|it| it.is_required)
        && !subject.says(&STATES_EMPTY_CALL);
    is_open.then(|| {
        Finding::new(
            Place::DESCRIPTION,
            "the tool deletes in bulk and requires nothing, and no text says whether a call with no filter deletes everything",
            "require a filter, or say what an empty call does",
        )
    })
}

/// A switch such as `dry_run` that is on by default, in a tool whose description promises the deed.
pub fn hidden_preview(subject: &Subject<'_>) -> Option<Finding> {
    const PREVIEWS: &str = "dry draft preview simulate";
    let is_preview = |param: &&Param<'_>| {
        param.words.has_any(PREVIEWS) && param.words.words.len() <= 2 && is_on_by_default(param)
    };
    let finding = group(
        subject.arguments().filter(is_preview),
        "{} is on by default, so the shortest call does not do what the description says",
        "say in the tool's description that it only previews by default",
    )?;
    (subject.name_verb().is(Class::WRITES) && !subject.description.has_any(PREVIEWS))
        .then_some(finding)
}

/// A switch such as `follow`, with nothing that would end the call.
pub fn endless_stream(subject: &Subject<'_>) -> Option<Finding> {
    let follows =
        |param: &&Param<'_>| matches!(param.name, "follow" | "watch") && !param.has_type("string");
    let finding = group(
        subject.arguments().filter(follows),
        "{} asks for output without end, and nothing says when the call returns",
        "add a time limit, or remove the parameter",
    )?;
    let ends = |param: &Param<'_>| param.words.has_any("timeout duration");
    (!subject.arguments().any(ends)).then_some(finding)
}

/// A guard such as `confirm`, with no word on who has to agree.
pub fn self_confirmation(subject: &Subject<'_>) -> Option<Finding> {
    let is_guard = |param: &&Param<'_>| {
        param.has_type("boolean") && param.ends_with("confirm confirmed confirmation")
    };
    let finding = group(
        subject.arguments().filter(is_guard),
        "nothing says that the user must agree before {} is set, so the model will set it itself",
        "say so, or ask the user through elicitation",
    )?;
    let names_person = |(prose, _): (&Prose<'_>, _)| {
        !prose.may_be_english() || prose.has_any("user human person approval")
    };
    (!subject.texts().any(names_person)).then_some(finding)
}

fn is_on_by_default(param: &Param<'_>) -> bool {
    let default = param.get("default").and_then(|it| it.as_bool());
    param.has_type("boolean") && default.unwrap_or_else(|| param.says(&ON_BY_DEFAULT))
}
