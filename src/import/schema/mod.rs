//! Turns a document's schemas into plain JSON Schema.
//!
//! A shape is one level of a schema, with `$ref` and `allOf` merged in. [`Shapes`] reads them, and
//! a cycle is just a shape that holds its own [`Id`]. [`Writer`] writes what one tool needs. Where
//! either simplifies, the result accepts more than the original and never less.

mod keywords;
mod pattern;
mod reach;
mod shapes;
mod unused;
mod writer;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::api::{entries, is_true, items, text_at};

pub use keywords::fit;
pub use shapes::Shapes;
pub use writer::{Detail, Writer};

/// Which way a value travels: requests have no `readOnly` fields, responses no `writeOnly` ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Request,
    Response,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(usize);

/// A shape where it is used, with what is said of it there.
#[derive(Clone)]
pub struct Use<'a> {
    pub id: Id,
    pub notes: Notes<'a>,
}

/// What may be said beside a `$ref` without making a new shape.
#[derive(Clone, Default)]
pub struct Notes<'a> {
    pub description: Option<&'a str>,
    /// Facts that the plain schema cannot state, to follow the description.
    pub sentences: Vec<String>,
    pub default: Option<&'a Value>,
    /// True where the spec sends the default, and so need not tell of it.
    pub sends_default: bool,
    example: Option<&'a Value>,
    deprecated: bool,
    nullable: bool,
    read_only: bool,
    write_only: bool,
}

#[derive(Default)]
pub struct Shape<'a> {
    /// Empty for any type. `null` is not listed here but in the notes.
    pub types: Vec<&'static str>,
    pub notes: Notes<'a>,
    /// The keywords that hold no schema, such as `enum` and `maximum`.
    keywords: Map<String, Value>,
    /// True for a string that stands for bytes.
    pub is_binary: bool,
    /// The format of an integer that may be too large for JavaScript's numbers.
    wide_format: Option<&'static str>,
    pub properties: IndexMap<&'a str, Use<'a>>,
    pub required: IndexSet<&'a str>,
    pub others: Others<'a>,
    pub items: Option<Use<'a>>,
    /// From `anyOf` or `oneOf`. Simplified branches may overlap, so both become `anyOf`.
    pub alternatives: Vec<Use<'a>>,
    /// How many levels of alternatives lie below it.
    levels: usize,
}

/// What an object says of the properties that it does not list.
#[derive(Default)]
pub enum Others<'a> {
    #[default]
    Unstated,
    Refused,
    Invited(Option<Use<'a>>),
}

impl<'a> Notes<'a> {
    /// Reads a schema or a parameter.
    pub fn of(value: &'a Value) -> Self {
        let mut notes = Self::default();
        for (key, value) in entries(value).filter(|(_, value)| !value.is_null()) {
            match key {
                "default" => notes.default = Some(value),
                "example" | "x-example" => notes.example = Some(value),
                "examples" => {
                    let named = entries(value).find_map(|(_, example)| example.get("value"));
                    notes.example = notes.example.or(items(value).first()).or(named);
                }
                "deprecated" => notes.deprecated = is_true(value),
                "nullable" | "x-nullable" => notes.nullable |= is_true(value),
                "type" | "enum" => {
                    let is_null =
                        |item: &Value| item.is_null() || (key == "type" && item == "null");
                    notes.nullable |= items(value).iter().any(is_null);
                }
                "readOnly" => notes.read_only = is_true(value),
                "writeOnly" => notes.write_only = is_true(value),
                _ => {}
            }
        }
        notes.description = text_at(value, "description");
        notes
    }

    /// These notes, with `other` filling their gaps.
    pub fn or(mut self, other: &Self) -> Self {
        self.description = self.description.or(other.description);
        self.sentences.extend_from_slice(&other.sentences);
        self.default = self.default.or(other.default);
        self.example = self.example.or(other.example);
        self.deprecated |= other.deprecated;
        self.nullable |= other.nullable;
        self.read_only |= other.read_only;
        self.write_only |= other.write_only;
        self
    }
}

impl<'a> Use<'a> {
    /// The same use, with `description` in place of its own if there is one.
    pub fn described(mut self, description: Option<&'a str>) -> Self {
        self.notes.description = description.or(self.notes.description);
        self
    }

    pub fn noting(mut self, sentence: impl Into<String>) -> Self {
        self.notes.sentences.push(sentence.into());
        self
    }
}

impl<'a> Shape<'a> {
    pub fn is(&self, name: &str) -> bool {
        self.types == [name]
    }

    /// True when a value cannot be a list or a map.
    pub fn is_scalar(&self) -> bool {
        !self.types.is_empty()
            && !self
                .types
                .iter()
                .any(|name| matches!(*name, "array" | "object"))
    }

    pub fn pattern(&self) -> Option<&str> {
        self.keywords.get("pattern")?.as_str()
    }

    /// The length of its `enum`.
    fn value_count(&self) -> usize {
        self.keywords
            .get("enum")
            .map_or(0, |values| items(values).len())
    }

    /// The shapes inside this one, apart from its properties.
    fn parts(&self) -> impl Iterator<Item = &Use<'a>> {
        let others = match &self.others {
            Others::Invited(shape) => shape.as_ref(),
            _ => None,
        };
        self.items.iter().chain(others).chain(&self.alternatives)
    }
}
