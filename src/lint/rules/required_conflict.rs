use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::params::{Param, Statement};
use crate::lint::prose::{Match, Phrases, Prose, mentions};
use crate::lint::subject::Subject;
use crate::schema;

pub static RULE: Rule = Rule {
    name: "required-conflict",
    severity: Severity::Warning,
    summary: "The text and the schema disagree on whether a parameter is required",
    why: "A model that reads \"optional\" leaves the argument out, and the call is refused; one \
          that reads \"required\" invents a value. Conditions such as \"required for updates\" are \
          spared, and an order such as \"always provide this\" is a note. \
          In `parameters`, a parameter is required unless it has a `default` or `required: \
          false`.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Optional. Most invoices to return.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return.
      required: false
",
    check: Check::Param(|subject, param| check(subject, param).or_else(|| demanded(param))),
};

static OPTIONAL: Phrases = Phrases::new("optional");
static REQUIRED: Phrases = Phrases::new("required");
static CONDITIONAL: Phrases = Phrases::new("conditionally-required");
static OPTIONAL_BEFORE: Phrases = Phrases::new("optional-before");
static DEMANDS: Phrases = Phrases::new("demands-value");
static ABSENT: Phrases = Phrases::new("absent");
static OPTIONAL_LIST: Phrases = Phrases::new("optional-list");
static REQUIRED_LIST: Phrases = Phrases::new("required-list");

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let (phrases, lists, said_to_be, help) = if param.is_required {
        let help = "make it optional in the schema, or correct the text";
        (
            &OPTIONAL,
            &OPTIONAL_LIST,
            "optional, but the schema requires it",
            help,
        )
    } else {
        let help = "require it in the schema, or say when it is needed";
        (
            &REQUIRED,
            &REQUIRED_LIST,
            "required, but the schema lets it be left out",
            help,
        )
    };
    let in_statement = |said: Statement<'_, '_>| {
        let mut matches = phrases.matches(&said.prose.lower);
        let found = matches.find(|found| is_about_whole(param, found))?;
        let namesakes = subject
            .params
            .iter()
            .filter(|other| other.name == param.name);
        let is_doubtful = CONDITIONAL.is_match(&said.prose.lower)
            || Prose::new(said.lead)
                .has_any("or if when for in with without either neither one unless otherwise")
            || !param.is_required && has_operations(subject)
            || !said.is_own && (namesakes.count() > 1 || said.lead.contains(": "));
        (!is_doubtful).then(|| (said.place(), said.prose.text[found.span()].to_owned()))
    };
    let in_list = || {
        let prose = Some(&subject.description).filter(|prose| prose.text.contains(param.name))?;
        let list = lists
            .matches(&prose.lower)
            .find(|list| is_listed(subject, param, list))?;
        Some((Place::DESCRIPTION, prose.text[list.span()].to_owned()))
    };
    // As in "If no `sortField` is given".
    let in_absence = |said: Statement<'_, '_>| {
        let is_absent = param.is_required
            && !said.is_own
            && ABSENT.surround(
                said.lead.trim_end_matches(['`', '\'', '"']),
                said.prose.text,
            );
        is_absent.then(|| (said.place(), param.name.to_owned()))
    };
    let in_passing = || {
        let text = Some(subject.description.text)
            .filter(|it| param.is_required && param.is_top_level() && it.contains("ptional"))?;
        mentions(text).find(|it| it.name == param.name && it.is_in(&OPTIONAL_BEFORE))?;
        Some((Place::DESCRIPTION, param.name.to_owned()))
    };
    let (place, words) = param
        .statements()
        .find_map(in_statement)
        .or_else(in_list)
        .or_else(in_passing)
        .or_else(|| param.statements().find_map(in_absence))?;
    let is_excused = if param.is_required {
        // A strict schema requires every property, and takes `null` for one that is left out.
        schema::accepted_types(&subject.tool.input_schema, param.schema)
            .is_some_and(|types| types.contains(&"null"))
    } else {
        let conditions = ["anyOf", "oneOf", "allOf", "if", "dependentRequired"];
        conditions
            .iter()
            .any(|keyword| param.owner.get(keyword).is_some())
    };
    (!is_excused).then(|| {
        let message = format!("the text calls `{}` {said_to_be}", excerpt(param.name));
        Finding::new(place, message, help)
            .on_words(words.trim_matches(|c: char| !c.is_alphanumeric()))
            .about(param.path())
    })
}

/// True for a tool whose texts may speak of one `action` at a time.
fn has_operations(subject: &Subject<'_>) -> bool {
    subject
        .arguments()
        .any(|it| it.is_selector() && it.choices().len() > 1)
}

/// An optional parameter whose text tells the model never to leave it out.
fn demanded(param: &Param<'_>) -> Option<Finding> {
    let prose = param.description.as_ref().filter(|_| !param.is_required)?;
    let found = DEMANDS.matches(&prose.lower).next()?;
    let is_conditional = Prose::new(found.clause()).has_any("if when unless either or");
    let message = "{} is optional, and its text says that it must be given";
    let help = "require it in the schema, or say when it is needed";
    (!is_conditional).then(|| param.finding(message, help).note())
}

/// True when a whole sentence lists nothing but parameters, this one among them.
fn is_listed(subject: &Subject<'_>, param: &Param<'_>, list: &Match<'_>) -> bool {
    let is_glue =
        |word: &&str| ["", "and", "the", "a", "an", "parameter", "parameters"].contains(word);
    let mut names = list
        .captured()
        .split([' ', ',', '`'])
        .filter(|word| !is_glue(word));
    let is_named = |param: &Param<'_>, name: &str| {
        param.is_top_level() && param.name.eq_ignore_ascii_case(name)
    };
    list.after()
        .chars()
        .next()
        .is_none_or(|next| ".;\r\n".contains(next))
        && names.clone().any(|name| is_named(param, name))
        && names.all(|name| subject.params.iter().any(|other| is_named(other, name)))
}

/// False where the words may be about one field of an object, or one clause of a query.
fn is_about_whole(param: &Param<'_>, found: &Match<'_>) -> bool {
    let before = found.before();
    let is_last = found.after().trim_matches(['.', ' ']).is_empty()
        && (!before.contains([':', '\n', '{']) || found.text().starts_with('.'));
    let is_simple = !param.has_type("object")
        && !param.has_type("array")
        && !before.contains(['\n', '{'])
        && before.matches(':').count() < 2;
    // Brackets in the middle of a longer text belong to their own sentence.
    let is_aside = found.text().starts_with('(') && before.contains(". ");
    before.is_empty() || is_last || is_simple && !is_aside
}
