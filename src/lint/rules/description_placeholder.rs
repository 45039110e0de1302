use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::prose::{Class, Pattern, Prose, Word, WordList, stem};
use crate::lint::subject::{Subject, text_place};

pub static RULE: Rule = Rule {
    name: "description-placeholder",
    severity: Severity::Error,
    summary: "A description is a TODO or a template's stub",
    why: "A stub that was never filled in reaches the model as if it were true. Both tools and \
          parameters are checked. Text about to-do items or TODO comments is spared.",
    bad: r#"
- name: list_invoices
  description: "TODO: describe this tool"
"#,
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

/// Whole descriptions, as their words joined by spaces.
const STUBS: &[&str] = &[
    "",
    "todo",
    "to do",
    "tbd",
    "t b d",
    "tba",
    "tbc",
    "fixme",
    "wip",
    "xxx",
    "n a",
    "na",
    "none",
    "null",
    "undefined",
    "foo",
    "bar",
    "foo bar",
    "asdf",
    "blah",
    "blah blah",
    "blah blah blah",
    "test",
    "testing",
    "test tool",
    "a test tool",
    "test description",
    "desc",
    "description",
    "summary",
    "docstring",
    "string",
    "tool description",
    "parameter description",
    "my tool",
    "my description",
    "placeholder",
    "placeholder text",
    "stub",
    "coming soon",
    "not documented yet",
    "not yet documented",
    "undocumented",
    "not implemented",
    "not implemented yet",
    "not yet implemented",
    "asdfasdf",
    "qwerty",
    "work in progress",
    "changeme",
    "change me",
    "example tool",
    "an example tool",
    "sample tool",
    "a sample tool",
    "sample description",
    "example description",
    "default description",
    "object object",
];

static TEMPLATE: Pattern = Pattern::new(
    r"\blorem\sipsum\b
    | ^\W*(add|insert|enter|put|write|provide)\s(a\s|an\s|your\s|the\s)?
      ((tool|short|brief|proper|real|better)\s)*description\s?
      (here|later|(of|for)\s(this|your)\s\w+(\shere)?|$)\W*$
    | \b(your\s(\w+\s)?description\shere|description\sgoes\shere)\b
    | ^\W*((your|tool|parameter)\s)*description\s
      (here|tbd|todo|pending|coming\ssoon|needed|missing|not\s(available|provided)
      |to\s(follow|come))\W*$
    | ^\W*(no|missing|placeholder)\s(description|documentation|docs)
      (\s(yet|available|provided|given|for\s.*))*\W*$
    | ^\W*((an?\s)?(short\s|brief\s)?description\sof|describe)\s(what\s)?(this|your|the)\stool
      (\sdoes)?((\sgoes)?\shere)?\W*$
    | ^\W*(this\sis\s(just\s)?a\splaceholder(\s(description|text|tool))?|(fill|replace|change)\s
      (me|this)(\s(in|out|later|text|description))*(\swith\s.*description.*)?)\W*$
    | ^\W*((description|documentation|docs)\s)?
      (to\sbe\s(written|added|documented|determined|done|filled\sin|defined|completed)|coming\s
      soon)(\slater)?(\sby\s[\w\s]{1,30})?\W*$
    | ^\W*not\s(yet\s)?(documented|described|written)(\syet)?\s*[,.;-]
    | ^\W*replace\sthis(\s(text|line|placeholder|description))?\swith\s[^.]*\b(tool|description)\b
    | (^|:\s)\s*_(summary|description)_\s*(\n|$)
    | ^\s*(<+|\{+|\[+|\$\{+|%)[\w\s.,'-]*(desc|summary|what\s(it|th\w+\stool)\sdoes)[\w\s.,'-]*
      (>+|\}+|\]+|%)\.?\s*$",
);

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    for (prose, param) in subject.texts() {
        let name = param.map_or(subject.name.text, |param| param.name);
        if let Some(stub) = stub(&Owner::of(subject), prose, param.map(|param| param.name)) {
            let message = format!(
                "the description of `{}` holds the placeholder \"{}\"",
                excerpt(name),
                excerpt(stub)
            );
            let help = if param.is_some() {
                "say what the value is for, and give an example"
            } else {
                "say what the tool does, what it needs and what it returns"
            };
            found.push(Finding::new(text_place(param), message, help).on_words(stub));
        }
    }
}

/// True when the tool's own description is one, which makes other complaints about it beside the
/// point.
pub fn applies(subject: &Subject<'_>) -> bool {
    stub(&Owner::of(subject), &subject.description, None).is_some()
}

/// The tool that a text belongs to.
pub struct Owner<'a> {
    pub name: &'a Prose<'a>,
    pub is_about_todos: bool,
}

impl<'a> Owner<'a> {
    fn of(subject: &Subject<'a>) -> Self {
        Self {
            name: subject.name,
            is_about_todos: subject.server.names_use(stem("todo")),
        }
    }
}

