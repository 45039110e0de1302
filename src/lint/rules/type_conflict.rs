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
          text that describes another type, as when it calls a string a list, is a note. So is \
          a description that speaks of one item when the tool takes only an array of them.",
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
static NAMES_TRUTH: Phrases = Phrases::new("names-truth");
static SAYS_NUMBER: Phrases = Phrases::new("says-number");
static SAYS_SEPARATED: Phrases = Phrases::new("says-separated");
static SAYS_THIRD_VALUE: Phrases = Phrases::new("says-third-value");
static SAYS_TYPE_TEXT: Phrases = Phrases::new("says-text");
static SHOWS_STRUCTURE: Phrases = Phrases::new("shows-structure");
static SAYS_JSON_TEXT: Phrases = Phrases::new("says-json-text");
static SAYS_ONE_OR_MANY: Phrases = Phrases::new("says-one-or-many");
static SHOWS_UNIT: Phrases = Phrases::new("shows-unit");
static OFFERS_NULL: Phrases = Phrases::new("offers-null");
static SAYS_JSON: Phrases = Phrases::new("says-json");
static SAYS_ENCODED: Phrases = Phrases::new("says-encoded");
static SPEAKS_OF_ONE: Phrases = Phrases::new("speaks-of-one");
static SPEAKS_OF_MANY: Phrases = Phrases::new("speaks-of-many");

const NUMBERS: &str = "limit count radius latitude longitude lat lng seconds minutes hours days";

/// Keywords, and the types that they apply to.
const KEYWORDS: [(&[&str], &[&str]); 4] = [
    (&["properties"], &["object"]),
    (&["items", "minItems", "maxItems"], &["array"]),
    (&["minimum", "maximum"], &["number", "integer"]),
    (&["pattern", "minLength", "maxLength"], &["string"]),
];

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    if is_unannounced_batch(subject, param) {
        let message = "the text speaks of one item, and the tool takes only the array {}";
        return Some(param.finding(message, "say that it takes several").note());
    }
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
    let is_text = param.is_free_text();
    let is_flag = || param.words.has_any("is has include enable") && param.says(&NAMES_TRUTH);
    let accepts_no_null = || {
        schema::accepted_types(&subject.tool.input_schema, param.schema)
            .is_some_and(|types| !types.contains(&"null"))
            && !param.has_any(&["nullable"])
    };
    let meant = match () {
        () if schema::types(param.inner).any(|it| it != own && it != "null") => return None,
        () if param.says(&OFFERS_NULL) && accepts_no_null() => "`null` as well",
        () if own == "array" && param.says(&SAYS_SEPARATED) => "one string with separators",
        () if own == "array" && param.says(&SAYS_ONE_OR_MANY) => "a single value as well",
        () if own == "object" && param.says(&SAYS_JSON_TEXT) => "a string of JSON",
        () if own == "boolean" && param.says(&SAYS_THIRD_VALUE) => {
            "other values than true and false"
        }
        () if param.is_number() && param.says(&SAYS_TYPE_TEXT) => "a string",
        () if !is_text => return None,
        () if param.says(&SAYS_JSON) => "JSON written inside it",
        () if param.says(&SHOWS_STRUCTURE) => "an array or an object",
        () if param.says(&SAYS_ARRAY) && !param.says(&SAYS_ENCODED) => {
            "several values, with no separator"
        }
        () if param.says(&SAYS_BOOLEAN) || is_flag() => "a boolean",
        () if param.says(&SHOWS_UNIT) || has_word_default(param) => return None,
        () if param.says(&SAYS_NUMBER)
            || param.statements().count() > 0 && param.ends_with(NUMBERS) =>
        {
            "a number"
        }
        () => return None,
    };
    let message = format!(
        "{{}} has the type `{}`, and its text describes {meant}",
        excerpt(own)
    );
    let help = "make the two agree: models make mistakes when they write one type inside another";
    Some(param.finding(&message, help).note())
}

/// True for the only parameter of a tool such as "Updates a label", when it is a list of labels.
fn is_unannounced_batch(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    let prose = &subject.description;
    let is_of_subject = || {
        let noun = subject.name.words.last();
        param.ends_with("items ids") || noun.is_some_and(|it| param.words.has_stem(it.stem))
    };
    param.is_required
        && param.is_top_level()
        && param.has_type("array")
        && subject.arguments().count() == 1
        && is_of_subject()
        && SPEAKS_OF_ONE.is_match(&prose.lower)
        && !subject.says(&SPEAKS_OF_MANY)
}

fn has_word_default(param: &Param<'_>) -> bool {
    let default = param.get("default").and_then(|it| it.as_str());
    default.is_some_and(|it| it.contains(char::is_alphabetic))
}
