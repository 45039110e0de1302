//! The `http` settings of a server and of a tool.

use serde_json::Value;

use super::fields::{Fields, address, fields, value_of};
use super::reader::Reader;
use super::{auth, graphql};
use crate::diagnostic::Diagnostic;
use crate::document::{Node, pointer_keys};
use crate::schema;
use crate::spec::{Body, BodyValue, Http, Part, Template, is_header_name};

pub const SHARED_KEYS: &[&str] = &["baseUrl", "auth", "headers", "query", "cookies"];
pub const REQUEST_KEYS: &[&str] = &[
    "method",
    "path",
    "baseUrl",
    "auth",
    "headers",
    "query",
    "cookies",
    "body",
    "form",
    "multipart",
    "raw",
    "contentType",
    "select",
    "fields",
    "replyHeaders",
    "graphql",
];
pub const PART_KEYS: &[&str] = &["value", "filename", "contentType", "encoding", "style"];

const METHODS: [&str; 8] = [
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "QUERY",
];

/// The settings that may stand on the server as well as on a tool.
#[derive(Default)]
pub struct Shared {
    base_url: Option<Template>,
    auth: Option<Fields>,
    fields: Fields,
}

pub fn shared(reader: &mut Reader, node: Option<Node<'_>>) -> Shared {
    match node {
        Some(node) if reader.map(node, SHARED_KEYS) => settings(reader, node, &[]),
        _ => Shared::default(),
    }
}

fn settings(reader: &mut Reader, node: Node<'_>, arguments: &[&str]) -> Shared {
    for setting in SHARED_KEYS.iter().filter_map(|key| node.get(key)) {
        reader.refuse_bare_variables(setting);
    }
    Shared {
        base_url: node
            .get("baseUrl")
            .map(|url| address(reader, "baseUrl", url, arguments).unwrap_or_default()),
        auth: node.get("auth").map(|auth| auth::read(reader, auth)),
        fields: Fields::read(reader, node, arguments),
    }
}

pub fn request(
    reader: &mut Reader,
    node: Node<'_>,
    server: &Shared,
    input_schema: &Value,
    arguments: &[&str],
) -> Option<Http> {
    reader.map(node, REQUEST_KEYS).then_some(())?;
    let own = settings(reader, node, arguments);
    let mut all = server.fields.clone();
    if let Some(auth) = own.auth.as_ref().or(server.auth.as_ref()) {
        all.overlay(auth);
    }
    all.overlay(&own.fields);

    let base_url = own.base_url.or_else(|| server.base_url.clone());
    if base_url.is_none() {
        let fault = Diagnostic::error("the request has no `baseUrl`")
            .help("add one here, or under `http` at the top of the spec");
        reader.report(fault.at(node.key_location()));
    }
    let query = node.get("graphql");
    let method = reader
        .choice_at(node, "method", &METHODS.map(|name| (name, name)))
        .unwrap_or(if query.is_some() { "POST" } else { "GET" });
    let (path, segmented) = node
        .get("path")
        .and_then(|path| self::path(reader, path, input_schema, arguments))
        .unwrap_or_default();
    graphql::warn_of_placeholders(reader, node, arguments);
    let mut request = Http {
        method: method.to_owned(),
        path,
        segmented,
        query: all.query,
        headers: all.headers,
        cookies: all.cookies,
        body: body(reader, node, method, arguments),
        content_type: content_type(reader, node),
        select: select(reader, node),
        fields: reader.texts_at(node, "fields"),
        token: all.token,
        graphql: query.is_some(),
        reply_headers: reply_headers(reader, node),
        base_url: base_url?,
    };
    if let Some(query) = query {
        request.body = graphql::body(reader, query, &request, arguments);
    }
    Some(request)
}

fn reply_headers(reader: &mut Reader, request: Node<'_>) -> Vec<String> {
    let names = reader
        .items(request.get("replyHeaders"))
        .filter_map(|node| {
            let name = reader.text(node)?.to_ascii_lowercase();
            if !is_header_name(&name) || name.contains("cookie") {
                let help = "name a header, as in `ETag`; cookies are never shown";
                reader.error(node, format!("`{name}` cannot be shown to the model"), help);
            }
            Some(name)
        });
    names.collect()
}

