//! Picks the wanted part out of a JSON reply. `None` means that the reply does not have it.

use serde_json::Value;

use crate::manifest::Selection;

/// Follows `keys`, where `*` stands for every item. An item that lacks the rest gives null.
pub fn select(value: &Value, keys: &[String]) -> Option<Value> {
    let [key, rest @ ..] = keys else {
        return Some(value.clone());
    };
    match value {
        Value::Array(items) if key == "*" => {
            let items: Vec<Option<Value>> = items.iter().map(|item| select(item, rest)).collect();
            (items.is_empty() || items.iter().any(Option::is_some)).then(|| items.into())
        }
        Value::Array(items) => select(items.get(key.parse::<usize>().ok()?)?, rest),
        _ => select(value.get(key)?, rest),
    }
}

/// Keeps the selected keys of an object, or of each item of a list.
pub fn keep_fields(whole: &Value, fields: &Selection) -> Option<Value> {
    let mut is_found = false;
    let kept = keep(whole, fields, &mut is_found);
    is_found.then_some(kept)
}

fn keep(value: &Value, selection: &Selection, is_found: &mut bool) -> Value {
    *is_found |=
        selection.is_all() || value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    let wanted = |key: &str| {
        selection
            .0
            .iter()
            .find(|(name, _)| name == key)
            .map(|(_, inner)| inner)
    };
    match value {
        _ if selection.is_all() => value.clone(),
        Value::Array(items) => items
            .iter()
            .map(|item| keep(item, selection, is_found))
            .collect(),
        Value::Object(fields) => fields
            .iter()
            .filter_map(|(key, field)| Some((key, keep(field, wanted(key)?, is_found))))
            .collect(),
        _ => value.clone(),
    }
}
