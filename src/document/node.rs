//! A cursor over a document: a value together with its source position.

use std::sync::Arc;

use serde_json::Value;

use super::{Document, Place, Syntax, pointer_keys};
use crate::diagnostic::{Location, Source};

#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    document: &'a Document,
    value: &'a Value,
    place: &'a Place,
}

impl<'a> Node<'a> {
    pub(super) fn root(document: &'a Document) -> Self {
        Self {
            document,
            value: &document.value,
            place: &document.place,
        }
    }

    pub fn value(self) -> &'a Value {
        self.value
    }

    pub(super) fn place(self) -> &'a Place {
        self.place
    }

    pub(super) fn source(self) -> &'a Arc<Source> {
        let origin = self.place.origin.map(usize::from);
        origin.map_or(&self.document.source, |index| &self.document.origins[index])
    }

    /// True for a value that was made from the text at its place, which need not spell it.
    pub fn is_derived(self) -> bool {
        self.place.origin.is_some()
    }

    /// Where `words` of this text stand, if it was joined from several places; or else its own place.
    pub fn location_of(self, words: &str) -> Location {
        let opening = &words[..words.floor_char_boundary(24)];
        let others = self
            .place
            .children
            .iter()
            .filter(|_| self.value.is_string());
        let places = std::iter::once(self.place).chain(others);
        let mut locations = places.map(|place| Self { place, ..self }.location());
        let found = locations.find(|location| location.text().contains(opening));
        found.unwrap_or_else(|| self.location())
    }

    pub fn location(self) -> Location {
        // An omitted YAML value has no text of its own to point at.
        match self.place.key_span() {
            Some(key) if self.place.span().is_empty() => self.source().location(key),
            _ => self.source().location(self.place.span()),
        }
    }

    /// Where the key that names this value stands, or the value itself if it has no key.
    pub fn key_location(self) -> Location {
        self.source()
            .location(self.place.key_span().unwrap_or_else(|| self.place.span()))
    }

    /// How many values lie inside this one, at any depth.
    pub fn descendants(self) -> usize {
        self.place.descendants as usize
    }

    /// An object's entries in the order written; nothing for other values.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        let entries = self.value.as_object().into_iter().flatten();
        entries
            .zip(&self.place.children)
            .map(move |((key, value), place)| {
                (
                    key.as_str(),
                    Self {
                        value,
                        place,
                        ..self
                    },
                )
            })
    }

    /// An array's items; nothing for other values.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> {
        let items = self.value.as_array().into_iter().flatten();
        items
            .zip(&self.place.children)
            .map(move |(value, place)| Self {
                value,
                place,
                ..self
            })
    }

    /// An object's field. One that is `null` counts as absent.
    #[inline]
    pub fn get(self, key: &str) -> Option<Node<'a>> {
        self.child(key).filter(|node| !node.value.is_null())
    }

    /// The value at a JSON Pointer below this one, or else its nearest present parent.
    pub fn descend(self, pointer: &str) -> Result<Node<'a>, Node<'a>> {
        pointer_keys(pointer).try_fold(self, |node, key| node.child(&key).ok_or(node))
    }

    /// A scalar as text. Unquoted YAML keeps its spelling, so `1.10` is not `1.1`.
    pub fn scalar_text(self) -> Option<&'a str> {
        match self.value {
            Value::String(text) => Some(text),
            Value::Number(_) | Value::Bool(_) if !self.is_derived() => {
                self.source().text().get(self.place.span())
            }
            _ => None,
        }
    }

    /// True for an unquoted YAML number whose spelling would be lost, such as `007` or `1.10`.
    pub fn is_doubtful_number(self) -> bool {
        let number = self.value.as_number().filter(|_| self.is_yaml());
        number.is_some_and(|number| self.scalar_text() != Some(&number.to_string()))
    }

    pub(super) fn syntax(self) -> Syntax {
        self.document.syntax
    }

    /// True where the syntax lets text go unquoted, so that a number may have been meant as text.
    pub fn is_yaml(self) -> bool {
        self.document.syntax == Syntax::Yaml && !self.is_derived()
    }

    #[inline]
    fn child(self, key: &str) -> Option<Node<'a>> {
        match self.value {
            Value::Array(items) => {
                let index: usize = key.parse().ok()?;
                Some(Self {
                    value: items.get(index)?,
                    place: self.place.children.get(index)?,
                    ..self
                })
            }
            _ => self
                .entries()
                .find(|&(name, _)| name == key)
                .map(|(_, node)| node),
        }
    }
}
