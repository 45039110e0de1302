use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "param-restates-name",
    severity: Severity::Note,
    summary: "A parameter's description says nothing beyond its name",
    why: "\"The customer ID\" for `customer_id` does not say what the value looks like or where to \
          get one.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    customer_id:
      type: string
      description: The customer ID.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    customer_id:
      type: string
      description: Whose invoices to list, such as cus_4821.
",
    check: Check::Param(check),
};

fn check(_: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let prose = param.description.as_ref()?;
    param.restates_name().then(|| {
        let message = format!(
            "\"{}\" only repeats the name `{}`",
            excerpt(prose.text),
            excerpt(param.name)
        );
        Finding::new(
            param.description_place(),
            message,
            "say what the value is for, what it looks like and where to get one",
        )
    })
}
