use foldhash::HashSet;
use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, listing};
use crate::lint::params::Param;
use crate::lint::prose::{Prose, mentions};
use crate::lint::subject::Subject;
use crate::schema;
use crate::schema::text;

pub static RULE: Rule = Rule {
    name: "param-undescribed",
    severity: Severity::Warning,
    summary: "A parameter is described nowhere",
    why: "A name and a type leave the model to guess the meaning, the unit and the form. A \
          description counts whether it stands on the parameter, on the schema that it refers to \
          or wraps, in its parent's description, or in an `Args:` entry of the tool's. One finding \
          lists all of a tool's undescribed parameters; it is a note when they are all nested.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer, description: Most invoices to return. }
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let root = &*subject.tool.input_schema;
    let is_bare = |param: &&Param<'_>| {
        param.description.is_none()
            && param
                .remarks
                .iter()
                .all(|remark| remark.prose.words.is_empty())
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
    bare.sort_by_key(|param| !param.is_top_level());
    let Some(first) = bare.first() else { return };
    let mut seen = HashSet::default();
    let paths: Vec<String> = bare
        .iter()
        .map(|param| param.path())
        .filter(|path| seen.insert(path.clone()))
        .collect();
    let message = format!(
        "{} {} no description",
        listing(&paths),
        if paths.len() == 1 { "has" } else { "have" }
    );
    let finding = Finding::new(
        first.place(),
        message,
        "add a `description` with the value's purpose, its format and an example",
    )
    .on_key();
    let finding = Finding {
        subjects: paths,
        ..finding
    };
    found.push(if first.is_top_level() {
        finding
    } else {
        finding.at_most(Severity::Note)
    });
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
