use std::cell::LazyCell;

use foldhash::HashSet;

use super::{Check, Rule};
use crate::diagnostic::{Severity, closest};
use crate::lint::finding::{Finding, excerpt, listing};
use crate::lint::prose::{Class, Mention, Prose, mentions, stem};
use crate::lint::subject::{Subject, text_place};
use crate::schema::types;

pub static RULE: Rule = Rule {
    name: "unknown-param",
    severity: Severity::Warning,
    summary: "The text names a parameter that the tool does not have",
    why: "The model passes the argument that it read about, and the call is refused or the \
          argument is dropped. This is usually left over from a rename. The rule needs the text to \
          call the name a parameter, tell the reader to set it, or list it under `Args:`.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Set `max_results` to get fewer.
  parameters:
    limit: { type: integer, description: Most invoices to return. }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Set `limit` to get fewer.
  parameters:
    limit: { type: integer, description: Most invoices to return. }
",
    check: Check::Tool(check),
};

/// What frameworks pass to a handler, and docstrings list all the same.
const IMPLICIT: &[&str] = &[
    "ctx", "context", "self", "kwargs", "args", "none", "true", "false", "null",
];
const MOST_REPORTED: usize = 20;

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let root = &*subject.tool.input_schema;
    if root.get("properties").is_none()
        || root
            .get("additionalProperties")
            .is_some_and(|extra| extra != false)
            && subject.params.is_empty()
    {
        return;
    }
    let vocabulary = LazyCell::new(|| subject.vocabulary());
    // The keys of a free-form object are documented in prose alone.
    let has_free_form = LazyCell::new(|| {
        subject.schemas.iter().any(|schema| {
            schema.is_input
                && !schema.pointer.is_empty()
                && schema.get("properties").is_none()
                && types(schema.value).any(|name| name == "object")
        })
    });
    let listed = listed_arguments(subject)
        .into_iter()
        .map(|mention| (mention, None, true));
    let named = subject
        .mentions()
        .filter(|(mention, _)| is_called_parameter(mention) || is_to_be_set(mention))
        .map(|(mention, param)| (mention, param, false));
    // "The project parameter" is a fair way to speak of `project_id`.
    let is_spelt_out = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_lowercase())
            && subject
                .params
                .iter()
                .any(|param| param.words.words.len() > 1 && param.words.has_stem(stem(word)))
    };
    let mut reported = HashSet::default();
    for (mention, param, is_listed) in listed.chain(named) {
        let name = mention.name;
        if vocabulary.contains(name)
            || subject
                .params
                .iter()
                .any(|param| is_same_name(param.name, name))
            || !is_listed && !mention.is_quoted() && is_spelt_out(name)
            || IMPLICIT.contains(&name.to_lowercase().as_str())
            || subject.server.has_tool(name)
            || reported.len() == MOST_REPORTED
        {
            continue;
        }
        // In a parameter's own text, "pass `x`" usually offers a value.
        let is_setting =
            is_called_parameter(&mention) || matches!(mention.word_after(), "to" | "is");
        let is_own_value = !is_setting && param.is_some_and(|param| !param.has_type("boolean"));
        let is_foreign = !is_listed
            && (is_elsewhere(&mention)
                || *has_free_form && !is_called_parameter(&mention)
                || is_own_value
                || is_about_another(subject, &mention));
        if !is_foreign && reported.insert(name) {
            let names = || subject.params.iter().map(|param| param.name).take(200);
            let help = match closest(name, names()) {
                Some(near) => format!("did you mean `{near}`?"),
                None if subject.params.is_empty() => {
                    "add the parameter, or remove it from the text".to_owned()
                }
                None => format!(
                    "add it, or correct the text; the tool has {}",
                    listing(&names().collect::<Vec<_>>())
                ),
            };
            let message = format!(
                "the text names the parameter `{}`, which the tool does not have",
                excerpt(name)
            );
            found.push(
                Finding::new(text_place(param), message, help)
                    .on_words(name)
                    .about(name),
            );
        }
    }
}

/// The manuals of APIs with `PascalCase` fields often write them in `snake_case`.
fn is_same_name(own: &str, written: &str) -> bool {
    own.eq_ignore_ascii_case(written)
        || own.starts_with(char::is_uppercase)
            && own.eq_ignore_ascii_case(&written.replace('_', ""))
}

