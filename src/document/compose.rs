//! Builds one document from values that come from several files, such as a spec and the OpenAPI
//! document that it follows.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::tree::Parsed;
use super::{Document, Node, Place};
use crate::diagnostic::Source;

/// A value of the new document, with the place to show for it.
pub struct Part<'a> {
    pub content: Content<'a>,
    at: Node<'a>,
    /// True when the text at that place spells this very value, in the document being extended.
    is_written: bool,
}

pub enum Content<'a> {
    /// With the further places that a text was joined from.
    Scalar(Value, Vec<Node<'a>>),
    List(Vec<Part<'a>>),
    Map(IndexMap<String, Part<'a>>),
}

impl<'a> Part<'a> {
    /// A value of the document being extended, as it stands.
    pub fn written(at: Node<'a>) -> Self {
        let entry = |(key, child): (&str, _)| (key.to_owned(), Self::written(child));
        let content = match at.value() {
            Value::Array(_) => Content::List(at.items().map(Self::written).collect()),
            Value::Object(_) => Content::Map(at.entries().map(entry).collect()),
            scalar => Content::Scalar(scalar.clone(), Vec::new()),
        };
        Self {
            content,
            at,
            is_written: true,
        }
    }

    /// A value that was made from what stands `at` some place.
    pub fn derived(value: Value, at: Node<'a>) -> Self {
        let inner = |value| Self::derived(value, at);
        let content = match value {
            Value::Array(items) => Content::List(items.into_iter().map(inner).collect()),
            Value::Object(entries) => {
                let entries = entries.into_iter().map(|(key, value)| (key, inner(value)));
                Content::Map(entries.collect())
            }
            scalar => Content::Scalar(scalar, Vec::new()),
        };
        Self::new(content, at)
    }

    pub fn new(content: Content<'a>, at: Node<'a>) -> Self {
        Self {
            content,
            at,
            is_written: false,
        }
    }

    /// Shows a map or list at the place where the document being extended changes it.
    pub fn move_to(&mut self, at: Node<'a>) {
        (self.at, self.is_written) = (at, true);
    }

    pub fn entries(&mut self) -> Option<&mut IndexMap<String, Self>> {
        match &mut self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    fn finish(self, sources: &mut Vec<Arc<Source>>) -> Parsed {
        let (value, children) = match self.content {
            Content::Scalar(value, others) => {
                let place = |at| Self::derived(Value::Null, at).finish(sources).1;
                (value, others.into_iter().map(place).collect())
            }
            Content::List(items) => {
                let (values, places) = items.into_iter().map(|it| it.finish(sources)).unzip();
                (Value::Array(values), places)
            }
            Content::Map(entries) => {
                let (values, places): (Map<_, _>, _) = (entries.into_iter())
                    .map(|(key, part)| {
                        let (value, place) = part.finish(sources);
                        ((key, value), place)
                    })
                    .unzip();
                (values.into(), places)
            }
        };
        let origin = (!self.is_written).then(|| {
            let source = self.at.source();
            let known = sources.iter().position(|it| Arc::ptr_eq(it, source));
            known.unwrap_or_else(|| {
                sources.push(Arc::clone(source));
                sources.len() - 1
            })
        });
        (value, Place::like(self.at.place(), origin, children))
    }
}

impl Document {
    /// A document with this one's source and syntax, and `root` as its value.
    pub fn extended(&self, root: Part<'_>) -> Self {
        let mut origins = Vec::new();
        let (value, place) = root.finish(&mut origins);
        Self {
            source: Arc::clone(&self.source),
            syntax: self.syntax,
            json_comments: self.json_comments.clone(),
            value,
            place,
            origins,
        }
    }
}
