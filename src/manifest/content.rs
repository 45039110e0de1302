//! Resources and prompts, as a runtime serves them.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{model, present, template};
use crate::spec::{Piece, Prompt, Resource, ResourceContent, ResourceTemplate};

const MEDIA_TYPES: &[(&str, &str)] = &[
    ("csv", "text/csv"),
    ("gif", "image/gif"),
    ("html", "text/html"),
    ("jpeg", "image/jpeg"),
    ("jpg", "image/jpeg"),
    ("json", "application/json"),
    ("md", "text/markdown"),
    ("pdf", "application/pdf"),
    ("png", "image/png"),
    ("svg", "image/svg+xml"),
    ("xml", "application/xml"),
    ("yaml", "application/yaml"),
    ("yml", "application/yaml"),
];

pub fn resource(resource: &Resource, files: &BTreeMap<String, Vec<u8>>) -> model::Resource {
    let (extension, bytes) = match &resource.content {
        ResourceContent::Text(text) => ("", text.as_bytes()),
        ResourceContent::File(path) => (
            path.rsplit('.').next().unwrap_or_default(),
            files.get(path).map_or(&[][..], Vec::as_slice),
        ),
    };
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let by_extension = MEDIA_TYPES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(extension))
        .map(|(_, media_type)| *media_type);
    let (key, content, usual_type) =
        if is_malformed || text.contains('\0') || by_extension == Some("application/pdf") {
            (
                "blob",
                BASE64_STANDARD.encode(bytes),
                "application/octet-stream",
            )
        } else {
            // Git changes line ends from one checkout to another.
            ("text", text.replace("\r\n", "\n"), "text/plain")
        };
    let media_type = resource
        .mime_type
        .as_deref()
        .or(by_extension)
        .unwrap_or(usual_type);
    let Resource {
        uri,
        name,
        title,
        description,
        ..
    } = resource;
    model::Resource {
        definition: present(json!({
        "uri": uri,
            "name": name,
            "title": title,
            "description": description,
            "mimeType": media_type,
        })),
        contents: json!({ "uri": uri, "mimeType": media_type, key: content }),
    }
}

pub fn prompt(prompt: &Prompt) -> model::Prompt {
    let arguments = prompt.arguments.iter().map(|argument| {
        present(json!({
            "name": argument.name,
            "description": argument.description,
            "required": argument.required,
        }))
    });
    let optional = prompt
        .arguments
        .iter()
        .filter(|argument| !argument.required);
    let defaults = optional.map(|argument| {
        (
            argument.name.clone(),
            argument.default.as_deref().unwrap_or_default().into(),
        )
    });
    let Prompt {
        name,
        title,
        description,
        ..
    } = prompt;
    model::Prompt {
        definition: present(json!({
        "name": name,
            "title": title,
            "description": description,
            "arguments": arguments.collect::<Value>(),
        })),
        defaults: defaults.collect(),
        template: template(&prompt.template),
    }
}

pub fn resource_template(
    declared: &ResourceTemplate,
    tool: model::Tool,
) -> model::ResourceTemplate {
    let pattern = declared.uri.0.iter().map(|piece| match piece {
        Piece::Text(text) => regex::escape(text),
        Piece::Arg(name) if declared.segmented.contains(name) => "([^?#]+)".to_owned(),
        Piece::Arg(_) | Piece::Env(_) => "([^/?#]+)".to_owned(),
    });
    model::ResourceTemplate {
        definition: present(json!({
            "uriTemplate": declared.uri_text,
            "name": declared.tool.name,
            "title": declared.tool.title,
            "description": declared.tool.description,
            "mimeType": declared.mime_type,
        })),
        pattern: format!("^{}$", pattern.collect::<String>()),
        arguments: declared.uri.arg_names().map(Into::into).collect(),
        tool,
    }
}
