use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::claims::{self, Offer};
use crate::lint::finding::{Finding, Repair, excerpt, listing};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Phrases, Prose, Word};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "enum-in-prose",
    severity: Severity::Warning,
    summary: "A closed list of values is in the text, and not in an `enum`",
    why: "An `enum` lets the client hold the model to the list, and lets the server refuse \
          anything else with a clear message. The rule reads lists after words such as \"one \
          of\", and lists that stand alone in brackets or after a colon. Lists of examples, and \
          texts that allow other values, are spared. A list that is only probably of \
          values is a note.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    status:
      type: string
      description: Must be one of draft, open or overdue.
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
    check: Check::Param(check),
};

static CODE: Phrases = Phrases::new("code");
static TAKES_OTHERS: Phrases = Phrases::new("takes-other-values");
/// Parameters of these names hold free text, whatever a list in their description says.
const FREE: &str = "id ids name path file url uri query text content date time key filter code \
    expression sql src value currency chain language country locale symbol version region \
    bounds owner fields duration timeout";

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    if let Some(finding) = codes(param).or_else(|| operations(subject, param)) {
        return Some(finding);
    }
    let is_text_list = param.get("items").is_some_and(|items| {
        items["type"] == "string" && items.as_object().is_some_and(|map| map.len() == 1)
    });
    if !param.is_free_text() && !is_text_list {
        return None;
    }
    // A regular expression has alternatives too, and a comma after the name goes on a list of names.
    let mut statements = param
        .statements()
        .filter(|said| !said.prose.text.contains("/^") && !said.prose.text.starts_with(','));
    statements.find_map(|said| {
        let mut offers = claims::offers(said.prose);
        // "One of `file` or `url`" names parameters, and "(for get, delete)" the tool's actions.
        let is_parameter = |value: &&str| {
            let is_action =
                |it: &Param<'_>| it.is_selector() && it.choices().iter().any(|it| it == value);
            subject
                .params
                .iter()
                .any(|it| it.name == *value || is_action(it))
                || subject.server.has_tool(value) && value.contains(['_', '-'])
        };
        offers.retain(|offer| offer.values.len() >= 2 && !offer.values.iter().all(is_parameter));
        // In the tool's description, a later sentence is about something else.
        let first = said.prose.text.split(". ").next().unwrap_or_default();
        offers.retain(|offer| said.is_own || first.contains(offer.words));
        // Several lists are for several cases.
        let is_sure = matches!(&offers[..], [offer] if is_of_values(param, said.prose.text, offer)
            && (!is_text_list || offer.is_closed))
            && said.prose.may_be_english()
            && (offers[0].is_closed || !said.prose.has_any("example"))
            && !param.ends_with("path sql src interval window");
        let offer = offers.iter().find(|offer| {
            is_sure || may_be_values(param, offer) && !said.prose.text.contains('{')
        })?;
        if TAKES_OTHERS.is_match(&said.prose.lower) && !(is_text_list && offer.is_closed) {
            return None;
        }
        let message = format!("`{}` lists its values only in prose", excerpt(param.name));
        let help = format!("add an `enum` with {}", listing(&offer.values));
        let values = offer
            .values
            .iter()
            .map(|value| serde_json::Value::from(*value).to_string());
        let values = format!("[{}]", values.collect::<Vec<_>>().join(", "));
        let finding = Finding::new(said.place(), message, help).on_words(offer.words);
        let finding = finding.about(param.path());
        let place = param.place().join(if is_text_list { "/items" } else { "" });
        Some(match is_sure {
            true => finding.repair(Repair::Add(place, "enum", values)),
            false => finding.note(),
        })
    })
}

