//! Reports the keywords of a schema that the import drops.

use serde_json::{Value, json};

use crate::import::api::{Remark, entries};

/// Keywords that a shape never holds.
pub const UNCHECKED: [&str; 13] = [
    "$dynamicRef",
    "$recursiveRef",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "not",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "unevaluatedItems",
    "unevaluatedProperties",
];

pub fn report<'a>(schema: &'a Value, remarks: &mut Vec<Remark<'a>>) {
    if !matches!(schema, Value::Object(_) | Value::Bool(_) | Value::Null) {
        remarks.push(Remark::new(
            schema,
            "this is not a schema, so any value is accepted there",
        ));
    }
    for (keyword, value) in entries(schema).filter(|(_, value)| !value.is_null()) {
        let is_usable = match keyword {
            // Every name is a string.
            "propertyNames" => *value == json!({ "type": "string" }),
            _ if UNCHECKED.contains(&keyword) => false,
            // In Swagger 2 a parameter is its own schema.
            "required" => value.is_array() || value == false || schema.get("in").is_some(),
            "allOf" | "anyOf" | "oneOf" | "enum" => value.is_array(),
            "items" | "additionalProperties" => value.is_object() || value.is_boolean(),
            "properties" => value.is_object(),
            "minimum" | "maximum" => value.is_number(),
            "multipleOf" | "minLength" | "maxLength" | "minItems" | "maxItems" => value.is_u64(),
            _ => true,
        };
        if !is_usable {
            remarks.push(not_checked(keyword, value));
        }
    }
}

pub fn not_checked<'a>(keyword: &str, value: &'a Value) -> Remark<'a> {
    Remark::new(
        value,
        format!("this `{keyword}` is left out, so only the API checks it"),
    )
}
