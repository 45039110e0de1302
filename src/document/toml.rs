//! TOML. Dates and times are read as text.

use std::ops::Range;
use std::sync::Arc;

use toml_edit::{Item, TableLike, Value};

use super::tree::{self, Budget, ObjectBuilder, Parsed};
use crate::diagnostic::{Result, Source};

/// Each of these marks may start a value, and the parser takes up to a kilobyte for one.
const MOST_MARKS: usize = 750_000;

pub fn parse(source: &Arc<Source>) -> Result<Parsed> {
    let mut budget = Budget::new(source);
    let marks = source.text().bytes().filter(|byte| b"=,.[{".contains(byte));
    if marks.count() > MOST_MARKS {
        let message = "the file holds too many values for TOML";
        return Err(budget.error(0..0, message, "write it in YAML or JSON"));
    }
    let document = toml_edit::Document::parse(source.text()).map_err(|error| {
        let message = format!("invalid TOML: {}", error.message().trim());
        let help = "text goes in quotes, and each key appears once in its table";
        budget.error(error.span().unwrap_or_default(), message, help)
    })?;
    table(document.as_table(), 0..0, 0, &mut budget)
}

fn table(
    table: &dyn TableLike,
    span: Range<usize>,
    depth: usize,
    budget: &mut Budget<'_>,
) -> Result<Parsed> {
    budget.spend(1, depth, span.clone())?;
    let mut builder = ObjectBuilder::with_capacity(table.len());
    for (key, item) in table.iter() {
        let key_span = table
            .key(key)
            .and_then(toml_edit::Key::span)
            .unwrap_or(span.clone());
        // A table that only a dotted key implies has no place of its own.
        let span = item.span().unwrap_or(key_span.clone());
        let parsed = match item {
            Item::None => continue,
            Item::Value(inner) => value(inner, span, depth + 1, budget)?,
            Item::Table(inner) => self::table(inner, span, depth + 1, budget)?,
            Item::ArrayOfTables(tables) => {
                let items = tables.iter().map(|inner| {
                    self::table(inner, inner.span().unwrap_or_default(), depth + 2, budget)
                });
                tree::array(items, span)?
            }
        };
        builder
            .insert(key.to_owned(), key_span.clone(), parsed)
            .map_err(|key| budget.repeated_key(&key, key_span))?;
    }
    Ok(builder.finish(span))
}

fn value(
    value: &Value,
    span: Range<usize>,
    depth: usize,
    budget: &mut Budget<'_>,
) -> Result<Parsed> {
    budget.spend(1, depth, span.clone())?;
    Ok(match value {
        // A multi-line string means the same whichever line ends the file was saved with.
        Value::String(text) if budget.source.text()[span.clone()].contains("\r\n") => {
            tree::scalar(text.value().replace("\r\n", "\n"), span)
        }
        Value::String(text) => tree::scalar(text.value().as_str(), span),
        Value::Integer(number) => tree::scalar(*number.value(), span),
        Value::Float(number) if number.value().is_finite() => tree::scalar(*number.value(), span),
        Value::Float(_) => {
            return Err(budget.error(span, "JSON has no such number", "use a finite number"));
        }
        Value::Boolean(flag) => tree::scalar(*flag.value(), span),
        Value::Datetime(moment) => tree::scalar(moment.value().to_string(), span),
        Value::InlineTable(inner) => table(inner, span, depth, budget)?,
        Value::Array(items) => {
            let items = items
                .iter()
                .map(|item| self::value(item, item.span().unwrap_or_default(), depth + 1, budget));
            tree::array(items, span)?
        }
    })
}
