use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::effects::{actions, runs_anything, writes_over};
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Phrases, Prose, Word, stem};
use crate::lint::subject::Subject;
use crate::spec::Action;

pub static RULE: Rule = Rule {
    name: "annotation-conflict",
    severity: Severity::Warning,
    summary: "A tool is marked harmless, and its own words say otherwise",
    why: "Clients run read-only tools without asking. The rule speaks when `readOnlyHint` is true \
          while the name and the description's first verb both change something, or the request is \
          a `PUT`, `PATCH` or `DELETE`; and when `destructiveHint` is false while both destroy \
          something. A harmless hint on a tool that runs any code or replaces data, and a harmful \
          one on a tool that only reads, are notes.",
    bad: "
- name: delete_draft
  description: Deletes one draft invoice for good.
  annotations: { readOnlyHint: true }
",
    good: "
- name: delete_draft
  description: Deletes one draft invoice for good.
  annotations: { destructiveHint: true }
",
    check: Check::Tool(check),
};

static ALSO_CHANGES: Phrases = Phrases::new("also-changes");
static STORES_NOTHING: Phrases = Phrases::new("stores-nothing");

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let (tool, prose) = (subject.tool, &subject.description);
    let is_set = |hint, value: bool| tool.annotation(hint).is_some_and(|own| *own == value);
    let both = |class| {
        subject.name_verb().is(class)
            && prose.first_verb().is_some_and(|verb| verb.class.is(class))
            && !names_thing(subject)
    };
    let (hint, cause, help) = match &tool.action {
        Some(Action::Http(http))
            if is_set("readOnlyHint", true)
                && ["PUT", "PATCH", "DELETE"].contains(&http.method.as_str()) =>
        {
            (
                "readOnlyHint",
                format!("is marked read-only, but sends a {} request", http.method),
                "set `readOnlyHint: false`",
            )
        }
        _ if is_set("readOnlyHint", true)
            && (both(Class::WRITES) || does_change(subject))
            && !only_computes(subject) =>
        {
            (
                "readOnlyHint",
                "is marked read-only, but its name and description change something".to_owned(),
                "set `readOnlyHint: false`",
            )
        }
        _ if is_set("destructiveHint", false)
            && both(Class::DESTROYS)
            && subject
                .name
                .has_any("delete destroy drop purge erase wipe truncate")
            && !only_computes(subject) =>
        {
            (
                "destructiveHint",
                "is marked as not destructive, but its name and description destroy something"
                    .to_owned(),
                "set `destructiveHint: true`",
            )
        }
        _ => return found.extend(doubt(subject)),
    };
    found.push(Finding::new(
        Place::Tool(format!("/annotations/{hint}").into()),
        format!("`{}` {cause}", excerpt(&tool.name)),
        help,
    ));
}

