//! One tool, written by hand or saved from a server's `tools/list` reply.

use serde_json::{Map, Value};

use super::reader::Reader;
use super::{command, http, inputs, test};
use crate::diagnostic::Severity;
use crate::document::Node;
use crate::schema;
use crate::spec::{Action, Inputs, MOST_TOOL_VALUES, Schema, Tool};

pub const KEYS: &[&str] = &[
    "operation",
    "name",
    "title",
    "description",
    "parameters",
    "fixed",
    "$defs",
    "inputSchema",
    "outputSchema",
    "annotations",
    "icons",
    "_meta",
    "http",
    "command",
    "listed",
    "keywords",
    "tags",
    "handler",
    "timeout",
    "maxBytes",
    "scopes",
    "tests",
];
const HINTS: &[&str] = &[
    "readOnlyHint",
    "destructiveHint",
    "idempotentHint",
    "openWorldHint",
];

const DEFAULT_LIMITS: Limits = Limits {
    timeout_seconds: 30.0,
    max_bytes: 100_000,
};
const MAX_TIMEOUT_SECONDS: f64 = 3600.0;

/// What a tool inherits from its server.
pub struct Defaults {
    limits: Limits,
    http: http::Shared,
}

#[derive(Clone, Copy)]
struct Limits {
    timeout_seconds: f64,
    max_bytes: u64,
}

impl Defaults {
    pub fn read(reader: &mut Reader, server: Node<'_>) -> Self {
        Self {
            limits: limits(reader, server, DEFAULT_LIMITS),
            http: http::shared(reader, server.get("http")),
        }
    }
}

pub fn read(
    reader: &mut Reader,
    node: Node<'_>,
    pointer: String,
    defaults: &Defaults,
) -> Option<Tool> {
    if !node.value().is_object() {
        reader.mismatch(node, "a map");
        return None;
    }
    if node.descendants() > MOST_TOOL_VALUES {
        let message = format!("the tool holds more than {MOST_TOOL_VALUES} values");
        reader.error(
            node,
            message,
            "no model could read it: split it, or loosen its schema",
        );
        return None;
    }
    let is_saved = node.get("inputSchema").is_some();
    let severity = if is_saved {
        Severity::Warning
    } else {
        Severity::Error
    };
    for (key, value) in node.entries().filter(|(key, _)| !KEYS.contains(key)) {
        // `execution` advertises tasks, which generated servers do not offer.
        if !(is_saved && (key == "execution" || value.value().is_null())) {
            reader.unknown_key(severity, key, value, KEYS);
        }
    }

    if let Some(operation) = node.get("operation") {
        let help = "add `openapi: { file: ... }` at the top of the spec";
        reader.error(operation, "`operation` needs an OpenAPI document", help);
        return None;
    }
    let inputs = inputs::read(reader, node, &pointer);
    with_inputs(reader, node, pointer, defaults, inputs)
}

/// All of a tool but its arguments. Its keys have been checked.
pub fn with_inputs(
    reader: &mut Reader,
    node: Node<'_>,
    pointer: String,
    defaults: &Defaults,
    (input_schema, inputs): (Schema, Inputs),
) -> Option<Tool> {
    let name = reader.required_text(node, "name");
    let arguments: Vec<&str> = schema::properties(&input_schema)
        .map(|(name, _)| name)
        .collect();
    let action = match (node.get("http"), node.get("command")) {
        (Some(_), Some(command)) => {
            reader.error(
                command,
                "a tool has `http` or `command`, not both",
                "remove one, or make two tools",
            );
            None
        }
        (Some(request), None) => {
            http::request(reader, request, &defaults.http, &input_schema, &arguments)
                .map(|http| Action::Http(Box::new(http)))
        }
        (None, Some(command)) => command::read(reader, command, &arguments).map(Action::Command),
        (None, None) => None,
    };
    let output_schema = node
        .get("outputSchema")
        .map(|schema| inputs::published_schema(reader, schema, &format!("{pointer}/outputSchema")));
    let limits = limits(reader, node, defaults.limits);
    Some(Tool {
        tests: test::read(reader, node, &pointer),
        pointer,
        title: reader.text_at(node, "title"),
        description: reader.text_at(node, "description"),
        output_schema,
        passed_through: passed_through(reader, node, node.get("inputSchema").is_some()),
        has_handler: reader.flag_at(node, "handler").unwrap_or(false) || action.is_none(),
        timeout_seconds: limits.timeout_seconds,
        max_bytes: limits.max_bytes,
        scopes: scopes(reader, node),
        listed: reader.flag_at(node, "listed").unwrap_or(false),
        keywords: reader.texts_at(node, "keywords"),
        tags: reader.texts_at(node, "tags"),
        operation: None,
        fixed: Vec::new(),
        unfixed_schema: None,
        name: name?,
        input_schema,
        inputs,
        action,
    })
}

