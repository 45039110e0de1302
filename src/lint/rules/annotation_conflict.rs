use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::prose::Class;
use crate::lint::subject::Subject;
use crate::spec::Action;

pub static RULE: Rule = Rule {
    name: "annotation-conflict",
    severity: Severity::Warning,
    summary: "A tool is marked harmless, and its own words say otherwise",
    why: "Clients run read-only tools without asking. The rule speaks when `readOnlyHint` is true \
          while the name and the description's first verb both change something, or the request is \
          a `PUT`, `PATCH` or `DELETE`; and when `destructiveHint` is false while both destroy \
          something.",
    bad: "
- name: delete_draft
  description: Deletes one draft invoice for good.
  annotations: { readOnlyHint: true }
",
    good: "
- name: delete_draft
  description: Deletes one draft invoice for good.
  annotations: { destructiveHint: true }
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let (tool, prose) = (subject.tool, &subject.description);
    let is_set = |hint, value: bool| tool.annotation(hint).is_some_and(|own| *own == value);
    // `commit_history` and `merge_status` name a thing, not an action.
    let is_noun = subject.name.has_any("history status log info detail diff")
        && prose.words.get(1).is_some_and(|word| {
            matches!(
                prose.word(word),
                "of" | "for" | "in" | "history" | "status" | "log"
            )
        });
    let both = |class| {
        !is_noun
            && subject.name_verb().is(class)
            && prose.first_verb().is_some_and(|verb| verb.class.is(class))
    };
    // Such tools make something to show, and store nothing.
    let only_computes = || {
        subject
            .name
            .has_any("chart diagram plot graph preview summary report plan")
            && subject.name.has_any("create")
            || subject.name.has_any("add") && prose.has_any("sum integer")
            || subject.name.has_any("start stop") && subject.name.has(Class::READS)
            || [
                "read-only",
                "read only",
                "does not modify",
                "does not change",
                "without modifying",
                "no changes",
            ]
            .iter()
            .any(|words| prose.lower.contains(words))
    };
    let (hint, cause, help) = match &tool.action {
        Some(Action::Http(http))
            if is_set("readOnlyHint", true)
                && ["PUT", "PATCH", "DELETE"].contains(&http.method.as_str()) =>
        {
            (
                "readOnlyHint",
                format!("is marked read-only, but sends a {} request", http.method),
                "set `readOnlyHint: false`",
            )
        }
        _ if is_set("readOnlyHint", true) && both(Class::WRITES) && !only_computes() => (
            "readOnlyHint",
            "is marked read-only, but its name and description change something".to_owned(),
            "set `readOnlyHint: false`",
        ),
        _ if is_set("destructiveHint", false)
            && both(Class::DESTROYS)
            && subject
                .name
                .has_any("delete destroy drop purge erase wipe truncate")
            && !only_computes() =>
        {
            (
                "destructiveHint",
                "is marked as not destructive, but its name and description destroy something"
                    .to_owned(),
                "set `destructiveHint: true`",
            )
        }
        _ => return,
    };
    found.push(Finding::new(
        Place::Tool(format!("/annotations/{hint}").into()),
        format!("`{}` {cause}", excerpt(&tool.name)),
        help,
    ));
}
