use std::cell::LazyCell;

use foldhash::HashSet;

use super::{Check, Rule};
use crate::diagnostic::{Severity, closest};
use crate::lint::finding::{Finding, excerpt};
use crate::lint::prose::{Class, Mention, Prose, Word, stem};
use crate::lint::subject::{Server, Subject, text_place};

pub static RULE: Rule = Rule {
    name: "unknown-tool",
    severity: Severity::Warning,
    summary: "The text sends the model to a tool that does not exist",
    why: "The model tries the tool that it was told to use, fails, and often gives up. This is \
          usually left over from a rename. The rule needs the text to call the name a tool, or to \
          say \"use\" or \"call\" before a name that is built like those of the server's tools.",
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

const MOST_REPORTED: usize = 20;

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let server = subject.server;
    let vocabulary = LazyCell::new(|| subject.vocabulary());
    let mut reported = HashSet::default();
    for (mention, param) in subject.mentions() {
        let name = mention.name;
        let has_shape =
            mention.is_identifier() || name.contains('-') && name.starts_with(char::is_lowercase);
        let is_plain_name = is_plain_name(server, &mention);
        if !has_shape && !mention.is_quoted() && !is_plain_name
            || mention.is_fragment()
            || name.ends_with(['_', '-'])
            || server.has_tool(name)
            || reported.len() == MOST_REPORTED
            || reported.contains(name)
        {
            continue;
        }
        let is_spelt_as_code = mention.is_identifier() || mention.is_quoted();
        let is_tool = if is_called_tool(&mention) {
            is_spelt_as_code
                || is_plain_name
                || is_built_like_tool(server, name)
                || has_shape && follows_the(&mention, &["call", "invoke"])
        } else {
            let is_led_to = || {
                is_to_be_called(&mention, param.is_some())
                    && (is_built_like_tool(server, name) || is_next_step(&mention))
            };
            let is_sibling = || param.is_none() && is_lost_sibling(server, &mention);
            (has_shape && (is_led_to() || is_sibling()) || is_ordered_call(&mention))
                && !server.knows(name)
        };
        let is_own_parameter = || {
            let joined = name.replace(['_', '-'], "");
            subject
                .params
                .iter()
                .any(|own| own.name.eq_ignore_ascii_case(&joined))
        };
        if is_tool
            && !vocabulary.contains(name)
            && !is_own_parameter()
            && !is_offered_as_example(&mention)
            && !is_called_in_code(&mention)
            && reported.insert(name)
        {
            let message = format!(
                "the text names the tool `{}`, which this server does not have",
                excerpt(name)
            );
            found.push(
                Finding::new(text_place(param), message, suggestion(subject, name))
                    .on_words(name)
                    .about(name),
            );
        }
    }
}

fn is_called_tool(mention: &Mention<'_>) -> bool {
    let is_named_next = mention
        .words_before()
        .next()
        .is_some_and(|word| word.eq_ignore_ascii_case("tool"))
        && !mention.rest().starts_with(':');
    mention.word_after() == "tool" && !mention.rest().starts_with(" tool call")
        || is_named_next && mention.is_quoted()
}

/// True for "call the login tool", when no tool has that word in its name.
fn is_plain_name(server: &Server<'_>, mention: &Mention<'_>) -> bool {
    if mention.word_after() != "tool" || mention.after.starts_with(" tool in ") {
        return false;
    }
    let word = stem(mention.name);
    follows_the(mention, &["call", "run", "invoke", "use"])
        && Class::of(word).is(Class::ACTION | Class::CREDENTIAL)
        && !mention.name.ends_with("ed")
        && !server.names_use(word)
}

/// True after "call the", or another of `verbs` and "the".
fn follows_the(mention: &Mention<'_>, verbs: &[&str]) -> bool {
    let mut lead = mention.words_before();
    lead.next() == Some("the")
        && lead
            .next()
            .is_some_and(|word| verbs.iter().any(|verb| word.eq_ignore_ascii_case(verb)))
}

