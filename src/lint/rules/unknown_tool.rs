use foldhash::HashSet;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::prose::{Class, Mention, Phrases, Prose, Word, is_listed};
use crate::lint::subject::{Server, Subject, text_place};
use crate::text::closest;

pub static RULE: Rule = Rule {
    name: "unknown-tool",
    severity: Severity::Warning,
    summary: "The text sends the model to a tool that does not exist",
    why: "The model tries the tool that it was told to use, fails, and often gives up. This is \
          usually left over from a rename. The rule needs the text to call the name a tool, or to \
          say \"use\" or \"call\" before a name that is built like those of the server's tools. A \
          tool that the text says is not always there, or one named without its prefix, is a note.",
    bad: "
- name: get_invoice
  description: Reads one invoice. Use search_invoices to find its number.
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    good: "
- name: get_invoice
  description: Reads one invoice. Use list_invoices to find its number.
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

static CALLED_TOOL: Phrases = Phrases::new("called-tool");
static LEADS_TO_TOOL: Phrases = Phrases::new("leads-to-tool");
static CALLS_THE_TOOL: Phrases = Phrases::new("calls-the-tool");
static NOT_A_TOOL: Phrases = Phrases::new("not-a-tool");
static MAY_BE_ABSENT: Phrases = Phrases::new("may-be-absent");
const MOST_REPORTED: usize = 20;
const MOST_COMPARED: usize = 200;

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    found.extend(shortened(subject));
    let (server, mut reported) = (subject.server, HashSet::default());
    for (mention, param) in subject.mentions() {
        let name = mention.name;
        let has_shape =
            mention.is_identifier() || name.contains('-') && name.starts_with(char::is_lowercase);
        let is_called = || {
            mention.word_after() == "tool"
                && is_action(server, name)
                && mention.is_in(&CALLS_THE_TOOL)
        };
        if !has_shape && !mention.is_quoted() && !is_called()
            || mention.is_fragment()
            || name.ends_with(['_', '-'])
            || server.has_tool(name)
            || subject.has_name(name)
            || reported.len() == MOST_REPORTED
        {
            continue;
        }
        let looks_like_tool =
            has_shape && (is_built_like_tool(server, name) || has_old_prefix(server, name));
        // In a parameter's text, `Use 'some_value'` offers a value.
        let is_value = param.is_some()
            && mention.before.ends_with(['\'', '"'])
            && !matches!(mention.word_after(), "first" | "instead");
        let is_tool = is_called()
            || (is_code(&mention) || looks_like_tool) && mention.is_in(&CALLED_TOOL)
            || looks_like_tool && !is_value && mention.is_in(&LEADS_TO_TOOL) && !server.knows(name);
        if is_tool && !mention.is_in(&NOT_A_TOOL) && reported.insert(name) {
            let others = server
                .names
                .iter()
                .take(MOST_COMPARED)
                .map(|other| other.text);
            let near = closest(name, others.filter(|other| *other != subject.tool.name));
            let message = format!(
                "the text names the tool `{}`, which this server does not have",
                excerpt(name)
            );
            let help = "name one of this server's tools, or say which server has this one";
            let finding = Finding::new(text_place(param), message, help)
                .on_words(name)
                .about(name);
            found.push(
                finding
                    .suggest(near)
                    .note_unless(is_in_style(server, name) && !mention.is_in(&MAY_BE_ABSENT)),
            );
        }
    }
}

/// Tools that are named without their prefix, as `list_tags` is for `forge_list_tags`.
fn shortened(subject: &Subject<'_>) -> impl Iterator<Item = Finding> {
    let server = subject.server;
    let short = subject.mentions().filter(|(mention, _)| {
        let name = mention.name;
        name.contains(['_', '-'])
            && server.has_tool(name)
            && !server.tools_by_name.contains_key(name)
            && !server.knows(name)
            && mention.is_in(&LEADS_TO_TOOL)
    });
    short
        .take(MOST_REPORTED)
        .filter_map(|(Mention { name, .. }, param)| {
            let mut names = server.names.iter().take(MOST_COMPARED).map(|it| it.text);
            let whole = names.find(|whole| whole.ends_with(name))?;
            let message = format!(
                "the text names the tool `{}`, which is called `{}`",
                excerpt(name),
                excerpt(whole)
            );
            let finding = Finding::new(text_place(param), message, "").on_words(name);
            Some(finding.about(name).suggest(Some(whole)).note())
        })
}

