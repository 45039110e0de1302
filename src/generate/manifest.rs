//! `server.json`: all that a runtime needs to know, the same in both languages.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::check_schema::Checks;
use super::{Options, action, present, seal};
use crate::spec::{Prompt, Resource, ResourceContent, Spec, Tool};

/// Deeper values stay on one line: the file stays small, and a diff still shows what changed.
const INDENTED_DEPTH: usize = 4;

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

pub fn write(spec: &Spec, checks: &[Checks<'_>], options: &Options<'_>) -> String {
    let version = spec.version.as_deref().unwrap_or("0.1.0");
    let variables = spec.env.iter().map(|variable| {
        let fields = json!({
            "description": variable.description,
            "default": variable.default,
            "secret": variable.secret,
            "required": variable.required,
        });
        (variable.name.as_str(), present(fields))
    });
    let mut manifest = present(json!({
        "$spec": checksum(spec, options),
        "info": present(json!({
            "name": options.name,
            "title": spec.title,
            "version": version,
            "description": spec.description,
        })),
        "instructions": spec.instructions,
        "url": options.url,
        "oauth": spec.oauth.as_ref().map(|oauth| json!({
            "issuer": oauth.issuer,
            "audience": oauth.audience,
        })),
        "variables": variables.collect::<Value>(),
    }));
    manifest["tools"] = spec
        .tools
        .iter()
        .zip(checks)
        .map(|(declared, checks)| tool(declared, checks))
        .collect();
    manifest["resources"] = spec
        .resources
        .iter()
        .map(|declared| resource(declared, options.resource_files))
        .collect();
    manifest["prompts"] = spec.prompts.iter().map(prompt).collect();
    let mut text = Vec::new();
    print(&manifest, 0, &mut text);
    String::from_utf8_lossy(&text).into_owned() + "\n"
}

/// Stands for all that the user has a say in, so that a changed spec can be told from an upgrade.
fn checksum(spec: &Spec, options: &Options<'_>) -> String {
    let mut digest =
        Sha256::new().chain_update(format!("{} {:?}", options.name, options.transport));
    digest.update(options.url.unwrap_or_default());
    digest.update(serde_json::to_vec(spec.document.value()).unwrap_or_default());
    for bytes in options.resource_files.values() {
        digest.update(String::from_utf8_lossy(bytes).replace("\r\n", "\n"));
    }
    seal::hex(&digest.finalize()[..4])
}

/// The checksum of the spec that a manifest was written from.
pub fn spec_checksum(manifest: &str) -> Option<&str> {
    manifest
        .lines()
        .take(3)
        .find_map(|line| line.trim().strip_prefix("\"$spec\":"))
}

fn tool(tool: &Tool, checks: &Checks<'_>) -> Value {
    let mut fields = Map::new();
    fields.insert("definition".into(), tool.definition());
    fields.insert("timeoutSeconds".into(), tool.timeout_seconds.into());
    fields.insert("maxBytes".into(), tool.max_bytes.into());
    fields.extend((!tool.scopes.is_empty()).then(|| ("scopes".into(), tool.scopes.clone().into())));
    fields.extend(
        tool.action
            .as_ref()
            .map(|action| ("action".into(), action::layout(action, &tool.input_schema))),
    );
    for (key, check) in [
        ("inputCheck", Some(&checks.input)),
        ("outputCheck", checks.output.as_ref()),
    ] {
        if let Some(Cow::Owned(schema)) = check {
            fields.insert(key.into(), schema.clone());
        }
    }
    fields.into()
}

fn resource(resource: &Resource, files: &BTreeMap<String, Vec<u8>>) -> Value {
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
    json!({
        "definition": present(json!({
            "uri": uri,
            "name": name,
            "title": title,
            "description": description,
            "mimeType": media_type,
        })),
        "contents": { "uri": uri, "mimeType": media_type, key: content },
    })
}

fn prompt(prompt: &Prompt) -> Value {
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
            argument.name.as_str(),
            argument.default.as_deref().unwrap_or_default(),
        )
    });
    let Prompt {
        name,
        title,
        description,
        ..
    } = prompt;
    json!({
        "definition": present(json!({
            "name": name,
            "title": title,
            "description": description,
            "arguments": arguments.collect::<Value>(),
        })),
        "defaults": defaults.collect::<Value>(),
        "template": prompt.template,
    })
}

fn print(value: &Value, depth: usize, text: &mut Vec<u8>) {
    let (brackets, children): (_, Vec<(Option<&String>, &Value)>) = match value {
        Value::Object(fields) if depth < INDENTED_DEPTH && !fields.is_empty() => (
            b"{}",
            fields
                .iter()
                .map(|(key, field)| (Some(key), field))
                .collect(),
        ),
        Value::Array(items) if depth < INDENTED_DEPTH && !items.is_empty() => {
            (b"[]", items.iter().map(|item| (None, item)).collect())
        }
        _ => return text.extend(serde_json::to_vec(value).unwrap_or_default()),
    };
    text.push(brackets[0]);
    for (index, (key, child)) in children.into_iter().enumerate() {
        text.extend(
            format!(
                "{}\n{}",
                if index == 0 { "" } else { "," },
                "  ".repeat(depth + 1)
            )
            .bytes(),
        );
        if let Some(key) = key {
            text.extend(format!("{}: ", Value::from(key.as_str())).bytes());
        }
        print(child, depth + 1, text);
    }
    text.extend(format!("\n{}", "  ".repeat(depth)).bytes());
    text.push(brackets[1]);
}
