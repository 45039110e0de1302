//! JSON, with the comments and trailing commas that editors allow.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde_json::{Number, Value};

use super::tree::{self, Budget, ObjectBuilder, Parsed};
use crate::diagnostic::{Result, Source};

/// The one dialect of JSON that bob-mcp reads and edits.
pub fn options() -> ParseOptions {
    ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

pub fn parse(source: &Arc<Source>) -> Result<Parsed> {
    let mut budget = Budget::new(source);
    let parsed = jsonc_parser::parse_to_ast(source.text(), &CollectOptions::default(), &options())
        .map_err(|error| {
            let message = format!("invalid JSON: {}", error.kind().to_string().to_lowercase());
            let help = if source.text().trim_start().starts_with("```") {
                "remove the Markdown code fence around it"
            } else {
                "look for a missing comma, quote or bracket here or just before; a backslash is written `\\\\`"
            };
            budget.error(error.range().start..error.range().end, message, help)
        })?;
    parsed.value.map_or_else(
        || Ok(Parsed::default()),
        |value| convert(value, 0, &mut budget),
    )
}

fn convert(value: ast::Value<'_>, depth: usize, budget: &mut Budget<'_>) -> Result<Parsed> {
    let span = span_of(&value);
    budget.spend(1, depth, span.clone())?;
    Ok(match value {
        ast::Value::NullKeyword(_) => tree::scalar(Value::Null, span),
        ast::Value::BooleanLit(flag) => tree::scalar(flag.value, span),
        ast::Value::StringLit(text) => tree::scalar(text.value, span),
        ast::Value::NumberLit(number) => match number.value.parse::<Number>() {
            Ok(number) => tree::scalar(number, span),
            Err(_) => {
                return Err(budget.error(
                    span,
                    "the number is out of range",
                    "write it as a string",
                ));
            }
        },
        ast::Value::Array(array) => tree::array(
            array
                .elements
                .into_iter()
                .map(|item| convert(item, depth + 1, budget)),
            span,
        )?,
        ast::Value::Object(object) => {
            let mut builder = ObjectBuilder::with_capacity(object.properties.len());
            for property in object.properties {
                let key_span = span_of(&property.name);
                let value = convert(property.value, depth + 1, budget)?;
                builder
                    .insert(property.name.into_string(), key_span.clone(), value)
                    .map_err(|key| budget.repeated_key(&key, key_span))?;
            }
            builder.finish(span)
        }
    })
}

fn span_of(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}
