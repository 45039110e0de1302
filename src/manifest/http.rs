//! Lays out a request, so that a runtime only has to carry it out.

use std::collections::HashSet;

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;

use super::model::{self, HttpPlan, Layout, Selection, Shape};
use super::template;
use crate::document::pointer_keys;
use crate::schema;
use crate::spec::{Body, BodyValue, Field, FieldValue, Http, Part, Piece, Style, Template};

/// A runtime reads `server.json` only to a limited depth. What lies below this is kept whole.
const DEEPEST_FIELD: usize = 32;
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

pub fn plan(http: &Http, input_schema: &Value) -> HttpPlan {
    let (query, body) = place_the_rest(http, input_schema);
    let path = http.path.0.iter().map(|piece| match piece {
        Piece::Text(text) => Piece::Text(utf8_percent_encode(text, NOT_IN_PATHS).collect()),
        other => other.clone(),
    });
    let (body, usual_type) = body
        .map(|body| self::body(body, http.body.is_none()))
        .unzip();
    HttpPlan {
        method: http.method.clone(),
        base_url: template(&http.base_url),
        path: template(&Template(path.collect())),
        segmented: http.segmented.clone(),
        query: fields(&query),
        headers: fields(&http.headers),
        cookies: fields(&http.cookies),
        body,
        content_type: usual_type
            .map(|usual| http.content_type.as_deref().unwrap_or(usual).to_owned()),
        token: http
            .token
            .iter()
            .map(|request| plan(request, &Value::Null))
            .collect(),
        graphql: http.graphql,
        select: http.select.clone(),
        fields: selection(&http.fields),
        reply_headers: http.reply_headers.clone(),
    }
}

/// The body, and its usual media type.
fn body(body: Body, is_implied: bool) -> (model::Body, &'static str) {
    match body {
        Body::Json(value) if is_implied => {
            (model::Body::Implied(shape(&value)), "application/json")
        }
        Body::Json(value) => (model::Body::Json(shape(&value)), "application/json"),
        Body::Form(form) => (
            model::Body::Form(fields(&form)),
            "application/x-www-form-urlencoded",
        ),
        Body::Multipart(parts) => (
            model::Body::Multipart(parts.into_iter().map(part).collect()),
            "multipart/form-data",
        ),
        Body::Raw { value, base64 } => {
            let usual_type = if base64 {
                "application/octet-stream"
            } else {
                "text/plain; charset=utf-8"
            };
            (
                model::Body::Raw {
                    value: template(&value),
                    base64,
                },
                usual_type,
            )
        }
    }
}

fn shape(value: &BodyValue) -> Shape {
    match value {
        BodyValue::Constant(json) => Shape::Constant(json.clone()),
        BodyValue::Template(text) => Shape::Template(template(text)),
        BodyValue::Array(items) => Shape::Array(items.iter().map(shape).collect()),
        BodyValue::Object(entries) => Shape::Object(
            entries
                .iter()
                .map(|(key, item)| (key.clone(), shape(item)))
                .collect(),
        ),
    }
}

fn part(part: Part) -> model::Part {
    model::Part {
        name: part.name,
        value: template(&part.value),
        filename: part.filename.as_ref().map(template),
        content_type: part.content_type,
        base64: part.base64,
        deep: part.deep,
    }
}

/// A list's items are always entered, so a `*` adds nothing. A key may itself hold a slash.
fn selection(fields: &[String]) -> Selection {
    fn tree(paths: Vec<&[String]>) -> Selection {
        let mut groups: IndexMap<&String, Vec<&[String]>> = IndexMap::new();
        for path in paths {
            let [key, rest @ ..] = path else {
                return Selection::default();
            };
            groups.entry(key).or_default().push(rest);
        }
        Selection(
            groups
                .into_iter()
                .map(|(key, rests)| (key.clone(), tree(rests)))
                .collect(),
        )
    }
    let paths = fields.iter().flat_map(|field| {
        let pointer = format!("/{}", field.trim_start_matches('/'));
        let nested = pointer_keys(&pointer)
            .filter(|key| key != "*")
            .map(String::from);
        [nested.take(DEEPEST_FIELD).collect(), vec![field.clone()]]
    });
    tree(
        paths
            .collect::<Vec<Vec<String>>>()
            .iter()
            .map(Vec::as_slice)
            .collect(),
    )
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

fn fields(fields: &[Field]) -> Vec<model::Field> {
    let laid_out = |field: &Field| {
        let (value, layout) = match &field.value {
            FieldValue::Basic { username, password } => {
                (username, Layout::Basic(template(password)))
            }
            FieldValue::Template(value) => (value, layout(field)),
        };
        model::Field {
            name: field.name.clone(),
            value: template(value),
            layout,
        }
    };
    fields.iter().map(laid_out).collect()
}

fn layout(field: &Field) -> Layout {
    Layout::Join(String::from(match field.style {
        Style::Json => return Layout::Json,
        Style::DeepObject => return Layout::Deep,
        _ if field.explode => return Layout::Explode,
        Style::Form => ",",
        Style::SpaceDelimited => "%20",
        Style::PipeDelimited => "%7C",
        Style::TabDelimited => "%09",
    }))
}
