//! The catalogue. Each rule is one file: its documentation, its examples and a plain function.

mod name_duplicate;
mod ref_unresolved;
mod schema_invalid;

use super::finding::Finding;
use super::schemas::Subschema;
use crate::diagnostic::{Diagnostic, Severity, closest};
use crate::spec::{Spec, Tool};

pub static ALL: &[&Rule] = &[
    &name_duplicate::RULE,
    &ref_unresolved::RULE,
    &schema_invalid::RULE,
];

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    /// The fault, in one line.
    pub summary: &'static str,
    /// Why it matters, and exactly when the rule speaks.
    pub why: &'static str,
    /// The items of a `tools` list that draws the finding.
    pub bad: &'static str,
    /// The same, put right.
    pub good: &'static str,
    pub(super) check: Check,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Check {
    Schema(fn(&Subschema<'_>, &mut Vec<Finding>)),
    Spec(for<'a> fn(&'a Spec, &mut Vec<(&'a Tool, Finding)>)),
}

pub fn find(name: &str) -> Result<&'static Rule, Box<Diagnostic>> {
    ALL.iter()
        .copied()
        .find(|rule| rule.name == name)
        .ok_or_else(|| {
            let help = match closest(name, ALL.iter().map(|rule| rule.name)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`bob-mcp explain` lists the rules".to_owned(),
            };
            Box::new(Diagnostic::error(format!("there is no rule named `{name}`")).help(help))
        })
}
