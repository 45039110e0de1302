use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Prose};
use crate::lint::subject::Subject;
use crate::schema;

pub static RULE: Rule = Rule {
    name: "required-missing",
    severity: Severity::Note,
    summary: "What is required does not fit what the tool needs",
    why: "A model leaves out what the schema lets it leave out. The rule speaks when a tool \
          reads, changes or deletes a thing, that thing's ID or number is optional with no \
          default, and no text says why. It also speaks when an object is required and all its \
          fields are optional, since a call with no arguments is then refused.",
    bad: "
- name: delete_invoice
  description: Deletes one draft invoice for good.
  parameters:
    invoice_id: { type: string, description: The draft to delete., required: false }
",
    good: "
- name: delete_invoice
  description: Deletes one draft invoice for good.
  parameters:
    invoice_id: { type: string, description: The draft to delete. }
",
    check: Check::Param(check),
};

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let name = || excerpt(param.name);
    let (message, help) = if !param.is_top_level() {
        return None;
    } else if is_needed(subject, param) {
        (
            format!("the tool seems to need `{}`, which is not required", name()),
            "require it, or say what happens without it",
        )
    } else if is_empty_wrapper(subject, param) {
        (
            format!(
                "`{}` is required, though all its fields are optional",
                name()
            ),
            "make it optional, or move its fields to the top",
        )
    } else {
        return None;
    };
    Some(
        Finding::new(param.place(), message, help)
            .on_key()
            .about(param.path()),
    )
}

/// True for the optional ID of the thing that the tool is named after.
fn is_needed(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    let is_excused = |prose: &Prose<'_>| {
        !prose.may_be_english()
            || prose.has_any(
                "optional optionally default omit omitted if or either filter current instead required",
            )
    };
    let thing = param
        .words
        .words
        .split_last()
        .map_or(&[][..], |(_, rest)| rest);
    let is_other_id = |other: &Param<'_>| {
        other.is_required && (thing.is_empty() || other.words.has_stem(thing[0].stem))
    };
    (param.ends_with("id uuid") || !thing.is_empty() && param.ends_with("number"))
        && !param.is_required
        && param.schema["default"].is_null()
        && thing.iter().all(|word| subject.name.has_stem(word.stem))
        && subject
            .name
            .has_any("get read update edit delete remove cancel")
        && !subject.name.has_any("list")
        && !subject
            .params
            .iter()
            .any(|other| is_other_id(other) || other.ends_with("method action operation"))
        && !subject
            .description
            .has_any("optional optionally default omit either current")
        && !param.statements().any(|said| is_excused(said.prose))
}

fn is_empty_wrapper(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    param.is_required
        && subject.name_verb().is(Class::READS)
        && schema::properties(param.inner).next().is_some()
        && schema::list(param.inner, "required").is_empty()
        && schema::properties(&subject.tool.input_schema).count() == 1
}
