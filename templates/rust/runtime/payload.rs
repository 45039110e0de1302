//! What a declared request or command gave back.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json;

#[derive(Default)]
pub struct Payload {
    /// UTF-8, unless `binary_type` is set.
    pub bytes: Vec<u8>,
    /// The media type, when the bytes are not text.
    pub binary_type: Option<String>,
    /// The HTTP status, or a command's exit status.
    pub status: i32,
    /// A reply's headers, by lower-case name.
    pub headers: BTreeMap<String, String>,
    /// The status in words, as in "HTTP 204".
    pub(crate) ending: String,
    /// What the model should know beside the content, such as the address of the next page.
    #[cfg_attr(not(any(feature = "command", feature = "http")), expect(dead_code))]
    pub(crate) notes: Vec<String>,
    /// True if there was more than the size limit allows.
    pub(crate) is_partial: bool,
}

impl Payload {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.bytes).with_context(|| self.not_json())
    }

    pub(crate) fn exact_json(&self) -> Result<Value> {
        self.ensure_whole()?;
        json::parse(&self.text()).map_err(|_| anyhow!(self.not_json()))
    }

    pub(crate) fn ensure_whole(&self) -> Result<()> {
        ensure!(
            !self.is_partial,
            "The call ran, but its reply is too large to use. Ask for less."
        );
        Ok(())
    }

    fn not_json(&self) -> String {
        let shown = self.binary_type.clone().unwrap_or_else(|| self.text());
        format!("The reply is not the expected JSON:\n{shown}")
    }
}
