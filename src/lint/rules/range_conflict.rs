use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::claims::{self, Bound};
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "range-conflict",
    severity: Severity::Warning,
    summary: "The text names other bounds than the schema",
    why: "A model that reads \"up to 500\" sends 500, and the call is refused. Bounds on numbers, \
          on the length of text and on the number of items are compared wherever the schema has \
          one.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return, up to 500.
      maximum: 100
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit:
      type: integer
      description: Most invoices to return.
      maximum: 100
",
    check: Check::Param(check),
};

/// The keywords that bound a number, a length and a count: the lower ones, then the upper ones.
const KEYWORDS: [&[&str]; 2] = [
    &["minimum", "exclusiveMinimum", "minLength", "minItems"],
    &["maximum", "exclusiveMaximum", "maxLength", "maxItems"],
];

fn check(_: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    [true, false].into_iter().find_map(|is_upper| {
        let mut keywords = KEYWORDS[usize::from(is_upper)].iter();
        let (keyword, actual) =
            keywords.find_map(|keyword| Some((*keyword, param.get(keyword)?.as_f64()?)))?;
        param.statements().find_map(|said| {
            let mut stated = claims::bounds(said.prose);
            stated.retain(|bound| bound.is_upper == is_upper && measures(keyword, bound));
            let agrees = |bound: &Bound<'_>| {
                let is_open = keyword.starts_with("exclusive")
                    || ["than", "below", "under", "above"]
                        .iter()
                        .any(|word| bound.found.text().contains(word));
                is_open && (bound.number - actual).abs() <= 1.0
                    || claims::is_same_amount(bound.number, bound.found.after(), actual)
                    // Libraries write the largest safe integer for "no bound", and 0 often means "unset".
                    || actual.abs() >= 2e9
                    || actual == 0.0 && bound.number == 1.0
            };
            let Bound { number, found, .. } =
                stated.first().filter(|_| !stated.iter().any(agrees))?;
            let name = excerpt(param.name);
            let message =
                format!("the text bounds `{name}` at {number}, and its `{keyword}` is {actual}");
            let help = "correct one of the two, or leave the bound to the schema alone";
            let words = said.prose.text[found.span()].trim_matches(|c: char| !c.is_alphanumeric());
            Some(
                Finding::new(said.place(), message, help)
                    .on_words(words)
                    .about(param.path()),
            )
        })
    })
}

/// True when a stated bound is on what `keyword` bounds, and not on something else.
pub(super) fn measures(keyword: &str, bound: &Bound<'_>) -> bool {
    let after = bound.found.after().trim_start();
    let unit = after.split([',', '.', ';', ')']).next().unwrap_or_default();
    let is_length = unit.split(' ').take(2).any(|word| word.starts_with("char"))
        || bound.found.clause().contains("length");
    if keyword.ends_with("Length") {
        is_length
    } else if keyword.ends_with("Items") {
        let is_size = ["second", "word", "byte", "kb", "mb"]
            .iter()
            .any(|word| unit.contains(word));
        !(is_length || is_size || bound.is_in_range && unit.is_empty())
    } else {
        !unit.starts_with(['=', ':', '-', '/'])
            && !["for ", "decimal", "digit"]
                .iter()
                .any(|it| unit.starts_with(it))
    }
}
