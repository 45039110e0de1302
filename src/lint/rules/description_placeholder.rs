use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::prose::{Phrases, Prose, stem};
use crate::lint::subject::{Subject, text_place};

pub static RULE: Rule = Rule {
    name: "description-placeholder",
    severity: Severity::Error,
    summary: "A description is a TODO or a template's stub",
    why: "A stub that was never filled in reaches the model as if it were true. Both tools and \
          parameters are checked. Text about to-do items or TODO comments is spared.",
    bad: r#"
- name: list_invoices
  description: "TODO: describe this tool"
"#,
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

static STUB: Phrases = Phrases::new("stub");
static MARKER: Phrases = Phrases::new("marker");
static SHOUTED_MARKER: Phrases = Phrases::new("shouted-marker");
static MARKER_AS_VALUE: Phrases = Phrases::new("marker-as-value");

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    for (prose, param) in subject.texts() {
        let name = param.map_or(subject.name.text, |param| param.name);
        if let Some(stub) = stub(&Owner::of(subject), prose, param.map(|param| param.name)) {
            let message = format!(
                "the description of `{}` holds the placeholder \"{}\"",
                excerpt(name),
                excerpt(stub)
            );
            let help = if param.is_some() {
                "say what the value is for, and give an example"
            } else {
                "say what the tool does, what it needs and what it returns"
            };
            found.push(Finding::new(text_place(param), message, help).on_words(stub));
        }
    }
}

/// True when the tool's own description is one, which makes other complaints about it beside the
/// point.
pub fn applies(subject: &Subject<'_>) -> bool {
    stub(&Owner::of(subject), &subject.description, None).is_some()
}

/// The tool that a text belongs to.
pub struct Owner<'a> {
    pub name: &'a Prose<'a>,
    pub is_about_todos: bool,
}

impl<'a> Owner<'a> {
    fn of(subject: &Subject<'a>) -> Self {
        Self {
            name: subject.name,
            is_about_todos: subject.server.names_use(stem("todo")),
        }
    }
}

/// The placeholder in the description of a tool, or of its `parameter`.
pub fn stub<'a>(owner: &Owner<'_>, prose: &Prose<'a>, parameter: Option<&str>) -> Option<&'a str> {
    let whole = prose.text.trim();
    if prose.words.is_empty() {
        return (!whole.is_empty() && whole.is_ascii()).then_some(whole);
    }
    // A parameter may well be a description, a summary or a string.
    let is_its_meaning = |name: &str| {
        let name = name.to_lowercase();
        let is_named = |word: &&str| prose.lower.contains(word) && name.contains(word);
        let meanings = ["desc", "summary", "string", "test", "placeholder", "bar"];
        prose.words.len() <= 3 && meanings.iter().any(is_named)
    };
    let is_todo_item =
        owner.is_about_todos && whole.eq_ignore_ascii_case("todo") && whole != "TODO";
    let stub = STUB.matches(&prose.lower).next().filter(|found| {
        found.text().is_ascii() && !is_todo_item && !parameter.is_some_and(is_its_meaning)
    });
    stub.map(|found| {
        prose.text[found.span()]
            .trim_start_matches(['.', ':'])
            .trim()
    })
    .or_else(|| marker(owner, prose))
}

/// A marker such as `TODO:`. On a server about to-do items, that word counts only in capitals.
fn marker<'a>(owner: &Owner<'_>, prose: &Prose<'a>) -> Option<&'a str> {
    if !prose.has_any("todo fixme tbd wip xxx") || MARKER_AS_VALUE.is_match(&prose.lower) {
        return None;
    }
    let markers = |phrases: &'static Phrases| {
        phrases
            .matches(&prose.lower)
            .map(|found| &prose.text[found.value()])
    };
    let is_shouted = |word: &str| word.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_topic = |word: &str| {
        let word = word.to_ascii_lowercase();
        owner.name.lower.contains(&word) || owner.is_about_todos && word == "todo"
    };
    let plain = markers(&MARKER).filter(|word| is_shouted(word) || !is_topic(word));
    plain
        .chain(markers(&SHOUTED_MARKER).filter(|word| is_shouted(word) && !is_topic(word)))
        .next()
}
