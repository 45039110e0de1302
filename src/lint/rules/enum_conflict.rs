mod actions;

use foldhash::HashSet;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::claims;
use crate::lint::finding::{Finding, excerpt, listing};
use crate::lint::params::{Param, Statement};
use crate::lint::prose::{Class, Phrases, Prose, stem};
use crate::lint::schemas::spelling;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "enum-conflict",
    severity: Severity::Warning,
    summary: "The text offers a value that the `enum` refuses",
    why: "The model sends the value that it read about, and the call is refused. The rule reads \
          lists of values, quoted examples and stated defaults. It also speaks when a list that \
          claims to be complete leaves out a value of the `enum`. Another letter case is a note, \
          and so is an action in the tool's description that no `enum` or `const` has. \
          A value with a stray space at either end is reported too.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status:
      type: string
      description: One of draft, open or late.
      enum: [draft, open, overdue]
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status:
      type: string
      description: Which invoices to list.
      enum: [draft, open, overdue]
",
    check: Check::Param(|subject, param| {
        check(subject, param).or_else(|| actions::check(subject, param))
    }),
};

static DEFAULT: Phrases = Phrases::new("default");
const MOST_COMPARED: usize = 64;

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let mut texts = param.choices().iter().filter_map(|it| it.as_str());
    if let Some(value) = texts.find(|it| it.trim() != *it && it.contains(char::is_alphanumeric)) {
        let message = format!(
            "the `enum` of {{}} has white space before or after `{}`",
            excerpt(value.trim())
        );
        return Some(param.finding(&message, "remove the white space"));
    }
    param.choices().first().and(param.statements().next())?;
    let choices: Vec<String> = param
        .choices()
        .iter()
        .filter(|choice| !choice.is_null())
        .map(spelling)
        .collect();
    let allowed: HashSet<String> = choices.iter().map(|choice| claims::plain(choice)).collect();

    let is_allowed = |value: &str| allowed.contains(&claims::plain(value));
    // "ascending" beside `asc` is a gloss, and a parameter's name is no value.
    let is_excused = |value: &str, is_quoted: bool| {
        let word = claims::plain(value);
        let is_gloss = !is_quoted
            && allowed.iter().any(|choice| {
                !choice.is_empty() && (word.contains(choice.as_str()) || choice.contains(&word))
            });
        is_gloss
            || !is_quoted
                && Class::of(stem(&word)).is(Class::FUNCTION | Class::USE)
                && !matches!(word.as_str(), "all" | "any" | "both")
            || matches!(word.as_str(), "" | "null")
            || !is_quoted && matches!(word.as_str(), "omit" | "omitted" | "leave" | "unset")
            || value.contains('=')
            || value.starts_with(|c: char| c.is_ascii_digit())
                && allowed
                    .iter()
                    .all(|it| !it.contains(|c: char| c.is_ascii_digit()))
            || subject.params.iter().any(|other| other.name == value)
            || subject.server.has_tool(value)
    };
    let refused_default = |said: Statement<'_, '_>| {
        let stated = DEFAULT.matches(&said.prose.lower).next()?;
        let value = stated.captured().trim_matches(['"', '\'', '`', '.']);
        let is_whole = stated.captured().ends_with('.')
            || stated
                .after()
                .chars()
                .next()
                .is_none_or(|it| ").,".contains(it));
        let is_value =
            is_whole && !Prose::new(value).has(Class::EMPTY) && !is_excused(value, false);
        let message = format!(
            "the text gives {{}} the default `{}`, which its `enum` lacks",
            excerpt(value)
        );
        (is_value && !is_allowed(value))
            .then(|| param.finding(&message, "make the two agree").note())
    };
    // The tool's description may mean another parameter of this name.
    let is_unique = || {
        subject
            .params
            .iter()
            .filter(|it| it.name == param.name)
            .count()
            == 1
    };
    let mut statements = param.statements().filter(|said| said.is_own || is_unique());
    let conflict = statements.find_map(|said| {
        let offers = claims::offers(said.prose);
        offers.iter().take(MOST_COMPARED).find_map(|offer| {
            let known = offer
                .values
                .iter()
                .filter(|value| is_allowed(value))
                .count();
            let refused: Vec<&str> = offer
                .values
                .iter()
                .copied()
                .filter(|value| !is_allowed(value))
                .take(MOST_COMPARED)
                .filter(|value| !is_excused(value, offer.is_quoted))
                .collect();
            let is_about_values = match (offer.is_quoted, offer.is_announced) {
                (true, true) => true,
                (true, false) | (false, true) => {
                    known >= 1
                        || offer.is_closed
                            && offer.values.len() >= 2
                            && allowed
                                .iter()
                                .all(|choice| choice.len() > 2 && choice.parse::<f64>().is_err())
                }
                (false, false) => known >= 2 && known >= refused.len() * 2,
            };
            let name = excerpt(param.name);
            let message = if is_about_values && !refused.is_empty() {
                format!(
                    "the text offers {}, which the `enum` of `{name}` refuses",
                    listing(&refused)
                )
            } else if offer.is_closed
                && (2..=MOST_COMPARED).contains(&choices.len())
                && known >= 2
                && known == offer.values.len()
            {
                let unsaid: Vec<&String> = choices
                    .iter()
                    .filter(|choice| {
                        !claims::plain(said.prose.text).contains(&claims::plain(choice))
                    })
                    .collect();
                unsaid.first()?;
                format!(
                    "the text's list of values for `{name}` leaves out {}",
                    listing(&unsaid)
                )
            } else if known >= 2 && offer.values.iter().all(|it| is_other_case(it, &choices)) {
                let message = "the text spells the values of {} in another case than its `enum`";
                return Some(
                    param
                        .finding(message, "spell them as the `enum` does")
                        .note(),
                );
            } else {
                return None;
            };
            let help = format!("make the two agree; the `enum` has {}", listing(&choices));
            Some(
                Finding::new(said.place(), message, help)
                    .on_words(refused.first().unwrap_or(&offer.words))
                    .about(param.path()),
            )
        })
    });
    conflict.or_else(|| param.statements().find_map(refused_default))
}

fn is_other_case(value: &str, choices: &[String]) -> bool {
    let mut alike = choices.iter().filter(|it| it.eq_ignore_ascii_case(value));
    alike.clone().count() > 0 && alike.all(|choice| choice != value)
}
