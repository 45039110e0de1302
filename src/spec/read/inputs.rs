//! A tool's schemas: the `parameters` shorthand, and repairs to those given whole.

use std::sync::{Arc, LazyLock};

use serde_json::{Map, Value, json};

use super::reader::Reader;
use crate::diagnostic::Severity;
use crate::document::Node;
use crate::schema;
use crate::spec::{Inputs, Schema};

static KEYWORDS: LazyLock<Vec<&str>> =
    LazyLock::new(|| [schema::PLAIN, schema::NESTED, schema::NAMED].concat());

pub fn read(reader: &mut Reader, tool: Node<'_>, pointer: &str) -> (Schema, Inputs) {
    let parameters = tool.get("parameters");
    if let Some(whole) = tool.get("inputSchema") {
        if let Some(extra) = parameters.or(tool.get("$defs")) {
            reader.error(
                extra,
                "this cannot stand beside `inputSchema`",
                "move it into `inputSchema`, or use `parameters` alone",
            );
        }
        let pointer = format!("{pointer}/inputSchema");
        return (published_schema(reader, whole, &pointer), Inputs::Schema);
    }
    if let Some(whole) = parameters.filter(|node| node.value()["type"] == "object") {
        reader.error(
            whole,
            "`parameters` maps each argument's name to its schema",
            "for a whole object schema, rename the key to `inputSchema`",
        );
        return (Schema::Made(json!({})), Inputs::ParameterMap);
    }

    let is_list = parameters.is_some_and(|node| node.value().is_array());
    let mut properties = Map::new();
    let mut required = Vec::new();
    for (name, node) in reader.named_entries(parameters) {
        let (property, is_required) = parameter(reader, node, is_list);
        properties.insert(name.to_owned(), property);
        required.extend(is_required.then_some(name));
    }
    let inputs = if is_list {
        Inputs::ParameterList(properties.keys().cloned().collect())
    } else {
        Inputs::ParameterMap
    };
    let mut object = json!({ "type": "object" });
    object["properties"] = properties.into();
    if !required.is_empty() {
        object["required"] = required.into();
    }
    object["additionalProperties"] = false.into();
    if tool.get("$defs").is_some() {
        let definitions = reader.entries_at(tool, "$defs");
        object["$defs"] = definitions
            .map(|(name, node)| (name, copy_schema(reader, node, Some(&[]))))
            .collect();
    }
    (Schema::Made(object), inputs)
}

/// A parameter's schema, and whether the argument is required.
fn parameter(reader: &mut Reader, node: Node<'_>, is_listed: bool) -> (Value, bool) {
    let own_keys: &[&str] = if is_listed {
        &["optional", "name"]
    } else {
        &["optional"]
    };
    let Value::Object(mut keywords) = copy_schema(reader, node, Some(own_keys)) else {
        reader.error(
            node,
            "a parameter is a map of JSON Schema keywords",
            "write it as in `{ type: string, description: ... }`",
        );
        return (json!({}), false);
    };
    keywords.retain(|keyword, _| !own_keys.contains(&keyword.as_str()));
    // A list under `required` is JSON Schema's, about the parameter's own properties.
    let mut required = None;
    if !node.value()["required"].is_array() {
        required = reader.flag_at(node, "required");
        keywords.shift_remove("required");
    }
    let optional = reader.flag_at(node, "optional");
    if optional.is_some() && optional == required {
        reader.error(
            node,
            "`required` and `optional` disagree",
            "keep one of them",
        );
    }
    let required = required.or(optional.map(|optional| !optional));
    let required = required.unwrap_or(!keywords.contains_key("default"));
    (keywords.into(), required)
}

/// A schema as written, but for the faults over which clients drop a whole tool list.
pub fn published_schema(reader: &mut Reader, node: Node<'_>, pointer: &str) -> Schema {
    let is_sound = node.get("type").is_some()
        && !node.entries().any(|(_, field)| field.value().is_null())
        && !schema::properties(node.value()).any(|(_, property)| property.is_boolean());
    if is_sound
        && !node.is_yaml()
        && let Some(address) = reader.document.address(pointer)
    {
        return Schema::Written(Arc::clone(&reader.document), address);
    }
    Schema::Made(repaired(reader, node))
}

fn repaired(reader: &mut Reader, node: Node<'_>) -> Value {
    let mut copied = if node.is_yaml() {
        copy_schema(reader, node, None)
    } else {
        node.value().clone()
    };
    let Some(keywords) = copied.as_object_mut() else {
        reader.mismatch(node, "a map");
        return json!({ "type": "object" });
    };
    keywords.retain(|keyword, value| {
        !value.is_null() || matches!(keyword.as_str(), "default" | "const")
    });
    keywords.entry("type").or_insert_with(|| "object".into());
    let properties = keywords
        .get_mut("properties")
        .and_then(Value::as_object_mut);
    for property in properties.into_iter().flat_map(Map::values_mut) {
        if let Value::Bool(allowed) = *property {
            *property = if allowed {
                json!({})
            } else {
                json!({ "not": {} })
            };
        }
    }
    copied
}

/// Copies a schema, reading YAML's unquoted values as text where the schema wants text.
/// With `extra_keys`, any other key that JSON Schema does not know is an error.
fn copy_schema(reader: &mut Reader, node: Node<'_>, extra_keys: Option<&[&str]>) -> Value {
    if !node.value().is_object() {
        return node.value().clone();
    }
    let inner_keys = extra_keys.map(|_| [].as_slice());
    let mut keywords = Map::new();
    for (keyword, value) in node.entries() {
        let copied = match value.value() {
            Value::Object(_) if schema::NAMED.contains(&keyword) => value
                .entries()
                .map(|(name, inner)| (name, copy_schema(reader, inner, inner_keys)))
                .collect(),
            Value::Array(_) if schema::NESTED.contains(&keyword) => value
                .items()
                .map(|inner| copy_schema(reader, inner, inner_keys))
                .collect(),
            _ if schema::NESTED.contains(&keyword) => copy_schema(reader, value, inner_keys),
            Value::Array(_) if matches!(keyword, "enum" | "examples") => value
                .items()
                .map(|item| instance(reader, item, node.value()))
                .collect(),
            _ if matches!(keyword, "default" | "const") => instance(reader, value, node.value()),
            // YAML's bare `null` in a `type` can only mean the type of that name.
            Value::Array(names) if keyword == "type" && value.is_yaml() => names
                .iter()
                .map(|name| {
                    if name.is_null() {
                        "null".into()
                    } else {
                        name.clone()
                    }
                })
                .collect(),
            other => other.clone(),
        };
        let is_known = |extra: &[&str]| {
            KEYWORDS.contains(&keyword) || extra.contains(&keyword) || keyword.starts_with("x-")
        };
        if !extra_keys.is_none_or(is_known) {
            reader.unknown_key(Severity::Error, keyword, value, &KEYWORDS);
        }
        keywords.insert(keyword.to_owned(), copied);
    }
    keywords.into()
}

/// A value that `owner` describes, such as its default.
pub fn instance(reader: &mut Reader, node: Node<'_>, owner: &Value) -> Value {
    let value = node.value();
    if !node.is_yaml() {
        return value.clone();
    }
    let is_untyped = schema::types(owner).all(|name| name == "null");
    match node.scalar_text() {
        None if value.is_array() => node
            .items()
            .map(|item| instance(reader, item, &owner["items"]))
            .collect(),
        Some(text) if schema::is_text(owner) => text.into(),
        Some(_) if is_untyped => reader.untyped(node),
        _ => value.clone(),
    }
}