fn limits(reader: &mut Reader, parent: Node<'_>, mut limits: Limits) -> Limits {
    if let Some(node) = parent.get("timeout") {
        match node
            .value()
            .as_f64()
            .filter(|seconds| (0.001..=MAX_TIMEOUT_SECONDS).contains(seconds))
        {
            Some(seconds) => limits.timeout_seconds = seconds,
            None => reader.error(
                node,
                format!("`timeout` is a number of seconds, up to {MAX_TIMEOUT_SECONDS}"),
                "write it as in `timeout: 30`",
            ),
        }
    }
    if let Some(node) = parent.get("maxBytes") {
        match node
            .value()
            .as_u64()
            .filter(|bytes| (1..=1 << 28).contains(bytes))
        {
            Some(bytes) => limits.max_bytes = bytes,
            None => reader.error(
                node,
                "`maxBytes` is a whole number of bytes, up to 256 MiB",
                "write it as in `maxBytes: 100000`",
            ),
        }
    }
    limits
}

fn scopes(reader: &mut Reader, tool: Node<'_>) -> Vec<String> {
    let is_token = |scope: &str| {
        !scope.is_empty()
            && scope
                .chars()
                .all(|c| c.is_ascii_graphic() && c != '"' && c != '\\')
    };
    let scopes = reader.texts_at(tool, "scopes");
    if let Some(node) = tool
        .get("scopes")
        .filter(|_| !scopes.iter().all(|scope| is_token(scope)))
    {
        reader.error(
            node,
            "a scope is one word with no quote or backslash",
            "list them apart, as in `[notes:read, notes:write]`",
        );
    }
    scopes
}

/// Checks the shapes without which a client drops the whole list, and removes `null` fields.
fn passed_through(reader: &mut Reader, tool: Node<'_>, is_saved: bool) -> Map<String, Value> {
    let mut fields = Map::new();
    if let Some(annotations) = tool.get("annotations") {
        let known: Vec<&str> = HINTS.iter().copied().chain(["title"]).collect();
        reader.unknown_keys(annotations, &known, |_| is_saved);
        for hint in HINTS {
            reader.flag_at(annotations, hint);
        }
        let mut kept = present_fields(reader, annotations);
        kept.extend(
            reader
                .text_at(annotations, "title")
                .map(|title| ("title".into(), title.into())),
        );
        fields.insert("annotations".into(), kept.into());
    }
    if let Some(icons) = tool.get("icons") {
        let icons = reader.items(Some(icons)).map(|icon| {
            reader.required_text(icon, "src");
            reader.texts_at(icon, "sizes");
            reader.choice_at(icon, "theme", &[("light", ()), ("dark", ())]);
            present_fields(reader, icon)
        });
        fields.insert("icons".into(), icons.collect());
    }
    match tool.get("_meta") {
        Some(meta) if meta.value().is_object() => {
            drop(fields.insert("_meta".into(), meta.value().clone()))
        }
        Some(meta) => reader.mismatch(meta, "a map"),
        None => {}
    }
    fields
}

fn present_fields(reader: &mut Reader, node: Node<'_>) -> Map<String, Value> {
    if !node.value().is_object() {
        reader.mismatch(node, "a map");
    }
    let present = node.entries().filter(|(_, field)| !field.value().is_null());
    present
        .map(|(key, field)| (key.to_owned(), field.value().clone()))
        .collect()
}
