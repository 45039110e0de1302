//! Text with places for arguments and variables. What is filled in is never expanded again.

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::settings;

pub type Arguments = Map<String, Value>;

#[derive(Deserialize)]
pub struct Template(pub Vec<Piece>);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Piece {
    Arg(String),
    Env(String),
    #[serde(untagged)]
    Text(String),
}

impl Piece {
    pub fn value(&self, arguments: &Arguments) -> Result<Option<Value>> {
        Ok(match self {
            Self::Text(text) => Some(text.as_str().into()),
            Self::Arg(name) => arguments.get(name).cloned(),
            Self::Env(name) => settings::declared(name)?.map(Value::from),
        })
    }
}

impl Template {
    /// A lone argument keeps its type. `None` when something that it holds is absent.
    pub fn value(&self, arguments: &Arguments) -> Result<Option<Value>> {
        match self.0.as_slice() {
            [piece] => piece.value(arguments),
            _ => Ok(self.text(arguments)?.map(Value::from)),
        }
    }

    pub fn text(&self, arguments: &Arguments) -> Result<Option<String>> {
        let mut text = String::new();
        for piece in &self.0 {
            match piece.value(arguments)? {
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
        Value::String(text) => text.clone(),
        Value::Array(items) if !items.iter().any(|item| item.is_array() || item.is_object()) => {
            items.iter().map(to_text).collect::<Vec<_>>().join(",")
        }
        _ => value.to_string(),
    }
}

/// An array's items or the value alone, without nulls.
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
