//! JSON whose numbers keep every digit as they pass through bob-mcp.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::document::{Document, Node};

/// A value to look at, which rounds a long number, and its text on one line to pass on.
pub struct Exact {
    pub value: Value,
    pub(super) text: Box<RawValue>,
}

impl Exact {
    /// `document` is JSON, and may have comments.
    pub fn of_document(document: &Document) -> Self {
        Self {
            value: document.value().clone(),
            text: to_raw_value(&AsWritten(document.root())).unwrap_or_default(),
        }
    }

    pub fn field(&self, key: &str) -> Option<Self> {
        let mut fields: HashMap<String, Box<RawValue>> =
            serde_json::from_str(self.text.get()).ok()?;
        Some(Self {
            value: self.value.get(key)?.clone(),
            text: fields.remove(key)?,
        })
    }

    /// The text, indented.
    pub fn pretty(&self) -> String {
        serde_json::to_string_pretty(&Indented(&self.text)).unwrap_or_default()
    }
}

impl From<Value> for Exact {
    fn from(value: Value) -> Self {
        Self {
            text: to_raw_value(&value).unwrap_or_default(),
            value,
        }
    }
}

/// Serializes a document's numbers from its source.
struct AsWritten<'a>(Node<'a>);

impl Serialize for AsWritten<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let node = self.0;
        match node.value() {
            Value::Object(_) => {
                serializer.collect_map(node.entries().map(|(key, it)| (key, Self(it))))
            }
            Value::Array(_) => serializer.collect_seq(node.items().map(Self)),
            Value::Number(_) => RawValue::from_string(node.location().text().to_owned())
                .map_err(serde::ser::Error::custom)?
                .serialize(serializer),
            other => other.serialize(serializer),
        }
    }
}

/// Serializes text as the values in it, apart from its numbers.
struct Indented<'a>(&'a RawValue);

impl Serialize for Indented<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = self.0.get();
        if let Ok(fields) = serde_json::from_str::<IndexMap<String, &RawValue>>(text) {
            serializer.collect_map(fields.into_iter().map(|(key, it)| (key, Indented(it))))
        } else if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) {
            serializer.collect_seq(items.into_iter().map(Indented))
        } else if let Ok(string) = serde_json::from_str::<String>(text) {
            string.serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}
