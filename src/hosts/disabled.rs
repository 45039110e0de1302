//! Switching tools off. A client can do that only to the tools that it sees. A server that uses
//! search has to be told of the others, in a variable or a header of its entry.

use serde_json::Value;

use super::launch::{RULES_HEADER, RULES_VARIABLE, holds_rules};
use super::{Entry, ToolList};
use crate::diagnostic::{Diagnostic, Result};
use crate::search::{OWN_NAMES, Offer, names};

impl Entry {
    /// What the server is told: names, `*` patterns and `!` exceptions, of which the last match
    /// counts. An entry of a server that is known to use search has them even if they are empty.
    pub fn disabling_rules(&self) -> Option<&str> {
        let mut pairs = self.pairs(self.rules_place().0);
        pairs
            .find(|(name, _)| holds_rules(name))
            .map(|(_, rules)| rules)
    }

    pub fn is_tool_disabled(&self, name: &str) -> bool {
        self.tools(ToolList::Disabled).contains(&name) || self.server_refuses(name)
    }

    pub fn server_refuses(&self, name: &str) -> bool {
        let rules = self.disabling_rules().unwrap_or_default();
        !OWN_NAMES.contains(&name) && names::Disabled::new(&[rules]).has(name)
    }

    /// Switches off or on the tools that a name or a `*` pattern means.
    pub fn switch_tools(&mut self, pattern: &str, on: bool, offer: Option<&Offer>) -> Result<()> {
        let searches =
            self.disabling_rules().is_some() || offer.is_some_and(|it| it.catalog.is_some());
        let is_hidden =
            offer.is_some_and(|it| it.catalog.iter().flatten().any(|name| name == pattern));
        let is_own = OWN_NAMES.contains(&pattern) && !is_hidden;
        let tools = match offer {
            Some(offer) if pattern.contains('*') => offer.matching(pattern),
            _ => vec![pattern],
        };
        if !searches || is_own || self.host.disabled_tools_key.is_some() {
            for tool in &tools {
                self.set_listed(ToolList::Disabled, tool, !on)?;
            }
        }
        if searches && !is_own {
            // The new rule settles all that an older one within it said.
            let is_within = |rule: &str| names::matches(pattern, rule.trim_start_matches('!'));
            let mut rules = self.rule_list();
            rules.retain(|rule| !is_within(rule));
            self.set_rules(&rules);
            if !on || tools.iter().any(|tool| self.server_refuses(tool)) {
                rules.push(format!("{}{pattern}", if on { "!" } else { "" }));
                self.set_rules(&rules);
            }
        }
        Ok(())
    }

    /// Keeps every tool off that was, whether the server now lists it or not.
    pub fn keep_disabled(&mut self, offer: &Offer) -> Result<()> {
        let Some(catalog) = &offer.catalog else {
            return self.hand_rules_to_client(offer);
        };
        let off = self.tools(ToolList::Disabled);
        let told = names::Disabled::new(self.disabling_rules().as_slice());
        // A listed tool stays in the client's hands, where its user can switch it back on.
        let is_hidden = |name: &str| !offer.is_listed(name) || OWN_NAMES.contains(&name);
        let untold = catalog
            .iter()
            .filter(|name| off.contains(&name.as_str()) && is_hidden(name) && !told.has(name));
        let rules = [self.rule_list(), untold.cloned().collect()].concat();
        self.set_rules(&rules);
        Ok(())
    }

    /// Takes over the rules of an entry that this one replaces, unless it has them already.
    pub fn inherit_rules(&mut self, old: &Self) {
        let (own, inherited) = (self.rule_list(), old.rule_list());
        if old.disabling_rules().is_some() && !own.starts_with(&inherited) {
            self.set_rules(&[inherited, own].concat());
        }
    }

    fn hand_rules_to_client(&mut self, offer: &Offer) -> Result<()> {
        let off: Vec<&str> = offer
            .names()
            .filter(|name| self.server_refuses(name))
            .collect();
        if let (Some(tool), None) = (off.first(), self.host.disabled_tools_key) {
            let message = format!(
                "`{tool}` is disabled, and {} cannot keep a listed tool off",
                self.host
            );
            let help =
                "keep `discovery: search` in the spec, or run `bob-mcp enable` with `*` first";
            return Err(Diagnostic::error(message).help(help).into());
        }
        for tool in off {
            self.set_listed(ToolList::Disabled, tool, true)?;
        }
        let key = self.rules_place().0;
        if self.disabling_rules().is_some()
            && let Some(Value::Object(pairs)) = self.fields.get_mut(key)
        {
            pairs.retain(|name, _| !holds_rules(name));
            if pairs.is_empty() {
                self.fields.shift_remove(key);
            }
        }
        Ok(())
    }

    fn rule_list(&self) -> Vec<String> {
        let rules = self
            .disabling_rules()
            .unwrap_or_default()
            .split(',')
            .map(str::trim);
        rules
            .filter(|rule| !rule.is_empty())
            .map(str::to_owned)
            .collect()
    }

    fn set_rules(&mut self, rules: &[String]) {
        let (key, usual) = self.rules_place();
        let written = self
            .pairs(key)
            .map(|(name, _)| name)
            .find(|name| holds_rules(name));
        let name = written.unwrap_or(usual).to_owned();
        self.set_pair(key, &name, &rules.join(","));
    }

    fn rules_place(&self) -> (&'static str, &'static str) {
        match self.url() {
            Some(_) => (self.host.headers_key, RULES_HEADER),
            None => (self.host.env_key, RULES_VARIABLE),
        }
    }
}
