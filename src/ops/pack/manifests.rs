//! The three descriptions of a packed server: for npm, for a bundle, and for the MCP registry.

use std::env::consts::{ARCH, OS};

use serde_json::{Map, Value, json};

use super::metadata::Metadata;
use crate::spec::{EnvVar, Spec};
use crate::text::{first_sentence, one_line};

pub const LAUNCHER: &str = "bin.js";
const REGISTRY_SCHEMA: &str =
    "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";
const PUBLISHER: &str = "io.modelcontextprotocol.registry/publisher-provided";
const MOST_REGISTRY_CHARS: usize = 100;
/// What the packed `package.json` takes from the project's. Its scripts and tools are for building.
const KEPT_KEYS: [&str; 11] = [
    "type",
    "engines",
    "author",
    "license",
    "keywords",
    "homepage",
    "bugs",
    "repository",
    "publishConfig",
    "os",
    "cpu",
];

/// How the unpacked bundle starts.
pub struct Launch {
    pub is_node: bool,
    /// From the bundle's root.
    pub entry_point: String,
    pub args: Vec<String>,
    /// True if it holds machine code.
    pub is_native: bool,
}

/// This machine's system and processor, by the names that Node.js and bundles use.
pub fn platform() -> (&'static str, &'static str) {
    let os = match OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    let cpu = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    (os, cpu)
}

pub fn npm_package(metadata: &Metadata, dependencies: &Map<String, Value>) -> Value {
    let command = metadata.package.rsplit('/').next().unwrap_or_default();
    let mut package = json!({
        "name": metadata.package,
        "version": metadata.version,
        "description": metadata.description,
        "mcpName": metadata.registry_name,
        "bin": { command: LAUNCHER },
        "dependencies": dependencies,
    });
    for key in KEPT_KEYS {
        package[key] = metadata.package_file.value()[key].clone();
    }
    without_nulls(package)
}

pub fn bundle(metadata: &Metadata, spec: &Spec, launch: &Launch) -> Value {
    let entry = format!("${{__dirname}}/{}", launch.entry_point);
    let mut words = Vec::from_iter(launch.is_node.then(|| "node".to_owned()));
    words.push(entry);
    words.extend_from_slice(&launch.args);
    let by_name = |value: fn(&EnvVar) -> Value| {
        Map::from_iter(spec.env.iter().map(|it| (it.name.clone(), value(it))))
    };
    let tools = spec.tools.iter().map(|tool| json!({ "name": tool.name, "description": tool.description.as_deref().map(summary) }));
    let node = &metadata.package_file.value()["engines"]["node"];
    without_nulls(json!({
        "manifest_version": "0.3",
        "name": metadata.name,
        "display_name": spec.title,
        "version": metadata.version,
        "description": summary(&metadata.description),
        "author": { "name": metadata.author.as_ref().unwrap_or(&metadata.name) },
        "license": metadata.license,
        "server": {
            "type": if launch.is_node { "node" } else { "binary" },
            "entry_point": launch.entry_point,
            "mcp_config": {
                "command": words[0],
                "args": words[1..],
                "env": by_name(|it| format!("${{user_config.{}}}", it.name).into()),
            },
        },
        "tools": Value::from_iter(tools),
        "prompts_generated": (!spec.prompts.is_empty()).then_some(true),
        "compatibility": {
            "platforms": launch.is_native.then(|| [platform().0]),
            "runtimes": launch.is_node.then(|| json!({ "node": node })),
        },
        "user_config": by_name(user_setting),
    }))
}

fn user_setting(variable: &EnvVar) -> Value {
    json!({
        "type": "string",
        "title": variable.name,
        "description": variable.description.as_ref().unwrap_or(&variable.name),
        "required": variable.needs_value(),
        "sensitive": variable.secret,
        // With no default, a host passes the placeholder itself for a setting that is left empty.
        "default": (!variable.needs_value()).then(|| variable.default.as_deref().unwrap_or_default()),
    })
}

pub fn npm_listing(metadata: &Metadata) -> Value {
    json!({ "registryType": "npm", "identifier": metadata.package, "version": metadata.version })
}

/// The registry knows a bundle by the URL of a release's file.
pub fn bundle_listing(metadata: &Metadata, file_name: &str, sha256: &str) -> Value {
    let Metadata {
        github, version, ..
    } = metadata;
    let release = github
        .as_ref()
        .map(|it| format!("https://github.com/{it}/releases/download/v{version}/"));
    json!({
        "registryType": "mcpb",
        "identifier": release.unwrap_or_default() + file_name,
        "version": version,
        "fileSha256": sha256,
    })
}

pub fn registry(metadata: &Metadata, spec: &Spec, mut listing: Value) -> Value {
    let variable = |variable: &EnvVar| {
        json!({
            "name": variable.name,
            "description": variable.description,
            "isRequired": variable.needs_value(),
            "isSecret": variable.secret,
            "default": variable.default,
        })
    };
    listing["transport"] = json!({ "type": "stdio" });
    listing["environmentVariables"] = spec.env.iter().map(variable).collect();
    let repository = (metadata.github.as_ref())
        .map(|it| json!({ "url": format!("https://github.com/{it}"), "source": "github" }));
    without_nulls(json!({
        "$schema": REGISTRY_SCHEMA,
        "name": metadata.registry_name,
        "title": spec.title.as_deref().map(summary).filter(|title| !title.is_empty()),
        "description": summary(&metadata.description),
        "version": metadata.version,
        "repository": repository,
        "packages": [listing],
        "_meta": { PUBLISHER: { "tool": "bob-mcp" } },
    }))
}

pub fn is_our_registry_file(bytes: &[u8]) -> bool {
    serde_json::from_slice::<Value>(bytes)
        .is_ok_and(|file| file["_meta"][PUBLISHER]["tool"] == "bob-mcp")
}

/// One line that fits the registry: the whole text, its first sentence, or its first words.
fn summary(text: &str) -> String {
    let line = one_line(text);
    let fits = |text: &String| text.chars().count() <= MOST_REGISTRY_CHARS;
    if let Some(fitting) = [line.clone(), first_sentence(text)].into_iter().find(fits) {
        return fitting;
    }
    let start: String = line.chars().take(MOST_REGISTRY_CHARS - 1).collect();
    format!(
        "{}…",
        start
            .rsplit_once(' ')
            .map_or(start.as_str(), |(words, _)| words)
    )
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(fields) => (fields.into_iter())
            .filter(|(_, field)| !field.is_null())
            .map(|(key, field)| (key, without_nulls(field)))
            .collect(),
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_fits_the_registry() {
        assert_eq!(summary("One.\n  Two."), "One. Two.");
        assert_eq!(summary(&format!("One. {}", "word ".repeat(30))), "One.");
        assert_eq!(summary(&"żółw ".repeat(30)), "żółw ".repeat(18) + "żółw…");
        assert_eq!(summary(&"語".repeat(200)).chars().count(), 100);
    }
}
