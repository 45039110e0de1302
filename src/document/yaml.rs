//! YAML 1.2 with anchors and merge keys. `NO`, `on` and dates are text.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarStyle, ScanError, StrInput};
use serde_json::{Number, Value};

use super::tree::{self, Budget, ObjectBuilder, Parsed, Place};
use crate::diagnostic::{Error, Result, Source};

/// The most that anchors and their aliases may copy: its text, and this much for each value.
const MAX_ALIAS_BYTES: usize = 16 * 1024 * 1024;
const BYTES_PER_VALUE: usize = 16;

type Spanned<'a> = (Event<'a>, Range<usize>);

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    budget: Budget<'a>,
    anchors: HashMap<usize, Parsed>,
    copied_bytes: usize,
}

pub fn parse(source: &Arc<Source>) -> Result<Parsed> {
    let options = granit_parser::options! { emit_comments: false };
    let mut reader = Reader {
        events: Parser::new_from_str_with_options(source.text(), options),
        budget: Budget::new(source),
        anchors: HashMap::new(),
        copied_bytes: 0,
    };
    let mut root = Parsed::default();
    loop {
        match reader.next()? {
            (Event::StreamEnd { .. }, _) => return Ok(root),
            (event, span) if event.is_node() => match reader.value((event, span.clone()), 0)? {
                (Value::Null, _) => {}
                parsed if root.0.is_null() => root = parsed,
                _ => {
                    let help = "remove the `---` line before it, or move it to its own file";
                    return Err(reader.budget.error(
                        span,
                        "the file holds a second YAML document",
                        help,
                    ));
                }
            },
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<Spanned<'a>> {
        match self.events.next_event() {
            Some(Ok((event, span))) => Ok((event, span.byte_range().unwrap_or_default())),
            Some(Err(error)) => Err(self.syntax_error(&error)),
            None => Err(self.budget.error(
                0..0,
                "the YAML ends too early",
                "close every bracket and quote",
            )),
        }
    }

    fn value(&mut self, (event, span): Spanned<'a>, depth: usize) -> Result<Parsed> {
        self.budget.spend(1, depth, span.clone())?;
        if let Some(tag) = event
            .tag()
            .filter(|tag| !tag.is_yaml_core_schema() && tag.original() != "!")
        {
            let message = format!("the YAML tag `{}` has no meaning here", tag.original());
            let help = "write the value itself; put text that starts with `!` in quotes";
            return Err(self.budget.error(span, message, help));
        }
        let (parsed, anchor) = match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let is_text = !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                let typed = if is_text { None } else { typed_scalar(&value) };
                (
                    tree::scalar(typed.unwrap_or_else(|| value.into()), span),
                    anchor_id,
                )
            }
            Event::SequenceStart { anchor_id, .. } => {
                (self.sequence(span.start, depth)?, anchor_id)
            }
            Event::MappingStart { anchor_id, .. } => (self.mapping(span.start, depth)?, anchor_id),
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, span, depth),
            _ => {
                return Err(self
                    .budget
                    .error(span, "expected a value", "check the indentation"));
            }
        };
        if anchor != 0 {
            self.pay_for_copy(weigh(&parsed.0), depth, parsed.1.span())?;
            self.anchors.insert(anchor, parsed.clone());
        }
        Ok(parsed)
    }

    fn alias(&mut self, anchor: usize, span: Range<usize>, depth: usize) -> Result<Parsed> {
        let Some((value, _)) = self.anchors.get(&anchor) else {
            let help = "a schema that contains itself needs `$ref`";
            return Err(self
                .budget
                .error(span, "the alias is inside its own anchor", help));
        };
        self.pay_for_copy(weigh(value), depth, span)?;
        Ok(self.anchors[&anchor].clone())
    }

    fn pay_for_copy(&mut self, weight: Weight, depth: usize, span: Range<usize>) -> Result<()> {
        self.copied_bytes += weight.bytes;
        if self.copied_bytes > MAX_ALIAS_BYTES {
            let message = format!("aliases expand to more than {} MiB", MAX_ALIAS_BYTES >> 20);
            return Err(self.budget.error(
                span,
                message,
                "share large schemas with `$ref` instead",
            ));
        }
        self.budget.spend(0, depth + weight.depth, span)
    }

    fn sequence(&mut self, start: usize, depth: usize) -> Result<Parsed> {
        let (mut values, mut places) = (Vec::new(), Vec::new());
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, end) => {
                    return Ok((Value::Array(values), Place::new(start..end.end, places)));
                }
                item => {
                    let (value, place) = self.value(item, depth + 1)?;
                    values.push(value);
                    places.push(place);
                }
            }
        }
    }

    fn mapping(&mut self, start: usize, depth: usize) -> Result<Parsed> {
        let mut builder = ObjectBuilder::with_capacity(0);
        let mut merged = Vec::new();
        let end = loop {
            let (key, style, key_span) = match self.next()? {
                (Event::MappingEnd { .. }, span) => break span.end,
                (Event::Scalar { value, style, .. }, span) => (value, style, span),
                (_, span) => {
                    let help = "put text that starts with `{`, `[` or `*` in quotes";
                    return Err(self.budget.error(span, "a key must be text", help));
                }
            };
            let event = self.next()?;
            let parsed = self.value(event, depth + 1)?;
            if key == "<<" && matches!(style, ScalarStyle::Plain { .. }) {
                merged.push(parsed);
            } else {
                builder
                    .insert(key.into_owned(), key_span.clone(), parsed)
                    .map_err(|key| self.budget.repeated_key(&key, key_span))?;
            }
        };
        for parsed in merged {
            self.merge(&mut builder, parsed)?;
        }
        Ok(builder.finish(start..end))
    }

    fn merge(&self, builder: &mut ObjectBuilder, (value, place): Parsed) -> Result<()> {
        let span = place.span();
        match value {
            Value::Array(items) => items
                .into_iter()
                .zip(place.children)
                .try_for_each(|item| self.merge(builder, item)),
            Value::Object(entries) => {
                for ((key, value), place) in entries.into_iter().zip(place.children) {
                    // A key that is already there wins over a merged one.
                    let _ =
                        builder.insert(key, place.key_span().unwrap_or_default(), (value, place));
                }
                Ok(())
            }
            _ => {
                Err(self
                    .budget
                    .error(span, "`<<` merges only maps", "give it the alias of a map"))
            }
        }
    }

    fn syntax_error(&self, error: &ScanError) -> Error {
        let source = self.budget.source;
        let at = source
            .text()
            .floor_char_boundary(error.marker().byte_offset().unwrap_or_default());
        let line = &source.text()[source.line_span(source.position(at).line)];
        let indent = &line[..line.len() - line.trim_start().len()];
        let help = if indent.contains('\t') {
            "indent with spaces: YAML does not allow tabs"
        } else if source.text()[at..].starts_with(':') {
            "put text that holds `: ` in quotes, or check this line's indentation"
        } else {
            "check the indentation, and put text with `: `, ` #`, braces or brackets in quotes"
        };
        self.budget
            .error(at..at + 1, format!("invalid YAML: {}", error.info()), help)
    }
}

