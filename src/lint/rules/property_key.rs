use heck::ToSnakeCase;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::params::Param;
use crate::lint::subject::Subject;
use crate::spec::limits;

pub static RULE: Rule = Rule {
    name: "property-key",
    severity: Severity::Error,
    summary: "A parameter's name has characters that Claude refuses",
    why: "Claude's API takes top-level property names of 1 to 64 ASCII letters, digits, `_`, `-` \
          and `.`, and refuses the whole request over any other.",
    bad: r#"
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    "filter[town]": { type: string, description: Which invoices to list. }
"#,
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
  parameters:
    filter_town: { type: string, description: Which invoices to list. }
",
    check: Check::Param(check),
};

fn check(_: &Subject<'_>, param: &Param<'_>) -> Option<Finding> {
    let is_sound = |name: &str| {
        (1..=limits::CLAUDE_PROPERTY_KEY).contains(&name.len())
            && name.chars().all(limits::is_name_character)
    };
    (param.is_top_level() && !is_sound(param.name)).then(|| {
        let help = match param.name.to_snake_case() {
            fixed if is_sound(&fixed) && excerpt(param.name) == param.name => {
                format!("rename it to `{fixed}`")
            }
            _ => format!(
                "use 1 to {} ASCII letters, digits, `_`, `-` and `.`",
                limits::CLAUDE_PROPERTY_KEY
            ),
        };
        Finding::new(
            param.place(),
            format!(
                "Claude refuses the parameter name `{}`",
                excerpt(param.name)
            ),
            help,
        )
        .on_key()
    })
}
