//! Turns a document into a [`Spec`], collecting every fault on the way.

mod auth;
mod command;
mod content;
mod fields;
mod fixed;
mod graphql;
mod http;
mod inputs;
mod reader;
mod resource_template;
mod test;
mod tool;

use std::sync::Arc;

use serde_json::Value;

use super::{Discovery, EnvVar, OAuth, Spec, check_server_name, is_header_name};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::document::{Document, Node};
pub use reader::Reader;

const SERVER_KEYS: &[&str] = &[
    "$schema",
    "name",
    "title",
    "version",
    "description",
    "instructions",
    "openapi",
    "fixed",
    "env",
    "http",
    "oauth",
    "discovery",
    "timeout",
    "maxBytes",
    "tools",
    "resources",
    "prompts",
    "setup",
];
/// What a server may send beside `tools` in its reply.
const REPLY_KEYS: &[&str] = &["nextCursor", "_meta", "resultType", "ttlMs", "cacheScope"];
const ENV_KEYS: &[&str] = &["description", "secret", "default", "required", "header"];
const OAUTH_KEYS: &[&str] = &["issuer", "audience"];

/// The keys that the reader knows, by the name of their definition in the spec's JSON Schema.
#[cfg(test)]
pub(super) const KEYS: &[(&str, &[&str])] = &[
    ("server", SERVER_KEYS),
    ("variable", ENV_KEYS),
    ("oauth", OAUTH_KEYS),
    ("tool", tool::KEYS),
    ("sharedHttp", http::SHARED_KEYS),
    ("request", http::REQUEST_KEYS),
    ("auth", auth::KEYS),
    ("clientCredentials", auth::CLIENT_KEYS),
    ("ibmIam", auth::IAM_KEYS),
    ("resourceTemplate", resource_template::KEYS),
    ("styledField", fields::FIELD_KEYS),
    ("filePart", http::PART_KEYS),
    ("command", command::KEYS),
    ("test", test::KEYS),
    ("testCall", test::CALL_KEYS),
    ("testReply", test::REPLY_KEYS),
    ("expect", test::EXPECT_KEYS),
    ("resource", content::RESOURCE_KEYS),
    ("prompt", content::PROMPT_KEYS),
    ("promptArgument", content::ARGUMENT_KEYS),
];

pub(super) fn spec(document: Document) -> Result<Spec> {
    let document = Arc::new(document);
    let (server, pointer) = match document.root().get("result") {
        Some(result) if document.root().get("tools").is_none() => (result, "/result"),
        _ => (document.root(), ""),
    };
    let (tool_list, tools_pointer) = match server.value() {
        Value::Array(_) => (Some(server), pointer.to_owned()),
        _ => (server.get("tools"), format!("{pointer}/tools")),
    };
    check_kind(server)?;

    let mut reader = Reader::new(&document);
    reader.unknown_keys(server, SERVER_KEYS, |key| {
        REPLY_KEYS.contains(&key) || key.starts_with("x-")
    });
    let name = server_name(&mut reader, server);
    let [title, version, description, instructions] =
        ["title", "version", "description", "instructions"].map(|key| reader.text_at(server, key));
    let env = env(&mut reader, server);
    let oauth = server
        .get("oauth")
        .and_then(|node| oauth(&mut reader, node));
    let modes = [("list", Discovery::List), ("search", Discovery::Search)];
    let discovery = reader.choice_at(server, "discovery", &modes);
    let defaults = tool::Defaults::read(&mut reader, server);
    let mut tools = reader.each(tool_list, &tools_pointer, |reader, node, pointer| {
        tool::read(reader, node, pointer, &defaults)
    });
    fixed::apply(&mut reader, server, tool_list, &mut tools, &env);
    let (resources, resource_templates) =
        content::resources(&mut reader, server, pointer, &defaults, &tools);
    let setup = reader.flag_at(server, "setup").unwrap_or(false);
    let prompts = content::prompts(&mut reader, server, pointer);
    if ["tools", "resources", "prompts"]
        .iter()
        .all(|key| server.get(key).is_none())
        && tool_list.is_none()
    {
        reader.error(
            server,
            "the spec has no `tools`",
            "add a `tools` list; each tool needs a `name` and a `description`",
        );
    }

    let warnings = reader.finish()?;
    Ok(Spec {
        document,
        name,
        title,
        version,
        description,
        instructions,
        env,
        oauth,
        discovery,
        tools,
        resources,
        resource_templates,
        setup,
        prompts,
        warnings,
    })
}

