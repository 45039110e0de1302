use super::range_conflict::measures;
use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::claims;
use crate::lint::finding::{Finding, Repair, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::Phrases;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "range-in-prose",
    severity: Severity::Warning,
    summary: "A bound is in the text, and not in the schema",
    why: "Only a `maximum` makes a client or the server refuse a larger number with a clear \
          message. The rule reads upper bounds and ranges of numbers. Recommendations and \
          examples are spared. A lower bound, or a bound on a length or on a number of items, \
          is a note.",
    bad: r#"
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer, description: "Most invoices to return, up to 100." }
"#,
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer, description: Most invoices to return., maximum: 100 }
",
    check: Check::Param(check),
};

static LOWER: Phrases = Phrases::new("lower-bound");
static CLAMPS: Phrases = Phrases::new("clamps");
static FIXED_LENGTH: Phrases = Phrases::new("fixed-length");

fn check(_: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    upper(param).or_else(|| {
        let is_open = param.is_number() && !param.has_any(&["minimum", "exclusiveMinimum", "enum"]);
        let message = "only the text gives {} a lower bound";
        (is_open && param.says(&LOWER)).then(|| param.finding(message, "add a `minimum`").note())
    })
}

fn upper(param: &Param<'_>) -> Option<Finding> {
    let keyword = match () {
        () if param.is_number() => "maximum",
        () if param.has_type("array") => "maxItems",
        () => "maxLength",
    };
    if param.has_any(&[keyword, "exclusiveMaximum", "enum", "const", "pattern"]) {
        return None;
    }
    // A length in the text of nested lists, or of named choices, is about something else.
    let is_flat =
        || param.choices().is_empty() && param.get("items").is_none_or(|it| it["type"] != "array");
    if keyword == "maxItems" && is_flat() && param.says(&FIXED_LENGTH) {
        let message = "only the text says how many items {} takes";
        return Some(
            param
                .finding(message, "add `minItems` and `maxItems`")
                .note(),
        );
    }
    param.statements().find_map(|said| {
        let mut stated = claims::bounds(said.prose);
        // The largest value of an integer type is no bound that a call would meet.
        stated.retain(|bound| bound.is_upper && bound.number < 2e9 && measures(keyword, bound));
        // Several bounds are for several cases.
        let bound = stated
            .first()
            .filter(|first| stated.iter().all(|it| it.number == first.number))?;
        let (name, most) = (excerpt(param.name), bound.number);
        let message = format!("only the text bounds `{name}` at {most}");
        let words =
            said.prose.text[bound.found.span()].trim_matches(|c: char| !c.is_alphanumeric());
        let finding = Finding::new(
            said.place(),
            message,
            format!("add a `{keyword}` to its schema"),
        );
        let finding = finding.on_words(words).about(param.path()).note_unless(
            param.is_number()
                && !param.says(&CLAMPS)
                && !param.ends_with("id")
                && !bound.found.clause().trim_start().starts_with("for "),
        );
        // With a unit after it, the number may not be the one that the schema needs.
        Some(
            match bound
                .found
                .after()
                .trim_start()
                .starts_with(char::is_alphabetic)
            {
                true => finding,
                false => finding.repair(Repair::Add(param.place(), keyword, most.to_string())),
            },
        )
    })
}