/// The values of an `action` or of a tool's one choice, as the heads of a list in its description.
fn operations(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let is_only_choice = || {
        subject
            .arguments()
            .filter(|it| it.is_choice())
            .map(|it| it.name)
            .eq([param.name])
    };
    let is_listed_itself = || {
        param
            .statements()
            .any(|said| !claims::offers(said.prose).is_empty())
    };
    if !param.is_free_text()
        || !param.is_selector() && !(param.is_choice() && is_only_choice())
        || is_listed_itself()
    {
        return None;
    }
    let is_parameter = |value: &&str| subject.params.iter().any(|it| it.name == *value);
    let is_deed = |value: &&str| Prose::new(value).has(Class::ACTION);
    let offer = claims::offers(&subject.description)
        .into_iter()
        .find(|it| {
            it.is_bulleted
                && it.values.len() > 1
                && (it.values.iter().any(is_deed) || !param.is_selector())
                && !it.values.iter().any(is_parameter)
        })?;
    let message = format!("`{}` lists its values only in prose", excerpt(param.name));
    let help = format!("add an `enum` with {}", listing(&offer.values));
    Some(
        Finding::new(param.place(), message, help)
            .on_key()
            .about(param.path())
            .note(),
    )
}

/// Numbers that each stand for a choice, as in "0: by road, 1: on foot".
fn codes(param: &Param<'_>) -> Option<Finding> {
    let is_open =
        (param.is_free_text() || param.is_number()) && !param.has_any(&["enum", "maximum"]);
    let prose = param
        .description
        .as_ref()
        .filter(|prose| is_open && prose.has(Class::NUMBER))?;
    let codes: Vec<&str> = CODE
        .matches(&prose.lower)
        .map(|found| found.captured())
        .filter(|code| code.len() <= 2)
        .collect();
    (codes.len() >= 3
        || codes.len() == 2 && (param.names_choice() || codes == ["0", "1"] || codes == ["1", "2"]))
    .then(|| {
        let message = format!("`{}` lists its codes only in prose", excerpt(param.name));
        let finding = Finding::new(
            param.description_place(),
            message,
            format!("add an `enum` with {}", listing(&codes)),
        );
        finding.about(param.path()).note()
    })
}

/// True for a list that is probably of all the values.
fn may_be_values(param: &Param<'_>, offer: &Offer<'_>) -> bool {
    let is_set_apart = offer.is_quoted || offer.is_framed || offer.is_closed || offer.is_bulleted;
    let is_clause = !offer.is_quoted && Prose::new(offer.words).has_any("null omitted when if");
    let is_default = |value: &&str| param.get("default").is_some_and(|it| it == value);
    let is_long = offer.is_quoted || offer.values.len() > 2 || offer.values.iter().any(is_default);
    let is_forms = offer.values.iter().any(|it| it.contains([':', '.', '/']));
    !offer.is_open
        && !is_clause
        && !is_forms
        && if param.names_choice() {
            is_set_apart || is_long || offer.words.contains(" or ")
        } else {
            is_set_apart
                && is_long
                && !param.ends_with(FREE)
                && !param.ends_with("body topic message")
        }
}

/// False for a list of the forms that a value may take, as in "(name or ID)".
fn is_of_values(param: &Param<'_>, text: &str, offer: &Offer<'_>) -> bool {
    let words = Prose::new(offer.words);
    let is_form = |word: &Word| {
        word.class
            .is(Class::TECHNICAL | Class::PLAIN | Class::FORMAT)
            || words.word(word).ends_with("name")
    };
    let is_of_forms = !offer.is_quoted
        && !param.is_choice()
        && (words.has_any("id uuid url path absolute yyyy string")
            || words.has_any("and") && (offer.values.len() == 2 || !offer.is_closed)
            || !offer.is_closed && offer.values.len() == 2 && words.words.iter().any(is_form));
    let default = param.get("default").and_then(|default| default.as_str());
    let has_default = default.is_none_or(|default| {
        default.is_empty()
            || offer
                .values
                .iter()
                .any(|value| value.eq_ignore_ascii_case(default))
    });
    let is_of_choice = param.is_choice()
        && !offer.is_open
        && (offer.is_quoted
            || offer.is_framed
            || offer.words.contains(" or ")
            || offer.values.len() > 2 && !words.has_any("and"));
    // A list in a later sentence is often about something else.
    let is_early = text
        .split(". ")
        .next()
        .is_some_and(|first| first.contains(offer.words));
    let stands_alone = is_early
        && offer.is_framed
        && !text.contains("notation")
        && !param.ends_with(FREE)
        && !offer.words.contains(['/', ':']);
    let is_about_unsetting = words.has_any("null omit empty") && offer.values.len() == 2;
    !is_about_unsetting
        && (offer.is_closed || is_of_choice || stands_alone)
        && !is_of_forms
        && has_default
}
