//! Rewrites TOML text to hold another value.
//!
//! toml_edit makes the change, but it also normalises line ends and drops the comments above a
//! table that is removed. So only the lines that it changed are taken from its output.

use serde_json::{Map, Value};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};

use super::reparse;
use crate::diagnostic::{Diagnostic, Result};
use crate::document::Document;

/// New objects down to this depth get a `[header]`, and deeper ones are written inline.
const DEEPEST_HEADER: usize = 2;

/// An empty table at the top level of `wanted` may be left out.
pub fn rewrite(document: &Document, wanted: &Value) -> Result<String> {
    let original = document.source().text();
    let is_crlf = (original.split_once('\n')).is_some_and(|(line, _)| line.ends_with('\r'));
    let line_break = if is_crlf { "\r\n" } else { "\n" };
    let is_unended = !original.is_empty() && !original.ends_with('\n');
    let ended = [original, if is_unended { line_break } else { "" }].concat();

    let mut edited: DocumentMut = ended.parse().unwrap_or_default();
    update(edited.as_table_mut(), document.value(), wanted, 1);
    let edited = edited.to_string();
    let mut old_lines = ended.split_inclusive('\n');
    let mut text = String::new();
    for line in diff::slice(
        &Vec::from_iter(ended.lines()),
        &Vec::from_iter(edited.lines()),
    ) {
        match line {
            diff::Result::Right(new) => text.extend([new, line_break]),
            diff::Result::Left(old) if !old.trim_start().starts_with('#') => drop(old_lines.next()),
            _ => text.extend(old_lines.next()),
        }
    }
    if is_unended {
        text.truncate(text.strip_suffix(line_break).unwrap_or(&text).len());
    }

    let filled = |value: &Value| -> Map<String, Value> {
        let fields = value.as_object().cloned().unwrap_or_default().into_iter();
        (fields.filter(|(_, it)| !it.as_object().is_some_and(Map::is_empty))).collect()
    };
    if reparse(document, text.clone()).is_ok_and(|it| filled(it.value()) == filled(wanted)) {
        return Ok(text);
    }
    let message = format!(
        "{} cannot hold this change as it is laid out",
        document.source().name()
    );
    Err(Diagnostic::error(message)
        .help("make the change by hand")
        .into())
}

fn update(table: &mut dyn TableLike, old: &Value, new: &Value, depth: usize) {
    let fields = |value| Value::as_object(value).into_iter().flatten();
    for (key, _) in fields(old).filter(|(key, _)| new.get(key).is_none()) {
        table.remove(key);
    }
    for (key, value) in fields(new).filter(|(key, value)| old.get(key) != Some(value)) {
        if value.is_object() && depth <= DEEPEST_HEADER && !table.contains_key(key) {
            let mut header = Table::new();
            header.set_implicit(depth < DEEPEST_HEADER);
            table.insert(key, Item::Table(header));
        }
        match table.get_mut(key).and_then(Item::as_table_like_mut) {
            Some(inner) if value.is_object() => update(inner, &old[key], value, depth + 1),
            _ => set(table, key, inline(value)),
        }
    }
}

/// Sets or removes a key, and keeps the comment after it. A string keeps its quotes if it can.
pub fn set(table: &mut dyn TableLike, key: &str, value: Option<toml_edit::Value>) {
    match (table.get_mut(key).and_then(Item::as_value_mut), value) {
        (_, None) => drop(table.remove(key)),
        (None, Some(new)) => drop(table.insert(key, Item::Value(new))),
        (Some(old), Some(new)) if old.as_str().is_some() && old.as_str() == new.as_str() => {}
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

/// `None` for `null`, which TOML lacks.
fn inline(value: &Value) -> Option<toml_edit::Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => integer.into(),
            None => number.as_f64()?.into(),
        },
        // JSON's escapes are TOML's too, and keep the string on one line.
        Value::String(text) => value.to_string().parse().unwrap_or_else(|_| text.into()),
        Value::Array(items) => items.iter().filter_map(inline).collect(),
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .filter_map(|(key, it)| Some((key, inline(it)?)));
            InlineTable::from_iter(fields).into()
        }
    })
}
