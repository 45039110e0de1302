use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Phrases, Prose};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "param-format",
    severity: Severity::Warning,
    summary: "A date has no format, an amount no unit, or an index no start",
    why: "A model that is not told will send \"next Monday\", seconds where milliseconds are \
          meant, or the item before the right one. A `format`, a `pattern`, a `minimum`, an \
          example, or a unit in the name or the text is enough. It is a note for a nested \
          parameter, for a colour, a phone number, a line or a row, and for a text that is not \
          in English.",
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

static INDEX_BASE: Phrases = Phrases::new("index-base");
const TIME_UNITS: &str = "ms sec secs second millisecond milli microsecond nanosecond minute min mins \
    hour day week month year frame tick block beat sample unix epoch";
const LENGTH_UNITS: &str =
    "m km metre meter kilometre kilometer mile feet foot pixel px point unit degree";

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    // In another language, a format or a unit would show as digits, Latin letters or brackets.
    let is_english = param.statements().all(|said| said.prose.may_be_english());
    let is_bare = |text: &str| {
        !text.contains(|c: char| c.is_ascii_alphanumeric() || "(（:：秒米分時时天".contains(c))
    };
    let can_judge = is_english || param.statements().all(|said| is_bare(said.prose.text));
    param
        .statements()
        .next()
        .filter(|_| can_judge && param.choices().is_empty())?;
    let in_own =
        |test: &dyn Fn(&Prose<'_>) -> bool| param.statements().any(|said| test(said.prose));
    let in_any = |test: &dyn Fn(&Prose<'_>) -> bool| subject.texts().any(|(prose, _)| test(prose));
    let lacks = |units: &str| {
        let counts = |prose: &Prose<'_>| {
            ["number of", "0ms", "0s"]
                .iter()
                .any(|it| prose.lower.contains(it))
        };
        !param.words.has_any(units)
            && !in_own(&|prose| prose.has_any(units) || counts(prose))
            && !subject.description.has_any(units)
    };
    let is_date = param.ends_with("date time timestamp datetime deadline")
        || param.ends_with("at since until before after")
            && in_own(&|prose| prose.has_any("date time timestamp"))
        || param.words.lower.starts_with("date");
    let (fault, help) = if is_date && param.is_free_text() {
        let names_format = |prose: &Prose<'_>| {
            ["iso", "rfc", "yyyy", "hh:", "unix", "epoch"]
                .iter()
                .any(|it| prose.lower.contains(it))
        };
        let is_stated = param.shows_example()
            || in_any(&names_format)
            || in_own(&|prose| prose.has(Class::NUMBER) || prose.has_any("id"));
        (!is_stated).then_some((
            "a date or time with no format",
            "add `format: date` or `format: date-time`, or show an example",
        ))?
    } else if param.is_free_text()
        && !param.shows_example()
        && !in_own(&|prose| {
            prose.has(Class::NUMBER | Class::FORMAT) || prose.has_any("format rgb css code")
        })
    {
        match () {
            () if param.ends_with("color colour") => (
                "a colour with no format",
                "show an example, such as #ff8800",
            ),
            () if param.ends_with("phone number") && in_own(&|prose| prose.has_any("phone")) => (
                "a phone number with no format",
                "name the format, such as E.164",
            ),
            () => return None,
        }
    } else if !param.is_number() {
        return None;
    } else if param.ends_with("timeout duration delay interval ttl timestamp") && lacks(TIME_UNITS)
    {
        ("a time with no unit", "name the unit, as in \"in seconds\"")
    } else if param.ends_with("radius distance")
        && !in_own(&|prose| prose.has(Class::NUMBER) || prose.has_any("corner border"))
        && lacks(LENGTH_UNITS)
    {
        (
            "a distance with no unit",
            "name the unit, as in \"in metres\"",
        )
    } else if param.ends_with("index idx line row col column")
        && !param.has_any(&["minimum", "exclusiveMinimum", "default"])
    {
        let is_stated = in_own(&|prose| INDEX_BASE.is_match(&prose.lower))
            || in_any(&|prose| prose.lower.contains("-based") || prose.lower.contains("-indexed"));
        (!is_stated).then_some((
            "an index that may start at 0 or at 1",
            "say which, or add a `minimum`",
        ))?
    } else {
        return None;
    };
    let finding = Finding::new(
        param.place(),
        format!("`{}` is {fault}", excerpt(param.name)),
        help,
    );
    Some(finding.on_key().about(param.path()).note_unless(
        param.is_top_level()
            && is_english
            && !param.ends_with("color colour phone number line row col column"),
    ))
}
