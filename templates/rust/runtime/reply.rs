//! A tool's result, and the last checks before it leaves the server.

use anyhow::{Result, bail};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde::Serialize;

use super::manifest::Tool;
use super::{secrets, validation};

/// Made with `.into()` from text or from a whole [`CallToolResult`], or with [`Reply::json`].
#[derive(Debug)]
pub struct Reply(CallToolResult);

impl Reply {
    pub fn json(value: &impl Serialize) -> Result<Self> {
        Ok(serde_json::to_string(value)?.into())
    }
}

impl From<CallToolResult> for Reply {
    fn from(result: CallToolResult) -> Self {
        Self(result)
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        CallToolResult::success(vec![ContentBlock::text(text)]).into()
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
        Ok(CallToolResult::structured(serde_json::to_value(self)?).into())
    }
}

/// Holds the outcome of a call to the tool's schema and size cap, and takes out secrets.
pub fn finish(tool: &Tool, outcome: Result<Reply>) -> CallToolResult {
    let mut result = outcome
        .and_then(|Reply(result)| check_output(tool, result))
        .unwrap_or_else(|error| {
            CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))])
        });
    result
        .structured_content
        .iter_mut()
        .for_each(secrets::redact_json);
    for block in &mut result.content {
        let text = match block {
            ContentBlock::Text(content) => &mut content.text,
            ContentBlock::Resource(content) => match &mut content.resource {
                ResourceContents::TextResourceContents { text, .. } => text,
                _ => continue,
            },
            _ => continue,
        };
        *text = cut(secrets::redact(text), tool.max_bytes);
    }
    result
}

fn check_output(tool: &Tool, result: CallToolResult) -> Result<CallToolResult> {
    let (Some(schema), Some(output)) = (tool.output_schema(), &result.structured_content) else {
        return Ok(result);
    };
    let text = output.to_string();
    if text.len() > tool.max_bytes {
        bail!(
            "The call ran, but its result is over {} bytes. Ask for less. It starts:\n{text}",
            tool.max_bytes
        );
    }
    if let Some(faults) = validation::faults(&tool.output_validator, schema, output)? {
        bail!(
            "The call ran, but its result does not fit the output schema:\n{faults}\nIt is:\n{text}"
        );
    }
    Ok(result)
}

fn cut(mut text: String, max_bytes: usize) -> String {
    if text.len() > max_bytes {
        text.truncate(text.floor_char_boundary(max_bytes));
        text += &format!("\n[Cut at {max_bytes} bytes. Ask for less to see the rest.]");
    }
    text
}
