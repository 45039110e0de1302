//! Lets code that writes a spec, such as `import`, check a text against the linter's error rules.

use std::ops::Range;

use serde_json::Value;

use super::prose::{Prose, stem};
use super::rules::description_placeholder::{Owner, stub};
use super::{secrets, subject};
use crate::text::hidden;

/// Judges the descriptions of one tool.
pub struct Wording<'a> {
    name: Prose<'a>,
}

impl<'a> Wording<'a> {
    pub fn new(tool: &'a str) -> Self {
        let name = subject::name_words(tool);
        Self { name }
    }

    /// Where `description-placeholder` finds one in a text about the tool, or about its `parameter`.
    pub fn placeholder(&self, text: &str, parameter: Option<&str>) -> Option<Range<usize>> {
        let owner = Owner {
            name: &self.name,
            is_about_todos: self.name.has_stem(stem("todo")),
        };
        let found = stub(&owner, &Prose::new(text), parameter)?;
        let start = found.as_ptr().addr() - text.as_ptr().addr();
        Some(start..start + found.len())
    }

    /// True where `description-vague` or `description-missing` would speak.
    pub fn says_nothing(&self, description: &str) -> bool {
        description.trim().is_empty() || subject::is_vague(&self.name, &Prose::new(description))
    }
}

/// What `hidden-text` or `secret-in-text` refuses in `key` or anywhere in its `value`, in a few
/// words. `owner` is the key of the map that holds them.
pub fn fault(owner: &str, key: &str, value: &Value) -> Option<&'static str> {
    fn in_text(text: &str, key: &str, name: Option<&str>) -> Option<&'static str> {
        let found = hidden::find(text, Some(key));
        if !found.is_empty() && !hidden::is_stray(text, &found) {
            return Some("hidden characters");
        }
        let is_secret = !secrets::credentials_in(text, name).is_empty();
        is_secret.then_some("what looks like a credential")
    }
    let name = if secrets::is_wrapper(key) { owner } else { key };
    in_text(key, key, None).or_else(|| match value {
        Value::String(text) => in_text(text, key, Some(name)),
        Value::Array(items) => items.iter().find_map(|item| fault(owner, key, item)),
        Value::Object(entries) => entries
            .iter()
            .find_map(|(key, inner)| fault(name, key, inner)),
        _ => None,
    })
}
