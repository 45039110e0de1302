//! Which tools a server has, and which of them its client sees.

use crate::spec::{Discovery, Spec};

use super::names::matches;

pub const OWN_NAMES: [&str; 4] = [
    "search_tools",
    "describe_tool",
    "call_read_tool",
    "call_write_tool",
];

/// A server's tools by name.
#[derive(Default)]
pub struct Offer {
    /// What `tools/list` has.
    pub listed: Vec<String>,
    /// If the server uses search, every tool but the four.
    pub catalog: Option<Vec<String>>,
}

impl Offer {
    pub fn of(spec: &Spec) -> Self {
        let names = spec.tools.iter().map(|tool| tool.name.clone()).collect();
        if super::discovery(spec) == Discovery::List {
            return Self {
                listed: names,
                catalog: None,
            };
        }
        let listed = spec
            .tools
            .iter()
            .filter(|tool| tool.listed)
            .map(|tool| tool.name.as_str());
        Self {
            listed: OWN_NAMES
                .into_iter()
                .chain(listed)
                .map(str::to_owned)
                .collect(),
            catalog: Some(names),
        }
    }

    /// Every name that can be called. A listed tool may come twice.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.listed
            .iter()
            .chain(self.catalog.iter().flatten())
            .map(String::as_str)
    }

    pub fn is_listed(&self, name: &str) -> bool {
        self.listed.iter().any(|listed| listed == name)
    }

    /// The tools that a name or a `*` pattern means. The four are meant only by name.
    pub fn matching(&self, pattern: &str) -> Vec<&str> {
        if !pattern.contains('*') {
            return Vec::from_iter(self.names().find(|name| *name == pattern));
        }
        let real = self.catalog.as_ref().unwrap_or(&self.listed).iter();
        real.map(String::as_str)
            .filter(|name| matches(pattern, name))
            .collect()
    }
}
