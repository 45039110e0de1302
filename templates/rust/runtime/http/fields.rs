//! Spells a value as the `name=value` pairs of a query, a form or a cookie header.

use anyhow::Result;
use serde_json::Value;

use crate::json;
use crate::manifest::{Field, Layout};
use crate::template::{Values, percent_encode, spread, to_text};

pub type Encode = fn(&str) -> String;

pub fn pairs(field: &Field, values: &Values<'_>, encode: Encode) -> Result<Vec<String>> {
    let Field { name, layout, .. } = field;
    let pair = |name: &str, value: &Value| format!("{}={}", encode(name), encode(&to_text(value)));
    let value = values.value(&field.value)?.unwrap_or_default();
    Ok(match (layout, &value) {
        (_, Value::Null) => Vec::new(),
        (Layout::Json, _) => vec![pair(name, &json::stringify(&value).into())],
        (Layout::Deep, _) => leaves(name.clone(), &value)
            .iter()
            .map(|(name, leaf)| pair(name, leaf))
            .collect(),
        (Layout::Join(separator), _) => {
            let joined = join(&value, separator, encode);
            joined
                .map(|text| format!("{}={text}", encode(name)))
                .into_iter()
                .collect()
        }
        (_, Value::Object(fields)) => fields
            .iter()
            .flat_map(|(name, field)| spread(field).map(|item| pair(name, item)))
            .collect(),
        _ => spread(&value).map(|item| pair(name, item)).collect(),
    })
}

pub fn all_pairs(fields: &[Field], values: &Values<'_>, encode: Encode) -> Result<Vec<String>> {
    let pairs = fields.iter().map(|field| pairs(field, values, encode));
    Ok(pairs.collect::<Result<Vec<_>>>()?.concat())
}

pub fn url_encoded(fields: &[Field], values: &Values<'_>) -> Result<String> {
    Ok(all_pairs(fields, values, percent_encode)?.join("&"))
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

/// Each plain value inside `value`, named as in `name[key][0]`.
pub fn leaves(name: String, value: &Value) -> Vec<(String, &Value)> {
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
