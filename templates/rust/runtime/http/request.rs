//! Builds a request from its plan. No argument can change where it goes.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Request, Url};
use serde_json::Value;

use super::Plan;
use super::fields::{Field, Layout, all_pairs, join, url_encoded};
use crate::generated::runtime::secrets;
use crate::generated::runtime::template::{Arguments, Piece, percent_encode, to_text};

const NOT_IN_COOKIES: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b',').add(b';').add(b'\\');

pub fn build(plan: &Plan, arguments: &Arguments) -> Result<Request> {
    let mut request = Request::new(plan.method.parse()?, url(plan, arguments)?);
    let mut headers = HeaderMap::new();
    let body = plan
        .body
        .as_ref()
        .map(|body| body.build(arguments))
        .transpose()?
        .flatten();
    if let (Some((bytes, boundary)), Some(content_type)) = (body, &plan.content_type) {
        let boundary = boundary.map_or(String::new(), |boundary| format!("; boundary={boundary}"));
        headers.insert(
            header::CONTENT_TYPE,
            format!("{content_type}{boundary}").parse()?,
        );
        *request.body_mut() = Some(bytes.into());
    } else if matches!(plan.method.as_str(), "POST" | "PUT" | "PATCH") {
        headers.insert(header::CONTENT_LENGTH, 0.into());
    }
    for field in &plan.headers {
        if let Some(text) = header_text(field, arguments)? {
            let value = HeaderValue::from_bytes(text.as_bytes()).ok();
            let value = value.with_context(|| {
                format!(
                    "The header {} cannot hold a line break or control character.",
                    field.name
                )
            })?;
            headers.insert(field.name.parse::<HeaderName>()?, value);
        }
    }
    let mut cookies = all_pairs(&plan.cookies, arguments, |text| {
        utf8_percent_encode(text, NOT_IN_COOKIES).to_string()
    })?;
    if !cookies.is_empty() {
        cookies.extend(
            headers
                .get(header::COOKIE)
                .and_then(|given| Some(given.to_str().ok()?.to_owned())),
        );
        headers.insert(header::COOKIE, cookies.join("; ").parse()?);
    }
    *request.headers_mut() = headers;
    Ok(request)
}

fn url(plan: &Plan, arguments: &Arguments) -> Result<Url> {
    let base = plan
        .base_url
        .text(arguments)?
        .and_then(|text| Url::parse(&text).ok());
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.query().is_none()
    };
    let mut url = base
        .filter(is_plain)
        .context("The base URL must be an http or https address with no credentials or query.")?;
    let mut path = String::new();
    for piece in &plan.path.0 {
        match piece {
            Piece::Text(text) => path += text,
            Piece::Arg(name) | Piece::Env(name) => {
                let value = piece.value(arguments)?.unwrap_or_default();
                let text = join(&value, ",", percent_encode).unwrap_or_default();
                ensure!(
                    !matches!(text.as_str(), "" | "." | ".."),
                    "{name} must not be empty, \".\" or \"..\"."
                );
                path += &text;
            }
        }
    }
    if !path.is_empty() {
        url.set_path(&format!("{}{path}", url.path().trim_end_matches('/')));
    }
    let query = url_encoded(&plan.query, arguments)?;
    url.set_query((!query.is_empty()).then_some(&query));
    Ok(url)
}

fn header_text(field: &Field, arguments: &Arguments) -> Result<Option<String>> {
    let value = field.value.value(arguments)?.unwrap_or_default();
    Ok(match (&field.layout, &value) {
        (_, Value::Null) => None,
        (Layout::Json, _) => Some(value.to_string()),
        (Layout::Basic, _) => {
            let credentials = BASE64_STANDARD.encode(to_text(&value));
            secrets::remember(&credentials);
            Some(format!("Basic {credentials}"))
        }
        (Layout::Explode, Value::Object(_)) => {
            Some(field.pairs(arguments, str::to_owned)?.join(","))
        }
        _ => join(&value, ",", str::to_owned),
    })
}
