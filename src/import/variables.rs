//! The environment variables that a spec declares.

use serde_json::{Map, Value};

use super::names::{self, Taken};

pub struct Variables {
    prefix: String,
    taken: Taken,
    pub declared: Map<String, Value>,
}

impl Variables {
    pub fn new(server: &str) -> Self {
        let starts_well = server.starts_with(|c: char| c.is_ascii_alphabetic());
        let lead = if starts_well { "" } else { "api_" };
        Self {
            prefix: format!("{lead}{server}")
                .replace('-', "_")
                .to_ascii_uppercase(),
            taken: Taken::default(),
            declared: Map::new(),
        }
    }

    /// Declares a variable named after the server and `purpose`, and returns its placeholder.
    pub fn declare(&mut self, purpose: &str, settings: Value) -> String {
        let purpose = names::snake(purpose).to_ascii_uppercase();
        let purpose = purpose.trim_end_matches("_AUTH");
        let own = purpose.strip_prefix(&format!("{}_", self.prefix));
        let name = format!("{}_{}", self.prefix, own.unwrap_or(purpose));
        let name = self.taken.claim_numbered(name.trim_end_matches('_'));
        let placeholder = format!("${{{name}}}");
        self.declared.insert(name, settings);
        placeholder
    }
}
