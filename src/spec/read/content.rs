//! Resources and prompts.

use std::collections::HashSet;

use super::reader::Reader;
use super::{resource_template, tool};
use crate::document::Node;
use crate::spec::{Prompt, PromptArgument, Resource, ResourceContent, ResourceTemplate, Tool};

pub const RESOURCE_KEYS: &[&str] = &[
    "uri",
    "name",
    "title",
    "description",
    "mimeType",
    "text",
    "file",
];
pub const PROMPT_KEYS: &[&str] = &["name", "title", "description", "arguments", "template"];
pub const ARGUMENT_KEYS: &[&str] = &["name", "description", "default", "required"];

pub fn resources(
    reader: &mut Reader,
    server: Node<'_>,
    pointer: &str,
    defaults: &tool::Defaults,
    tools: &[Tool],
) -> (Vec<Resource>, Vec<ResourceTemplate>) {
    let list = server.get("resources");
    refuse_repeats(reader, list, "uri");
    refuse_repeats(reader, list, "uriTemplate");
    let (mut plain, mut templates) = (Vec::new(), Vec::<ResourceTemplate>::new());
    for (index, node) in reader.items(list).enumerate() {
        let pointer = format!("{pointer}/resources/{index}");
        if node.get("uriTemplate").is_none() {
            plain.extend(resource(reader, node, pointer));
        } else if let Some(template) = resource_template::read(reader, node, pointer, defaults) {
            // Its handler is found by this name.
            let name = &template.tool.name;
            if tools
                .iter()
                .chain(templates.iter().map(|other| &other.tool))
                .any(|tool| tool.name == *name)
            {
                let message = format!("`{name}` is also the name of a tool or another template");
                reader.error(
                    node.get("name").unwrap_or(node),
                    message,
                    "give it a name of its own",
                );
            }
            templates.push(template);
        }
    }
    (plain, templates)
}

pub fn prompts(reader: &mut Reader, server: Node<'_>, pointer: &str) -> Vec<Prompt> {
    refuse_repeats(reader, server.get("prompts"), "name");
    reader.each(server.get("prompts"), &format!("{pointer}/prompts"), prompt)
}

fn refuse_repeats(reader: &mut Reader, list: Option<Node<'_>>, key: &str) {
    let mut seen = HashSet::new();
    for node in list
        .into_iter()
        .flat_map(Node::items)
        .filter_map(|item| item.get(key))
    {
        if let Some(text) = node.scalar_text().filter(|text| !seen.insert(*text)) {
            reader.error(
                node,
                format!("`{text}` appears twice"),
                format!("give each its own `{key}`"),
            );
        }
    }
}

fn resource(reader: &mut Reader, node: Node<'_>, pointer: String) -> Option<Resource> {
    reader.map(node, RESOURCE_KEYS).then_some(())?;
    let [uri, name] = ["uri", "name"].map(|key| reader.required_text(node, key));
    if let Some(at) = node.get("uri").filter(|_| {
        uri.as_ref()
            .is_some_and(|uri| url::Url::parse(uri).is_err())
    }) {
        reader.error(
            at,
            "this is not a URI",
            "start it with a scheme, as in `docs://style-guide`",
        );
    }
    let content = match (node.get("text"), node.get("file")) {
        (Some(text), None) => reader
            .text(text)
            .map(|text| ResourceContent::Text(text.to_owned())),
        (None, Some(file)) => relative_file(reader, file).map(ResourceContent::File),
        _ => {
            reader.error(
                node,
                "a resource has either `text` or `file`",
                "give it exactly one of them",
            );
            None
        }
    };
    Some(Resource {
        pointer,
        title: reader.text_at(node, "title"),
        description: reader.text_at(node, "description"),
        mime_type: reader.text_at(node, "mimeType"),
        uri: uri?,
        name: name?,
        content: content?,
    })
}

/// The file is copied into the project under this path, so the path must stay inside it.
fn relative_file(reader: &mut Reader, node: Node<'_>) -> Option<String> {
    let text = reader.text(node)?;
    let names: Vec<&str> = text
        .split(['/', '\\'])
        .filter(|name| *name != ".")
        .collect();
    if names.is_empty()
        || names
            .iter()
            .any(|name| matches!(*name, "" | "..") || name.contains(':'))
    {
        reader.error(
            node,
            "a resource's file lies in or below the spec's folder",
            "copy it there and give its relative path",
        );
    } else if names
        .iter()
        .any(|name| name.eq_ignore_ascii_case(".env") || name.eq_ignore_ascii_case(".git"))
    {
        reader.error(
            node,
            "this file may hold secrets, and cannot be a resource",
            "name another file",
        );
    }
    Some(names.join("/"))
}

fn prompt(reader: &mut Reader, node: Node<'_>, pointer: String) -> Option<Prompt> {
    reader.map(node, PROMPT_KEYS).then_some(())?;
    let name = reader.required_text(node, "name");
    let entries = reader.named_entries(node.get("arguments"));
    let names: Vec<&str> = entries.iter().map(|(name, _)| *name).collect();
    let arguments = entries
        .iter()
        .map(|&(name, node)| prompt_argument(reader, name, node))
        .collect();
    let text = reader.required(node, "template")?;
    let template = reader.template(text, &names)?;
    if template.env_names().next().is_some() {
        reader.error(
            text,
            "a prompt goes to the model, so it cannot hold a variable",
            "use an argument, or write `${{NAME}}` for the text itself",
        );
    }
    Some(Prompt {
        pointer,
        title: reader.text_at(node, "title"),
        description: reader.text_at(node, "description"),
        name: name?,
        arguments,
        template,
    })
}

fn prompt_argument(reader: &mut Reader, name: &str, node: Node<'_>) -> PromptArgument {
    reader.map(node, ARGUMENT_KEYS);
    let default = reader.text_at(node, "default");
    PromptArgument {
        name: name.to_owned(),
        description: reader.text_at(node, "description"),
        required: reader
            .flag_at(node, "required")
            .unwrap_or(default.is_none()),
        default,
    }
}
