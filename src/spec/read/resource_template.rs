//! A resource with a `uriTemplate`, which is read like a tool whose arguments come from the URI.

use serde_json::json;

use super::reader::Reader;
use super::{inputs, tool};
use crate::document::Node;
use crate::schema;
use crate::spec::{ResourceTemplate, Schema, Template};

pub const KEYS: &[&str] = &[
    "uriTemplate",
    "name",
    "title",
    "description",
    "mimeType",
    "parameters",
    "http",
    "command",
    "handler",
    "timeout",
    "maxBytes",
];

pub fn read(
    reader: &mut Reader,
    node: Node<'_>,
    pointer: String,
    defaults: &tool::Defaults,
) -> Option<ResourceTemplate> {
    let at = node.get("uriTemplate")?;
    reader.map(node, KEYS);
    let uri_text = reader.text(at)?.to_owned();
    let (plain, segmented) = Template::without_pluses(&uri_text);
    let uri = Template::parse(&plain, |_| false);
    let names: Vec<&str> = uri.arg_names().collect();
    let example: String = uri
        .0
        .iter()
        .map(|piece| piece.as_text().unwrap_or("x"))
        .collect();
    let is_repeated = names
        .iter()
        .enumerate()
        .any(|(index, name)| names[..index].contains(name));
    if names.is_empty()
        || is_repeated
        || uri.env_names().next().is_some()
        || example.contains(['{', '}'])
        || !example.contains(':')
    {
        let help =
            "write it as in `hosts://{name}`, with each name once; `{+path}` may hold slashes";
        reader.error(at, "this is not a URI template", help);
    }

    let (declared, inputs) = inputs::read(reader, node, &pointer);
    let mut input_schema = (*declared).clone();
    for (name, parameter) in schema::properties(&declared) {
        if !names.contains(&name) && parameter.get("default").is_none() {
            let help = format!("add `{{{name}}}` to it, or remove the parameter");
            reader.error(at, format!("the URI has no place for `{name}`"), help);
        }
    }
    for name in names
        .iter()
        .filter(|name| declared["properties"].get(name).is_none())
    {
        input_schema["properties"][name] = json!({ "type": "string" });
    }
    input_schema["required"] = json!(names);
    Some(ResourceTemplate {
        mime_type: reader.text_at(node, "mimeType"),
        tool: tool::with_inputs(
            reader,
            node,
            pointer,
            defaults,
            (Schema::Made(input_schema), inputs),
        )?,
        uri_text,
        uri,
        segmented,
    })
}
