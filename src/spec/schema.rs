//! What the reader, the linter and the generator all need to know of JSON Schema.

use serde_json::Value;

use crate::document::push_key;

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

/// What a `$ref` names within `root`, by JSON Pointer or anchor. Nothing is ever fetched.
pub fn resolve<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    let own_id = root.get("$id").and_then(Value::as_str).unwrap_or_default();
    let fragment = reference
        .strip_prefix(own_id)
        .unwrap_or(reference)
        .strip_prefix('#')?;
    let fragment = percent_encoding::percent_decode_str(fragment)
        .decode_utf8()
        .ok()?;
    if fragment.is_empty() || fragment.starts_with('/') {
        return root.pointer(&fragment);
    }
    let mut anchored = None;
    walk(root, &mut |_, schema| {
        if schema["$anchor"] == *fragment || schema["$id"] == reference {
            anchored = Some(schema);
        }
    });
    anchored
}

/// An object's field. Most schemas are so small that comparing keys beats hashing one.
#[inline]
pub fn field<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    match object.as_object()? {
        small if small.len() <= 12 => small
            .iter()
            .find(|(name, _)| *name == key)
            .map(|(_, value)| value),
        large => large.get(key),
    }
}

/// The names in a schema's `type`, whether it holds one or a list.
pub fn types(schema: &Value) -> impl Iterator<Item = &str> {
    let declared = match field(schema, "type") {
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
    field(schema, "properties")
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

/// A pattern as the validators read it: ECMAScript in Unicode mode, which refuses some escapes
/// that other dialects allow.
pub fn unicode_pattern(pattern: &str) -> String {
    let mut repaired = String::with_capacity(pattern.len());
    let mut characters = pattern.chars().peekable();
    let mut in_class = false;
    while let Some(c) = characters.next() {
        if c != '\\' {
            in_class = (in_class || c == '[') && c != ']';
            repaired.push(c);
            continue;
        }
        let Some(escaped) = characters.next() else {
            return repaired + "\\";
        };
        match escaped {
            'A' if !in_class => repaired.push('^'),
            'Z' | 'z' if !in_class => repaired.push('$'),
            c @ ('d' | 's' | 'w') if in_class && characters.next_if_eq(&'-').is_some() => {
                repaired.extend(['\\', c, '\\', '-']);
            }
            c if c.is_ascii_alphanumeric()
                || r"^$\.*+?()[]{}|/".contains(c)
                || (in_class && c == '-') =>
            {
                repaired.extend(['\\', c]);
            }
            c => repaired.push(c),
        }
    }
    repaired
}
