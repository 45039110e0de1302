use foldhash::HashSet;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::subject::Subject;
use crate::spec::Action;

pub static RULE: Rule = Rule {
    name: "param-unused",
    severity: Severity::Warning,
    summary: "A command never uses one of its tool's parameters",
    why: "The model passes the argument, the program never sees it, and the call looks as if it \
          had worked. The rule reads the command's elements, `when`, `cwd`, `stdin` and `env`. A \
          tool with `handler: true` is spared, since its code gets every argument.",
    bad: r#"
- name: list_commits
  description: Lists the newest commits. Returns each commit's hash and subject.
  parameters:
    limit: { type: integer, description: Most commits to return. }
  command: [git, log, --oneline]
"#,
    good: r#"
- name: list_commits
  description: Lists the newest commits. Returns each commit's hash and subject.
  parameters:
    limit: { type: integer, description: Most commits to return. }
  command: [git, log, --oneline, "--max-count={limit}"]
"#,
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let tool = subject.tool;
    let (Some(Action::Command(command)), false) = (&tool.action, tool.has_handler) else {
        return;
    };
    let switches = command.items.iter().filter_map(|item| item.when.as_deref());
    let used: HashSet<&str> = command
        .templates()
        .into_iter()
        .flat_map(|template| template.arg_names())
        .chain(switches)
        .collect();
    let unused = subject
        .params
        .iter()
        .filter(|param| param.is_top_level() && !used.contains(param.name));
    found.extend(unused.map(|param| {
        let name = excerpt(param.name);
        Finding::new(
            param.place(),
            format!("the command never uses `{name}`, so its argument is ignored"),
            format!("put `{{{name}}}` in the command, or remove the parameter"),
        )
        .about(param.path())
    }));
}
