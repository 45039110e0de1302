//! Media types, and the choice among those that a body may have.

use std::collections::HashSet;

use serde_json::Value;

use super::schema::{Shapes, Use};

pub const JSON: &str = "application/json";
pub const FORM: &str = "application/x-www-form-urlencoded";
const BYTES: &str = "application/octet-stream";

/// In order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Encoding {
    Json,
    Form,
    Multipart,
    Text,
    Bytes,
}

/// A body as the document describes it, in one media type.
pub struct Offer<'a> {
    pub media_type: &'a str,
    pub schema: &'a Value,
    /// OpenAPI 3's settings for each field of a form.
    pub field_settings: &'a Value,
}

/// The offer that is easiest for a model to fill.
pub fn choose<'a>(
    shapes: &mut Shapes<'a>,
    offers: Vec<Offer<'a>>,
) -> Option<(Encoding, Offer<'a>)> {
    let ranked = offers.into_iter().map(|offer| {
        let schema = shapes.of(offer.schema);
        let shape = shapes.get(schema.id);
        let essence = offer
            .media_type
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_ascii_lowercase();
        let is_text = [
            "text/",
            "xml",
            "yaml",
            "json",
            "sdp",
            "graphql",
            "sql",
            "javascript",
            "jwt",
        ]
        .iter()
        .any(|word| essence.contains(word));
        let encoding = match essence.as_str() {
            FORM if !shape.is_scalar() => Encoding::Form,
            "multipart/form-data" | "application/form-data" => Encoding::Multipart,
            "*/*" | "application/*" if !shape.is_binary => Encoding::Json,
            // With no sound media type to go by, JSON is the likeliest.
            _ if (is_json(&essence) || !essence.contains('/')) && !shape.is_binary => {
                Encoding::Json
            }
            // Office formats have `xml` in their names.
            _ if (is_text && !essence.contains("officedocument")) || essence == FORM => {
                Encoding::Text
            }
            _ if shape.is("string")
                && !shape.is_binary
                && essence != BYTES
                && essence.starts_with("application/") =>
            {
                Encoding::Text
            }
            _ => Encoding::Bytes,
        };
        let loses_files = encoding < Encoding::Multipart
            && shape
                .properties
                .values()
                .any(|field| is_file(shapes, field));
        // Swagger has one schema for all its media types, and a JSON Patch is a list.
        let is_misfit = essence.contains("json-patch") && !shape.is("array");
        ((loses_files, encoding, is_misfit, essence != JSON), offer)
    });
    let ranked: Vec<_> = ranked.collect();
    let has_multipart = ranked.iter().any(|(rank, _)| rank.1 == Encoding::Multipart);
    let best = ranked
        .into_iter()
        .min_by_key(|(rank, _)| (rank.0 && has_multipart, rank.1, rank.2, rank.3));
    best.map(|(rank, offer)| (rank.1, offer))
}

pub fn is_json(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default().trim();
    essence.ends_with("/json") || essence.ends_with("+json")
}

pub fn content_type(encoding: Encoding, media_type: &str) -> Option<String> {
    match encoding {
        Encoding::Form | Encoding::Multipart => None,
        Encoding::Json => concrete(media_type).filter(|media_type| media_type != JSON),
        Encoding::Text => concrete(media_type).or_else(|| Some("text/plain".to_owned())),
        Encoding::Bytes => concrete(media_type).or_else(|| Some(BYTES.to_owned())),
    }
}

/// The first of a list of media types, unless it is a wildcard or malformed.
pub fn concrete(media_types: &str) -> Option<String> {
    let first = media_types.split(',').next()?.trim();
    let is_sound = first.contains('/')
        && first
            .chars()
            .all(|c| c != '*' && (c == ' ' || c.is_ascii_graphic()));
    is_sound.then(|| first.to_owned())
}

/// True for a file, a list of files, or a choice of those.
pub fn is_file<'a>(shapes: &mut Shapes<'a>, schema: &Use<'a>) -> bool {
    let mut seen = HashSet::new();
    let mut pending = vec![schema.id];
    while let Some(id) = pending.pop() {
        let shape = shapes.get(id);
        if shape.is_binary {
            return true;
        }
        let inner = shape.items.iter().chain(&shape.alternatives);
        pending.extend(inner.map(|inner| inner.id).filter(|id| seen.insert(*id)));
    }
    false
}
