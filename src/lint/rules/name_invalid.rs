use heck::ToSnakeCase;

use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place, excerpt};
use crate::lint::subject::Subject;
use crate::spec::limits;

pub static RULE: Rule = Rule {
    name: "name-invalid",
    severity: Severity::Error,
    summary: "A tool's name breaks the MCP specification",
    why: "A name has 1 to 128 characters, each an ASCII letter or digit, `_`, `-` or `.`. Model \
          providers refuse a whole request that holds any other.",
    bad: "
- name: list invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Tool(check),
};

fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let name = &subject.tool.name;
    let message = match name.chars().find(|&c| !limits::is_name_character(c)) {
        Some(wrong) => format!("the name `{}` holds {wrong:?}", excerpt(name)),
        None if name.is_empty() => "the name is empty".to_owned(),
        None if name.len() > limits::MCP_NAME => format!(
            "the name has {} characters, and the limit is {}",
            name.len(),
            limits::MCP_NAME
        ),
        None => return,
    };
    let help = match name.to_snake_case() {
        fixed
            if fixed.is_ascii()
                && (1..=limits::OPENAI_NAME).contains(&fixed.len())
                && excerpt(name) == *name =>
        {
            format!("write `{fixed}`")
        }
        _ => "use a short name of ASCII letters, digits, `_` and `-`".to_owned(),
    };
    found.push(Finding::new(Place::NAME, message, help));
}