/// The placeholder in the description of a tool, or of its `parameter`.
pub fn stub<'a>(owner: &Owner<'_>, prose: &Prose<'a>, parameter: Option<&str>) -> Option<&'a str> {
    let name = parameter.unwrap_or(owner.name.text);
    let whole = prose.text.trim();
    if prose.words.len() <= 3 && !whole.is_empty() {
        let words = prose
            .words
            .iter()
            .map(|word| prose.word(word))
            .collect::<Vec<_>>()
            .join(" ");
        // A parameter may well be a description, a summary or a string.
        let is_its_meaning = || {
            parameter.is_some()
                && ["desc", "summary", "string", "test", "placeholder", "bar"]
                    .iter()
                    .any(|word| {
                        words.contains(word)
                            && (name.to_lowercase().contains(word)
                                || *word == "string" && whole != "string")
                    })
        };
        if STUBS.contains(&words.as_str())
            && whole.is_ascii()
            && !is_its_meaning()
            && !(words == "todo" && owner.is_about_todos)
        {
            return Some(whole);
        }
    }
    if is_note_to_self(prose, name) {
        return Some(whole);
    }
    let template = TEMPLATE.matches(&prose.lower).next();
    let template = template.filter(|found| {
        !found.clause().contains("lorem")
            || found.before().trim().is_empty() && found.after().contains("dolor")
            || found.after().trim_matches(['.', ' ']).is_empty() && found.before().is_empty()
            || found.before().ends_with(". ")
    });
    template
        .map(|found| &prose.text[found.span()])
        .or_else(|| marker(owner, prose))
}

/// True for a few words that are all about the missing text, as in "temporary, will fill in later".
fn is_note_to_self(prose: &Prose<'_>, name: &str) -> bool {
    static MARKS: WordList = WordList::new("tbd tba fixme wip");
    static HINTS: WordList =
        WordList::new("placeholder stub later eventually temporary temp dummy need");
    static CHORES: WordList = WordList::new(
        "placeholder stub text description describe doc docs document documentation add write fill \
         replace change update fix later need now real proper better come soon implement",
    );
    let is_mark = |word: &Word| {
        (MARKS.has(word) || prose.words.len() > 2 && HINTS.has(word))
            && !name.to_lowercase().contains(prose.word(word))
    };
    let is_chore = |word: &Word| word.class.is(Class::FUNCTION) || CHORES.has(word);
    (2..=10).contains(&prose.words.len())
        && !prose.has(Class::TECHNICAL | Class::NUMBER)
        && prose
            .words
            .iter()
            .all(|word| is_chore(word) || is_mark(word))
        && prose.words.iter().any(is_mark)
        && prose.has_any("tbd fixme wip later description me now")
}

/// A marker such as `TODO:` that starts a sentence or a bracket, or stands last.
fn marker<'a>(owner: &Owner<'_>, prose: &Prose<'a>) -> Option<&'a str> {
    let markers = ["todo", "fixme", "tbd", "wip", "xxx"];
    let stems = markers.map(stem);
    prose
        .words
        .iter()
        .filter(|word| stems.contains(&word.stem) && markers.contains(&prose.word(word)))
        .find_map(|word| {
            let (marker, before, after) = (
                &prose.text[word.start..word.end],
                prose.text[..word.start].trim_end_matches(' '),
                &prose.text[word.end..],
            );
            let opens = before.is_empty()
                || before.ends_with(['.', '\n', '(', '[', '<', '#', '@', '。'])
                || before.ends_with("//")
                || before.ends_with(" -");
            let is_shouted = marker.bytes().all(|byte| byte.is_ascii_uppercase());
            let next = after
                .trim_start()
                .split(|c: char| !c.is_alphanumeric())
                .next()
                .unwrap_or_default()
                .to_lowercase();
            let is_chore = [
                "add",
                "write",
                "describe",
                "fill",
                "document",
                "fix",
                "update",
                "explain",
                "improve",
                "implement",
                "description",
            ]
            .contains(&next.as_str());
            let is_last = after
                .trim_matches(['.', ')', ']', '>', '!', ' ', '\n'])
                .is_empty();
            let is_labelled = after.starts_with([':', '(']) || after.starts_with(" -");
            let is_value = before.ends_with('\n') && !is_last && prose.has_any("done progress");
            let is_marker = match prose.word(word) {
                "fixme" if opens && is_shouted && !owner.name.lower.contains("fixme") => !matches!(
                    next.as_str(),
                    "and" | "or" | "comments" | "markers" | "notes"
                ),
                "xxx" => before.is_empty() && (is_labelled || is_chore),
                "todo" if owner.is_about_todos => {
                    !is_value
                        && opens
                        && is_shouted
                        && (is_chore || before.is_empty() && is_labelled)
                }
                "tbd" if is_last && is_shouted => {
                    !before.ends_with([',', '\'', '"', '`'])
                        && ![" or", " as", " marked", " shows", " says", " reads"]
                            .iter()
                            .any(|word| before.ends_with(word))
                }
                _ => {
                    !is_value
                        && (opens && (is_labelled || is_chore || is_shouted && is_last)
                            || is_shouted
                                && after.starts_with(':')
                                && !before.ends_with(['\'', '"', '`']))
                }
            };
            is_marker.then_some(marker)
        })
}
