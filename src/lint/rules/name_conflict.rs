use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::effects::runs_anything;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Phrases, Prose, Word, is_listed, stem};
use crate::lint::subject::Subject;
use crate::schema::properties;

pub static RULE: Rule = Rule {
    name: "name-conflict",
    severity: Severity::Warning,
    summary: "A tool's name and description say opposite things",
    why: "The description was usually copied from another tool. A model that believes it deletes \
          what it meant to create. The rule compares the verb in the name with the description's \
          first word, and is silent when the description also has the name's verb or a synonym. \
          It also reads the end of an ID's description, as in \"The order to delete\". A name that \
          suggests reading, on a tool that changes or runs something, is a note.",
    bad: "
- name: cancel_invoice
  description: Creates a draft invoice for one customer. Returns its number.
",
    good: "
- name: cancel_invoice
  description: Cancels an unpaid invoice for good. Returns its number.
",
    check: Check::Tool(check),
};

const READ: &str = "get list read fetch retrieve search find show view";
const CREATE: &str = "create add insert register";
const DELETE: &str = "delete remove destroy cancel purge erase drop";
const UPDATE: &str = "update edit modify";

/// Verbs of names, and the first verbs of descriptions that contradict them.
const OPPOSITES: &[(&str, &[&str])] = &[
    (READ, &["create insert", DELETE, "update edit modify set"]),
    (CREATE, &[DELETE, "list retrieve fetch search", UPDATE]),
    (DELETE, &[CREATE, READ]),
    ("update edit modify set change", &["create", DELETE, READ]),
];
const PAIRS: &[[&str; 2]] = &[
    ["enable", "disable"],
    ["start", "stop"],
    ["open", "close"],
    ["encode", "decode"],
    ["encrypt", "decrypt"],
    ["upload", "download"],
    ["import", "export"],
    ["approve", "reject"],
    ["pause", "resume"],
    ["buy", "sell"],
    ["grant", "revoke"],
    ["attach", "detach"],
    ["activate", "deactivate"],
    ["connect", "disconnect"],
];

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    if let Some(verb) = opposite_verb(subject) {
        let message = format!(
            "the description of `{}` starts with \"{verb}\"",
            excerpt(subject.name.text)
        );
        let help = "describe what this tool does, or correct its name";
        found.push(Finding::new(Place::DESCRIPTION, message, help).on_words(verb));
    } else if let Some(verb) = hidden_change(subject) {
        let name = excerpt(subject.name.text);
        let message =
            format!("the name `{name}` suggests reading, and the description says \"{verb}\"");
        let help = "name the tool after what it changes";
        found.push(
            Finding::new(Place::DESCRIPTION, message, help)
                .on_words(verb)
                .note(),
        );
    }
    found.extend(subject.params.iter().filter_map(|param| {
        copied_text(subject, param)
            .or_else(|| shared_text(subject, param))
            .or_else(|| other_thing(subject, param))
    }));
}

/// The opening verb of a tool that is named as a reader and changes or runs something.
fn hidden_change<'a>(subject: &Subject<'a>) -> Option<&'a str> {
    let (name, prose) = (subject.name, &subject.description);
    let first = prose.words.first()?;
    let changes = first.class.is(Class::WRITES) && !name.has(Class::WRITES)
        || name.has_any("get read inspect view check") && runs_anything(subject);
    (subject.name_verb().is(Class::READS)
        && changes
        && first.class.is(Class::ACTION)
        && !first.class.is(Class::READS))
    .then(|| &prose.text[first.start..first.end])
}

/// A parameter's text that ends with another action than the tool's, as "The order to delete" does
/// in `get_order`.
fn copied_text(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let (prose, verb) = (
        param.description.as_ref()?,
        subject.name.word(subject.name.first_verb()?),
    );
    let end = prose.text.find(". ").unwrap_or(prose.text.len());
    let [.., to, last] = prose.words[..prose.words.partition_point(|it| it.start < end)] else {
        return None;
    };
    let group = |verb: &str| {
        [READ, CREATE, DELETE, UPDATE]
            .into_iter()
            .position(|all| all.split(' ').any(|own| own == verb))
    };
    let is_other =
        group(verb)? != group(prose.word(&last))? && !subject.description.has_stem(last.stem);
    // A tool that creates something may well read another thing to do so.
    let is_of_thing =
        param.is_top_level() && prose.word(&to) == "to" && group(verb) != group("create");
    (is_other && is_of_thing && param.ends_with("id uuid name path number key")).then(|| {
        let words = &prose.text[to.start..last.end];
        let message = format!(
            "`{}` says \"{words}\", which `{}` does not do",
            excerpt(param.name),
            excerpt(subject.name.text)
        );
        Finding::new(
            param.description_place(),
            message,
            "describe what this tool does with it",
        )
        .on_words(words)
    })
}

