//! TOML, with a table for each tool and one line for each of its parameters.

use serde_json::{Map, Value, json};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

use crate::diagnostic::{Diagnostic, Result};

/// Maps nested deeper than this are written inline.
const TABLE_LEVELS: usize = 2;

pub fn write(spec: &Value) -> Result<String> {
    let table = table(spec.as_object().unwrap_or(&Map::new()), 0).ok_or_else(|| {
        Diagnostic::error("a schema holds a `null` or a huge integer, which TOML cannot write")
            .help("write the spec as YAML or JSON")
    })?;
    Ok(DocumentMut::from(table).to_string())
}

fn table(entries: &Map<String, Value>, level: usize) -> Option<Table> {
    let mut table = Table::new();
    table.set_implicit(!entries.is_empty());
    for (key, value) in without_nulls(entries) {
        let item = match &value {
            Value::Object(inner) if level < TABLE_LEVELS => {
                Item::Table(self::table(inner, level + 1)?)
            }
            Value::Array(tools) if level == 0 && key == "tools" && !tools.is_empty() => {
                let tools = tools.iter().map(|tool| self::table(tool.as_object()?, 1));
                Item::ArrayOfTables(tools.collect::<Option<ArrayOfTables>>()?)
            }
            _ => Item::Value(inline(&value)?),
        };
        table.insert(&key, item);
    }
    Some(table)
}

fn inline(value: &Value) -> Option<toml_edit::Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) if number.is_f64() => number.as_f64()?.into(),
        Value::Number(number) => number.as_i64()?.into(),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(inline).collect::<Option<_>>()?,
        Value::Object(entries) => {
            let entries = without_nulls(entries).into_iter();
            entries
                .map(|(key, value)| Some((key, inline(&value)?)))
                .collect::<Option<_>>()?
        }
    })
}

/// TOML has no `null`. A field that holds one is absent, and an `enum` can say it as a type.
fn without_nulls(entries: &Map<String, Value>) -> Map<String, Value> {
    let rewrite = |(key, value): (&String, &Value)| match value {
        Value::Null if key != "const" => None,
        Value::Array(values)
            if key == "enum" && values.contains(&Value::Null) && !entries.contains_key("anyOf") =>
        {
            let others: Vec<_> = values.iter().filter(|value| !value.is_null()).collect();
            Some((
                "anyOf".to_owned(),
                json!([{ "enum": others }, { "type": "null" }]),
            ))
        }
        _ => Some((key.clone(), value.clone())),
    };
    entries.iter().filter_map(rewrite).collect()
}
