//! Rewrites older drafts and OpenAPI's keywords, on which validators disagree.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use super::{resolve, unicode_pattern, walk};

/// Formats that only one of the validators checks.
const UNSHARED_FORMATS: &[&str] = &["idn-email", "idn-hostname", "iri", "iri-reference"];

/// The schema in plain draft 2020-12, which Ajv and the jsonschema crate read alike.
pub fn normalize(published: &Value) -> Cow<'_, Value> {
    let mut rewritten = Vec::new();
    walk(published, &mut |pointer, node| {
        if node
            .as_object()
            .is_some_and(|keywords| needs_rewriting(keywords, pointer))
        {
            rewritten.push(pointer.to_owned());
        }
    });
    let mut normal = Cow::Borrowed(published);
    // Children first, so that renaming a keyword leaves the remaining pointers true.
    for pointer in rewritten.iter().rev() {
        if let Some(Value::Object(keywords)) = normal.to_mut().pointer_mut(pointer) {
            rewrite(keywords, published);
        }
    }
    if matches!(&normal, Cow::Owned(copy) if copy == published) {
        Cow::Borrowed(published)
    } else {
        normal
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
                .is_some_and(|pattern| unicode_pattern(pattern) != pattern),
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
        *pattern = unicode_pattern(pattern);
    }
    if let Some(Value::Object(patterns)) = keywords.get_mut("patternProperties") {
        let entries = std::mem::take(patterns).into_iter();
        *patterns = entries
            .map(|(pattern, inner)| (unicode_pattern(&pattern), inner))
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
        && let Some(pointer) = normal_pointer(root, reference)
    {
        *reference = format!("#{pointer}");
    }
}

/// Where a reference's target stands once tuples have been renamed, as a URI fragment.
fn normal_pointer(root: &Value, reference: &str) -> Option<String> {
    const NOT_IN_FRAGMENTS: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'$')
        .remove(b'_')
        .remove(b'-')
        .remove(b'.')
        .remove(b'~');
    let target = resolve(root, reference)?;
    let mut found = None;
    walk(root, &mut |pointer, node| {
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
