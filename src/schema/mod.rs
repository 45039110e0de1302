//! JSON Schema: reading keywords, following `$ref`s and unions, and validating a value.

mod dialect;
mod pattern;
mod refs;
mod validate;

use serde_json::Value;

use crate::document::push_key;

pub use dialect::normalize;
pub use pattern::{pattern_fault, unicode_pattern};
pub use refs::{
    Endless, LONGEST_CHAIN, accepted_types, allowed_values, alternatives, endless_references,
    forms, object_parts, reachable, resolve, unwrap,
};
pub use validate::{accepts, are_equal, fits_type, for_validation, refused_defaults};

/// Keywords whose value is one schema, or a list of them.
pub const NESTED: &[&str] = &[
    "items",
    "prefixItems",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "contentSchema",
];

/// Keywords whose value maps names to schemas.
pub const NAMED: &[&str] = &[
    "properties",
    "patternProperties",
    "dependentSchemas",
    "dependencies",
    "$defs",
    "definitions",
];
pub const TYPES: [&str; 7] = [
    "string", "number", "integer", "boolean", "array", "object", "null",
];

/// Every other keyword of drafts 7 to 2020-12.
pub const PLAIN: &[&str] = &[
    "type",
    "description",
    "title",
    "default",
    "examples",
    "enum",
    "const",
    "format",
    "pattern",
    "minLength",
    "maxLength",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minContains",
    "maxContains",
    "required",
    "dependentRequired",
    "minProperties",
    "maxProperties",
    "deprecated",
    "readOnly",
    "writeOnly",
    "contentEncoding",
    "contentMediaType",
    "$ref",
    "$schema",
    "$id",
    "$anchor",
    "$dynamicRef",
    "$dynamicAnchor",
    "$comment",
];

/// Visits `schema` and every schema inside it, parents first, each with its JSON Pointer.
pub fn walk<'a>(schema: &'a Value, visit: &mut impl FnMut(&str, &'a Value)) {
    walk_from(&mut String::with_capacity(128), schema, visit);
}

fn walk_from<'a>(pointer: &mut String, schema: &'a Value, visit: &mut impl FnMut(&str, &'a Value)) {
    let Some(keywords) = schema.as_object() else {
        return;
    };
    visit(pointer, schema);
    let own = pointer.len();
    let mut descend = |keys: &[&str], inner: &'a Value| {
        keys.iter().for_each(|key| push_key(pointer, key));
        walk_from(pointer, inner, visit);
        pointer.truncate(own);
    };
    for (keyword, value) in keywords {
        match value {
            Value::Object(named) if NAMED.contains(&keyword.as_str()) => {
                for (name, inner) in named {
                    descend(&[keyword, name], inner);
                }
            }
            Value::Object(_) if NESTED.contains(&keyword.as_str()) => descend(&[keyword], value),
            Value::Array(list) if NESTED.contains(&keyword.as_str()) => {
                for (index, inner) in list.iter().enumerate() {
                    descend(&[keyword, &index.to_string()], inner);
                }
            }
            _ => {}
        }
    }
}

/// A keyword's value, if that is a string.
pub fn text<'a>(schema: &'a Value, keyword: &str) -> Option<&'a str> {
    schema.get(keyword)?.as_str()
}

/// A keyword's items, or nothing if it is not a list.
pub fn list<'a>(schema: &'a Value, keyword: &str) -> &'a [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

/// The names in a schema's `type`, whether it holds one or a list.
pub fn types(schema: &Value) -> impl Iterator<Item = &str> {
    let declared = match schema.get("type") {
        Some(Value::Array(names)) => names.as_slice(),
        other => other.map_or(&[][..], std::slice::from_ref),
    };
    declared.iter().filter_map(Value::as_str)
}

/// True when the schema has a `type`, and it allows no value but a string or `null`.
pub fn is_text(schema: &Value) -> bool {
    let mut names = types(schema).filter(|name| *name != "null").peekable();
    names.peek().is_some() && names.all(|name| name == "string")
}

/// A schema's `properties`, in order.
pub fn properties(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    schema
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
        .map(|(name, inner)| (name.as_str(), inner))
}

pub fn is_required(schema: &Value, property: &str) -> bool {
    schema["required"]
        .as_array()
        .is_some_and(|names| names.iter().any(|name| name == property))
}
