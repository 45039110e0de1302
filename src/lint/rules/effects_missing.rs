use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::lint::params::Param;
use crate::lint::prose::{Class, Phrases};
use crate::lint::subject::Subject;
use crate::spec::Action;

pub static RULE: Rule = Rule {
    name: "effects-missing",
    severity: Severity::Note,
    summary: "A tool destroys something and gives no warning",
    why: "The model decides from the description whether to ask before it calls. The rule speaks \
          when the name or an HTTP `DELETE` shows that the tool destroys something or runs any \
          code or SQL, and neither the description nor a `destructiveHint` warns of it; and when \
          a tool writes a file and does not say whether it overwrites.",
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

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let (tool, prose) = (subject.tool, &subject.description);
    let destroys = subject.name_verb().is(Class::DESTROYS) && !subject.name.has_any("remove")
        || matches!(&tool.action, Some(Action::Http(http)) if http.method == "DELETE");
    let runs_anything = subject.name.has_any("execute exec run eval")
        && subject.name.has_any("sql shell command script code bash");
    let is_path = |param: &Param<'_>| param.is_top_level() && param.ends_with("path filename");
    let writes_file =
        subject.name.has_any("write save export") && subject.params.iter().any(is_path);
    if writes_file
        && subject.takes_advice()
        && !subject
            .texts()
            .any(|(text, _)| text.has_any("overwrite overwritten replace exist append"))
    {
        let message = "nothing says what happens when the file exists";
        found.push(Finding::new(
            Place::DESCRIPTION,
            message,
            "say whether it is overwritten",
        ));
    }
    let is_marked = tool.annotation("destructiveHint").is_some()
        && (runs_anything || prose.has(Class::DESTROYS))
        || tool
            .annotation("readOnlyHint")
            .is_some_and(|hint| hint == true);
    if (destroys || runs_anything)
        && subject.takes_advice()
        && !is_marked
        && !STATES_EFFECTS.is_match(&prose.lower)
    {
        found.push(Finding::new(
            Place::DESCRIPTION,
            "the tool can destroy data, and nothing warns of that",
            "say what is lost and whether it can be undone, or set `destructiveHint`",
        ));
    }
}
