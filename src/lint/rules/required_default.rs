use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "required-default",
    severity: Severity::Warning,
    summary: "A required parameter has a default",
    why: "A default says that the argument may be left out, and `required` says that it may not. \
          A model that trusts the default has its call refused.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer, description: Most invoices to return., default: 20, required: true }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    limit: { type: integer, description: Most invoices to return., default: 20 }
",
    check: Check::Param(check),
};

fn check(_: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let has_one_value = param.choices().len() == 1 || param.has_any(&["const"]);
    (param.is_required && !param.schema["default"].is_null() && !has_one_value).then(|| {
        let message = format!(
            "`{}` is required, so its default is never used",
            excerpt(param.name)
        );
        let help = "make it optional, or remove the default";
        Finding::new(param.place().join("/default"), message, help)
            .on_key()
            .about(param.path())
    })
}
