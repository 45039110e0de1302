mod unexplained;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::claims;
use crate::lint::finding::Finding;
use crate::lint::params::{Param, Statement};
use crate::lint::prose::{Class, Phrases, WordList, mentions};
use crate::lint::schemas::spelling;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "enum-missing",
    severity: Severity::Warning,
    summary: "A choice has no values",
    why: "For a `type`, `mode` or `status` with no `enum`, list or example, the model has to guess \
          the spelling of a value. It is a note when the parameter is optional or a number, when \
          the text gives only some of the values, and when nothing explains values that are codes, \
          grades such as `basic` and `advanced`, or as alike as `wait` and `waiting`.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status: { type: string, description: Which invoices to list. }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status: { type: string, description: Which invoices to list., enum: [draft, open] }
",
    check: Check::Param(check),
};

/// Names that are often those of a choice, beside the ones that nearly always are.
static LIKELY: WordList = WordList::new(
    "model provider engine platform voice theme template layout variant tier plan size quality \
     resolution interval timeframe frequency metric dimension aggregation operator permission \
     privilege criteria gender stage by framework protocol policy effect transition orientation \
     side sport league genre event",
);
static CITES_ENUM: Phrases = Phrases::new("cites-enum");
static OPEN_ENDED: Phrases = Phrases::new("open-ended");

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    if has_bare_codes(subject, param) {
        let message = "the values of {} are codes, and nothing says what they mean";
        return Some(param.finding(message, "say what each stands for").note());
    }
    if !param.choices().is_empty() {
        return unexplained::check(subject, param);
    }
    param.statements().next()?;
    if param.is_free_text() && param.says(&CITES_ENUM) {
        let message = "the text of {} refers to an `enum` that it does not have";
        return Some(param.finding(message, "add the `enum`").note());
    }
    let is_texts = param.get("items").is_some_and(|it| it["type"] == "string");
    let is_code = param.is_number()
        && param.ends_with(
            "type kind mode status state category format strategy method algorithm role",
        );
    let is_open = param.is_free_text() || is_texts || is_code;
    let is_likely = param.is_named(&LIKELY)
        && (!param.ends_with("by") || param.words.has_any("sort order group"));
    let is_likely = is_likely
        || param.ends_with("field key column") && param.words.has_any("sort order group")
        || matches!(param.words.words[..], [.., kind, _] if LIKELY.has(&kind) && param.ends_with("name"));
    if !is_open
        || !param.names_choice() && !is_likely
        || param.says(&OPEN_ENDED)
        || param.has_any(&["examples", "const"])
        || !subject.arguments().any(|it| std::ptr::eq(it, param))
            && param.path().matches('.').count() > 1
    {
        return None;
    }
    let offers: Vec<_> = param
        .statements()
        .flat_map(|said| claims::offers(said.prose))
        .collect();
    let is_partial = |said: Statement<'_, '_>| said.prose.has_any("etc g eg example such like");
    if param.statements().any(is_partial) && offers.iter().all(|offer| !offer.is_closed) {
        let message = "{} has no `enum`, and the text gives only some of its values";
        let help = "add an `enum`, or say where the rest are listed";
        // Examples are the right way to describe a set that is large or keeps growing.
        let is_small = (param.names_choice() || param.ends_with("policy"))
            && !param.ends_with("category categories sort")
            && !param.words.has_any("file resource node");
        return is_small.then(|| param.finding(message, help).note());
    }
    let gives_values = |said: Statement<'_, '_>| {
        let text = said.prose.text;
        text.contains(['\n', '：', '（', '、', '，', '/'])
            || is_code
                && said
                    .prose
                    .words
                    .iter()
                    .filter(|it| it.class.is(Class::NUMBER))
                    .count()
                    > 1
            || !said.prose.may_be_english()
                && !text.is_ascii()
                && text.contains(|c: char| c.is_ascii_alphanumeric())
            || mentions(text).any(|mention| mention.is_identifier())
    };
    if offers.len() > 1
        || offers.iter().any(|it| it.values.len() > 1)
        || param.statements().any(gives_values)
    {
        return None;
    }
    // The tool's description may give the values without naming the parameter.
    let nearby = claims::offers(&subject.description);
    let is_of_values = |offer: &claims::Offer<'_>| {
        (offer.is_quoted || offer.is_bulleted || offer.is_closed)
            && offer.values.len() > 1
            && !offer
                .values
                .iter()
                .any(|value| subject.params.iter().any(|it| it.name == *value))
    };
    if nearby.iter().any(is_of_values)
        || subject
            .description
            .text
            .contains(&format!("{}=", param.name))
    {
        return None;
    }
    let is_sure = subject.is_english
        && param.is_choice()
        && param.is_required
        && param.is_top_level()
        && !param.shows_example()
        && !param
            .statements()
            .any(|said| said.prose.text.contains([':', '(']))
        && nearby
            .iter()
            .all(|offer| offer.words.contains(" and ") && !offer.is_quoted);
    let message = "nothing says which values {} takes";
    let help = "add an `enum`, or give examples if any text will do";
    Some(param.finding(message, help).note_unless(is_sure))
}

/// True for an `enum` of numbers or letters that no text mentions, or a bare list of letters.
fn has_bare_codes(subject: &Subject<'_>, param: &Param<'_>) -> bool {
    static LETTERS: Phrases = Phrases::new("letters");
    let is_code = |value: &serde_json::Value| spelling(value).len() == 1;
    let choices = param.choices();
    let is_mentioned = || {
        let mut texts = param
            .statements()
            .map(|said| said.prose)
            .chain([&subject.description]);
        let code = spelling(&choices[1]).to_lowercase();
        texts.any(|prose| prose.words.iter().any(|word| prose.word(word) == code))
    };
    match choices {
        [] => param.is_free_text() && param.says(&LETTERS),
        [_] => false,
        _ => {
            choices.iter().all(is_code)
                && !param.ends_with("axis version count rating")
                && !is_mentioned()
        }
    }
}