/// A text that a tool which only reads shares with the tool whose change it speaks of.
fn shared_text(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    static WILL_CHANGE: Phrases = Phrases::new("will-change");
    const MOST_COMPARED: usize = 200;
    let reads = subject.name_verb().is(Class::READS) && !subject.name.has(Class::WRITES);
    let prose = param.description.as_ref().filter(|_| reads)?;
    let found = WILL_CHANGE.matches(&prose.lower).next()?;
    let tools = subject.server.spec.tools.iter().zip(&subject.server.names);
    let (source, _) = tools.take(MOST_COMPARED).find(|(tool, name)| {
        name.has_any(found.captured()) && has_text(&tool.input_schema, prose.text)
    })?;
    let message = format!(
        "the text of {{}} says \"{}\", as if copied from `{}`",
        excerpt(&prose.text[found.span()]),
        excerpt(&source.name)
    );
    Some(
        param
            .finding(&message, "describe what this tool does with it")
            .note(),
    )
}

fn has_text(schema: &Value, text: &str) -> bool {
    schema["description"] == text || properties(schema).any(|(_, inner)| has_text(inner, text))
}

/// A parameter whose text is about its opposite, or about another thing's ID.
fn other_thing(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    const ENDS: [[&str; 2]; 5] = [
        ["start", "end"],
        ["min", "maximum"],
        ["minimum", "max"],
        ["source", "destination"],
        ["width", "height"],
    ];
    static ID_OF: Phrases = Phrases::new("id-of");
    let prose = param.description.as_ref()?;
    let first = prose
        .words
        .iter()
        .find(|it| !it.class.is(Class::FUNCTION))?;
    let is_opposite = |&[a, b]: &[&str; 2]| {
        [[a, b], [b, a]].iter().any(|[own, said]| {
            prose.word(first) == *said && param.words.has_any(own) && !prose.has_any(own)
        })
    };
    let words = if ENDS.iter().any(is_opposite) && !param.words.has_stem(first.stem) {
        &prose.text[first.start..first.end]
    } else {
        let [.., thing, _] = param.words.words[..] else {
            return None;
        };
        let is_named = param.ends_with("id")
            && !param
                .words
                .has_any("node element item object record entity")
            && subject.server.names_use(thing.stem)
            && !prose.has_stem(thing.stem);
        let found = is_named.then(|| ID_OF.matches(&prose.lower).next())??;
        let other = stem(found.captured());
        let is_other = subject.server.names_use(other)
            && !param.words.has_stem(other)
            && !Class::of(other).is(Class::EMPTY | Class::PLAIN);
        is_other.then(|| &prose.text[found.span()])?
    };
    let message = format!(
        "the text of {{}} says \"{}\", as if copied from another parameter",
        excerpt(words)
    );
    Some(
        param
            .finding(&message, "describe this parameter, or rename it")
            .note(),
    )
}

/// The description's first word, if it contradicts the tool's name.
pub fn opposite_verb<'a>(subject: &Subject<'a>) -> Option<&'a str> {
    let (name, prose) = (subject.name, &subject.description);
    let opening = prose.words_of(subject.sentences.first()?);
    let is_lead_in =
        |word: &&Word| word.class.is(Class::FUNCTION) || matches!(prose.word(word), "tool" | "use");
    let first = opening
        .iter()
        .find(|word| !is_lead_in(word))
        .filter(|word| word.class.is(Class::ACTION))?;
    let (verb, said) = (name.word(name.first_verb()?), prose.word(first));
    let is = |word: &str, verbs: &str| {
        let forms = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
        forms.into_iter().flatten().any(|it| is_listed(it, verbs))
    };
    if is(said, verb) {
        return None;
    }
    let sentence = Prose::new(&prose.text[subject.sentences[0].span.clone()]);
    let is_opposite = OPPOSITES.iter().any(|(own, others)| {
        is(verb, own)
            && others.iter().any(|other| is(said, other))
            && !sentence.has_any(own)
            && !sentence.has_any("return")
    }) || PAIRS
        .iter()
        .any(|&[a, b]| verb == a && is(said, b) || verb == b && is(said, a))
        || verb.strip_prefix("un").is_some_and(|plain| is(said, plain))
        || is(said, &format!("un{verb}"));
    // In "Set of rules" the word is a noun.
    let is_noun = prose.lower[first.end..].starts_with(" of ");
    // As in "Creates or replaces".
    let has_other = prose.lower[first.end..].starts_with(" or ");
    (is_opposite && !is_noun && !has_other && !sentence.has_any(verb) && !name.has_stem(first.stem))
        .then(|| &prose.text[first.start..first.end])
}
