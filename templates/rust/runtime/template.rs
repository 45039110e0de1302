//! Fills in text that has places for arguments and variables. What is filled in is never expanded again.

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};

use crate::json;
use crate::manifest::Piece;
use crate::settings::Settings;

pub type Arguments = Map<String, Value>;

/// What the places in a template stand for.
pub struct Values<'a> {
    pub arguments: &'a Arguments,
    pub settings: &'a Settings,
}

impl Values<'_> {
    /// A lone argument keeps its type. `None` when something that the template holds is absent.
    pub fn value(&self, template: &[Piece]) -> Result<Option<Value>> {
        Ok(match template {
            [Piece::Text(text)] => Some(text.as_str().into()),
            [Piece::Arg(name)] => self.arguments.get(name).cloned(),
            [Piece::Env(name)] => self.settings.declared(name)?.map(Value::from),
            _ => self.text(template)?.map(Value::from),
        })
    }

    pub fn text(&self, template: &[Piece]) -> Result<Option<String>> {
        let mut text = String::new();
        for piece in template.chunks(1) {
            match self.value(piece)? {
                None | Some(Value::Null) => return Ok(None),
                Some(value) => text += &to_text(&value),
            }
        }
        Ok(Some(text))
    }
}

/// A value as text: a list of plain values is joined with commas, and anything deeper is JSON.
pub fn to_text(value: &Value) -> String {
    match value {
        Value::String(text) => json::exact_digits(value).unwrap_or(text).to_owned(),
        Value::Array(items) if !items.iter().any(|item| item.is_array() || item.is_object()) => {
            items.iter().map(to_text).collect::<Vec<_>>().join(",")
        }
        _ => json::stringify(value),
    }
}

/// An array's items or the value alone, without nulls.
#[cfg(any(feature = "command", feature = "http"))]
pub fn spread(value: &Value) -> impl Iterator<Item = &Value> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter(|item| !item.is_null())
}

pub fn percent_encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}
