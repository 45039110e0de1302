//! What the three parsers share: the tree of source positions, and the limits on a document.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Map, Value};

use crate::diagnostic::{Diagnostic, Error, Result, Source};

const MAX_DEPTH: usize = 128;
const MAX_VALUES: usize = 4_000_000;

/// Where a value stands. Children are in the order of the value's own.
#[derive(Clone, Debug, Default)]
pub struct Place {
    // Sources are far below 4 GiB, and there is one place for every value.
    value: Range<u32>,
    key: Range<u32>,
    /// How many values lie inside this one.
    pub descendants: u32,
    /// For a value that was derived from the text here: the index of its file in the document's `origins`.
    pub origin: Option<u16>,
    pub children: Box<[Place]>,
}

pub type Parsed = (Value, Place);

impl Place {
    pub fn new(span: Range<usize>, children: Vec<Place>) -> Self {
        Self {
            value: narrow(span),
            key: 0..0,
            descendants: children.iter().map(|child| child.descendants + 1).sum(),
            origin: None,
            children: children.into(),
        }
    }

    /// The place of a new value that is shown where `other` is.
    pub fn like(other: &Self, origin: Option<usize>, children: Vec<Place>) -> Self {
        Self {
            key: other.key.clone(),
            origin: origin.map(|index| index as u16),
            ..Self::new(other.span(), children)
        }
    }

    pub fn span(&self) -> Range<usize> {
        self.value.start as usize..self.value.end as usize
    }

    pub fn key_span(&self) -> Option<Range<usize>> {
        (!self.key.is_empty()).then_some(self.key.start as usize..self.key.end as usize)
    }
}

fn narrow(span: Range<usize>) -> Range<u32> {
    span.start as u32..span.end as u32
}

pub fn scalar(value: impl Into<Value>, span: Range<usize>) -> Parsed {
    (value.into(), Place::new(span, Vec::new()))
}

pub fn array(items: impl Iterator<Item = Result<Parsed>>, span: Range<usize>) -> Result<Parsed> {
    let (values, places): (Vec<Value>, Vec<Place>) = items.collect::<Result<_>>()?;
    Ok((Value::Array(values), Place::new(span, places)))
}

pub struct ObjectBuilder {
    values: Map<String, Value>,
    places: Vec<Place>,
}

impl ObjectBuilder {
    pub fn with_capacity(capacity: usize) -> Self {
        Self {
            values: Map::with_capacity(capacity),
            places: Vec::with_capacity(capacity),
        }
    }

    /// Adds an entry, unless the key is taken: then it gives the key back.
    pub fn insert(
        &mut self,
        key: String,
        key_span: Range<usize>,
        (value, mut place): Parsed,
    ) -> Result<(), String> {
        match self.values.entry(key) {
            serde_json::map::Entry::Occupied(taken) => Err(taken.key().clone()),
            serde_json::map::Entry::Vacant(free) => {
                free.insert(value);
                place.key = narrow(key_span);
                self.places.push(place);
                Ok(())
            }
        }
    }

    pub fn finish(self, span: Range<usize>) -> Parsed {
        (Value::Object(self.values), Place::new(span, self.places))
    }
}

/// Counts a parse against the limits, and words its errors.
pub struct Budget<'a> {
    pub source: &'a Arc<Source>,
    values: usize,
}

impl<'a> Budget<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        Self { source, values: 0 }
    }

    pub fn spend(&mut self, values: usize, depth: usize, span: Range<usize>) -> Result<()> {
        self.values += values;
        if depth > MAX_DEPTH {
            let message = format!("values are nested more than {MAX_DEPTH} deep");
            return Err(self.error(
                span,
                message,
                "flatten the structure; a schema can use `$ref`",
            ));
        }
        if self.values > MAX_VALUES {
            let message = format!("the file holds more than {MAX_VALUES} values");
            return Err(self.error(span, message, "split it into smaller files"));
        }
        Ok(())
    }

    pub fn repeated_key(&self, key: &str, span: Range<usize>) -> Error {
        self.error(
            span,
            format!("the key `{key}` appears twice"),
            "merge the two, or remove one",
        )
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>, help: &str) -> Error {
        Diagnostic::error(message)
            .at(self.source.location(span))
            .help(help)
            .into()
    }
}
