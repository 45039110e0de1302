mod alternatives;
mod scope;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::params::{Param, group};
use crate::lint::prose::{Class, Phrases, Prose, is_listed, mentions};
use crate::lint::subject::Subject;
use crate::schema;

pub static RULE: Rule = Rule {
    name: "required-missing",
    severity: Severity::Note,
    summary: "What is required does not fit what the tool needs",
    why: "A model leaves out what the schema lets it leave out. The rule speaks when the ID or the \
          text that a tool works on is optional and no text says why; when no text says which \
          folder, project, database or mode is used if none is given; when two optional parameters \
          give one thing in two forms; when only the text says that one of several parameters is \
          needed; when an `action` decides which parameters are needed and no text says how; when \
          a page size has no page; when an update requires fields that the caller may not want to \
          change; and when an object is required and all its fields are optional.",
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
    check: Check::Tool(check),
};

const EXCUSES: &str =
    "optional optionally default omit omitted if either filter current instead empty blank";
static ONE_OF: Phrases = Phrases::new("one-of-several");
static FOR_SOME_CALLS: Phrases = Phrases::new("for-some-calls");
static CONDITIONAL: Phrases = Phrases::new("required-for");

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let root = &*subject.tool.input_schema;
    let conditions = [
        "anyOf",
        "oneOf",
        "allOf",
        "if",
        "dependentRequired",
        "minProperties",
    ];
    if conditions.iter().any(|keyword| root.get(keyword).is_some()) {
        return;
    }
    if takes_nothing(subject) {
        let message =
            "the tool has no parameters, so the model cannot say what to search for or change";
        let help = "declare its parameters, or say what it works on";
        found.push(Finding::new(Place::NAME, message, help));
    }
    let all = || subject.arguments();
    let optional = || all().filter(|it| !it.is_required && it.schema["default"].is_null());
    let one_of = subject.texts().find_map(|(prose, param)| {
        let found = ONE_OF.matches(&prose.lower).next()?;
        let is_about_parameters = param.is_none_or(|it| !it.is_required && it.choices().is_empty());
        is_about_parameters.then(|| &prose.text[found.span()])
    });
    let selector = all().find(|it| it.is_required && it.is_selector());
    if let Some(words) = one_of.filter(|_| optional().count() > 1) {
        let message = format!(
            "only the text says which parameters go together (\"{}\"); the schema takes any mix of them, or none",
            excerpt(words)
        );
        let help = "make one parameter or one tool for each case, or refuse a wrong mix with a clear error";
        found.push(Finding::new(Place::Input(String::new()), message, help).on_key());
    } else if let Some(selector) =
        selector.filter(|it| it.choices().len() != 1 && optional().count() > 0)
    {
        let message = format!(
            "`{}` picks one of several operations, and nothing says which of them need {{}}",
            excerpt(selector.name)
        );
        let help = "make a tool for each operation, or list what each one needs";
        let unexplained = optional().filter(|it| !is_assigned(subject, selector, it));
        found.extend(group(unexplained, &message, help));
    } else {
        let (help, is_free) = (
            "require what is needed, or say what happens without it",
            requires_nothing(subject),
        );
        let message = match is_free && optional().count() > 1 {
            true => "the schema requires nothing, and no text says which of {} must be given",
            false => "the tool seems to need {}, which the schema does not require",
        };
        let needed = optional().filter(|it| {
            is_free
                && !is_excused(it)
                && !it.has_type("boolean")
                && !it.ends_with("limit offset page")
                || is_needed(subject, it)
        });
        found.extend(group(needed, message, help));
        let message = "only the text says when a call needs {}";
        let help = "make a tool for each case, or refuse a call without it with a clear error";
        found.extend(group(
            optional().filter(|it| it.says(&CONDITIONAL)),
            message,
            help,
        ));
    }
    if one_of.is_none() {
        found.extend(scope::check(subject, found));
        found.extend(alternatives::check(subject));
    }
    found.extend(lone_page_size(subject));
    let is_update = subject.name.has_any("update") && optional().count() > 0;
    let is_key = |it: &Param<'_>| it.is_required && it.ends_with("id");
    let fields = all().filter(|it| it.is_required && matches!(it.name, "name" | "title"));
    let message = "an update requires {}, even when only another field changes";
    let fields = fields.filter(|_| is_update && all().any(is_key));
    found.extend(group(fields, message, "make it optional"));
    let wrappers = subject
        .params
        .iter()
        .take(1)
        .filter(|it| is_empty_wrapper(subject, it));
    let message = "{} is required, though all its fields are optional";
    found.extend(group(
        wrappers,
        message,
        "make it optional, or move its fields to the top",
    ));
}

