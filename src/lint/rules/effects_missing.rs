mod defaults;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::effects::{actions, destroys, runs_anything, spends};
use crate::lint::finding::{Finding, Place, listing};
use crate::lint::params::{Param, group};
use crate::lint::prose::{Class, Phrases, WordList};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "effects-missing",
    severity: Severity::Note,
    summary: "A tool does something lasting and does not say so",
    why: "The model decides from the description whether to ask before it calls. The rule speaks \
          when a tool destroys something, runs any code or SQL, or spends money, and neither the \
          description nor a `destructiveHint` warns of it; when a tool writes a file and does not \
          say whether it overwrites; and when an update does not say whether a list or a text \
          replaces the old one. It also speaks when a switch such as `overwrite` is on by default, \
          when a call only previews by default or may never return, when the model can confirm for \
          the user, and when a bulk delete requires no filter.",
    bad: "
- name: purge_drafts
  description: Tidies the draft invoices of one customer.
",
    good: "
- name: purge_drafts
  description: Deletes the draft invoices of one customer. This cannot be undone.
",
    check: Check::Tool(check),
};

static STATES_EFFECTS: Phrases = Phrases::new("states-effects");
static STATES_COST: Phrases = Phrases::new("states-cost");
static STATES_OVERWRITING: Phrases = Phrases::new("states-overwriting");
static WRITTEN_TO: Phrases = Phrases::new("written-to");
static STATES_MERGING: Phrases = Phrases::new("states-merging");
static STATES_LIST_MERGING: Phrases = Phrases::new("states-list-merging");
/// Lists that a caller often wants to add one item to.
static MEMBERS: WordList = WordList::new(
    "tags labels assignees reviewers members attendees recipients categories roles permissions \
     groups users owners topics keywords components attachments ids",
);

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let (tool, prose) = (subject.tool, &subject.description);
    let is_read_only = tool.annotation("readOnlyHint").is_some_and(|it| it == true);
    found.extend(defaults::endless_stream(subject));
    if is_read_only || prose.words.is_empty() || subject.is_vague() {
        return;
    }
    found.extend(overwrites(subject));
    found.extend(replaces(subject));
    found.extend(mixes(subject));
    found.extend(defaults::harmful_switches(subject));
    found.extend(defaults::hidden_preview(subject));
    found.extend(defaults::self_confirmation(subject));
    found.extend(defaults::unfiltered_delete(subject));
    let is_marked = tool.annotation("destructiveHint").is_some();
    let (message, help) = if runs_anything(subject) && !is_marked {
        (
            "the tool runs whatever it is given, and nothing says whether that may change or destroy data",
            "say what is allowed, or set `destructiveHint`",
        )
    } else if destroys(subject)
        && !(is_marked && (prose.has(Class::DESTROYS) || !subject.is_english))
    {
        (
            "the tool can destroy data, and nothing says what is lost or whether it can be undone",
            "say both, or set `destructiveHint`",
        )
    } else if spends(subject) && !STATES_COST.is_match(&prose.lower) {
        (
            "the tool seems to spend money, or act on real people or systems at once, and nothing warns of that",
            "say what it costs, whether it can be undone, and whether to ask the user first",
        )
    } else {
        return;
    };
    let is_limited = |it: &Param<'_>| it.ends_with("sql query") && it.says(&STATES_EFFECTS);
    if !STATES_EFFECTS.is_match(&prose.lower) && !subject.arguments().any(is_limited) {
        found.push(Finding::new(Place::DESCRIPTION, message, help));
    }
}

fn overwrites(subject: &Subject<'_>) -> Option<Finding> {
    let writes = subject.name.has_any("write save export download")
        || subject.name.has_any("create")
            && subject
                .name
                .has_any("file document workbook presentation note");
    let is_file = |param: &Param<'_>| param.ends_with("path filename filepath file");
    let is_upload = subject.name.has_any("upload");
    let is_output = |param: &Param<'_>| {
        param.words.has_any("output out save dest destination")
            || param.says(&WRITTEN_TO)
            || is_upload && param.words.has_any("remote target")
    };
    let writes = writes && !subject.arguments().any(|it| is_file(it) && is_output(it));
    let is_target = |param: &&Param<'_>| {
        is_file(param)
            && !param
                .statements()
                .any(|it| it.prose.has_any("directory folder collection"))
            && (writes && !param.words.has_any("input source") || is_output(param))
    };
    let message = "nothing says whether a file that is already at {} is overwritten";
    let finding = group(
        subject.arguments().filter(is_target),
        message,
        "say what happens to it",
    )?;
    (!subject.says(&STATES_OVERWRITING)).then_some(finding)
}

fn replaces(subject: &Subject<'_>) -> Option<Finding> {
    let is_whole = |param: &&Param<'_>| {
        let is_free_form = param.has_type("object") && param.get("properties").is_none();
        (param.has_type("array") || is_free_form || param.ends_with("content body notes"))
            && !param
                .words
                .has_any("add remove delete filter where target color reference")
    };
    let updates = subject.name.has_any("update edit modify set")
        && !subject.name.has_any("batch bulk")
        || subject.name.has_any("manage") && !subject.arguments().any(Param::is_selector);
    let message =
        "nothing says whether what is sent in {} replaces the old value or is added to it";
    let mut wholes = fields(subject)
        .filter(|_| updates)
        .filter(is_whole)
        .peekable();
    wholes.peek()?;
    let is_any_said = subject.says(&STATES_MERGING);
    // "Other fields are unchanged" does not say what becomes of a list that is sent.
    let is_said_of_lists = states_list_merging(subject);
    let is_unsaid = |param: &&Param<'_>| {
        !is_any_said
            || param.has_type("array")
                && param.is_named(&MEMBERS)
                && !is_said_of_lists
                && !param.says(&STATES_MERGING)
    };
    group(
        wholes.filter(is_unsaid),
        message,
        "say what happens to what is left out",
    )
}

/// The arguments, or for a tool that takes only a list of things, the fields of each thing.
fn fields<'s, 'a>(subject: &'s Subject<'a>) -> impl Iterator<Item = &'s Param<'a>> {
    let is_things = |it: &Param<'_>| {
        it.get("items")
            .is_some_and(|it| it.get("properties").is_some())
    };
    let is_batch = subject.arguments().count() == 1 && subject.arguments().all(is_things);
    let inner = subject
        .params
        .iter()
        .filter(move |it| is_batch && !it.is_top_level());
    subject.arguments().filter(move |_| !is_batch).chain(inner)
}

/// True when the description says so of every list, and not of one that it names.
fn states_list_merging(subject: &Subject<'_>) -> bool {
    let mut found = STATES_LIST_MERGING.matches(&subject.description.lower);
    found.any(|it| {
        !it.before()
            .rsplit(". ")
            .next()
            .is_some_and(|it| it.contains('_'))
    })
}

fn mixes(subject: &Subject<'_>) -> Option<Finding> {
    let harmful = actions(subject, Class::DESTROYS);
    let is_mixed = !harmful.is_empty() && !actions(subject, Class::READS).is_empty();
    (is_mixed && !subject.says(&STATES_EFFECTS)).then(|| {
        let message = format!(
            "one tool both reads and destroys ({}), and nothing warns of that",
            listing(&harmful)
        );
        let help = "make reading a tool of its own, so that it can be approved alone";
        Finding::new(Place::DESCRIPTION, message, help)
    })
}
