//! The settings that the rules run under.

use crate::diagnostic::{Diagnostic, Location, Severity};

#[derive(Clone, Debug)]
pub struct Config {
    /// Replaces the spec's own name, as `new NAME` does.
    pub server_name: Option<String>,
    /// The clients that the server is for.
    pub clients: Vec<String>,
    pub min_score: u8,
    /// The most tokens that a tool list should cost.
    pub token_budget: usize,
    /// The size from which a client refuses a tool list.
    pub max_list_bytes: usize,
    /// `None` switches a rule off.
    pub(super) levels: Vec<(&'static str, Option<Severity>)>,
    pub(super) ignores: Vec<Ignore>,
}

#[derive(Clone, Debug)]
pub(super) struct Ignore {
    pub rule: &'static str,
    /// Without one, the rule is ignored everywhere.
    pub tool: Option<String>,
    pub location: Location,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            server_name: None,
            clients: Vec::new(),
            min_score: 0,
            token_budget: 10_000,
            max_list_bytes: crate::spec::limits::BOB_TOOL_LIST,
            levels: Vec::new(),
            ignores: Vec::new(),
        }
    }
}

impl Config {
    /// True when the server is for one of these clients.
    pub(super) fn has_client(&self, clients: &[&str]) -> bool {
        self.clients
            .iter()
            .any(|own| clients.contains(&own.as_str()))
    }

    /// The level that the user chose for a rule, if any.
    pub(super) fn level(&self, rule: &str) -> Option<Option<Severity>> {
        self.levels
            .iter()
            .find(|(name, _)| *name == rule)
            .map(|&(_, level)| level)
    }
}

impl Ignore {
    pub fn covers(&self, finding: &Diagnostic) -> bool {
        finding.rule == Some(self.rule) && (self.tool.is_none() || self.tool == finding.tool)
    }
}
