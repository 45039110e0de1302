use serde_json::Value;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::claims;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Match, Phrases, Prose};
use crate::lint::schemas::spelling;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "default-conflict",
    severity: Severity::Warning,
    summary: "The text names another default than the schema",
    why: "The model believes the text and the server follows the schema, so leaving the argument \
          out does something unexpected. The parameter's own description is read, and what the \
          tool's says of it. A promise of \"all\" results beside a default limit, with no way to \
          get the rest, is a note.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return. Defaults to 10.
      default: 50
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return.
      default: 50
",
    check: Check::Param(check),
};

static STATED: Phrases = Phrases::new("default");
static PROMISES_ALL: Phrases = Phrases::new("promises-all");
static HIDDEN: Phrases = Phrases::new("default-not-empty");
static STATED_FIRST: Phrases = Phrases::new("default-first");
static STATED_AFTER_NAME: Phrases = Phrases::new("default-after-name");

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    if cuts_short(subject, param) {
        let message = "the text promises all results, but {} has a default and there is no paging";
        let help = "say how many come back and how to get the rest";
        return Some(param.finding(message, help).note());
    }
    if let Some(stated) = stated_beyond_maximum(param) {
        let message =
            format!("the text gives {{}} the default {stated}, which its `maximum` refuses");
        return Some(param.finding(&message, "correct one of the two").note());
    }
    if param.get("default").is_some_and(|value| value == "") && param.says(&HIDDEN) {
        let message = "the text gives {} a default that is not the schema's empty string";
        return Some(param.finding(message, "remove the schema's default").note());
    }
    let default = param.get("default").filter(|value| {
        !value.is_null() && !value.is_array() && !value.is_object() && *value != ""
    })?;
    if is_outside_range(param, default) {
        let message = format!("the default of {{}}, {default}, is outside the range in its text");
        return Some(
            param
                .finding(&message, "say what the default means, or remove it")
                .note(),
        );
    }
    param.statements().find_map(|said| {
        let lower = &said.prose.lower;
        let lead = said.lead.trim_matches([' ', ',', '`']);
        let is_led = ["by default", "the default"]
            .iter()
            .any(|words| lead.eq_ignore_ascii_case(words));
        let led = is_led
            .then(|| STATED_AFTER_NAME.matches(lower))
            .into_iter()
            .flatten();
        let stated = STATED
            .matches(lower)
            .chain(STATED_FIRST.matches(lower))
            .chain(led);
        let verdicts: Vec<(Match<'_>, bool)> = stated
            .filter_map(|found| agrees(param, default, &found).map(|agrees| (found, agrees)))
            .collect();
        // Several defaults are for several cases, and one that agrees is enough.
        let (found, _) = verdicts
            .first()
            .filter(|_| verdicts.iter().all(|(_, agrees)| !agrees))?;
        let (claimed, actual) = (
            &said.prose.text[found.value()],
            excerpt(&default.to_string()),
        );
        let message = format!(
            "the text gives `{}` the default {}, and the schema {actual}",
            excerpt(param.name),
            excerpt(claimed.trim_end_matches(['.', ',']))
        );
        Some(
            Finding::new(
                said.place(),
                message,
                "correct one of the two, or leave the default to the schema alone",
            )
            .on_words(&said.prose.text[found.span()])
            .about(param.path()),
        )
    })
}

/// A default that only the text gives, if no call could send it.
fn stated_beyond_maximum(param: &Param<'_>) -> Option<f64> {
    let most = param
        .get("maximum")?
        .as_f64()
        .filter(|_| !param.has_any(&["default"]))?;
    let found = STATED.matches(&param.description.as_ref()?.lower).next()?;
    let stated = claims::number(found.captured().trim_end_matches('.'))?;
    (stated > most).then_some(stated)
}

/// True for a default limit on a tool that says that it returns everything.
fn cuts_short(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    let is_limit = |it: &Param<'_>| {
        it.ends_with("limit") || it.name.starts_with("max") && it.ends_with("results items count")
    };
    let pages = |it: &Param<'_>| {
        it.words
            .has_any("page offset cursor skip start after before token next from since")
    };
    is_limit(param)
        && subject
            .params
            .iter()
            .find(|it| is_limit(it))
            .is_some_and(|it| std::ptr::eq(it, param))
        && PROMISES_ALL.is_match(&subject.description.lower)
        && (param.get("default").and_then(Value::as_f64) > Some(0.0)
            || param.statements().any(|said| {
                let mut stated = STATED.matches(&said.prose.lower);
                stated.any(|it| claims::number(it.captured().trim_end_matches('.')) > Some(0.0))
            }))
        && !subject.description.has_any("limit max maximum")
        && !subject.params.iter().any(pages)
}

