use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Prose};
use crate::lint::score::shows_example;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "param-format",
    severity: Severity::Note,
    summary: "A date has no format, or a duration no unit",
    why: "A model that is not told will send \"next Monday\", or seconds where milliseconds are \
          meant. A `format`, a `pattern`, an example or a unit in the name or the text is enough.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    due_date:
      type: string
      description: Last day to include.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    due_date:
      type: string
      format: date
      description: Last day to include.
",
    check: Check::Param(check),
};

const UNITS: &str = "ms sec secs second millisecond milli microsecond nanosecond minute min mins \
    hour day week month year frame tick block beat sample";

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let lower = param.name.to_ascii_lowercase();
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| lower.ends_with(ending));
    let is_date = (lower.starts_with("date")
        || ends_with(&["date", "time", "timestamp", "_at", "deadline"])
            && !ends_with(&["update", "validate", "candidate", "runtime"]))
        && param.has_type("string")
        && param.choices().is_empty();
    let is_duration =
        ends_with(&["timeout", "duration", "delay", "interval", "ttl"]) && param.is_number();
    if !is_date && !is_duration
        || param.statements().next().is_none()
        || param.statements().any(|said| !said.prose.is_english())
    {
        return None;
    }
    let is_said = |test: &dyn Fn(&Prose<'_>) -> bool| {
        test(&subject.description) || param.statements().any(|said| test(said.prose))
    };
    let (fault, help) = if is_date {
        let is_stated = param.has_any(&["format", "pattern"])
            || shows_example(param)
            || is_said(&|prose| {
                prose.has_any("iso iso8601 rfc rfc3339 yyyy yyyymmdd hh unix epoch")
            })
            || param.statements().any(|said| said.prose.has(Class::NUMBER));
        (!is_stated).then_some((
            "a date or time with no format",
            "add `format: date` or `format: date-time`, or show an example",
        ))?
    } else {
        (!is_said(&|prose| {
            prose.has_any(UNITS) || prose.lower.contains("0ms") || prose.lower.contains("0s")
        }))
        .then_some((
            "a duration with no unit",
            "name the unit, as in \"in seconds\"",
        ))?
    };
    Some(
        Finding::new(
            param.place(),
            format!("`{}` is {fault}", excerpt(param.name)),
            help,
        )
        .on_key(),
    )
}
