//! What a schema says about the shape of its values.

use serde_json::Value;

use crate::schema;
pub use crate::schema::{allowed_values, alternatives, object_parts};

/// The text that tells an alternative from the others, as in `{ "kind": { "const": "circle" } }`.
pub fn tag(form: &Value) -> Option<&str> {
    schema::properties(form).find_map(|(_, property)| match allowed_values(property)?[..] {
        [only] => only.as_str(),
        _ => None,
    })
}

/// False for a part that only narrows the schema around it, such as `{ "required": ["id"] }`.
pub fn says_type(node: &Value) -> bool {
    [
        "type",
        "$ref",
        "properties",
        "enum",
        "const",
        "anyOf",
        "oneOf",
        "allOf",
    ]
    .iter()
    .any(|keyword| node.get(keyword).is_some())
}

pub fn description(node: &Value) -> String {
    node["description"].as_str().unwrap_or_default().to_owned()
}
