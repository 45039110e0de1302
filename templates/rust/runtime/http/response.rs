//! Reads a reply within its size limit, and picks out the wanted part.

use anyhow::{Context, Result, bail};
use encoding_rs::{Encoding, UTF_8};
use reqwest::Response;
use reqwest::header::{CONTENT_TYPE, HeaderName, RETRY_AFTER};
use serde_json::Value;

use super::Plan;
use crate::generated::runtime::payload::{Payload, WHOLE_BYTES, is_text};

pub async fn read(plan: &Plan, mut response: Response, limit: usize) -> Result<Payload> {
    let header = |name: HeaderName| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
    let content_type = header(CONTENT_TYPE)
        .unwrap_or_default()
        .to_ascii_lowercase();
    let retry_hint =
        header(RETRY_AFTER).map_or(String::new(), |when| format!(" (Retry-After: {when})"));
    let media_type = content_type.split(';').next().unwrap_or_default().trim();
    let is_labelled_text = media_type.starts_with("text/")
        || media_type.ends_with("json")
        || media_type.ends_with("+xml")
        || media_type.ends_with("/xml");
    let picks = !plan.select.is_empty() || !plan.fields.is_empty();
    let limit = if is_labelled_text && !picks {
        limit
    } else {
        limit.max(WHOLE_BYTES)
    };

    let mut payload = Payload {
        status: format!("HTTP {}", response.status().as_u16()),
        ..Payload::default()
    };
    while let Some(chunk) = response
        .chunk()
        .await
        .map_err(reqwest::Error::without_url)
        .context("The reply broke off")?
    {
        if !payload.append(&chunk, limit) {
            break;
        }
    }
    let is_labelled_binary = [
        "image/",
        "audio/",
        "video/",
        "application/pdf",
        "application/octet-stream",
    ]
    .iter()
    .any(|start| media_type.starts_with(start));
    if is_labelled_text || (!is_labelled_binary && is_text(&payload.bytes)) {
        let charset = content_type
            .split_once("charset=")
            .and_then(|(_, rest)| rest.split(';').next());
        let encoding =
            charset.and_then(|label| Encoding::for_label(label.trim_matches('"').as_bytes()));
        payload.bytes = encoding
            .unwrap_or(UTF_8)
            .decode(&payload.bytes)
            .0
            .into_owned()
            .into();
    } else {
        let known = if media_type.is_empty() {
            "application/octet-stream"
        } else {
            media_type
        };
        payload.binary_type = Some(known.to_owned());
    }

    if !response.status().is_success() {
        let message = if is_text(&payload.bytes) {
            payload.text()
        } else {
            String::new()
        };
        bail!(
            "{}",
            format!("{}{retry_hint}\n{message}", payload.status).trim_end()
        );
    }
    if picks && !payload.bytes.is_empty() {
        payload = payload.whole()?;
        let missing = || {
            format!(
                "The reply has no /{}:\n{}",
                plan.select.join("/"),
                payload.text()
            )
        };
        let part = select(payload.json()?, &plan.select).with_context(missing)?;
        payload.bytes = keep_fields(part, &plan.fields).to_string().into();
        payload.binary_type = None;
    }
    Ok(payload)
}

fn select(value: Value, keys: &[String]) -> Option<Value> {
    let Some((key, rest)) = keys.split_first() else {
        return Some(value);
    };
    match value {
        Value::Array(items) if key == "*" => Some(
            items
                .into_iter()
                .map(|item| select(item, rest).unwrap_or_default())
                .collect(),
        ),
        Value::Array(items) => select(items.into_iter().nth(key.parse().ok()?)?, rest),
        Value::Object(mut fields) => select(fields.remove(key)?, rest),
        _ => None,
    }
}

fn keep_fields(value: Value, names: &[String]) -> Value {
    match value {
        _ if names.is_empty() => value,
        Value::Array(items) => items
            .into_iter()
            .map(|item| keep_fields(item, names))
            .collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(name, _)| names.contains(name))
            .collect(),
        _ => value,
    }
}
