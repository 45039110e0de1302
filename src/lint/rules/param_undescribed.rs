use foldhash::HashSet;
use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::Finding;
use crate::lint::params::{Param, group};
use crate::lint::prose::{Class, Prose, mentions};
use crate::lint::subject::Subject;
use crate::schema;
use crate::schema::text;

pub static RULE: Rule = Rule {
    name: "param-undescribed",
    severity: Severity::Warning,
    summary: "A parameter is described nowhere",
    why: "A name and a type leave the model to guess the meaning, the unit and the form. A \
          description counts whether it stands on the parameter, on the schema that it refers to \
          or wraps, in its parent's description, or in an `Args:` entry of the tool's. One \
          finding lists a tool's undescribed parameters. It is a warning for those that a model \
          cannot work out: a choice with no values, a date, an amount or an index, an object \
          with no keys, and an abbreviation. For the \
          others, such as `user_id` or `query`, it is a note.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    since: { type: string }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    since: { type: string, format: date, description: First day to include. }
",
    check: Check::Tool(check),
};

/// The ends of names that call for a format, a unit or a starting point.
const MEASURES: &str = "date dt at pos time timestamp since until timeout duration delay interval ttl \
    radius distance index idx color colour threshold filter filters range";
/// Names that need no explaining.
const KNOWN: &str = "id ids uid pid url uri key sku sql tag ref sha to cc bcc ip x y z a b q lat lon lng day max min top row dir cwd msg end age";

/// The parameters that no text describes.
pub fn undescribed<'s, 'a>(subject: &'s Subject<'a>) -> Vec<&'s Param<'a>> {
    let root = &*subject.tool.input_schema;
    let is_bare = |param: &&Param<'_>| {
        param.statements().all(|said| said.prose.words.is_empty())
            && !is_described(root, param.schema)
            && !explains_itself(param)
    };
    let mut bare: Vec<&Param<'_>> = subject.params.iter().filter(is_bare).collect();
    if bare.iter().any(|param| !param.is_top_level()) {
        // A nested name may be explained by its parent, or described in another arm of a union.
        let described = subject
            .params
            .iter()
            .filter(|param| param.description.is_some());
        let texts = subject
            .schemas
            .iter()
            .filter(|schema| schema.is_input)
            .filter_map(|schema| text(schema.value, "description"));
        let explained: HashSet<&str> = texts
            .flat_map(mentions)
            .map(|mention| mention.name)
            .chain(described.map(|param| param.name))
            .collect();
        bare.retain(|param| param.is_top_level() || !explained.contains(param.name));
    }
    bare
}

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let (opaque, plain) = undescribed(subject)
        .into_iter()
        .partition::<Vec<_>, _>(|param| is_opaque(subject, param));
    for (params, is_opaque) in [(opaque, true), (plain, false)] {
        let verb = if params.len() == 1 { "has" } else { "have" };
        let guess = if is_opaque {
            ", so a format, a unit or a value must be guessed"
        } else {
            ""
        };
        let message = &format!("{{}} {verb} no description{guess}");
        let help = "add a `description` with the value's purpose, its format and an example";
        found.extend(group(params, message, help).map(|it| it.note_unless(is_opaque)));
    }
}

/// True when the name and the schema do not tell a model what to send.
fn is_opaque(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    let is_limited =
        param.has_any(&["format", "pattern", "examples"]) || !param.choices().is_empty();
    let shows_default = param.is_number()
        && param.get("default").is_some_and(Value::is_number)
        && !param.ends_with("timeout duration delay interval ttl");
    if !param.is_top_level() || is_limited || shows_default || param.has_type("boolean") {
        return false;
    }
    let value = param.get("items").unwrap_or(param.inner);
    let is_shapeless = value["type"] == "object"
        && schema::properties(value).next().is_none()
        && !param.ends_with("metadata headers");
    let is_abbreviation = param.name.len() <= 3 && !param.ends_with(KNOWN)
        || param.name.ends_with(|c: char| c.is_ascii_digit())
            && param
                .words
                .has_any("arg1 arg2 param1 param2 option1 option2");
    // A description that has the name, and shows values or a format, probably explains it.
    let prose = &subject.description;
    let is_spoken_of = param
        .words
        .words
        .last()
        .is_some_and(|last| prose.has_stem(last.stem))
        && (prose.has(Class::FORMAT | Class::EXAMPLE)
            || prose.text.contains(['(', ':', '\'', '"']));
    let is_measure = param.ends_with(MEASURES) && !param.words.has_any("max limit");
    (param.is_choice() || is_measure || is_shapeless || is_abbreviation)
        && !is_spoken_of
        && !prose.lower.contains("yyyy")
}

fn is_described(root: &Value, written: &Value) -> bool {
    let parts = schema::reachable(root, written);
    let items = parts.iter().filter_map(|part| part.get("items"));
    let items: Vec<&Value> = items
        .flat_map(|item| schema::reachable(root, item))
        .collect();
    let mut texts = parts
        .iter()
        .chain(&items)
        .filter_map(|part| text(part, "description"));
    texts.any(|words| !words.trim().is_empty())
}

/// True for a constant, a mere wrapper whose properties are checked in turn, and a telling `title`.
fn explains_itself(param: &Param<'_>) -> bool {
    let has_telling_title = || {
        text(param.schema, "title").is_some_and(|title| {
            Prose::new(title)
                .words
                .iter()
                .filter(|word| !param.words.has_stem(word.stem))
                .count()
                >= 2
        })
    };
    let is_wrapper = schema::properties(param.inner).next().is_some()
        && schema::properties(param.inner).all(|(_, inner)| inner.get("description").is_some());
    param.has_any(&["const", "not"])
        || param.choices().len() == 1
        || is_wrapper
        || has_telling_title()
}
