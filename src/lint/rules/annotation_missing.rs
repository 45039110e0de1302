use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::effects::{actions, destroys, runs_anything, spends, writes_over};
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::{Class, Word, WordList};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "annotation-missing",
    severity: Severity::Note,
    summary: "A risky tool has no annotation that says so",
    why: "Some clients decide from annotations, never from prose, which calls a person approves. \
          With none, a tool that deletes looks the same as one that lists. The rule speaks when a \
          tool destroys or changes something, runs code, spends, or sends something out, and has \
          neither `readOnlyHint` nor `destructiveHint`.",
    bad: "
- name: delete_draft
  description: Deletes one draft invoice for good.
",
    good: "
- name: delete_draft
  description: Deletes one draft invoice for good.
  annotations: { destructiveHint: true }
",
    check: Check::Tool(check),
};

static SENDS: WordList = WordList::new("send publish share broadcast reply invite deploy redeploy");
static ENDS: WordList =
    WordList::new("cancel stop restart reboot shutdown rollback revert merge ban kick archive");
static RUNS: WordList = WordList::new("run execute exec trigger invoke");
static CHANGES: WordList = WordList::new("update edit modify alter write upload push");

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let tool = subject.tool;
    if tool
        .annotation("readOnlyHint")
        .or(tool.annotation("destructiveHint"))
        .is_some()
    {
        return;
    }
    let is_named = |verbs: &WordList| {
        let reads = |it: &Word| it.class.is(Class::READS);
        subject.name.words.iter().any(|it| verbs.has(it))
            && !subject.name.has(Class::READS)
            && !subject.description.first_verb().is_some_and(reads)
    };
    let deed = match () {
        () if destroys(subject) || !actions(subject, Class::DESTROYS).is_empty() => {
            "can destroy data"
        }
        () if runs_anything(subject) && !subject.name_verb().is(Class::READS) => {
            "runs what it is given"
        }
        () if writes_over(subject) => "replaces what is there",
        () if spends(subject) || is_named(&SENDS) => "acts on real people, money or systems",
        () if is_named(&ENDS) => "ends or undoes something",
        () if is_named(&RUNS) => "runs something",
        () if is_named(&CHANGES) => "changes what is there",
        () => return,
    };
    let message = format!(
        "`{}` {deed}, and no annotation sets it apart from a tool that only reads",
        excerpt(&tool.name)
    );
    let help = "set `destructiveHint` here, and `readOnlyHint: true` on the tools that only read";
    found.push(Finding::new(Place::NAME, message, help));
}