/// A page size beside nothing that could ask for the next page.
fn lone_page_size(subject: &Subject<'_>) -> Option<Finding> {
    let is_size = |it: &&Param<'_>| it.words.has_any("page") && it.words.has_any("size per");
    let size = subject.arguments().find(is_size)?;
    let turns = |it: &Param<'_>| {
        !is_size(&it)
            && it
                .words
                .has_any("page cursor offset token after skip start next from continuation")
    };
    let message = "{} sets the size of a page, and no parameter asks for the next one";
    (!subject.arguments().any(turns)).then(|| size.finding(message, "add a `page` or a `cursor`"))
}

/// True when some text says which of the `selector`'s operations take `param`.
fn is_assigned(subject: &Subject<'_>, selector: &Param<'_>, param: &Param<'_>) -> bool {
    let names_operation = |text: &str| {
        let mut operations = selector.choices().iter().filter_map(|it| it.as_str());
        operations.any(|it| text.contains(it))
    };
    let explains = |prose: &Prose<'_>| prose.has(Class::FOREIGN) || names_operation(prose.text);
    let names_param = |prose: &Prose<'_>| mentions(prose.text).any(|it| it.name == param.name);
    param.says(&FOR_SOME_CALLS)
        || is_excused(param)
        || param.statements().any(|said| explains(said.prose))
        || selector
            .description
            .iter()
            .chain([&subject.description])
            .any(names_param)
}

/// True when the schema or a text says what happens without `param`.
fn is_excused(param: &Param<'_>) -> bool {
    !param.schema["default"].is_null() || param.statements().any(|it| it.prose.has_any(EXCUSES))
}

/// True for a tool whose schema seems to have been lost.
fn takes_nothing(subject: &Subject<'_>) -> bool {
    let verb = subject.name.first_verb().map(|it| subject.name.word(it));
    subject.params.is_empty()
        && subject.tool.action.is_none()
        && subject.tool.input_schema.get("$schema").is_some()
        && subject.tool.input_schema.get("properties").is_none()
        && verb.is_some_and(|it| is_listed(it, "search create update add set send"))
}

/// True for a tool that cannot do anything with no arguments, and whose schema allows that.
fn requires_nothing(subject: &Subject<'_>) -> bool {
    const SUBJECTS: &str =
        "id query url path name text content title prompt code sql command symbol keyword address";
    let is_subject = |param: &Param<'_>| {
        let is_noun = param
            .words
            .words
            .iter()
            .all(|it| subject.name.has_stem(it.stem));
        !is_excused(param)
            && (param.ends_with(SUBJECTS)
                || subject.name.has_any("delete cancel remove")
                || is_noun)
    };
    // The later parameters of a tool that reads are filters, and those of an update are changes.
    let makes = subject.name_verb().is(Class::WRITES) && !subject.name.has_any("update");
    let leading = if makes { 3 } else { 1 };
    if subject.name.has_any("search") && subject.arguments().count() > 2
        || subject.name.has_any("update") && !subject.arguments().any(|it| it.ends_with("id"))
    {
        return false;
    }
    !subject.arguments().any(|param| param.is_required)
        && !subject.name.has_any("list all")
        && subject.arguments().take(leading).any(is_subject)
        && !subject.description.has_any("list browse all if")
        && !subject
            .description
            .has_any("optional optionally omit omitted required neither")
        && (subject.arguments().count() == 1 && subject.name.has_any("search")
            || !subject.description.has_any("default current filter"))
}

/// True for the optional ID of the thing that the tool is named after.
fn is_needed(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    let excuses = |prose: &Prose<'_>| {
        !prose.may_be_english() || prose.has_any(EXCUSES) || prose.has_any("or required")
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
        && thing.iter().all(|word| subject.name.has_stem(word.stem))
        && subject
            .name
            .has_any("get read update edit delete remove cancel poll check load close stop")
        && !subject.name.has_any("list")
        && !subject.params.iter().any(is_other_id)
        && !subject
            .description
            .has_any("optional optionally default omit either current")
        && !param.statements().any(|said| excuses(said.prose))
}

fn is_empty_wrapper(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    param.is_required
        && subject.name_verb().is(Class::READS)
        && schema::properties(param.inner).next().is_some()
        && schema::list(param.inner, "required").is_empty()
        && schema::properties(&subject.tool.input_schema).count() == 1
}