/// The path, and the arguments in it that may span segments.
fn path(
    reader: &mut Reader,
    node: Node<'_>,
    input_schema: &Value,
    arguments: &[&str],
) -> Option<(Template, Vec<String>)> {
    let (text, segmented) = Template::without_pluses(reader.text(node)?);
    let template = reader.template_in(node, &text, arguments);
    if !text.is_empty() && !text.starts_with('/') {
        reader.error(
            node,
            "`path` must start with `/`",
            "put the scheme and host in `baseUrl`, and start the rest with `/`",
        );
    } else if text.contains(['?', '#']) {
        reader.error(
            node,
            "`path` cannot hold `?` or `#`",
            "move the parameters to `query`",
        );
    }
    // Other tools spell a placeholder in these ways, which would be sent as they stand.
    for segment in text.split('/') {
        let name = segment.trim_matches([':', '<', '>', '{', '}', ' ', '$']);
        if name != segment
            && arguments.contains(&name)
            && !template.arg_names().any(|used| used == name)
            && !segment.starts_with("${")
        {
            let help = format!("did you mean `{{{name}}}`?");
            reader.error(node, format!("`{segment}` is not a placeholder"), help);
        }
    }
    for name in template.arg_names().filter(|name| arguments.contains(name)) {
        if !schema::is_required(input_schema, name)
            && input_schema["properties"][name]["default"].is_null()
        {
            reader.error(
                node,
                format!("the path needs `{name}`, which is optional"),
                "make it required, or give it a default",
            );
        }
    }
    Some((template, segmented))
}

fn body(reader: &mut Reader, request: Node<'_>, method: &str, arguments: &[&str]) -> Option<Body> {
    let mut given = ["body", "form", "multipart", "raw"]
        .into_iter()
        .filter_map(|key| Some((key, request.get(key)?)));
    let (key, node) = given.next()?;
    if let Some((other, extra)) = given.next() {
        reader.error(
            extra,
            format!("a request has one body, and this has `{key}` and `{other}`"),
            "keep one of them",
        );
    }
    if matches!(method, "GET" | "HEAD") {
        reader.error(
            node,
            format!("a {method} request has no body"),
            "set `method: POST`, or use `query`",
        );
    }
    Some(match key {
        "body" => Body::Json(body_value(reader, node, arguments)),
        "form" => Body::Form(fields(reader, request, key, arguments)),
        "multipart" => {
            let parts = reader.entries_at(request, key);
            Body::Multipart(
                parts
                    .filter_map(|(name, node)| part(reader, name, node, arguments))
                    .collect(),
            )
        }
        _ => Body::Raw {
            value: value_of(reader, node, &["value", "encoding"], arguments)?,
            base64: is_base64(reader, node),
        },
    })
}

fn body_value(reader: &mut Reader, node: Node<'_>, arguments: &[&str]) -> BodyValue {
    match node.value() {
        Value::String(_) => {
            BodyValue::Template(reader.template(node, arguments).unwrap_or_default())
        }
        Value::Array(_) => BodyValue::Array(
            node.items()
                .map(|item| body_value(reader, item, arguments))
                .collect(),
        ),
        // Unquoted, YAML reads `{name}` as a map with one empty key.
        Value::Object(entries)
            if entries
                .keys()
                .any(|key| node.location().text() == format!("{{{key}}}")) =>
        {
            reader.mismatch(node, "text");
            BodyValue::Constant(String::new())
        }
        Value::Object(_) => BodyValue::Object(
            node.entries()
                .map(|(key, item)| (key.to_owned(), body_value(reader, item, arguments)))
                .collect(),
        ),
        _ => BodyValue::Constant(reader.untyped(node).to_string()),
    }
}

fn part(reader: &mut Reader, name: &str, node: Node<'_>, arguments: &[&str]) -> Option<Part> {
    Some(Part {
        name: name.to_owned(),
        value: value_of(reader, node, PART_KEYS, arguments)?,
        filename: reader.template_at(node, "filename", arguments),
        content_type: content_type(reader, node),
        base64: is_base64(reader, node),
        deep: reader
            .choice_at(node, "style", &[("deepObject", ())])
            .is_some(),
    })
}

fn is_base64(reader: &mut Reader, parent: Node<'_>) -> bool {
    reader
        .choice_at(parent, "encoding", &[("base64", ())])
        .is_some()
}

fn content_type(reader: &mut Reader, parent: Node<'_>) -> Option<String> {
    let node = parent.get("contentType")?;
    let text = reader.text(node)?;
    if !text.contains('/') || !text.chars().all(|c| c == ' ' || c.is_ascii_graphic()) {
        reader.error(
            node,
            "this is not a media type",
            "write it as in `text/csv`",
        );
    }
    Some(text.to_owned())
}

fn select(reader: &mut Reader, request: Node<'_>) -> Vec<String> {
    let pointer = reader.text_at(request, "select").unwrap_or_default();
    if let Some(node) = request.get("select").filter(|_| !pointer.starts_with('/')) {
        reader.error(
            node,
            "`select` is a JSON Pointer",
            "write it as in `/data/items`; `*` stands for every item",
        );
    }
    pointer_keys(&pointer).map(String::from).collect()
}
