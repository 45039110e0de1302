//! A server's name, description and tools, with any secrets that it echoes masked.

use serde_json::{Value, json};

use crate::diagnostic::Diagnostic;
use crate::secrets::{Redactor, is_common_word};

/// Keys whose values a call depends on. With `LOG_LEVEL=info`, a tool called `info` keeps its name.
const IDENTIFIERS: [&str; 7] = [
    "name", "type", "format", "required", "enum", "$ref", "$schema",
];

pub struct Listing {
    /// Its name in the client's config, or else the one that it gives.
    pub name: String,
    /// The reply to `initialize`: `serverInfo`, `instructions` and so on.
    pub greeting: Value,
    /// With search, the tools behind it.
    pub tools: Vec<Value>,
    pub uses_search: bool,
}

impl Listing {
    /// The text of a saved `tools/list` reply, which is a spec.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", json!({ "tools": self.tools }))
    }

    /// Masks the secrets that the server repeats, and gives a warning that says where.
    pub fn mask(&mut self, secrets: &Redactor) -> Option<Diagnostic> {
        let masker = Masker {
            all: secrets,
            distinctive: &secrets.only(|value| !is_common_word(value)),
        };
        self.name = masker.distinctive.text(&self.name);
        let mut places = Vec::new();
        if masker.apply(&mut self.greeting, false) {
            places.push("its own description".to_owned());
        }
        for tool in &mut self.tools {
            if masker.apply(tool, false) {
                places.push(format!("`{}`", tool["name"].as_str().unwrap_or("a tool")));
            }
        }
        let first = places.first()?;
        let others = match places.len() - 1 {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let message = format!(
            "the server repeats a value that it was given, in {first}{others}; it is masked"
        );
        Some(Diagnostic::warning(message).help("look for `***`, and keep secrets out of that text"))
    }
}

struct Masker<'a> {
    all: &'a Redactor,
    /// The values that no text holds by chance.
    distinctive: &'a Redactor,
}

impl Masker<'_> {
    /// True if anything was masked.
    fn apply(&self, value: &mut Value, is_identifier: bool) -> bool {
        let mut is_masked = false;
        match value {
            Value::String(text) => {
                let redactor = if is_identifier {
                    self.distinctive
                } else {
                    self.all
                };
                let masked = redactor.text(text);
                is_masked = masked != *text;
                *text = masked;
            }
            Value::Array(items) => {
                for item in items {
                    is_masked |= self.apply(item, is_identifier);
                }
            }
            Value::Object(fields) => {
                let has_choices = fields.contains_key("enum");
                for (key, mut field) in std::mem::take(fields) {
                    let is_choice = has_choices && key == "default";
                    is_masked |= self.apply(&mut field, is_choice || IDENTIFIERS.contains(&&*key));
                    let masked = self.distinctive.text(&key);
                    is_masked |= masked != key;
                    fields.insert(masked, field);
                }
            }
            _ => {}
        }
        is_masked
    }
}
