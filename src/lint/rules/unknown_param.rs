mod promises;

use foldhash::HashSet;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt, listing};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Mention, Phrases, Prose, is_listed, mentions, stem};
use crate::lint::subject::{Subject, text_place};
use crate::schema;
use crate::text::closest;

pub static RULE: Rule = Rule {
    name: "unknown-param",
    severity: Severity::Warning,
    summary: "The text names a parameter that the tool does not have",
    why: "The model passes the argument that it read about, and the call is refused or the \
          argument is dropped. This is usually left over from a rename. The rule needs the text to \
          call the name a parameter, tell the reader to set it, or list it under `Args:`. Another \
          spelling in an example, and a promise of paging, a filter or a key with no parameter, \
          are notes.",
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

static CALLED_PARAMETER: Phrases = Phrases::new("called-parameter");
static SETS_PARAMETER: Phrases = Phrases::new("sets-parameter");
static NOT_A_PARAMETER: Phrases = Phrases::new("not-a-parameter");
/// What frameworks pass to a handler, and docstrings list all the same.
const IMPLICIT: &[&str] = &[
    "ctx", "context", "self", "kwargs", "args", "none", "true", "false", "null",
];
/// Words that give a parameter's kind or place, and not its name.
const KINDS: &str = "query url path type template cli body header search filter pagination second third \
    last next previous former latter remaining";
const MOST_REPORTED: usize = 20;

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    found.extend(misspelt(subject).or_else(|| promises::check(subject)));
    let root = &*subject.tool.input_schema;
    let takes_anything = root
        .get("additionalProperties")
        .is_some_and(|extra| extra != false);
    if root.get("properties").is_none() || takes_anything && subject.params.is_empty() {
        return;
    }
    let is_unknown = |name: &str| {
        !subject.has_name(name)
            && !subject.server.has_tool(name)
            && !IMPLICIT.contains(&name.to_lowercase().as_str())
    };
    let listed = listed_arguments(subject)
        .into_iter()
        .filter(|mention| is_unknown(mention.name));
    let named = subject.mentions().filter(|(mention, param)| {
        is_unknown(mention.name) && is_parameter(subject, mention, *param)
    });
    let mut reported = HashSet::default();
    let all = listed.map(|mention| (mention, None)).chain(named);
    for (Mention { name, .. }, param) in all
        .filter(|(it, _)| reported.insert(it.name))
        .take(MOST_REPORTED)
    {
        let names: Vec<&str> = subject
            .params
            .iter()
            .map(|param| param.name)
            .take(200)
            .collect();
        let help = match names.is_empty() {
            true => "add the parameter, or remove it from the text".to_owned(),
            false => format!(
                "add it, or correct the text; the tool has {}",
                listing(&names)
            ),
        };
        let message = format!(
            "the text names the parameter `{}`, which the tool does not have",
            excerpt(name)
        );
        let finding = Finding::new(text_place(param), message, help)
            .on_words(name)
            .about(name);
        found.push(finding.suggest(closest(name, names)));
    }
}

/// A parameter that an example gives in another case or number, as `gene=` for `genes`.
fn misspelt(subject: &Subject<'_>) -> Option<Finding> {
    let plain = |name: &str| stem(&name.to_ascii_lowercase().replace(['_', '-'], ""));
    let keys = subject.mentions().filter(|(it, _)| {
        let is_key = it.after.starts_with('=')
            || it.after.starts_with("\":")
            || it.is_identifier() && it.is_quoted()
            || it.name.contains('-')
                && it
                    .words_before()
                    .next()
                    .is_some_and(|it| is_listed(&it.to_lowercase(), "use set pass specify"));
        is_key && !it.is_fragment() && !subject.params.iter().any(|own| own.name == it.name)
    });
    keys.take(MOST_REPORTED).find_map(|(key, owner)| {
        let meant = plain(key.name);
        let param = subject.arguments().find(|it| plain(it.name) == meant)?;
        // The manuals of APIs with `PascalCase` fields often write them in `snake_case`.
        if param.name.starts_with(char::is_uppercase) && key.after.starts_with('`')
            || subject.server.knows(key.name)
        {
            return None;
        }
        let (written, name) = (excerpt(key.name), excerpt(param.name));
        let message = format!("the text writes `{written}`, and the parameter is `{name}`");
        let finding = Finding::new(text_place(owner), message, "").on_words(key.name);
        Some(finding.about(key.name).suggest(Some(param.name)).note())
    })
}

/// True when the text calls a name a parameter of this tool, or tells the reader to set it.
fn is_parameter(subject: &Subject<'_>, mention: &Mention<'_>, owner: Option<&Param<'_>>) -> bool {
    let name = mention.name;
    if mention.is_fragment() || name.starts_with(char::is_uppercase) {
        return false;
    }
    let is_code =
        mention.is_identifier() || mention.before.ends_with('`') || mention.after.starts_with('=');
    let is_named = if is_code || mention.is_quoted() {
        mention.is_in(&CALLED_PARAMETER)
            || is_code && may_set(subject, mention, owner) && mention.is_in(&SETS_PARAMETER)
    } else {
        // A plain word needs all of "the region parameter", which may also be short for `region_id`.
        mention
            .words_before()
            .next()
            .is_some_and(|word| word.eq_ignore_ascii_case("the"))
            && matches!(mention.word_after(), "parameter" | "param" | "argument")
            && !Class::of(stem(name)).is(Class::EMPTY | Class::PLAIN)
            && !KINDS.split(' ').any(|kind| kind == name)
            && !name.ends_with("ed")
            && !name.contains('-')
            && !subject
                .params
                .iter()
                .any(|param| param.words.has_stem(stem(name)))
    };
    is_named && !mention.is_in(&NOT_A_PARAMETER) && !is_of_another_tool(subject, mention)
}

/// False where "pass `x`" may offer a value, or a key of a free-form object.
fn may_set(subject: &Subject<'_>, mention: &Mention<'_>, owner: Option<&Param<'_>>) -> bool {
    let is_free_form = |param: &Param<'_>| {
        param.has_type("object") && schema::properties(param.inner).next().is_none()
    };
    let is_value =
        owner.is_some_and(|param| !param.has_type("boolean")) && mention.word_after() != "is";
    let is_call = mention
        .words_before()
        .next()
        .is_some_and(|word| word.eq_ignore_ascii_case("use"))
        && Prose::new(mention.name).has(Class::ACTION);
    // "If `x` is set" may speak of what another tool has set.
    let is_state = mention.word_after() == "is" && subject.server.knows(mention.name);
    !is_value
        && !is_call
        && !is_state
        && !subject
            .params
            .iter()
            .any(|param| is_free_form(param) || param.name == "key")
}

/// True when another tool has a parameter or a field of this name, and the sentence names a tool.
fn is_of_another_tool(subject: &Subject<'_>, mention: &Mention<'_>) -> bool {
    const REACH: usize = 200;
    let before = &mention.before[mention
        .before
        .floor_char_boundary(mention.before.len().saturating_sub(REACH))..];
    let after = &mention.after[..mention.after.floor_char_boundary(REACH)];
    let sentence = [before.rsplit(". ").next(), after.split(". ").next()];
    let is_other_tool = |name: &str| {
        matches!(name, "tools" | "other")
            || name != subject.tool.name && subject.server.tools_by_name.contains_key(name)
    };
    sentence
        .into_iter()
        .flatten()
        .flat_map(mentions)
        .any(|other| is_other_tool(other.name))
        && subject.server.knows(mention.name)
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