pub fn respell(value: &mut Value, place: &Place, text: &str, wants_text: fn(&str, &Value) -> bool) {
    let is_typed = |value: &Value| value.is_number() || value.is_boolean();
    let mut typed = Vec::new();
    for (index, (key, field)) in value.as_object().into_iter().flatten().enumerate() {
        let holds_typed = is_typed(field)
            || field
                .as_array()
                .is_some_and(|items| items.iter().any(is_typed));
        typed.extend((holds_typed && wants_text(key, value)).then_some(index));
    }
    let restore = |value: &mut Value, place: &Place| {
        if is_typed(value) {
            *value = text[place.span()].into();
        }
    };
    for (index, (child, place)) in children(value).zip(&place.children).enumerate() {
        if typed.contains(&index) {
            restore(child, place);
            children(child)
                .zip(&place.children)
                .for_each(|(item, place)| restore(item, place));
        }
        respell(child, place, text, wants_text);
    }
}

fn children(value: &mut Value) -> impl Iterator<Item = &mut Value> {
    let (fields, items) = match value {
        Value::Object(fields) => (Some(fields.values_mut()), None),
        Value::Array(items) => (None, Some(items.iter_mut())),
        _ => (None, None),
    };
    fields
        .into_iter()
        .flatten()
        .chain(items.into_iter().flatten())
}

/// The core schema's reading of an unquoted scalar, or `None` for text.
fn typed_scalar(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => return Some(Value::Null),
        "true" | "True" | "TRUE" => return Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => return Some(Value::Bool(false)),
        _ => {}
    }
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let number = if let Some(hex) = text.strip_prefix("0x") {
        u64::from_str_radix(hex, 16).ok().map(Number::from)
    } else if let Some(octal) = text.strip_prefix("0o") {
        u64::from_str_radix(octal, 8).ok().map(Number::from)
    } else {
        let whole = text
            .parse::<i64>()
            .map(Number::from)
            .or_else(|_| text.parse::<u64>().map(Number::from));
        whole
            .ok()
            .or_else(|| text.parse().ok().and_then(Number::from_f64))
    };
    number.map(Value::Number)
}

#[derive(Clone, Copy)]
struct Weight {
    bytes: usize,
    depth: usize,
}

fn weigh(value: &Value) -> Weight {
    let alone = Weight {
        bytes: BYTES_PER_VALUE,
        depth: 0,
    };
    let add = |sum: Weight, key: &str, child: &Value| {
        let child = weigh(child);
        Weight {
            bytes: sum.bytes + key.len() + child.bytes,
            depth: sum.depth.max(child.depth + 1),
        }
    };
    match value {
        Value::String(text) => Weight {
            bytes: BYTES_PER_VALUE + text.len(),
            depth: 0,
        },
        Value::Array(items) => items.iter().fold(alone, |sum, item| add(sum, "", item)),
        Value::Object(entries) => entries
            .iter()
            .fold(alone, |sum, (key, item)| add(sum, key, item)),
        _ => alone,
    }
}
