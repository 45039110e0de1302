//! What a declared request or command gave back.

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::manifest::Tool;
use super::reply::Reply;
use super::secrets;

/// The most that is read of something that is useless in part: an image, or JSON to pick from.
pub const WHOLE_BYTES: usize = 5 * 1024 * 1024;
/// Read beyond a tool's cap, so that a secret which straddles the cut is still recognised.
pub const MARGIN_BYTES: usize = 64 * 1024;

#[derive(Default)]
pub struct Payload {
    /// UTF-8, unless `binary_type` is set.
    pub bytes: Vec<u8>,
    /// The media type, when the bytes are not text.
    pub binary_type: Option<String>,
    /// How it ended, as in "HTTP 204".
    pub status: String,
    pub(super) is_partial: bool,
}

impl Payload {
    pub fn text(&self) -> String {
        let text = String::from_utf8_lossy(&self.bytes);
        if self.is_partial {
            secrets::redact_start(&text)
        } else {
            text.into_owned()
        }
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.bytes)
            .with_context(|| format!("The reply is not the expected JSON:\n{}", self.text()))
    }

    /// Keeps `chunk` up to `limit`. False once there is more than that.
    pub(super) fn append(&mut self, chunk: &[u8], limit: usize) -> bool {
        let room = limit - self.bytes.len();
        self.bytes
            .extend_from_slice(&chunk[..chunk.len().min(room)]);
        self.is_partial |= chunk.len() > room;
        !self.is_partial
    }

    pub(super) fn whole(self) -> Result<Self> {
        ensure!(
            !self.is_partial,
            "The reply is too large to use. Ask for less."
        );
        Ok(self)
    }

    pub(super) fn into_reply(self, tool: &Tool) -> Result<Reply> {
        if tool.output_schema().is_some() {
            let payload = self.whole()?;
            let output = if payload.bytes.is_empty() {
                Value::Object(Default::default())
            } else {
                payload.json()?
            };
            return Ok(CallToolResult::structured(output).into());
        }
        if self.bytes.is_empty() {
            return Ok(format!("Done ({}), with no output.", self.status).into());
        }
        let Some(media_type) = self.binary_type.clone() else {
            return Ok(self.text().into());
        };
        let bytes = self.whole()?.bytes;
        if secrets::appears_in(&String::from_utf8_lossy(&bytes)) {
            bail!("The reply holds one of this server's secrets, so it is withheld.");
        }
        let data = BASE64_STANDARD.encode(bytes);
        let block = if media_type.starts_with("image/") {
            ContentBlock::image(data, media_type)
        } else {
            let uri = format!("reply:{}", super::template::percent_encode(tool.name()));
            ContentBlock::resource(ResourceContents::blob(data, uri).with_mime_type(media_type))
        };
        Ok(CallToolResult::success(vec![block]).into())
    }
}

/// True for UTF-8 without NUL. It may stop in the middle of a character.
pub fn is_text(bytes: &[u8]) -> bool {
    let is_invalid = std::str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some());
    !is_invalid && !bytes.contains(&0)
}
