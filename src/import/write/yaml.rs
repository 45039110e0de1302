//! YAML as a person would write it: short values on one line, prose in blocks, few quotes.

use std::fmt::Write;

use serde_json::{Map, Value};

use crate::text::hidden::is_hidden;

const WIDTH: usize = 110;
/// Prose keeps this much room however deep it stands.
const NARROWEST_PROSE: usize = 60;
/// YAML allows a key 1,024 characters, escapes included, unless it is marked with `?`.
const LONGEST_SIMPLE_KEY: usize = 1000;
/// Words that some YAML reader takes for something other than text.
const RESERVED: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

pub fn write(spec: &Value) -> String {
    let mut out = String::new();
    if let Value::Object(fields) = spec {
        block_map(&mut out, fields, 0);
    }
    out
}

/// Writes entries from where the line stands, which is column `indent`.
fn block_map(out: &mut String, entries: &Map<String, Value>, indent: usize) {
    for (index, (key, value)) in entries.iter().enumerate() {
        if index > 0 {
            pad(out, indent);
        }
        let start = out.len();
        scalar(out, key, false);
        if out.len() - start > LONGEST_SIMPLE_KEY {
            out.insert_str(start, "? ");
            out.push('\n');
            pad(out, indent);
        }
        out.push(':');
        let room = WIDTH.saturating_sub(indent + out.len() - start);
        // Each tool and each variable starts a line of its own.
        let is_outline = indent == 0 || key == "parameters";
        if !one_line_or_prose(
            out,
            value,
            indent + 2,
            if is_outline && !value.is_string() {
                0
            } else {
                room
            },
        ) {
            out.push('\n');
            pad(out, indent + 2);
            block(out, value, indent + 2);
        }
    }
}

fn block(out: &mut String, value: &Value, indent: usize) {
    if let Value::Object(entries) = value {
        return block_map(out, entries, indent);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        let is_tool = indent == 2;
        if index > 0 {
            out.push_str(if is_tool { "\n" } else { "" });
            pad(out, indent);
        }
        out.push('-');
        if !one_line_or_prose(
            out,
            item,
            indent + 2,
            if is_tool {
                0
            } else {
                WIDTH.saturating_sub(indent)
            },
        ) {
            out.push(' ');
            block(out, item, indent + 2);
        }
    }
}

/// Writes `value` to the end of its line, unless it is a map or list that needs more than `room`.
fn one_line_or_prose(out: &mut String, value: &Value, indent: usize, room: usize) -> bool {
    let start = out.len();
    out.push(' ');
    match value {
        Value::String(text) if text.len() > room.max(NARROWEST_PROSE) || text.contains('\n') => {
            prose(out, text, indent)
        }
        Value::String(text) => scalar(out, text, false),
        _ if flow(out, value, start + room) => {}
        _ => {
            out.truncate(start);
            return false;
        }
    }
    out.push('\n');
    true
}

/// Writes `value` in brackets. False if it has parts and would pass `limit`.
fn flow(out: &mut String, value: &Value, limit: usize) -> bool {
    let part = |out: &mut String, value: &Value| {
        let is_long = value
            .as_str()
            .is_some_and(|text| out.len() + text.len() > limit);
        !is_long && out.len() < limit && flow(out, value, limit) && out.len() < limit
    };
    match value {
        Value::Object(entries) if !entries.is_empty() => {
            for (index, (key, value)) in entries.iter().enumerate() {
                out.push_str(if index == 0 { "{ " } else { ", " });
                scalar(out, key, true);
                out.push_str(": ");
                if !part(out, value) {
                    return false;
                }
            }
            out.push_str(" }");
        }
        Value::Array(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "[" } else { ", " });
                if !part(out, item) {
                    return false;
                }
            }
            out.push(']');
        }
        Value::String(text) => scalar(out, text, true),
        other => drop(write!(out, "{other}")),
    }
    true
}

/// Lines are kept as they are. One long line is folded at its spaces.
fn prose(out: &mut String, text: &str, indent: usize) {
    let is_lines = text.contains('\n');
    if text.trim() != text || has_escapes(text) || !(is_lines || text.contains(' ')) {
        return scalar(out, text, false);
    }
    out.push_str(if is_lines { "|-" } else { ">-" });
    let mut line = |text: &str| {
        out.push('\n');
        pad(out, if text.is_empty() { 0 } else { indent });
        out.push_str(text);
    };
    if is_lines {
        return text.split('\n').for_each(line);
    }
    let width = WIDTH.saturating_sub(indent).max(NARROWEST_PROSE);
    let bytes = text.as_bytes();
    let is_break = |at: &usize| {
        bytes[*at] == b' '
            && !bytes[at - 1].is_ascii_whitespace()
            && !bytes[at + 1].is_ascii_whitespace()
    };
    let mut start = 0;
    while bytes.len() - start > width {
        let before = (start + 1..start + width).rev().find(is_break);
        let Some(at) = before.or_else(|| (start + width..bytes.len()).find(is_break)) else {
            break;
        };
        line(&text[start..at]);
        start = at + 1;
    }
    line(&text[start..]);
}

fn scalar(out: &mut String, text: &str, in_flow: bool) {
    if is_plain(text, in_flow) {
        return out.push_str(text);
    }
    if text.contains(['"', '\\']) && !text.contains(['\'', '\n', '\t']) && !has_escapes(text) {
        return out.extend(["'", text, "'"]);
    }
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            ' '..='~' => out.push(c),
            _ if is_hidden(c) => drop(write!(out, "\\U{:08X}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out.push('"');
}

fn is_plain(text: &str, in_flow: bool) -> bool {
    let bytes = text.as_bytes();
    let is_special = |(at, byte): (usize, &u8)| match byte {
        b'\n' | b'\t' => true,
        b',' | b'[' | b']' | b'{' | b'}' | b'?' => in_flow,
        b':' => in_flow || bytes.get(at + 1).is_none_or(|next| *next == b' '),
        b'#' => bytes[at - 1] == b' ',
        _ => false,
    };
    text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '/' | '$' | '_'))
        && !text.ends_with(char::is_whitespace)
        && !bytes.iter().enumerate().any(is_special)
        && !has_escapes(text)
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn has_escapes(text: &str) -> bool {
    !text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) && text.contains(is_hidden)
}

fn pad(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}
