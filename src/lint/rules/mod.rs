//! The catalogue. Each rule is one file: its documentation, its examples and a plain function.

mod annotation_conflict;
mod annotation_missing;
mod array_items;
mod breaking_change;
mod client_schema;
mod confusable_tools;
mod default_conflict;
mod default_invalid;
mod deprecated;
mod description_cut_by_comment;
pub(super) mod description_endpoint;
pub(super) mod description_filler;
mod description_missing;
pub(super) mod description_placeholder;
pub(super) mod description_restates_name;
mod description_truncated;
mod description_vague;
mod docs;
mod duplicate_description;
mod effects_missing;
mod enum_conflict;
mod enum_in_prose;
mod enum_missing;
mod enum_repeated;
mod example_conflict;
mod hidden_text;
mod injected_instruction;
mod list_too_large;
mod low_score;
pub(super) mod name_conflict;
mod name_duplicate;
mod name_invalid;
mod name_portable;
mod name_vague;
mod param_example;
mod param_format;
mod param_inconsistent;
mod param_restates_name;
mod param_shapeless;
pub(super) mod param_undescribed;
mod param_unused;
mod prerequisites_missing;
mod property_key;
mod range_conflict;
mod range_in_prose;
mod reach_changed;
mod ref_unresolved;
mod required_conflict;
mod required_default;
mod required_missing;
mod required_undefined;
mod returns_missing;
mod root_combinator;
mod schema_invalid;
mod schema_unsatisfiable;
mod secret_exposed;
mod secret_in_text;
pub mod snapshot_outdated;
mod test_outdated;
mod token_budget;
mod type_conflict;
mod unknown_key;
mod unknown_param;
mod unknown_tool;
pub(super) mod unused_ignore;
mod usage_missing;

use super::ToolScore;
use super::finding::Finding;
use super::params::Param;
use super::schemas::Subschema;
use super::secrets::Secret;
use super::strings::Text;
use super::subject::{Server, Subject};
use crate::diagnostic::{Diagnostic, Severity};
use crate::spec::{Spec, Tool};
use crate::text::closest;

pub use docs::{index, reference};

/// Sorted by name.
pub static ALL: &[&Rule] = &[
    &annotation_conflict::RULE,
    &annotation_missing::RULE,
    &array_items::RULE,
    &breaking_change::RULE,
    &client_schema::RULE,
    &confusable_tools::RULE,
    &default_conflict::RULE,
    &default_invalid::RULE,
    &deprecated::RULE,
    &description_cut_by_comment::RULE,
    &description_endpoint::RULE,
    &description_filler::RULE,
    &description_missing::RULE,
    &description_placeholder::RULE,
    &description_restates_name::RULE,
    &description_truncated::RULE,
    &description_vague::RULE,
    &duplicate_description::RULE,
    &effects_missing::RULE,
    &enum_conflict::RULE,
    &enum_in_prose::RULE,
    &enum_missing::RULE,
    &enum_repeated::RULE,
    &example_conflict::RULE,
    &hidden_text::RULE,
    &injected_instruction::RULE,
    &list_too_large::RULE,
    &low_score::RULE,
    &name_conflict::RULE,
    &name_duplicate::RULE,
    &name_invalid::RULE,
    &name_portable::RULE,
    &name_vague::RULE,
    &param_example::RULE,
    &param_format::RULE,
    &param_inconsistent::RULE,
    &param_restates_name::RULE,
    &param_shapeless::RULE,
    &param_undescribed::RULE,
    &param_unused::RULE,
    &prerequisites_missing::RULE,
    &property_key::RULE,
    &range_conflict::RULE,
    &range_in_prose::RULE,
    &reach_changed::RULE,
    &ref_unresolved::RULE,
    &required_conflict::RULE,
    &required_default::RULE,
    &required_missing::RULE,
    &required_undefined::RULE,
    &returns_missing::RULE,
    &root_combinator::RULE,
    &schema_invalid::RULE,
    &schema_unsatisfiable::RULE,
    &secret_exposed::RULE,
    &secret_in_text::RULE,
    &snapshot_outdated::RULE,
    &test_outdated::RULE,
    &token_budget::RULE,
    &type_conflict::RULE,
    &unknown_key::RULE,
    &unknown_param::RULE,
    &unknown_tool::RULE,
    &unused_ignore::RULE,
    &usage_missing::RULE,
];

/// The faults over which no server can be generated.
pub(super) static BLOCKERS: &[&Rule] = &[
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
    /// A spec, or the items of a `tools` list, that draws the finding.
    pub bad: &'static str,
    /// The same, put right; for a rule about changes, the baseline.
    pub good: &'static str,
    pub(super) check: Check,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Check {
    Server(fn(&Server<'_>, &mut Vec<Finding>)),
    Tool(fn(&Subject<'_>, &mut Vec<Finding>)),
    /// Runs on each parameter, at every depth.
    Param(fn(&Subject<'_>, &Param<'_>) -> Option<Finding>),
    /// Runs on each schema in a tool's input and output.
    Schema(fn(&Subschema<'_>, &mut Vec<Finding>)),
    /// Runs on each string of the document, keys included.
    Text(fn(&Text<'_, '_>) -> Option<Finding>),
    /// Runs on each credential that was found.
    Secret(fn(&Secret) -> Finding),
    /// Runs once every tool has its score and cost.
    Totals(fn(&Server<'_>, &[ToolScore], &mut Vec<Finding>)),
    /// Runs on each tool of the baseline.
    Change(fn(&Change<'_>, &mut Vec<Finding>)),
    /// About the settings, and run once all specs are done.
    Config,
    /// About a committed tool list, and run by the job that reads it.
    Snapshot,
}

/// A tool at the baseline, and what became of it.
pub(super) struct Change<'a> {
    pub earlier: &'a Spec,
    pub before: &'a Tool,
    /// `None` when the whole spec is gone.
    pub spec: Option<&'a Spec>,
    pub after: Option<&'a Tool>,
}

impl Rule {
    pub fn needs_baseline(&self) -> bool {
        matches!(self.check, Check::Change(_))
    }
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
