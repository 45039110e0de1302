//! Builds a request's body.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::fields::{Field, url_encoded};
use crate::generated::runtime::template::{Arguments, Template, spread, to_text};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Body {
    Json(Shape),
    /// JSON that the spec does not ask for, which is sent only if it holds an argument.
    Implied(Shape),
    Form(Vec<Field>),
    Multipart(Vec<Part>),
    Raw {
        value: Template,
        base64: bool,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// JSON text.
    Constant(String),
    Template(Template),
    Array(Vec<Shape>),
    Object(Vec<(String, Shape)>),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    name: String,
    value: Template,
    filename: Option<Template>,
    content_type: Option<String>,
    base64: bool,
}

impl Body {
    /// The bytes, and the boundary between their parts if they have any. `None` for no body.
    pub fn build(&self, arguments: &Arguments) -> Result<Option<(Vec<u8>, Option<String>)>> {
        let bytes = match self {
            Self::Json(shape @ Shape::Object(_)) => Some(
                shape
                    .fill(arguments)?
                    .unwrap_or(Map::new().into())
                    .to_string()
                    .into(),
            ),
            Self::Json(shape) | Self::Implied(shape) => {
                shape.fill(arguments)?.map(|value| value.to_string().into())
            }
            Self::Form(fields) => Some(url_encoded(fields, arguments)?.into()),
            Self::Raw { value, base64 } => value
                .text(arguments)?
                .map(|text| decode(text, *base64))
                .transpose()?,
            Self::Multipart(parts) => {
                let boundary = format!("part-{:016x}", RandomState::new().hash_one(0));
                let bytes = multipart(parts, arguments, &boundary)?;
                return Ok(bytes.map(|bytes| (bytes, Some(boundary))));
            }
        };
        Ok(bytes.map(|bytes| (bytes, None)))
    }
}

impl Shape {
    /// `None` for an absent argument, and for an array or object that holds only such.
    fn fill(&self, arguments: &Arguments) -> Result<Option<Value>> {
        Ok(match self {
            Self::Constant(json) => Some(json.parse()?),
            Self::Template(template) => template.value(arguments)?,
            Self::Array(shapes) => {
                let items = shapes
                    .iter()
                    .filter_map(|shape| shape.fill(arguments).transpose());
                let items: Vec<Value> = items.collect::<Result<_>>()?;
                (shapes.is_empty() || !items.is_empty()).then(|| items.into())
            }
            Self::Object(shapes) => {
                let mut fields = Map::new();
                for (key, shape) in shapes {
                    fields.extend(shape.fill(arguments)?.map(|value| (key.clone(), value)));
                }
                (shapes.is_empty() || !fields.is_empty()).then(|| fields.into())
            }
        })
    }
}

/// `None` if there is no part, which the format does not allow.
fn multipart(parts: &[Part], arguments: &Arguments, boundary: &str) -> Result<Option<Vec<u8>>> {
    let quote = |name: &str| {
        name.replace('"', "%22")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
            .replace('\\', "%5C")
    };
    let mut bytes = Vec::new();
    for part in parts {
        for item in spread(&part.value.value(arguments)?.unwrap_or_default()) {
            let mut head = format!(
                "--{boundary}\r\nContent-Disposition: form-data; name=\"{}\"",
                quote(&part.name)
            );
            if let Some(filename) = &part.filename {
                let filename = filename
                    .text(arguments)?
                    .unwrap_or_else(|| part.name.clone());
                head += &format!("; filename=\"{}\"", quote(&filename));
            }
            let json = item.is_object().then_some("application/json");
            let file = part.filename.as_ref().map(|_| "application/octet-stream");
            if let Some(content_type) = part.content_type.as_deref().or(json).or(file) {
                head += &format!("\r\nContent-Type: {content_type}");
            }
            bytes.extend(
                [
                    head.as_bytes(),
                    b"\r\n\r\n",
                    &decode(to_text(item), part.base64)?,
                    b"\r\n",
                ]
                .concat(),
            );
        }
    }
    let end = format!("--{boundary}--\r\n");
    Ok((!bytes.is_empty()).then(|| [bytes, end.into()].concat()))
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
