use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::Prose;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "required-missing",
    severity: Severity::Note,
    summary: "A tool acts on one thing, and its ID is optional",
    why: "When no argument is required, a model may call the tool with none. The rule speaks \
          when a tool reads, changes or deletes one thing, its only ID has no default, and no \
          text calls that ID optional.",
    bad: "
- name: delete_invoice
  description: Deletes one draft invoice for good.
  parameters:
    invoice_id: { type: string, description: The draft to delete., required: false }
",
    good: "
- name: delete_invoice
  description: Deletes one draft invoice for good.
  parameters:
    invoice_id: { type: string, description: The draft to delete. }
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let own = || subject.params.iter().filter(|param| param.is_top_level());
    let ids: Vec<&Param<'_>> = own().filter(|param| param.ends_with("id uuid")).collect();
    let [id] = ids[..] else { return };
    let is_excused = |prose: &Prose<'_>| {
        !prose.is_english()
            || prose.has_any("optional optionally default omit omitted if or either filter current")
    };
    let is_about_it = id.words.words.len() == 1 || subject.name.has_stem(id.words.words[0].stem);
    if is_about_it
        && subject
            .name
            .has_any("get read update edit delete remove cancel")
        && !own().any(|param| param.is_required)
        && id.schema["default"].is_null()
        && !is_excused(&subject.description)
        && !id.statements().any(|said| is_excused(said.prose))
    {
        let message = format!(
            "the tool seems to need `{}`, which is not required",
            excerpt(id.name)
        );
        let help = "require it, or say what happens without it";
        found.push(
            Finding::new(id.place(), message, help)
                .on_key()
                .about(id.path()),
        );
    }
}
