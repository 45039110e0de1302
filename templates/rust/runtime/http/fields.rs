//! Spells a value as the `name=value` pairs of a query, a form or a cookie header.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::generated::runtime::template::{Arguments, Template, percent_encode, spread, to_text};

#[derive(Deserialize)]
pub struct Field {
    pub name: String,
    pub value: Template,
    pub layout: Layout,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// `name=a&name=b`, and an object's own keys as names.
    Explode,
    /// `name[key]=a`.
    Deep,
    Json,
    /// HTTP Basic credentials.
    Basic,
    /// One value, with this between its items.
    Join(String),
}

pub type Encode = fn(&str) -> String;

impl Field {
    pub fn pairs(&self, arguments: &Arguments, encode: Encode) -> Result<Vec<String>> {
        let pair =
            |name: &str, value: &Value| format!("{}={}", encode(name), encode(&to_text(value)));
        let value = self.value.value(arguments)?.unwrap_or_default();
        Ok(match (&self.layout, &value) {
            (_, Value::Null) => Vec::new(),
            (Layout::Json, _) => vec![pair(&self.name, &value.to_string().into())],
            (Layout::Deep, _) => leaves(self.name.clone(), &value)
                .iter()
                .map(|(name, leaf)| pair(name, leaf))
                .collect(),
            (Layout::Join(separator), _) => {
                let joined = join(&value, separator, encode);
                joined
                    .map(|text| format!("{}={text}", encode(&self.name)))
                    .into_iter()
                    .collect()
            }
            (_, Value::Object(fields)) => fields
                .iter()
                .flat_map(|(name, field)| spread(field).map(|item| pair(name, item)))
                .collect(),
            _ => spread(&value).map(|item| pair(&self.name, item)).collect(),
        })
    }
}

pub fn all_pairs(fields: &[Field], arguments: &Arguments, encode: Encode) -> Result<Vec<String>> {
    let pairs = fields.iter().map(|field| field.pairs(arguments, encode));
    Ok(pairs.collect::<Result<Vec<_>>>()?.concat())
}

pub fn url_encoded(fields: &[Field], arguments: &Arguments) -> Result<String> {
    Ok(all_pairs(fields, arguments, percent_encode)?.join("&"))
}

/// An array's items, or an object's keys and values in turn. `None` when there are none.
pub fn join(value: &Value, separator: &str, encode: Encode) -> Option<String> {
    let items: Vec<String> = match value {
        Value::Object(fields) => {
            let present = fields.iter().filter(|(_, field)| !field.is_null());
            present
                .flat_map(|(key, field)| [encode(key), encode(&to_text(field))])
                .collect()
        }
        _ => spread(value).map(|item| encode(&to_text(item))).collect(),
    };
    (!items.is_empty()).then(|| items.join(separator))
}

fn leaves(name: String, value: &Value) -> Vec<(String, &Value)> {
    let below = |key: &dyn std::fmt::Display, inner| leaves(format!("{name}[{key}]"), inner);
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| below(&index, item))
            .collect(),
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, field)| below(key, field))
            .collect(),
        _ => vec![(name, value)],
    }
}