/// Names the files that people pass for a spec by mistake.
fn check_kind(server: Node<'_>) -> Result<()> {
    let has = |key: &str| server.get(key).is_some();
    let import = import_hint(server.location().source.name());
    let (message, help) = match server.value() {
        Value::Null => ("the file is empty", "a spec needs a `tools` list"),
        _ if server.value()["openapi"].is_object() => (
            "a linked spec cannot be read here",
            "give it to `bob-mcp new --spec` or `bob-mcp lint`",
        ),
        _ if has("openapi") && (has("tools") || has("name")) => (
            "`openapi` is a map in a spec",
            "write it as in `openapi: { file: openapi.yaml, include: all }`",
        ),
        _ if has("openapi") || has("swagger") => {
            ("this is an OpenAPI document, not a spec", import.as_str())
        }
        _ if has("mcpServers") => (
            "this is an MCP config, not a spec",
            "check it with `bob-mcp doctor`, or lint one of its servers with `--server`",
        ),
        Value::Object(_) | Value::Array(_) => return Ok(()),
        _ => ("this is not a spec", "a spec is a map with a `tools` list"),
    };
    Err(Error::from(
        Diagnostic::error(message)
            .at(server.location())
            .without_snippet()
            .help(help),
    ))
}

fn import_hint(file: &str) -> String {
    let file = match file {
        "<stdin>" => "-".to_owned(),
        _ if file.contains(char::is_whitespace) => format!("\"{file}\""),
        _ => file.to_owned(),
    };
    format!(
        "give it to `bob-mcp new --spec`, or turn it into one with `bob-mcp import {file} -o mcp-tools.yaml`"
    )
}

fn server_name(reader: &mut Reader, server: Node<'_>) -> Option<String> {
    let node = server.get("name")?;
    let name = reader.text(node)?;
    if let Err(fault) = check_server_name(name) {
        reader.report(fault.at(node.location()));
    }
    Some(name.to_owned())
}

fn env(reader: &mut Reader, server: Node<'_>) -> Vec<EnvVar> {
    let mut variables = Vec::new();
    for (name, node) in reader.entries_at(server, "env") {
        reader.check_variable_name(name, node);
        reader.declare_variable(name);
        if node.scalar_text().is_some() {
            let fault = Diagnostic::error(format!("`{name}` takes its settings here, not a value"))
                .help(
                    "write `{ default: ... }`, or `{ secret: true }` and give the value to `--env`",
                );
            reader.report(fault.at(node.key_location()).without_snippet());
            continue;
        }
        if !node.value().is_null() && !reader.map(node, ENV_KEYS) {
            continue;
        }
        let secret = reader.flag_at(node, "secret").unwrap_or(false);
        let default = reader.text_at(node, "default");
        if let Some(default) = node.get("default").filter(|_| secret) {
            let fault = Diagnostic::error(format!(
                "the secret `{name}` has a default, which would be committed"
            ))
            .help("remove the default and give the value to `--env`");
            reader.report(fault.at(default.key_location()).without_snippet());
        }
        variables.push(EnvVar {
            header: header(reader, name, node),
            name: name.to_owned(),
            description: reader.text_at(node, "description"),
            required: reader.flag_at(node, "required").unwrap_or(true),
            secret,
            default,
        });
    }
    variables
}

fn header(reader: &mut Reader, variable: &str, settings: Node<'_>) -> Option<String> {
    let node = settings.get("header")?;
    let name = reader.text(node)?;
    let lower = name.to_ascii_lowercase();
    if lower == "authorization" {
        let help = "name a header of its own, such as `X-Api-Token`";
        reader.error(
            node,
            "this header admits the caller, and is never passed on",
            help,
        );
    } else if !is_header_name(name) || lower.starts_with("mcp-") {
        reader.error(
            node,
            format!("`{name}` cannot be the name of this header"),
            "use letters, digits and `-`, as in `X-Api-Token`",
        );
    }
    reader.declare_callers_variable(variable);
    Some(name.to_owned())
}

fn oauth(reader: &mut Reader, node: Node<'_>) -> Option<OAuth> {
    reader.map(node, OAUTH_KEYS).then_some(())?;
    let [issuer, audience] = ["issuer", "audience"].map(|key| reader.required_text(node, key));
    if let Some(issuer) = node.get("issuer") {
        reader.check_url(issuer, issuer.scalar_text()?);
    }
    Some(OAuth {
        issuer: issuer?,
        audience: audience?,
    })
}
