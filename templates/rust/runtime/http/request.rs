//! Builds a request from its plan. No argument can change where it goes.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Request, Url};
use serde_json::Value;

use super::body;
use super::fields::{all_pairs, join, pairs, url_encoded};
use crate::action::Job;
use crate::manifest::{Field, HttpPlan, Layout, Piece};
use crate::template::{Values, percent_encode, to_text};
use crate::{json, logs};

const NOT_IN_COOKIES: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b',').add(b';').add(b'\\');

pub async fn build(plan: &HttpPlan, job: &Job<'_>) -> Result<Request> {
    let values = &job.values;
    let mut request = Request::new(plan.method.parse()?, url(plan, values)?);
    let mut headers = HeaderMap::new();
    let body = match &plan.body {
        Some(body) => body::build(body, values).await?,
        None => None,
    };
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
        if let Some(text) = header_text(field, job)? {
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
    let mut cookies = all_pairs(&plan.cookies, values, |text| {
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

fn url(plan: &HttpPlan, values: &Values<'_>) -> Result<Url> {
    let base = values
        .text(&plan.base_url)?
        .and_then(|text| Url::parse(&text).ok());
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.query().is_none()
    };
    let mut url = base
        .filter(is_plain)
        .context("The base URL must be an http or https address with no credentials or query.")?;
    let pieces = plan.path.iter().map(|piece| path_text(piece, plan, values));
    let path: String = pieces.collect::<Result<_>>()?;
    if !path.is_empty() {
        url.set_path(&format!("{}{path}", url.path().trim_end_matches('/')));
    }
    let query = url_encoded(&plan.query, values)?;
    url.set_query((!query.is_empty()).then_some(&query));
    Ok(url)
}

fn path_text(piece: &Piece, plan: &HttpPlan, values: &Values<'_>) -> Result<String> {
    let name = match piece {
        Piece::Text(text) => return Ok(text.clone()),
        Piece::Arg(name) | Piece::Env(name) => name,
    };
    let value = values
        .value(std::slice::from_ref(piece))?
        .unwrap_or_default();
    let mut text = join(&value, ",", percent_encode).unwrap_or_default();
    let mut subject = "";
    if plan.segmented.contains(name) {
        (text, subject) = (text.replace("%2F", "/"), "Each segment of ");
    }
    ensure!(
        !text
            .split('/')
            .any(|segment| matches!(segment, "" | "." | "..")),
        "{subject}{name} must not be empty, \".\" or \"..\"."
    );
    Ok(text)
}

fn header_text(
    field: &Field,
    Job {
        values, secrets, ..
    }: &Job<'_>,
) -> Result<Option<String>> {
    let value = values.value(&field.value)?.unwrap_or_default();
    Ok(match (&field.layout, &value) {
        (_, Value::Null) => None,
        (Layout::Json, _) => Some(json::stringify(&value)),
        (Layout::Basic(password), _) => {
            let password = values.text(password)?.unwrap_or_default();
            let credentials = BASE64_STANDARD.encode(format!("{}:{password}", to_text(&value)));
            secrets.add(&credentials);
            logs::hide(&credentials);
            Some(format!("Basic {credentials}"))
        }
        (Layout::Explode, Value::Object(_)) => Some(pairs(field, values, str::to_owned)?.join(",")),
        _ => join(&value, ",", str::to_owned),
    })
}
