//! Reads YAML, JSON or TOML into one tree that knows where each value stands.

mod json;
mod node;
mod toml;
mod tree;
mod yaml;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::diagnostic::{Location, Result, Source};

pub use json::options as json_options;
pub use node::Node;
use tree::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Yaml,
    Json,
    Toml,
}

impl Syntax {
    /// The syntax that a file's extension names, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Some(Self::Yaml),
            "json" | "jsonc" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            _ => None,
        }
    }

    /// The syntax of text that has no telling name, such as standard input.
    pub fn of_text(text: &str) -> Self {
        let first = text
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with('#'));
        let first = first.unwrap_or_default();
        let is_key = |key: &str| {
            !key.is_empty()
                && key
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_-.".contains(c))
        };
        let is_table = first.starts_with('[') && is_key(first.trim_matches(['[', ']']));
        if is_table
            || first
                .split_once('=')
                .is_some_and(|(key, _)| is_key(key.trim()))
        {
            Self::Toml
        } else if first.starts_with(['{', '[']) {
            Self::Json
        } else {
            Self::Yaml
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Yaml => "yaml",
            Self::Json => "json",
            Self::Toml => "toml",
        }
    }
}

/// A parsed file. An empty one holds `null`.
#[derive(Debug)]
pub struct Document {
    source: Arc<Source>,
    syntax: Syntax,
    value: Value,
    place: Place,
}

impl Document {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_source(Source::read(path)?)
    }

    /// Parses a source in the syntax that its name, or else its text, shows.
    pub fn from_source(source: Arc<Source>) -> Result<Self> {
        let named = Syntax::of_path(Path::new(source.name()));
        let syntax = named.unwrap_or_else(|| Syntax::of_text(source.text()));
        Self::parse(source, syntax)
    }

    pub fn parse(source: Arc<Source>, syntax: Syntax) -> Result<Self> {
        let (value, place) = match syntax {
            Syntax::Yaml => yaml::parse(&source),
            Syntax::Json => json::parse(&source),
            Syntax::Toml => toml::parse(&source),
        }?;
        Ok(Self {
            source,
            syntax,
            value,
            place,
        })
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn root(&self) -> Node<'_> {
        Node::root(self)
    }

    /// Turns YAML's unquoted numbers and booleans back into their text, under each key for which
    /// `wants_text` holds, given the key and its map.
    pub fn keep_spelling(&mut self, wants_text: fn(&str, &Value) -> bool) {
        if self.syntax == Syntax::Yaml {
            yaml::respell(&mut self.value, &self.place, self.source.text(), wants_text);
        }
    }

    /// Where the value at a JSON Pointer stands; for an absent one, its nearest present parent.
    pub fn locate(&self, pointer: &str) -> Location {
        match self.root().descend(pointer) {
            Ok(node) => node.location(),
            Err(parent) => parent.key_location(),
        }
    }

    /// Like [`Self::locate`], for the key that names the value.
    pub fn locate_key(&self, pointer: &str) -> Location {
        self.root()
            .descend(pointer)
            .unwrap_or_else(|parent| parent)
            .key_location()
    }
}

/// `pointer` with one more key or index, escaped.
pub fn child_pointer(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// The keys and indexes of a JSON Pointer, unescaped.
pub fn pointer_keys(pointer: &str) -> impl Iterator<Item = Cow<'_, str>> {
    pointer
        .split('/')
        .skip(1)
        .map(|key| match key.contains('~') {
            true => key.replace("~1", "/").replace("~0", "~").into(),
            false => key.into(),
        })
}

#[cfg(test)]
mod tests;
