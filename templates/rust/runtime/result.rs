//! A tool's result, and the last checks before it leaves the server.

use anyhow::{Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde::Serialize;
use serde_json::Value;

use crate::manifest::Tool;
use crate::payload::Payload;
use crate::secrets::Secrets;
use crate::template::percent_encode;
use crate::{json, validation};

/// Made with `.into()` from text or from a whole [`CallToolResult`], or with [`Reply::json`].
#[derive(Debug)]
pub struct Reply(Kind);

#[derive(Debug)]
enum Kind {
    /// For a tool with an output schema, this is JSON.
    Text(String),
    Whole(CallToolResult),
}

impl Reply {
    pub fn json(value: &impl Serialize) -> Result<Self> {
        Ok(json::serialize(value)?.into())
    }

    /// The reply's first text, for a test to look at.
    pub fn text(&self) -> Option<&str> {
        match &self.0 {
            Kind::Text(text) => Some(text),
            Kind::Whole(result) => result
                .content
                .iter()
                .find_map(|block| Some(block.as_text()?.text.as_str())),
        }
    }
}

impl From<CallToolResult> for Reply {
    fn from(result: CallToolResult) -> Self {
        Self(Kind::Whole(result))
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self(Kind::Text(text))
    }
}

impl From<&str> for Reply {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

/// What a handler may return: a [`Reply`], or the typed output of a tool that has a schema for it.
pub trait IntoReply {
    fn into_reply(self) -> Result<Reply>;
}

impl IntoReply for Reply {
    fn into_reply(self) -> Result<Reply> {
        Ok(self)
    }
}

impl<T: Serialize> IntoReply for T {
    fn into_reply(self) -> Result<Reply> {
        Reply::json(&self)
    }
}

/// What a handler would return to pass the payload on unchanged.
pub fn relay(tool: &Tool, payload: &Payload) -> Result<Reply> {
    match (tool.output_schema().is_some(), payload.bytes.is_empty()) {
        (true, true) => return Ok("{}".into()),
        (true, false) => return Reply::json(&payload.exact_json()?),
        (false, true) => return Ok(format!("Done ({}), with no output.", payload.ending).into()),
        (false, false) => {}
    }
    let Some(media_type) = &payload.binary_type else {
        return Ok(payload.text().into());
    };
    payload.ensure_whole()?;
    let data = BASE64_STANDARD.encode(&payload.bytes);
    let block = if media_type.starts_with("image/") {
        ContentBlock::image(data, media_type)
    } else {
        let uri = format!("reply:{}", percent_encode(tool.name()));
        ContentBlock::resource(ResourceContents::blob(data, uri).with_mime_type(media_type))
    };
    Ok(CallToolResult::success(vec![block]).into())
}

/// Takes the secrets out of a handler's output, and holds it to the tool's schema and size.
pub fn to_result(
    tool: &'static Tool,
    Reply(reply): Reply,
    secrets: &Secrets,
) -> Result<CallToolResult> {
    match (reply, tool.output_schema()) {
        (Kind::Text(text), Some(schema)) => structured(tool, schema, secrets.redact(text)),
        (Kind::Text(text), None) => Ok(CallToolResult::success(vec![text_block(
            tool, text, secrets,
        )])),
        (Kind::Whole(mut result), _) => {
            let content = std::mem::take(&mut result.content).into_iter();
            let mut result: CallToolResult =
                serde_json::from_value(secrets.redact_json(serde_json::to_value(result)?))?;
            result.content = content
                .map(|block| cleaned(tool, &block, secrets))
                .collect::<Result<_>>()?;
            Ok(result)
        }
    }
}

fn structured(tool: &Tool, schema: &'static Value, text: String) -> Result<CallToolResult> {
    let most = tool.max_bytes;
    ensure!(
        text.len() <= most,
        "The call ran, but its result is over {most} bytes. Ask for less. It starts:\n{text}"
    );
    let output = json::parse(&text)?;
    if let Some(faults) = validation::faults(schema, &output)? {
        bail!(
            "The call ran, but its result does not fit the output schema:\n{faults}\nIt is:\n{text}"
        );
    }
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(output);
    Ok(result)
}

fn cleaned(tool: &Tool, block: &ContentBlock, secrets: &Secrets) -> Result<ContentBlock> {
    let mut block = serde_json::to_value(block)?;
    let holder = if block["type"] == "resource" {
        &mut block["resource"]
    } else {
        &mut block
    };
    if let Some(encoded) = holder["data"].as_str().or(holder["blob"].as_str()) {
        ensure!(
            !secrets.are_in(
                BASE64_STANDARD
                    .decode(encoded)
                    .unwrap_or_else(|_| encoded.into())
            ),
            "The reply holds one of this server's secrets, so it is withheld."
        );
        return Ok(serde_json::from_value(block)?);
    }
    if let Some(Value::String(text)) = holder.get_mut("text") {
        *text = cut(secrets.redact(std::mem::take(text)), tool.max_bytes);
    }
    Ok(serde_json::from_value(secrets.redact_json(block))?)
}

pub fn text_block(tool: &Tool, text: String, secrets: &Secrets) -> ContentBlock {
    ContentBlock::text(cut(secrets.redact(text), tool.max_bytes))
}

fn cut(mut text: String, max_bytes: usize) -> String {
    if text.len() > max_bytes {
        text.truncate(text.floor_char_boundary(max_bytes));
        text += &cut_note(max_bytes);
    }
    text
}

pub fn cut_note(max_bytes: usize) -> String {
    format!("\n[Cut at {max_bytes} bytes. Ask for less to see the rest.]")
}
