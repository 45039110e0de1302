use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::Phrases;
use crate::lint::subject::Subject;
use crate::schema;

pub static RULE: Rule = Rule {
    name: "example-conflict",
    severity: Severity::Note,
    summary: "An example breaks what the parameter asks for",
    why: "Models copy examples. The rule speaks when one of the `examples` fails the schema, \
          when the text asks for an absolute path and shows a relative one, when it names one \
          date format and shows another, and when an example's brackets do not close.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    folder: { type: string, description: Absolute path of the ledger., default: ./ledger }
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    folder: { type: string, description: Absolute path of the ledger., default: /srv/ledger }
",
    check: Check::Param(check),
};

static ABSOLUTE: Phrases = Phrases::new("asks-absolute");
static RELATIVE: Phrases = Phrases::new("shows-relative");
static OTHER_DATE: Phrases = Phrases::new("shows-other-date");

fn check(_: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let mut examples = schema::list(param.schema, "examples").iter();
    let default = param.get("default").and_then(|it| it.as_str());
    let is_path = param.ends_with("path file dir directory folder");
    let message = if let Some(refused) = examples.find(|it| !schema::accepts(param.schema, it)) {
        format!(
            "the schema of {{}} refuses its example `{}`",
            excerpt(&refused.to_string())
        )
    } else if is_path
        && param.says(&ABSOLUTE)
        && !param.statements().any(|it| it.prose.has_any("relative"))
        && (default.is_some_and(|it| it.starts_with('.')) || param.says(&RELATIVE))
    {
        "{} must be an absolute path, and its example or default is relative".to_owned()
    } else if param.statements().any(|it| it.prose.has_any("yyyy")) && param.says(&OTHER_DATE) {
        "the example for {} is not in the date format that the text names".to_owned()
    } else if is_unbalanced(param.description.as_ref()?.text) {
        "the brackets in the example for {} do not close, so it is not a valid value".to_owned()
    } else {
        return None;
    };
    Some(param.finding(&message, "correct the example"))
}

fn is_unbalanced(text: &str) -> bool {
    let count = |mark| text.matches(mark).count();
    count('{') > 1 && (count('{') != count('}') || count('[') != count(']'))
}