/// A hint that is probably wrong.
fn doubt(subject: &Subject<'_>) -> Option<Finding> {
    let is_set = |hint, value: bool| subject.tool.annotation(hint).is_some_and(|it| *it == value);
    let hints = ["readOnlyHint", "destructiveHint"];
    hints
        .iter()
        .find_map(|hint| subject.tool.annotation(hint))?;
    let (verb, prose) = (subject.name_verb(), &subject.description);
    let is_harmless = || STORES_NOTHING.is_match(&prose.lower) || prose.has_any("select sandbox");
    let reads =
        verb.is(Class::READS) && !subject.name.has(Class::WRITES) && !prose.has(Class::WRITES);
    let saves =
        |param: &Param<'_>| param.words.has_any("output save") && param.ends_with("path file dir");
    let (hint, fault) = match () {
        () if is_set("destructiveHint", true) && reads && !runs_anything(subject) => (
            "destructiveHint",
            "is marked as destructive, but seems only to read",
        ),
        () if is_set("readOnlyHint", false) && reads && verb.is(Class::GENERIC) => (
            "readOnlyHint",
            "is marked as not read-only, but seems only to read",
        ),
        () if is_set("readOnlyHint", true) && !actions(subject, Class::WRITES).is_empty() => (
            "readOnlyHint",
            "is marked read-only, but one of its operations changes something",
        ),
        () if is_harmless() => return None,
        () if is_set("readOnlyHint", true) && ALSO_CHANGES.is_match(&prose.lower) => (
            "readOnlyHint",
            "is marked read-only, but its description says that it stores or changes something",
        ),
        () if is_set("readOnlyHint", true)
            && (runs_anything(subject) || subject.arguments().any(saves)) =>
        {
            (
                "readOnlyHint",
                "is marked read-only, but runs what it is given or writes a file",
            )
        }
        () if is_set("destructiveHint", false)
            && (runs_anything(subject)
                || verb.is(Class::DESTROYS)
                || !actions(subject, Class::DESTROYS).is_empty()) =>
        {
            (
                "destructiveHint",
                "is marked as not destructive, but can destroy data",
            )
        }
        () if is_set("destructiveHint", false) && writes_over(subject) => (
            "destructiveHint",
            "is marked as only adding, but replaces what is there",
        ),
        () if is_set("destructiveHint", false)
            && !is_set("readOnlyHint", true)
            && subject.name.has_any("run execute exec command")
            && !verb.is(Class::READS) =>
        {
            (
                "destructiveHint",
                "is marked as not destructive, but runs something that may be",
            )
        }
        () if is_set("readOnlyHint", true)
            && verb.is(Class::WRITES)
            && verb.is(Class::GENERIC)
            && !only_computes(subject) =>
        {
            (
                "readOnlyHint",
                "is marked read-only, but its name says that it changes something",
            )
        }
        () => return None,
    };
    let place = Place::Tool(format!("/annotations/{hint}").into());
    let message = format!("`{}` {fault}", excerpt(&subject.tool.name));
    Some(Finding::new(place, message, "correct the hint, or say why it holds").note())
}

/// True for a tool that makes something to show, and stores nothing.
fn only_computes(subject: &Subject<'_>) -> bool {
    let prose = &subject.description;
    subject
        .name
        .has_any("chart diagram plot graph preview summary report plan")
        && subject.name.has_any("create")
        || subject.name.has_any("add") && prose.has_any("sum integer")
        || subject.name.has_any("start stop") && subject.name.has(Class::READS)
        || STORES_NOTHING.is_match(&prose.lower)
}

/// True for a verb that changes something only before certain objects, as in "Rotates a key".
fn does_change(subject: &Subject<'_>) -> bool {
    const DEEDS: &[(&str, &str)] = &[
        ("file raise", "ticket issue incident case"),
        (
            "rotate renew issue",
            "key secret token certificate credential password subscription refund invoice",
        ),
        (
            "book reserve order place confirm",
            "order room flight table seat appointment booking reservation ride",
        ),
        (
            "resolve acknowledge complete",
            "incident alert ticket issue task thread",
        ),
        ("record log", "payment expense sale entry vote"),
    ];
    let (name, prose) = (subject.name, &subject.description);
    let is_listed = |verbs: &str, word: &Word| verbs.split(' ').any(|verb| stem(verb) == word.stem);
    let is_deed = |&(verbs, objects): &(&str, &str)| {
        let is_named = name.has_any(verbs) || subject.name_verb().is(Class::WRITES);
        is_listed(verbs, &prose.words[0]) && is_named && name.has_any(objects)
    };
    has_article(prose) && DEEDS.iter().any(is_deed)
}

/// True for `commit_history` and `close_price`, whose first word is no verb.
fn names_thing(subject: &Subject<'_>) -> bool {
    let (name, prose) = (subject.name, &subject.description);
    let goes_on_as_noun = prose.words.get(1).is_some_and(|word| {
        matches!(
            prose.word(word),
            "of" | "for" | "in" | "history" | "status" | "log"
        )
    });
    // "Create", "delete" and their like are never nouns.
    let may_be_noun = !subject.name_verb().is(Class::GENERIC) && !has_article(prose);
    goes_on_as_noun && name.has_any("history status log info detail diff")
        || may_be_noun && name.has_any("history status info lookup price rate summary stats count")
}

fn has_article(prose: &Prose<'_>) -> bool {
    let second = prose.words.get(1).map(|word| prose.word(word));
    matches!(second, Some("a" | "an" | "the" | "one" | "every" | "all"))
}
