use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::claims;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Match, Pattern};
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

static BOUNDS: Pattern = Pattern::new(
    r"( (\bbetween\s|\bfrom\s|\b(range|scale):?\s(of\s|is\s)?\[?|[(\[]|[,:;.]\s|^|\b
      (be|is|integer|number|value|values|scale|accepts)\s) (?<low>-?\d[\d,]*(\.\d+)?)
      (\s?(-|\.\.|~|(?u:–))\s?|\s(to|and|through)\s) (?<high>-?\d[\d,]*(\.\d+)?)
      | (\b(max|maximum|upper\s(limit|bound))(\s(value|allowed|length))*(\s(is|of))?[\s:=.]+
        | \b(up\sto|at\smost|no\s(more|greater|higher|larger|longer)\sthan|not\sexceed|cannot\s
        exceed|capped\sat|as\s(high|many|large)\sas|limited\sto|(the\s)?limit\s(is|of)|be\s
        (less\sthan(\sor\sequal\sto)?|below|under))\s | <=\s?
      | \(limit:?\s) (?<most>-?\d[\d,]*(\.\d+)?)
      | (\b(min|minimum|lower\s(limit|bound))(\s(value|allowed|length))*(\s(is|of))?[\s:=.]+
        | \b(at\sleast|no\s(less|fewer|smaller|shorter)\sthan|be\s
        ((greater|more)\sthan(\sor\sequal\sto)?|above))\s | >=\s?) (?<least>-?\d[\d,]*(\.\d+)?)
      | \b (?<cap>\d[\d,]*) \s(max|maximum|at\smost)\s*([.,)]|$)
      | (\bbe\s|[;,.]\s|\() (?<top>\d[\d,]*) \sor\s(less|fewer|lower)
      | (\bbe\s|[;,.]\s|\() (?<bottom>\d[\d,]*) \sor\s(more|greater|higher)
      | \b(in|range:?)\s\[ (?<from>-?\d+(\.\d+)?) ,\s? (?<to>-?\d+(\.\d+)?) \] )",
);

/// The schema's keywords for one kind of bound.
struct Measure {
    lower: [&'static str; 2],
    upper: [&'static str; 2],
}

const VALUE: Measure = Measure {
    lower: ["minimum", "exclusiveMinimum"],
    upper: ["maximum", "exclusiveMaximum"],
};
const LENGTH: Measure = Measure {
    lower: ["minLength"; 2],
    upper: ["maxLength"; 2],
};
const COUNT: Measure = Measure {
    lower: ["minItems"; 2],
    upper: ["maxItems"; 2],
};

fn check(_: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let measure = [&VALUE, &LENGTH, &COUNT]
        .into_iter()
        .find(|measure| param.has_any(&measure.lower) || param.has_any(&measure.upper))?;
    param
        .statements()
        .filter(|said| said.prose.has(Class::NUMBER))
        .find_map(|said| {
            let claims: Vec<Match<'_>> = BOUNDS
                .matches(&said.prose.lower)
                .filter(|found| is_about(measure, found))
                .collect();
            [
                (measure.upper, &["high", "most", "top", "to", "cap"][..]),
                (measure.lower, &["low", "least", "bottom", "from"]),
            ]
            .into_iter()
            .find_map(|(keywords, groups)| {
                let (keyword, actual) = keywords
                    .into_iter()
                    .find_map(|keyword| Some((keyword, param.get(keyword)?.as_f64()?)))?;
                let stated: Vec<(&Match<'_>, f64)> = claims
                    .iter()
                    .filter_map(|found| {
                        Some((
                            found,
                            claims::number(groups.iter().find_map(|group| found.group(group))?)?,
                        ))
                    })
                    .collect();
                let is_open = |found: &Match<'_>| {
                    keyword.starts_with("exclusive")
                        || ["than", "below", "under", "above"]
                            .iter()
                            .any(|word| found.clause().contains(word))
                };
                let agrees = |&(found, number): &(&Match<'_>, f64)| {
                    is_open(found) && (number - actual).abs() <= 1.0
                        || claims::is_same_amount(number, found.after(), actual)
                };
                // Schema libraries write the largest safe integer for "no bound", and 0 often means
                // "unset".
                let is_nominal = actual.abs() >= 2e9
                    || actual == 0.0 && stated.iter().all(|&(_, number)| number == 1.0);
                let (found, number) = stated
                    .first()
                    .filter(|_| !is_nominal && !stated.iter().any(agrees))?;
                let message = format!(
                    "the text bounds `{}` at {number}, and its `{keyword}` is {actual}",
                    excerpt(param.name)
                );
                let words =
                    said.prose.text[found.span()].trim_matches(|c: char| !c.is_alphanumeric());
                Some(
                    Finding::new(
                        said.place(),
                        message,
                        "correct one of the two, or leave the bound to the schema alone",
                    )
                    .on_words(words)
                    .about(param.path()),
                )
            })
        })
}

/// False for advice, for examples, and for numbers that measure something else.
fn is_about(measure: &Measure, found: &Match<'_>) -> bool {
    const ASIDES: [&str; 10] = [
        "recommend",
        "typical",
        "usual",
        "e.g",
        "example",
        "suggest",
        "ideal",
        "common",
        "best",
        "prefer",
    ];
    let unit = found
        .after()
        .trim_start()
        .split([',', '.', ';', ')'])
        .next()
        .unwrap_or_default();
    let is_length = unit.split(' ').take(2).any(|word| word.starts_with("char"))
        || found.clause().contains("length");
    let fits = match measure.upper[0] {
        "maxLength" => is_length,
        "maxItems" => {
            !is_length
                && !found.clause().contains("each ")
                && !["second", "word", "byte", "kb", "mb"]
                    .iter()
                    .any(|word| unit.contains(word))
                && (found.group("low").is_none() || !unit.is_empty())
        }
        _ => {
            !unit.starts_with(['=', ':', '-', '/'])
                && !unit.starts_with("for ")
                && !found.clause().trim_start().starts_with("each ")
        }
    };
    fits && !ASIDES.iter().any(|word| found.clause().contains(word))
}
