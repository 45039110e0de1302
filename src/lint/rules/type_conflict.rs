use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::Phrases;
use crate::lint::subject::Subject;
use crate::schema;

pub static RULE: Rule = Rule {
    name: "type-conflict",
    severity: Severity::Warning,
    summary: "A parameter's type disagrees with its keywords or its text",
    why: "Validators ignore a keyword that is meant for another type, such as `properties` on a \
          string, and Gemini refuses it. The model cannot tell which of the two to believe. A \
          string that its text calls a list, an object, a flag or a count is a note.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    address: { type: string, description: Where to post them., properties: { town: { description: Its town. } } }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    address: { type: object, description: Where to post them., properties: { town: { description: Its town. } } }
",
    check: Check::Param(check),
};

static SAYS_ARRAY: Phrases = Phrases::new("says-array");
static SAYS_BOOLEAN: Phrases = Phrases::new("says-boolean");
static SAYS_JSON: Phrases = Phrases::new("says-json");
static SAYS_ENCODED: Phrases = Phrases::new("says-encoded");

/// Keywords, and the types that they apply to.
const KEYWORDS: [(&[&str], &[&str]); 4] = [
    (&["properties"], &["object"]),
    (&["items", "minItems", "maxItems"], &["array"]),
    (&["minimum", "maximum"], &["number", "integer"]),
    (&["pattern", "minLength", "maxLength"], &["string"]),
];

fn check(_: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let own = schema::types(param.inner).next()?;
    let name = || excerpt(param.name);
    let is_set = |keyword: &&&str| {
        let value = param.inner.get(keyword);
        value.is_some_and(|value| value.as_object().is_none_or(|map| !map.is_empty()))
    };
    let foreign = KEYWORDS
        .iter()
        .filter(|(_, types)| !types.iter().any(|it| param.has_type(it)));
    if let Some(keyword) = foreign.flat_map(|(keywords, _)| *keywords).find(is_set) {
        let message = format!(
            "`{keyword}` does nothing on `{}`, whose type is `{}`",
            name(),
            excerpt(own)
        );
        let place = param.place().join(&format!("/{keyword}"));
        let finding = Finding::new(place, message, "correct the `type`, or remove the keyword");
        return Some(finding.on_key().about(param.path()));
    }
    let text = &param
        .description
        .as_ref()
        .filter(|_| param.is_free_text())?
        .lower;
    let meant = match () {
        () if SAYS_ARRAY.is_match(text) && !SAYS_ENCODED.is_match(text) => "an array",
        () if SAYS_BOOLEAN.is_match(text) && !param.shows_example() => "a boolean",
        () if param.ends_with("limit count") && text.contains("number of") => "a number",
        () if SAYS_JSON.is_match(text) => "a JSON object",
        () => return None,
    };
    let message = format!("`{}` is a string, and its text describes {meant}", name());
    let help = "give it that `type`: models make mistakes when they write one type inside another";
    Some(
        Finding::new(param.description_place(), message, help)
            .about(param.path())
            .at_most(Severity::Note),
    )
}
