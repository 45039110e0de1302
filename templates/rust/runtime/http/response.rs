//! Reads a reply within its size limit, and picks out the wanted part.

use anyhow::{Context, Result, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use reqwest::Response;

use super::select::{keep_fields, select};
use super::{graphql, notes, unpack};
use crate::action::{Bytes, Job};
use crate::json;
use crate::manifest::HttpPlan;
use crate::payload::Payload;

const BINARY_TYPES: [&str; 5] = [
    "image/",
    "audio/",
    "video/",
    "application/pdf",
    "application/octet-stream",
];

pub async fn read(plan: &HttpPlan, response: Response, job: &Job<'_>) -> Result<Payload> {
    let status = response.status().as_u16();
    let mut payload = Payload {
        status: status.into(),
        ending: format!("HTTP {status}"),
        ..Payload::default()
    };
    for name in response.headers().keys() {
        payload
            .headers
            .insert(name.to_string(), unpack::header(&response, name.as_str()));
    }
    payload.notes = notes::from_headers(&payload, &plan.reply_headers);

    let content_type = unpack::header(&response, "content-type").to_lowercase();
    let media_type = content_type.split(';').next().unwrap_or_default().trim();
    let label = content_type
        .split_once("charset=")
        .and_then(|(_, rest)| rest.trim_start_matches('"').split(['"', ';']).next());
    let charset = label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    let picks = plan.graphql || !plan.select.is_empty() || !plan.fields.is_all();
    let needs_whole = job.needs_whole || picks;
    let read = unpack::read_body(
        response,
        job.read_limit(needs_whole || !is_text_type(media_type)),
    )
    .await?;
    if is_text(&read, media_type, charset) {
        job.set_text(&mut payload, read, charset.unwrap_or(UTF_8), needs_whole);
    } else {
        read.set_binary(&mut payload, media_type);
    }

    if status >= 300 {
        let hint = payload
            .headers
            .get("retry-after")
            .map(|when| format!(" (Retry-After: {when})"));
        let message = if payload.binary_type.is_none() {
            payload.text()
        } else {
            String::new()
        };
        bail!(
            format!("{}{}\n{message}", payload.ending, hint.unwrap_or_default())
                .trim_end()
                .to_owned()
        );
    }
    if plan.graphql || (picks && !payload.bytes.is_empty()) {
        pick(&mut payload, plan)?;
    }
    Ok(payload)
}

fn is_text_type(media_type: &str) -> bool {
    media_type.starts_with("text/")
        || ["json", "+xml", "/xml"]
            .iter()
            .any(|end| media_type.ends_with(end))
}

/// Some servers declare a charset for everything, so a binary type or a NUL byte overrules it.
fn is_text(read: &Bytes, media_type: &str, charset: Option<&'static Encoding>) -> bool {
    if is_text_type(media_type)
        || BINARY_TYPES
            .iter()
            .any(|start| media_type.starts_with(start))
    {
        return is_text_type(media_type);
    }
    read.has_byte_order_mark()
        || charset.is_some_and(|charset| [UTF_16LE, UTF_16BE].contains(&charset))
        || (!read.bytes.contains(&0) && (charset.is_some() || read.is_valid(UTF_8)))
}

fn pick(payload: &mut Payload, plan: &HttpPlan) -> Result<()> {
    let whole = if plan.graphql {
        graphql::data(payload)?
    } else {
        payload.exact_json()?
    };
    let part = select(&whole, &plan.select).with_context(|| {
        format!(
            "The call ran, but its reply has no /{}:\n{}",
            plan.select.join("/"),
            payload.text()
        )
    })?;
    let kept = keep_fields(&part, &plan.fields).with_context(|| {
        format!(
            "The call ran, but its reply has none of the tool's fields:\n{}",
            json::stringify(&part)
        )
    })?;
    payload.bytes = json::stringify(&kept).into_bytes();
    payload.binary_type = None;
    Ok(())
}