/// True for "call `login` first", whatever the name looks like.
fn is_ordered_call(mention: &Mention<'_>) -> bool {
    let mut lead = mention.words_before();
    lead.next()
        .is_some_and(|verb| verb.eq_ignore_ascii_case("call"))
        && lead.next().is_none_or(|word| {
            matches!(
                &*word.to_ascii_lowercase(),
                "must" | "then" | "first" | "always" | "should"
            )
        })
        && (mention.is_identifier() || matches!(mention.word_after(), "first" | "before"))
        && !mention.after.starts_with('(')
        && !is_something_else(mention)
}

/// True for `refund_order` in a sentence beside the tool `get_order`: a verb, then what the
/// server's tools are about or a verb that they use.
fn is_lost_sibling(server: &Server<'_>, mention: &Mention<'_>) -> bool {
    if !mention.name.contains('_') {
        return false;
    }
    let name = Prose::new(mention.name);
    let [verb, .., object] = name.words[..] else {
        return false;
    };
    let is_running_text = !mention.starts_line()
        && mention.before.ends_with([' ', '`'])
        && !mention.rest().starts_with([':', '=', '(']);
    is_running_text
        && verb.class.is(Class::READS | Class::WRITES)
        && !verb.class.is(Class::TECHNICAL)
        && !name.word(&verb).ends_with("ed")
        && !object
            .class
            .is(Class::TECHNICAL | Class::PLAIN | Class::EMPTY)
        && (server.names_use(verb.stem) || server.names_use(object.stem))
        && !is_something_else(mention)
}

/// True for a function of the language that the tool runs: "Use sleep_ms() in the script".
fn is_called_in_code(mention: &Mention<'_>) -> bool {
    let rest = &mention.after[..mention.after.floor_char_boundary(120)];
    let sentence = rest.split(". ").next().unwrap_or_default();
    rest.starts_with('(') && Prose::new(sentence).has_any("script code expression formula")
}

