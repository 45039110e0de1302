//! The schemas that calls are checked against.
//!
//! The published ones stay as written. Where two validators would read one differently, or its
//! defaults cannot be used, a copy in plain draft 2020-12 settles it for both runtimes.

use std::borrow::Cow;
use std::cell::LazyCell;

use serde_json::{Map, Value, json};

use crate::spec::{Tool, schema};

/// Formats that only one of the validators checks.
const UNSHARED_FORMATS: &[&str] = &["idn-email", "idn-hostname", "iri", "iri-reference"];

pub struct Checks<'a> {
    pub input: Cow<'a, Value>,
    pub output: Option<Cow<'a, Value>>,
}

impl<'a> Checks<'a> {
    pub fn of(tool: &'a Tool) -> Self {
        Self {
            input: settle(&tool.input_schema),
            output: tool.output_schema.as_deref().map(settle),
        }
    }
}

fn settle(published: &Value) -> Cow<'_, Value> {
    let mut rewritten = Vec::new();
    schema::walk(published, &mut |pointer, node| {
        if node
            .as_object()
            .is_some_and(|keywords| needs_rewriting(keywords, pointer))
        {
            rewritten.push(pointer.to_owned());
        }
    });
    let mut settled = Cow::Borrowed(published);
    // Children first, so that renaming a keyword leaves the remaining pointers true.
    for pointer in rewritten.iter().rev() {
        if let Some(Value::Object(keywords)) = settled.to_mut().pointer_mut(pointer) {
            rewrite(keywords, published);
        }
    }
    for pointer in unusable_defaults(&settled) {
        if let Some(Value::Object(keywords)) = settled.to_mut().pointer_mut(&pointer) {
            keywords.shift_remove("default");
        }
    }
    if matches!(&settled, Cow::Owned(copy) if copy == published) {
        Cow::Borrowed(published)
    } else {
        settled
    }
}

fn needs_rewriting(keywords: &Map<String, Value>, pointer: &str) -> bool {
    keywords
        .iter()
        .any(|(keyword, value)| match keyword.as_str() {
            "nullable" | "id" | "$async" | "$id" => true,
            "$schema" => !pointer.is_empty(),
            "exclusiveMinimum" | "exclusiveMaximum" => value.is_boolean(),
            "items" => value.is_array(),
            "pattern" => value
                .as_str()
                .is_some_and(|pattern| schema::unicode_pattern(pattern) != pattern),
            "patternProperties" => true,
            "enum" => value.as_array().is_some_and(Vec::is_empty),
            "format" => UNSHARED_FORMATS.iter().any(|format| value == format),
            "properties" => value.get("__proto__").is_some(),
            "$ref" => value
                .as_str()
                .is_some_and(|reference| !is_plain_reference(reference)),
            _ => false,
        })
}

fn is_plain_reference(reference: &str) -> bool {
    reference == "#"
        || (reference.starts_with("#/")
            && !reference.contains('%')
            && !reference.contains("/items/"))
}

fn rewrite(keywords: &mut Map<String, Value>, root: &Value) {
    for ignored in ["id", "$id", "$async", "$schema"] {
        keywords.shift_remove(ignored);
    }
    keywords.retain(|keyword, value| {
        keyword != "format" || !UNSHARED_FORMATS.iter().any(|format| value == format)
    });
    if keywords.shift_remove("nullable") == Some(true.into())
        && let Some(Value::String(name)) = keywords.get("type").filter(|name| *name != "null")
    {
        keywords.insert("type".into(), json!([name, "null"]));
    }
    for (flag, bound) in [
        ("exclusiveMinimum", "minimum"),
        ("exclusiveMaximum", "maximum"),
    ] {
        if keywords.get(flag).is_some_and(Value::is_boolean)
            && keywords.shift_remove(flag) == Some(true.into())
            && let Some(limit) = keywords.shift_remove(bound)
        {
            keywords.insert(flag.into(), limit);
        }
    }
    if keywords.get("items").is_some_and(Value::is_array) {
        for (old, new) in [("items", "prefixItems"), ("additionalItems", "items")] {
            if let Some(value) = keywords.shift_remove(old) {
                keywords.insert(new.into(), value);
            }
        }
    }
    if let Some(Value::String(pattern)) = keywords.get_mut("pattern") {
        *pattern = schema::unicode_pattern(pattern);
    }
    if let Some(Value::Object(patterns)) = keywords.get_mut("patternProperties") {
        let entries = std::mem::take(patterns).into_iter();
        *patterns = entries
            .map(|(pattern, inner)| (schema::unicode_pattern(&pattern), inner))
            .collect();
    }
    // Ajv refuses to compile an empty list.
    if keywords.get("enum") == Some(&json!([])) {
        keywords.shift_remove("enum");
        keywords.insert("not".into(), json!({}));
    }
    // Ajv skips a property of this name.
    if let Some(property) = keywords
        .get("properties")
        .and_then(|all| all.get("__proto__"))
        .cloned()
        && let Value::Object(patterns) = keywords.entry("patternProperties").or_insert(json!({}))
    {
        patterns.insert("^__proto__$".into(), property);
    }
    if let Some(Value::String(reference)) = keywords
        .get_mut("$ref")
        .filter(|value| !value.as_str().is_some_and(is_plain_reference))
        && let Some(pointer) = settled_pointer(root, reference)
    {
        *reference = format!("#{pointer}");
    }
}

