use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::{Class, is_listed};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "name-vague",
    severity: Severity::Warning,
    summary: "A tool's name does not say what it does",
    why: "Bob's guide asks for a descriptive, unambiguous name. Bob shows the tools of all servers \
          together, where `run`, `tool1` or `do_it` could be anything. Plain verbs with a settled \
          meaning, such as `search` and `fetch`, are spared. A tool that \"manages\" something is a note.",
    bad: "
- name: do_it
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

const HOLLOW: &str = "run do it go exec execute call invoke handle handler process perform manage \
    get set make tool func function fn method action operation op helper util \
    utils utility main misc my new the a b x this that thing things stuff \
    something data work foo bar baz test temp tmp untitled default generic api \
    task v";
/// Hollow alone, but with a meaning after a verb: `run_test`, `get_task`.
const THINGS: &str = "test task function action operation process run call tool api method work \
    default set";

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let name = subject.name;
    let words: Vec<&str> = name
        .words
        .iter()
        .map(|word| {
            name.word(word)
                .trim_end_matches(|c: char| c.is_ascii_digit())
        })
        .filter(|word| !word.is_empty())
        .collect();
    let weak = [
        "do", "my", "new", "the", "test", "perform", "generic", "handle",
    ];
    let has_object =
        matches!(words[..], [verb, .., thing] if is_listed(thing, THINGS) && !weak.contains(&verb));
    let is_key_value_command = matches!(words[..], ["get" | "set"])
        && subject.params.iter().any(|param| param.name == "key");
    if !is_key_value_command
        && !name.words.is_empty()
        && words.iter().all(|word| is_listed(word, HOLLOW))
        && !has_object
    {
        let message = format!(
            "the name `{}` does not say what the tool does",
            excerpt(name.text)
        );
        found.push(Finding::new(
            Place::NAME,
            message,
            "name the action and what it acts on, as in `list_invoices`",
        ));
    } else if only_manages(subject) {
        let name = excerpt(name.text);
        let message = format!(
            "\"manage\" or \"handle\" does not say whether `{name}` reads, changes or deletes"
        );
        let help = "name each action and its effect, or make a tool for each";
        found.push(Finding::new(Place::NAME, message, help).note());
    }
}

/// True for a tool that "manages" something, and names hardly any other action.
fn only_manages(subject: &Subject<'_>) -> bool {
    let prose = &subject.description;
    let verbs = prose
        .words
        .iter()
        .filter(|it| it.class.is(Class::READS | Class::WRITES));
    (subject.name.has_any("manage handle") || prose.lower.trim_start().starts_with("manage"))
        && verbs.count() < 2
}