/// True for plain words such as `login`, when no tool has the first of them in its name.
fn is_action(server: &Server<'_>, name: &str) -> bool {
    let is_new = |word: &Word| {
        word.class.is(Class::ACTION | Class::CREDENTIAL) && !server.names_use(word.stem)
    };
    !name.ends_with("ed") && Prose::new(name).words.first().is_some_and(is_new)
}

/// The word that every tool's name starts with, as `forge` does in `forge_list_tags`.
fn prefix<'a>(server: &Server<'a>) -> Option<&'a str> {
    let first = |name: &Prose<'a>| {
        name.words
            .first()
            .filter(|it| !it.class.is(Class::ACTION))
            .map(|it| &name.text[..it.end])
    };
    let prefix = first(server.names.first()?)?;
    let mut names = server.names.iter().take(MOST_COMPARED);
    (server.names.len() > 2 && names.all(|it| first(it) == Some(prefix))).then_some(prefix)
}

/// False for a name without the prefix or the letter case of the server's tools, which may be one
/// of the API's own methods.
fn is_in_style(server: &Server<'_>, name: &str) -> bool {
    let has_capital = |name: &str| name.contains(char::is_uppercase);
    let has_prefix = prefix(server).is_none_or(|prefix| name.starts_with(prefix));
    has_prefix
        && (!has_capital(name)
            || server
                .names
                .iter()
                .take(MOST_COMPARED)
                .any(|own| has_capital(own.text)))
}

/// True for `shop_list_orders` beside `store_list_orders`.
fn has_old_prefix(server: &Server<'_>, name: &str) -> bool {
    let rest = name.split_once(['_', '-']).map(|(_, rest)| rest);
    rest.is_some_and(|rest| {
        rest.contains(['_', '-'])
            && server.has_tool(rest)
            && !server.tools_by_name.contains_key(rest)
    })
}

fn is_code(mention: &Mention<'_>) -> bool {
    mention.is_identifier() || mention.is_quoted()
}

/// True for a name with a verb where tools have one: first, or after the prefix of a tool.
fn is_built_like_tool(server: &Server<'_>, name: &str) -> bool {
    let prose = Prose::new(name);
    let [first, .., last] = prose.words[..] else {
        return false;
    };
    let is_verb = |word: &Word| word.class.is(Class::ACTION) && !prose.word(word).ends_with("ed");
    let tools = || {
        server
            .names
            .iter()
            .take(MOST_COMPARED)
            .filter(|own| own.words.len() > 1)
    };
    let starts_alike = |own: &Prose<'_>| own.words[0].stem == first.stem;
    // `read_only` and `sign-in` are phrases.
    if prose.words.len() == 2 && last.class.is(Class::FUNCTION | Class::NEED) {
        false
    } else if is_listed(prose.word(&last), "id ids uuid") && !first.class.is(Class::GENERIC) {
        // `import_id` is a value, even beside a tool named `import_file`.
        false
    } else if !is_verb(&first) {
        prose.words.iter().any(is_verb) && tools().any(starts_alike)
    } else if name.contains('_') {
        // `start_date` and `order_id` are fields.
        first.class.is(Class::GENERIC)
            || !last.class.is(Class::TECHNICAL)
            || tools().any(starts_alike)
    } else if name.contains('-') {
        tools().any(|own| own.text.contains('-'))
            && prose.words.iter().any(|word| server.names_use(word.stem))
    } else {
        first.class.is(Class::READS | Class::WRITES) && !last.class.is(Class::TECHNICAL)
            || tools().any(starts_alike)
    }
}
