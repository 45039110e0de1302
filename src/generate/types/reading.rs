//! What a schema says about the shape of its values.

use serde_json::Value;

use crate::spec::schema;

/// The text that tells an alternative from the others, as in `{ "kind": { "const": "circle" } }`.
pub fn tag(form: &Value) -> Option<&str> {
    schema::properties(form).find_map(|(_, property)| match allowed_values(property)?[..] {
        [only] => only.as_str(),
        _ => None,
    })
}

/// The closed list of values that a schema allows, if it has one.
pub fn allowed_values(node: &Value) -> Option<Vec<&Value>> {
    let listed = node["enum"]
        .as_array()
        .map(|values| values.iter().collect());
    listed
        .or_else(|| node.get("const").map(|value| vec![value]))
        .or_else(|| {
            let lists = alternatives(node)?.iter().map(|form| {
                if form["type"] == "null" {
                    Some(vec![&Value::Null])
                } else {
                    allowed_values(form)
                }
            });
            Some(lists.collect::<Option<Vec<_>>>()?.concat())
        })
}

pub fn alternatives(node: &Value) -> Option<&[Value]> {
    node.get("anyOf")
        .or(node.get("oneOf"))?
        .as_array()
        .map(Vec::as_slice)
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

/// A schema and all that applies with it through `$ref` and `allOf`.
pub fn object_parts<'a>(node: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    let mut parts = vec![node];
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        let target = part["$ref"]
            .as_str()
            .and_then(|reference| schema::resolve(root, reference));
        for inner in target
            .into_iter()
            .chain(part["allOf"].as_array().into_iter().flatten())
        {
            if !parts.iter().any(|known| std::ptr::eq(*known, inner)) {
                parts.push(inner);
            }
        }
        next += 1;
    }
    parts
}

pub fn description(node: &Value) -> String {
    node["description"].as_str().unwrap_or_default().to_owned()
}