/// Where a reference's target stands once tuples have been renamed, as a URI fragment.
fn settled_pointer(root: &Value, reference: &str) -> Option<String> {
    const NOT_IN_FRAGMENTS: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'$')
        .remove(b'_')
        .remove(b'-')
        .remove(b'.')
        .remove(b'~');
    let target = schema::resolve(root, reference)?;
    let mut found = None;
    schema::walk(root, &mut |pointer, node| {
        if std::ptr::eq(node, target) {
            found = Some(pointer.to_owned());
        }
    });
    let (mut old, mut new) = (String::new(), String::new());
    for key in found?.split('/').skip(1) {
        old.extend(["/", key]);
        let is_tuple = key == "items" && root.pointer(&old).is_some_and(Value::is_array);
        new.push('/');
        new.extend(percent_encoding::utf8_percent_encode(
            if is_tuple { "prefixItems" } else { key },
            NOT_IN_FRAGMENTS,
        ));
    }
    Some(new)
}

/// Real schemas have defaults that they themselves reject. Filling one in would break the types.
fn unusable_defaults(root: &Value) -> Vec<String> {
    let options = jsonschema::options().with_draft(jsonschema::Draft::Draft202012);
    let in_context = LazyCell::new(|| options.build_map(root).ok());
    let mut pointers = Vec::new();
    schema::walk(root, &mut |pointer, node| {
        let default = &node["default"];
        if default.is_null() || plainly_fits(default, node) {
            return;
        }
        let fits = if node.to_string().contains("\"$ref\"") {
            let validator = in_context
                .as_ref()
                .and_then(|all| all.get(&format!("#{pointer}")));
            validator.is_some_and(|validator| validator.is_valid(default))
        } else {
            options
                .build(node)
                .is_ok_and(|validator| validator.is_valid(default))
        };
        pointers.extend((!fits).then(|| pointer.to_owned()));
    });
    pointers
}

/// Spares compiling a validator for the usual default: a scalar within simple limits.
fn plainly_fits(default: &Value, node: &Value) -> bool {
    let type_name = match default {
        Value::String(_) => "string",
        Value::Bool(_) => "boolean",
        Value::Number(number) if !number.is_f64() => "integer",
        _ => return false,
    };
    node.as_object()
        .into_iter()
        .flatten()
        .all(|(keyword, value)| match keyword.as_str() {
            "default" | "description" | "title" | "examples" | "format" => true,
            "type" => value == type_name || (value == "number" && default.is_number()),
            "enum" => value
                .as_array()
                .is_some_and(|options| options.contains(default)),
            "minimum" => default.as_f64() >= value.as_f64(),
            "maximum" => default.as_f64() <= value.as_f64(),
            _ => false,
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_schema_is_not_copied() {
        let schema =
            json!({ "$schema": "x", "properties": { "id": { "type": "integer", "default": 3 } } });
        assert!(matches!(settle(&schema), Cow::Borrowed(_)));
    }

    #[test]
    fn older_dialects_become_draft_2020() {
        let schema = json!({ "properties": {
            "pair": { "items": [{ "type": "string", "nullable": true }], "additionalItems": false },
            "same": { "$ref": "#/properties/pair/items/0", "default": 5 },
            "size": { "minimum": 0, "exclusiveMinimum": true, "default": 1 },
        } });
        let expected = json!({ "properties": {
            "pair": { "prefixItems": [{ "type": ["string", "null"] }], "items": false },
            "same": { "$ref": "#/properties/pair/prefixItems/0" },
            "size": { "exclusiveMinimum": 0, "default": 1 },
        } });
        assert_eq!(*settle(&schema), expected);
    }
}
