//! Checks values against their schemas, in words that let a model correct its call.

use std::sync::OnceLock;

use anyhow::{Context, Result};
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{Draft, ValidationError, Validator};
use percent_encoding::percent_decode_str;
use serde_json::Value;

const MOST_FAULTS: usize = 10;

/// What is wrong with `value`, a line for each fault. The validator is compiled on first use.
pub fn faults(
    compiled: &OnceLock<Validator>,
    schema: &Value,
    value: &Value,
) -> Result<Option<String>> {
    let validator = match compiled.get() {
        Some(validator) => validator,
        None => {
            let options = jsonschema::options()
                .with_draft(Draft::Draft202012)
                .should_validate_formats(true);
            let validator = options
                .build(schema)
                .context("the tool's schema does not compile")?;
            compiled.get_or_init(|| validator)
        }
    };
    let errors = validator.iter_errors(value).take(MOST_FAULTS);
    let lines: Vec<String> = errors
        .map(|error| format!("- {}", describe(&error, schema)))
        .collect();
    Ok((!lines.is_empty()).then(|| lines.join("\n")))
}

fn describe(error: &ValidationError<'_>, root: &Value) -> String {
    let path = error.instance_path().as_str().trim_start_matches('/');
    let place = if path.is_empty() {
        String::new()
    } else {
        format!("{path}: ")
    };
    match error.kind() {
        Kind::Required { property } => format!("{place}{property} is required"),
        Kind::Enum { options } => format!("{place}must be one of {options}"),
        Kind::AdditionalProperties { unexpected } => {
            let keyword = error.schema_path().as_str();
            let properties = keyword.replace("/additionalProperties", "/properties");
            let known = root.pointer(&properties).and_then(Value::as_object);
            let known: Value = known
                .into_iter()
                .flatten()
                .map(|(name, _)| name.as_str())
                .collect();
            format!(
                "{place}unknown property \"{}\"; the known ones are {known}",
                unexpected.join("\", \"")
            )
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            let options = context.iter().flatten().take(MOST_FAULTS);
            let options: Vec<String> = options.map(|inner| describe(inner, root)).collect();
            format!("{place}fits none of its forms ({})", options.join("; "))
        }
        _ => format!("{place}{}", error.masked_with("the value")),
    }
}

/// Fills in the defaults of absent properties, at any depth.
pub fn fill_defaults(value: &mut Value, schema: &Value, root: &Value) {
    let fragment = schema["$ref"]
        .as_str()
        .and_then(|reference| reference.strip_prefix('#'));
    let target = fragment
        .and_then(|fragment| root.pointer(&percent_decode_str(fragment).decode_utf8_lossy()));
    let parts = schema["allOf"].as_array().into_iter().flatten();
    for inner in target.into_iter().chain(parts).chain(only_form(schema)) {
        fill_defaults(value, inner, root);
    }
    match value {
        Value::Object(fields) => {
            for (name, property) in schema["properties"].as_object().into_iter().flatten() {
                if let Some(field) = fields.get_mut(name) {
                    fill_defaults(field, property, root);
                } else if !property["default"].is_null() {
                    fields.insert(name.clone(), property["default"].clone());
                }
            }
        }
        Value::Array(items) if schema["items"].is_object() => {
            items
                .iter_mut()
                .for_each(|item| fill_defaults(item, &schema["items"], root));
        }
        _ => {}
    }
}

/// The one alternative of a schema that is "this or null".
fn only_form(schema: &Value) -> Option<&Value> {
    let forms = schema.get("anyOf").or(schema.get("oneOf"))?.as_array()?;
    let mut forms = forms.iter().filter(|form| form["type"] != "null");
    forms.next().filter(|_| forms.next().is_none())
}

/// Turns `5.0` into `5`: JSON Schema counts it as an integer, and serde does not.
pub fn narrow_numbers(value: &mut Value) {
    const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;
    match value {
        Value::Array(items) => items.iter_mut().for_each(narrow_numbers),
        Value::Object(fields) => fields.values_mut().for_each(narrow_numbers),
        _ => {
            let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < LARGEST_EXACT;
            if let Some(number) = value.as_f64().filter(is_whole) {
                *value = (number as i64).into();
            }
        }
    }
}
