//! Lays out each request and command, so that a runtime only has to carry it out.

use std::collections::HashSet;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use super::present;
use crate::spec::{
    Action, Body, BodyValue, Command, Field, FieldValue, Http, Part, Piece, Style, Template, schema,
};

const NOT_IN_PATHS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub fn layout(action: &Action, input_schema: &Value) -> Value {
    match action {
        Action::Http(http) => json!({ "http": request(http, input_schema) }),
        Action::Command(command) => json!({ "command": invocation(command, input_schema) }),
    }
}

fn request(http: &Http, input_schema: &Value) -> Value {
    let (query, body) = place_the_rest(http, input_schema);
    let path = http.path.0.iter().map(|piece| match piece {
        Piece::Text(text) => Piece::Text(utf8_percent_encode(text, NOT_IN_PATHS).collect()),
        other => other.clone(),
    });
    let mut plan = json!({
        "method": http.method,
        "baseUrl": http.base_url,
        "path": path.collect::<Vec<_>>(),
        "query": fields(&query),
        "headers": fields(&http.headers),
        "cookies": fields(&http.cookies),
        "select": http.select,
        "fields": http.fields,
    });
    if let Some(body) = body {
        let (layout, usual_type) = match body {
            Body::Json(value) if http.body.is_none() => {
                (json!({ "implied": value }), "application/json")
            }
            Body::Json(value) => (json!({ "json": value }), "application/json"),
            Body::Form(form) => (
                json!({ "form": fields(&form) }),
                "application/x-www-form-urlencoded",
            ),
            Body::Multipart(parts) => (json!({ "multipart": parts }), "multipart/form-data"),
            Body::Raw { value, base64 } => {
                let usual_type = if base64 {
                    "application/octet-stream"
                } else {
                    "text/plain; charset=utf-8"
                };
                (
                    json!({ "raw": { "value": value, "base64": base64 } }),
                    usual_type,
                )
            }
        };
        plan["body"] = layout;
        plan["contentType"] = http.content_type.as_deref().unwrap_or(usual_type).into();
    }
    plan
}

/// The query and the body, with the arguments that nothing else places added to one of them.
fn place_the_rest(http: &Http, input_schema: &Value) -> (Vec<Field>, Option<Body>) {
    let placed: HashSet<&str> = http
        .templates()
        .into_iter()
        .flat_map(Template::arg_names)
        .collect();
    let rest: Vec<&str> = schema::properties(input_schema)
        .map(|(name, _)| name)
        .filter(|name| !placed.contains(name))
        .collect();
    let (mut query, mut body) = (http.query.clone(), http.body.clone());
    let prefers_query = matches!(http.method.as_str(), "GET" | "HEAD" | "DELETE" | "OPTIONS");
    if body.is_none() && !prefers_query && !rest.is_empty() {
        body = Some(Body::Json(BodyValue::Object(Vec::new())));
    }
    for name in rest {
        let value = Template::argument(name);
        match body.as_mut().filter(|_| !prefers_query) {
            Some(Body::Json(BodyValue::Object(entries))) => {
                entries.push((name.to_owned(), BodyValue::Template(value)))
            }
            Some(Body::Form(form)) => form.push(Field::new(name, value)),
            Some(Body::Multipart(parts)) => {
                parts.push(Part {
                    name: name.to_owned(),
                    value,
                    filename: None,
                    content_type: None,
                    base64: false,
                    deep: false,
                });
            }
            _ => query.push(Field::new(name, value)),
        }
    }
    (query, body)
}

fn fields(fields: &[Field]) -> Value {
    let layout = |field: &Field| match (&field.value, field.style) {
        (FieldValue::Basic(_), _) => json!("basic"),
        (_, Style::Json) => json!("json"),
        (_, Style::DeepObject) => json!("deep"),
        _ if field.explode => json!("explode"),
        (_, Style::Form) => json!({ "join": "," }),
        (_, Style::SpaceDelimited) => json!({ "join": "%20" }),
        (_, Style::PipeDelimited) => json!({ "join": "%7C" }),
        (_, Style::TabDelimited) => json!({ "join": "%09" }),
    };
    let laid_out = |field: &Field| json!({ "name": field.name, "value": field.template(), "layout": layout(field) });
    fields.iter().map(laid_out).collect()
}

fn invocation(command: &Command, input_schema: &Value) -> Value {
    let mut options_ended = false;
    let groups = command.items.iter().map(|item| {
        // A `--` that may be dropped with its group protects only that group.
        let always_passed = item.when.is_none()
            && item
                .elements
                .iter()
                .all(|element| element.as_text().is_some());
        let mut ended = options_ended;
        let elements = item.elements.iter().map(|element| {
            let guard = leading_free_text(element, input_schema).filter(|_| !ended);
            ended |= matches!(element.as_text(), Some("--" | "--end-of-options"));
            present(json!({ "value": element, "guard": guard }))
        });
        let group = present(json!({ "when": item.when, "elements": elements.collect::<Value>() }));
        options_ended |= ended && always_passed;
        group
    });
    present(json!({
        "program": command.program,
        "groups": groups.collect::<Value>(),
        "cwd": command.cwd,
        "stdin": command.stdin,
        "env": command.env,
    }))
}

/// The argument that could make an element start with `-`, unless its schema rules that out.
fn leading_free_text<'a>(element: &'a Template, input_schema: &Value) -> Option<&'a str> {
    fn is_free_text(node: &Value) -> bool {
        let mut types = schema::types(node).peekable();
        let is_listed = node.get("enum").or(node.get("const")).is_some();
        let is_untyped = types.peek().is_none();
        !is_listed
            && (is_untyped
                || types.any(|name| {
                    name == "string" || (name == "array" && is_free_text(&node["items"]))
                }))
    }
    let mut leading = element.0.iter().map_while(|piece| {
        if let Piece::Arg(name) = piece {
            Some(name.as_str())
        } else {
            None
        }
    });
    leading.find(|name| is_free_text(&input_schema["properties"][name]))
}
