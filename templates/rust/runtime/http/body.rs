//! Builds a request's body.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use futures_util::TryStreamExt;
use reqwest::multipart;
use serde_json::{Map, Value};

use super::fields::{leaves, url_encoded};
use crate::json;
use crate::manifest::{Body, Part, Shape};
use crate::template::{Values, spread, to_text};

/// The bytes, and the boundary between their parts if they have any.
type Content = (Vec<u8>, Option<String>);

/// `None` for no body.
pub async fn build(body: &Body, values: &Values<'_>) -> Result<Option<Content>> {
    let as_json = |value: Value| json::stringify(&value).into_bytes();
    let bytes = match body {
        Body::Json(shape @ Shape::Object(_)) => {
            Some(as_json(fill(shape, values)?.unwrap_or(Map::new().into())))
        }
        Body::Json(shape) | Body::Implied(shape) => fill(shape, values)?.map(as_json),
        Body::Form(fields) => Some(url_encoded(fields, values)?.into()),
        Body::Raw { value, base64 } => values
            .text(value)?
            .map(|text| decode(text, *base64))
            .transpose()?,
        Body::Multipart(parts) => return form_data(parts, values).await,
    };
    Ok(bytes.map(|bytes| (bytes, None)))
}

/// `None` for an absent argument, and for an array or object that holds only such.
fn fill(shape: &Shape, values: &Values<'_>) -> Result<Option<Value>> {
    Ok(match shape {
        Shape::Constant(text) => Some(json::parse(text)?),
        Shape::Template(template) => values.value(template)?,
        Shape::Array(shapes) => {
            let items = shapes
                .iter()
                .filter_map(|shape| fill(shape, values).transpose());
            let items: Vec<Value> = items.collect::<Result<_>>()?;
            (shapes.is_empty() || !items.is_empty()).then(|| items.into())
        }
        Shape::Object(shapes) => {
            let mut fields = Map::new();
            for (key, shape) in shapes {
                fields.extend(fill(shape, values)?.map(|value| (key.clone(), value)));
            }
            (shapes.is_empty() || !fields.is_empty()).then(|| fields.into())
        }
    })
}

/// `None` if there is no part, which the format does not allow.
async fn form_data(parts: &[Part], values: &Values<'_>) -> Result<Option<Content>> {
    let mut form = multipart::Form::new().percent_encode_noop();
    for part in parts {
        let value = values.value(&part.value)?.unwrap_or_default();
        let items = if part.deep {
            leaves(part.name.clone(), &value)
        } else {
            spread(&value)
                .map(|item| (part.name.clone(), item))
                .collect()
        };
        for (name, item) in items {
            form = form.part(quoted(&name), part_content(part, item, values)?);
        }
    }
    let boundary = form.boundary().to_owned();
    // In memory, so that it can be sent again after a redirect.
    let chunks: Vec<_> = form.into_stream().try_collect().await?;
    Ok((!chunks.is_empty()).then(|| (chunks.concat(), Some(boundary))))
}

fn part_content(part: &Part, item: &Value, values: &Values<'_>) -> Result<multipart::Part> {
    let text = to_text(item);
    let media_type = (part.content_type.as_deref())
        .or(item.is_object().then_some("application/json"))
        .or((part.filename.is_some() || part.base64).then_some("application/octet-stream"))
        .or(text
            .contains(['\r', '\n'])
            .then_some("text/plain; charset=utf-8"));
    let mut content = multipart::Part::bytes(decode(text, part.base64)?);
    if let Some(filename) = &part.filename {
        let filename = values.text(filename)?.filter(|name| !name.is_empty());
        content = content.file_name(quoted(filename.as_ref().unwrap_or(&part.name)));
    }
    Ok(match media_type {
        Some(media_type) => content.mime_str(media_type)?,
        None => content,
    })
}

/// As browsers write a name. Some servers also read a backslash as an escape.
fn quoted(name: &str) -> String {
    name.replace('"', "%22")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace('\\', "%5C")
}

fn decode(mut text: String, is_base64: bool) -> Result<Vec<u8>> {
    if !is_base64 {
        return Ok(text.into());
    }
    text.retain(|c| !c.is_ascii_whitespace());
    BASE64_STANDARD_NO_PAD
        .decode(text.trim_end_matches('='))
        .ok()
        .context("The file's content must be base64.")
}