/// True for a word that gives a parameter's kind or place, and not its name.
fn is_qualifier(word: &str) -> bool {
    const KINDS: &str = "query url path type template function cli body header request search \
        filter pagination second third last next previous former latter remaining";
    KINDS.split(' ').any(|kind| kind == word)
}

fn is_called_parameter(mention: &Mention<'_>) -> bool {
    if mention.is_fragment() {
        return false;
    }
    if !mention.is_quoted() && !mention.is_identifier() {
        // A plain word needs all of "the region parameter".
        let is_word = || {
            !Class::of(stem(mention.name)).is(Class::EMPTY | Class::PLAIN)
                && !is_qualifier(mention.name)
                && !mention.name.ends_with("ed")
                && mention.name.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        return matches!(mention.word_after(), "parameter" | "param" | "argument")
            && matches!(mention.words_before().next(), Some("the" | "The"))
            && !mention.after.starts_with(" parameter of ")
            && is_word();
    }
    let is_noun = |word: &str| {
        ["parameter", "param", "argument", "arg"]
            .iter()
            .any(|noun| word.eq_ignore_ascii_case(noun))
    };
    // As in "call the variant with an `intent` parameter" or "a function of a single argument `x`".
    let words = mention
        .before
        .trim_end_matches(['`', '\'', '"'])
        .split_ascii_whitespace();
    let lead: Vec<&str> = words.rev().take(3).collect();
    if matches!(
        lead[..],
        ["a" | "an", "with", ..] | [_, "single", ..] | [_, "with", "created"]
    ) {
        return false;
    }
    let mut before = mention.words_before();
    is_noun(mention.word_after())
        || matches!(mention.word_after(), "option" | "flag")
            && (mention.is_identifier() || mention.before.ends_with("he `"))
        || before.next().is_some_and(is_noun) && !before.next().is_some_and(is_qualifier)
}

/// True for a name that starts as parameters do and as the fields of a result do not.
fn is_usual_parameter(name: &str) -> bool {
    const STARTS: &str = "limit offset page cursor sort filter fields max min since until include \
        exclude skip force dry verbose recursive overwrite show only";
    let words = Prose::new(name);
    let first = words.words.first().map(|word| words.word(word));
    STARTS.split(' ').any(|start| Some(start) == first)
}

/// True after "set", "pass" and the like.
fn is_to_be_set(mention: &Mention<'_>) -> bool {
    let is_in_backticks = mention.before.ends_with('`') && mention.is_quoted();
    let is_passed = || {
        mention.words_before().next().is_some_and(|verb| {
            ["pass", "set", "specify"]
                .iter()
                .any(|own| verb.eq_ignore_ascii_case(own))
        })
    };
    let is_given_value =
        mention.after.starts_with('=') && (is_usual_parameter(mention.name) || is_passed());
    if !(mention.is_identifier() || is_in_backticks || is_given_value)
        || mention.is_fragment()
        || mention.name.starts_with(char::is_uppercase)
    {
        return false;
    }
    let verb = mention
        .words_before()
        .find(|word| !matches!(*word, "the" | "a" | "an" | "optional"))
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_assigned = mention.after.starts_with('=')
        || mention.word_after() == "to"
            && (mention.is_identifier() || is_usual_parameter(mention.name));
    let ends_phrase = Class::of(stem(mention.word_after())).is(Class::FUNCTION | Class::USE)
        || mention.word_after().is_empty();
    match verb.as_str() {
        "set" | "setting" => true,
        "pass" | "passing" | "provide" | "specify" | "supply" | "give" | "omit" | "increase"
        | "lower" => {
            ends_phrase
                && (mention.is_identifier()
                    || is_given_value
                    || verb != "pass"
                    || mention.word_after() == "to")
        }
        "requires" | "takes" | "accepts" => {
            mention.name.ends_with("_id")
                || mention.name.ends_with("Id")
                || mention.words_before().next() == Some("optional")
        }
        "by" => is_in_backticks && is_usual_parameter(mention.name) && mention.is_identifier(),
        "in" | "as" => {
            is_in_backticks
                && (is_usual_parameter(mention.name)
                    || verb == "in" && mention.is_identifier() && mention.rest().starts_with('.'))
                && mention.words_before().take(6).any(|word| {
                    ["pass", "provide"]
                        .iter()
                        .any(|own| word.eq_ignore_ascii_case(own))
                })
        }
        "use" => {
            is_assigned
                && (mention.after.starts_with('=') || !Prose::new(mention.name).has(Class::ACTION))
        }
        "with" if mention.after.starts_with('=') => mention.words_before().take(4).any(|word| {
            ["call", "run", "invoke"]
                .iter()
                .any(|verb| word.eq_ignore_ascii_case(verb))
        }),
        "with" => {
            mention.is_identifier()
                && mention.before.ends_with('`')
                && mention.rest().starts_with('.')
                && !Prose::new(mention.name).has(Class::ACTION)
        }
        "if" | "when" | "unless" => {
            let state = mention.rest().strip_prefix(" is ").unwrap_or_default();
            let is = |states: &[&str]| states.iter().any(|own| state.starts_with(own));
            is(&["provided", "given", "omitted", "passed", "specified"])
                || is(&["set"]) && (mention.is_quoted() || is_usual_parameter(mention.name))
                || is(&["set to true", "set to false"])
                || is(&["true"]) && is_usual_parameter(mention.name)
        }
        _ => false,
    }
}

/// True for a field of the result, or a setting that the text has listed as an entry of its own.
fn is_elsewhere(mention: &Mention<'_>) -> bool {
    let rest = mention
        .rest()
        .trim_start()
        .trim_start_matches("parameter")
        .trim_start();
    let earlier = &mention.before[mention
        .before
        .floor_char_boundary(mention.before.len().saturating_sub(2048))..];
    [
        "from the re",
        "from the prev",
        "from the last",
        "from a prev",
        "from an earlier",
        "returned ",
        "in the re",
        "](",
        "in the `",
        "permission",
        "field when",
        "field in",
        "field of",
        "header",
        "propert",
    ]
    .iter()
    .any(|words| rest.starts_with(words))
        || earlier.contains(&format!("- {} (", mention.name))
}

/// True when the sentence names another tool or a function, whose parameter this may be.
fn is_about_another(subject: &Subject<'_>, mention: &Mention<'_>) -> bool {
    const REACH: usize = 200;
    let before = &mention.before[mention
        .before
        .floor_char_boundary(mention.before.len().saturating_sub(REACH))..];
    let after = &mention.after[..mention.after.floor_char_boundary(REACH)];
    let sentence = [before.rsplit(". ").next(), after.split(". ").next()];
    let mut names = sentence.into_iter().flatten().flat_map(mentions);
    let is_other_tool =
        |name: &str| name != subject.tool.name && subject.server.tools_by_name.contains_key(name);
    names.any(|other| {
        matches!(
            other.name,
            "function" | "endpoint" | "permission" | "environment"
        ) || (is_other_tool(other.name) || matches!(other.name, "tools" | "other"))
            && subject.server.knows(mention.name)
    })
}

/// The outermost entries under an `Args:` or `Parameters:` heading, and `:param` tags.
fn listed_arguments<'a>(subject: &Subject<'a>) -> Vec<Mention<'a>> {
    let (mut listed, mut is_inside, mut depth) = (Vec::new(), false, None);
    for line in subject.description.text.lines() {
        let indent = line.len() - line.trim_start().len();
        let bare = line.trim_matches([' ', '\t', '*', '#', ':']);
        if ["args", "arguments", "parameters", "params"]
            .iter()
            .any(|heading| bare.eq_ignore_ascii_case(heading))
        {
            (is_inside, depth) = (true, None);
        } else if line.trim_start().starts_with(":param ") {
            listed.extend(
                mentions(line)
                    .nth(1)
                    .filter(|mention| mention.after.starts_with(':')),
            );
        } else if is_inside && !bare.is_empty() {
            let first = mentions(line).next().filter(|mention| {
                mention.starts_line()
                    && mention.entry().is_some()
                    && !mention.name.starts_with(char::is_uppercase)
            });
            let depth = *depth.get_or_insert(indent);
            is_inside = indent > depth || indent == depth && first.is_some();
            listed.extend(first.filter(|_| indent == depth));
        }
    }
    listed
}
