//! Checks values against their schemas, in words that let a model correct its call.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{Draft, ValidationError, Validator};
use parking_lot::Mutex;
use serde_json::Value;

use crate::json;

const MOST_FAULTS: usize = 10;

/// By the address of their schemas.
static VALIDATORS: Mutex<BTreeMap<usize, Arc<Validator>>> = Mutex::new(BTreeMap::new());

/// What is wrong with `value`, a line for each fault. The validator is compiled on first use.
pub fn faults(schema: &'static Value, value: &Value) -> Result<Option<String>> {
    let key = std::ptr::from_ref(schema).addr();
    let known = VALIDATORS.lock().get(&key).cloned();
    let validator = match known {
        Some(validator) => validator,
        None => {
            let validator = Arc::new(compile(schema)?);
            VALIDATORS.lock().insert(key, Arc::clone(&validator));
            validator
        }
    };
    Ok(check(&validator, schema, value))
}

/// As [`faults`], for a schema that is used only once.
pub fn faults_once(schema: &Value, value: &Value) -> Result<Option<String>> {
    Ok(check(&compile(schema)?, schema, value))
}

fn compile(schema: &Value) -> Result<Validator> {
    let options = jsonschema::options()
        .with_draft(Draft::Draft202012)
        .should_validate_formats(true);
    options.build(schema).context("the schema does not compile")
}

fn check(validator: &Validator, schema: &Value, value: &Value) -> Option<String> {
    let value = json::rounded(value);
    let errors = validator.iter_errors(&value).take(MOST_FAULTS);
    let lines: Vec<String> = errors
        .map(|error| format!("- {}", describe(&error, schema)))
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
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
