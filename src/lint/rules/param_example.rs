use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::prose::{Class, mentions};
use crate::lint::subject::Subject;

pub static RULE: Rule = Rule {
    name: "param-example",
    severity: Severity::Note,
    summary: "An opaque ID has no example and no source",
    why: "A model cannot work out what an ID looks like, and will make one up. An example, a \
          `format`, a `pattern` or a word on where the ID comes from is enough.",
    bad: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    customer_id:
      type: string
      description: Whose invoices to list.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    customer_id:
      type: string
      description: Whose invoices to list.
      examples: [cus_4821]
",
    check: Check::Param(check),
};

fn check(subject: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let is_id = matches!(param.name, "id" | "slug" | "arn")
        || ["_id", "Id", "ID", "-id", "_slug", "_arn"]
            .iter()
            .any(|ending| param.name.ends_with(ending));
    let prose = param
        .description
        .as_ref()
        .filter(|_| is_id && param.is_required && param.has_type("string"))?;
    let is_shown = param.has_any(&["format", "pattern"])
        || param.shows_example()
        || prose.has(Class::FORMAT | Class::NUMBER);
    let names_source = prose.has_any("from returned obtained via found see use call")
        || mentions(prose.text).any(|mention| mention.is_identifier());
    (!is_shown && !names_source && prose.is_english() && !subject.description.has(Class::FOREIGN))
        .then(|| {
            let message = format!("`{}` is an ID with no example", excerpt(param.name));
            Finding::new(
                param.place(),
                message,
                "add `examples`, or name the tool that returns one",
            )
            .on_key()
        })
}
