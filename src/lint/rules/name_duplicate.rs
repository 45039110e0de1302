use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, Place};
use crate::spec::{Spec, Tool};

pub static RULE: Rule = Rule {
    name: "name-duplicate",
    severity: Severity::Error,
    summary: "",
    why: "",
    bad: "",
    good: "",
    check: Check::Spec(check),
};

fn check<'a>(spec: &'a Spec, found: &mut Vec<(&'a Tool, Finding)>) {
    let mut seen = std::collections::HashSet::new();
    for tool in spec.tools.iter().filter(|tool| !seen.insert(&tool.name)) {
        found.push((
            tool,
            Finding::new(
                Place::NAME,
                format!("two tools are named `{}`", tool.name),
                "rename one, or remove it",
            ),
        ));
    }
}