fn is_to_be_called(mention: &Mention<'_>, is_in_parameter: bool) -> bool {
    let mut before = mention
        .words_before()
        .filter(|word| !matches!(*word, "the" | "a" | "also"));
    let lead = before.next().unwrap_or_default().to_ascii_lowercase();
    let leads_to_call = match lead.as_str() {
        "call" | "calling" | "invoke" | "invoking" | "see" | "prefer" | "try" | "via" | "from"
        | "after" | "before" | "unlike" | "run" | "running" | "poll" | "polling" => true,
        "with"
            if before.next().is_some_and(|word| {
                [
                    "start", "end", "begin", "prefix", "fail", "Fail", "error", "respond", "repl",
                ]
                .iter()
                .any(|verb| word.starts_with(verb))
            }) =>
        {
            false
        }
        // In a parameter's text, `Use 'some_value'` offers a value.
        "use" | "using" | "with" => {
            !(is_in_parameter && mention.before.ends_with(['\'', '"']))
                || matches!(mention.word_after(), "first" | "instead")
        }
        "to" if mention.is_quoted()
            && mention
                .words_before()
                .take(8)
                .any(|word| word.eq_ignore_ascii_case("pass")) =>
        {
            true
        }
        "by" | "of" | "to" | "than" => before.next().is_some_and(|word| {
            [
                "returned",
                "provided",
                "created",
                "obtained",
                "listed",
                "instead",
                "counterpart",
                "result",
                "results",
                "output",
                "call",
                "rather",
                "it",
                "them",
            ]
            .contains(&word.to_ascii_lowercase().as_str())
        }),
        _ => {
            matches!(mention.word_after(), "first" | "instead" | "returns")
                || is_said_to_run(mention)
        }
    };
    // Earlier names of a list stand between its label and this one.
    let mut label = mention.before.trim_end_matches([' ', '`']);
    for _ in 0..4 {
        let Some(earlier) = label.strip_suffix(',') else {
            break;
        };
        label = earlier
            .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-`".contains(c))
            .trim_end_matches(' ');
    }
    let is_referred_to = ["ee also:", "See:", "Related:"]
        .iter()
        .any(|own| label.ends_with(own));
    (leads_to_call || is_referred_to)
        && !is_something_else(mention)
        && !mention.after.starts_with('=')
}

/// True for "once sync_cards has been called".
fn is_said_to_run(mention: &Mention<'_>) -> bool {
    let auxiliaries = [
        "has", "have", "been", "be", "is", "was", "must", "should", "to", "needs", "already",
    ];
    let mut words = mention.rest().split([' ', '.', ',']).skip(1).take(5);
    auxiliaries.contains(&mention.word_after())
        && matches!(
            words.find(|word| !auxiliaries.contains(word)),
            Some("called" | "run" | "invoked")
        )
}

fn is_something_else(mention: &Mention<'_>) -> bool {
    const NOUNS: &str = "parameter param argument field property option flag method action \
        operation mode command format syntax api value key permission scope event OAuth role";
    NOUNS.split(' ').any(|noun| noun == mention.word_after())
}

/// True for a name with a verb where tools have one, joined the way that this server joins its
/// names.
fn is_built_like_tool(server: &Server<'_>, name: &str) -> bool {
    const MOST_COMPARED: usize = 200;
    let style = |name: &str| {
        (
            name.contains('_'),
            name.contains('-') && !name.contains('_'),
        )
    };
    let words = Prose::new(name).words;
    let [first, .., last] = words[..] else {
        return false;
    };
    let is_verb =
        |word: &Word| word.class.is(Class::ACTION) && !name[word.start..word.end].ends_with("ed");
    if !words.iter().any(is_verb) {
        // With no known verb, it has to end as a tool's name does, or start as they all do.
        let starts_alike = |own: &Prose<'_>| {
            own.words
                .first()
                .is_some_and(|word| word.stem == first.stem)
        };
        let has_prefix = || {
            words.len() == 2
                && server.names.len() > 1
                && server.names.iter().take(MOST_COMPARED).all(starts_alike)
        };
        return first.class == Class::NONE
            && !last.class.is(Class::TECHNICAL | Class::PLAIN)
            && name.contains('_')
            && (server.has_tool(&name[words[1].start..]) || has_prefix());
    }
    let is_phrase = last.class.is(Class::FUNCTION | Class::NEED) && words.len() == 2;
    if is_phrase || is_verb(&first) && name.contains('_') {
        return !is_phrase;
    }
    let own_style = style(name);
    let mut alike = server
        .names
        .iter()
        .take(MOST_COMPARED)
        .filter(|own| style(own.text) == own_style && own.words.len() > 1)
        .peekable();
    let has_style = alike.peek().is_some() || name.contains('_');
    let shares_start = alike.any(|own| own.words[0].stem == first.stem);
    let is_camel_case = own_style == (false, false) && first.class.is(Class::READS | Class::WRITES);
    let is_on_topic = || words[1..].iter().any(|word| server.names_use(word.stem));
    has_style && (shares_start || is_verb(&first) && (is_camel_case || is_on_topic()))
}

/// True for "use listCities first", however the server spells its own names.
fn is_next_step(mention: &Mention<'_>) -> bool {
    let is_verb = |word: &Word| word.class.is(Class::READS | Class::WRITES);
    let words = Prose::new(mention.name).words;
    words.len() > 1
        && is_verb(&words[0])
        && words[1..].iter().any(Word::is_specific)
        && (matches!(mention.word_after(), "first" | "instead")
            || mention.word_after() == "to" && mention.is_identifier())
}

fn is_offered_as_example(mention: &Mention<'_>) -> bool {
    let lead = mention.before.trim_end_matches(['`', '\'', '"', ' ', ',']);
    ["e.g.", " like", "such as", "example"]
        .iter()
        .any(|cue| lead.ends_with(cue))
}

fn suggestion(subject: &Subject<'_>, name: &str) -> String {
    const MOST_COMPARED: usize = 150;
    let others = || {
        subject
            .server
            .names
            .iter()
            .take(MOST_COMPARED)
            .filter(|other| {
                other.text != subject.tool.name && other.text.len().abs_diff(name.len()) <= 3
            })
    };
    match closest(name, others().map(|other| other.text)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "name one of this server's tools, or say which server has this one".to_owned(),
    }
}