/// True for a number that the one range in a text leaves out, and that no text explains.
fn is_outside_range(param: &Param<'_>, default: &Value) -> bool {
    let Some(number) = default.as_f64() else {
        return false;
    };
    let is_outside = |prose: &Prose<'_>| match &claims::bounds(prose)[..] {
        [low, high]
            if low.is_in_range
                && !low
                    .found
                    .after()
                    .trim_start()
                    .starts_with(|c: char| c.is_alphabetic() || c == '%') =>
        {
            !(low.number..=high.number).contains(&number)
        }
        _ => false,
    };
    let explains = |prose: &Prose<'_>| {
        prose.has_any("default")
            || prose
                .words
                .iter()
                .any(|it| prose.word(it).parse() == Ok(number.abs()))
    };
    !param.statements().any(|it| explains(it.prose))
        && param.statements().any(|it| is_outside(it.prose))
}

/// Whether a stated default is the schema's. `None` when the words are not a value of its kind.
fn agrees(param: &Param<'_>, default: &Value, found: &Match<'_>) -> Option<bool> {
    let written = found.captured();
    let value = written.trim_matches(['"', '\'', '`']);
    let is_quoted = value.len() < written.len();
    let value = if is_quoted {
        value
    } else {
        value.trim_end_matches(['.', ','])
    };
    let ends_there = written.ends_with('.')
        || found.value().end < found.span().end
        || [" is used", " is assumed", " applies", " will be used"]
            .iter()
            .any(|words| found.after().starts_with(words))
        || found
            .after()
            .trim_start_matches(' ')
            .chars()
            .next()
            .is_none_or(|next| ")].,;\n".contains(next));
    let next_word = found
        .after()
        .trim_start()
        .split(' ')
        .next()
        .unwrap_or_default();
    if matches!(next_word, "for" | "on" | "in" | "with") && !ends_there {
        return None;
    }
    match default {
        Value::Bool(actual) => match value {
            "true" | "enabled" | "on" | "yes" if value == "true" || ends_there => Some(*actual),
            "false" | "disabled" | "off" | "no" if value == "false" || ends_there => Some(!*actual),
            _ => None,
        },
        // A range, or a unit in another language.
        Value::Number(_)
            if found.after().trim_start().starts_with(|c: char| {
                c == '-' || c.is_alphabetic() && !c.is_ascii() || c == '–'
            }) =>
        {
            None
        }
        // As in "0 for the default of 100".
        Value::Number(actual)
            if found
                .clause()
                .trim_start()
                .starts_with(&format!("{actual} ")) =>
        {
            Some(true)
        }
        Value::Number(actual) => Some(claims::is_same_amount(
            claims::number(value)?,
            found.after(),
            actual.as_f64()?,
        )),
        Value::String(actual) => {
            let is_choice = param
                .choices()
                .iter()
                .any(|choice| claims::plain(&spelling(choice)) == claims::plain(value));
            let is_announced = !found.clause().contains(&format!("default {value}"))
                || found.before().ends_with(['(', '[']);
            // A bare word may be a gloss, as "English" is for `en`.
            let is_gloss = claims::plain(value).starts_with(&claims::plain(actual))
                || Prose::new(value).has(Class::EMPTY | Class::PLAIN)
                || matches!(value, "none" | "empty" | "null" | "today" | "now");
            let is_bare_value = is_announced
                && ends_there
                && !is_gloss
                && param.choices().is_empty()
                && value.parse::<f64>().is_ok() == actual.parse::<f64>().is_ok()
                && (actual.len() > 2 || value.len() == actual.len())
                && actual.is_ascii();
            let is_value = is_quoted || is_choice || is_bare_value;
            (is_value || claims::plain(value) == claims::plain(actual)).then(|| {
                claims::plain(value) == claims::plain(actual)
                    || !is_choice
                        && claims::plain(found.clause()).contains(&claims::plain(actual))
                        && !is_quoted
            })
        }
        _ => None,
    }
}
