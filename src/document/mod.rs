//! Reads YAML, JSON or TOML into one tree, with each value's source position.

mod compose;
mod cut;
mod edit;
mod json;
mod node;
pub mod patch;
mod toml;
mod tree;
mod yaml;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::diagnostic::{Location, Result, Source};

pub use compose::{Content, Part};
pub use cut::Cut;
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

/// The way to a value, as its position within each of its parents. Quicker to follow than a pointer.
#[derive(Debug)]
pub struct Address(Box<[usize]>);

/// A parsed file. An empty one holds `null`.
#[derive(Debug)]
pub struct Document {
    source: Arc<Source>,
    syntax: Syntax,
    value: Value,
    place: Place,
    json_comments: Vec<Range<usize>>,
    /// The files from which [`Self::extended`] took values.
    origins: Vec<Arc<Source>>,
}

impl Document {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_source(Source::read(path)?)
    }

    /// Parses the bytes of a file that reports call `name`.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self> {
        Self::from_source(Source::decode(name, bytes)?)
    }

    /// Parses a source in the syntax that its name, or else its text, shows.
    pub fn from_source(source: Arc<Source>) -> Result<Self> {
        let named = Syntax::of_path(Path::new(source.name()));
        let syntax = named.unwrap_or_else(|| Syntax::of_text(source.text()));
        Self::parse(source, syntax)
    }

    pub fn parse(source: Arc<Source>, syntax: Syntax) -> Result<Self> {
        let ((value, place), json_comments) = match syntax {
            Syntax::Yaml => (yaml::parse(&source)?, Vec::new()),
            Syntax::Json => json::parse(&source)?,
            Syntax::Toml => (toml::parse(&source)?, Vec::new()),
        };
        Ok(Self {
            source,
            syntax,
            value,
            place,
            json_comments,
            origins: Vec::new(),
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

    pub fn address(&self, pointer: &str) -> Option<Address> {
        let mut value = &self.value;
        let positions = pointer_keys(pointer).map(|key| {
            let position = match value {
                Value::Object(entries) => entries.keys().position(|own| *own == key)?,
                _ => key.parse().ok()?,
            };
            value = nth_child(value, position)?;
            Some(position)
        });
        positions.collect::<Option<_>>().map(Address)
    }

    /// The value at an address that this document gave.
    pub fn value_at(&self, address: &Address) -> &Value {
        let found = address
            .0
            .iter()
            .try_fold(&self.value, |parent, &position| nth_child(parent, position));
        found.expect("the address is of this document")
    }

    /// Every comment. In YAML and TOML it is each line from its first `#` on, though that may
    /// stand inside a string.
    pub fn possible_comments(&self) -> Vec<Range<usize>> {
        if self.syntax == Syntax::Json {
            return self.json_comments.clone();
        }
        let text = self.source.text();
        let mut comments: Vec<Range<usize>> = Vec::new();
        for at in memchr::memchr_iter(b'#', text.as_bytes()) {
            if comments.last().is_none_or(|last| last.end <= at) {
                comments.push(at..text[at..].find('\n').map_or(text.len(), |end| at + end));
            }
        }
        comments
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

    /// Like [`Self::locate`], for the place that has `words` if the text was joined from several.
    pub fn locate_words(&self, pointer: &str, words: &str) -> Location {
        let node = self.root().descend(pointer);
        node.map_or_else(Node::key_location, |node| node.location_of(words))
    }

    /// Like [`Self::locate`], for the key that names the value.
    pub fn locate_key(&self, pointer: &str) -> Location {
        self.root()
            .descend(pointer)
            .unwrap_or_else(|parent| parent)
            .key_location()
    }
}

fn nth_child(parent: &Value, position: usize) -> Option<&Value> {
    match parent {
        Value::Object(entries) => entries.values().nth(position),
        other => other.get(position),
    }
}

/// `pointer` with one more key or index, escaped.
pub fn child_pointer(pointer: &str, key: &str) -> String {
    let mut child = String::with_capacity(pointer.len() + key.len() + 1);
    child.push_str(pointer);
    push_key(&mut child, key);
    child
}

/// Adds a key or index to a pointer, escaped.
pub fn push_key(pointer: &mut String, key: &str) {
    pointer.push('/');
    match key.bytes().any(|byte| matches!(byte, b'~' | b'/')) {
        true => pointer.push_str(&key.replace('~', "~0").replace('/', "~1")),
        false => pointer.push_str(key),
    }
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
