//! One JSON-RPC message from a server, and the ways in which a request can fail.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Exact;
use crate::diagnostic::{Diagnostic, Error};

pub const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// A JSON-RPC message from the server.
pub struct Message {
    pub value: Value,
    text: String,
}

/// Why a request came to nothing.
pub enum Failure {
    /// The server's own JSON-RPC error.
    Refused(Value),
    /// An HTTP error, with the start of its body.
    Status(StatusCode, String),
    Closed,
    Other(Error),
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Other(diagnostic.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl Message {
    /// The JSON-RPC error that it carries, if any.
    pub fn error(&self) -> Option<&Value> {
        self.value.get("error")
    }

    pub fn into_result(mut self) -> Exact {
        #[derive(Deserialize)]
        struct Reply {
            result: Box<RawValue>,
        }
        Exact {
            value: self.value["result"].take(),
            text: serde_json::from_str::<Reply>(&self.text)
                .map(|reply| reply.result)
                .unwrap_or_default(),
        }
    }
}

/// A JSON-RPC message, or `None` for anything else. JavaScript allows half a surrogate pair
/// in a string, which a description cut short often ends in; it becomes U+FFFD.
pub fn parse_message(bytes: &[u8]) -> Option<Message> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.")
            .expect("the pattern is valid")
    });
    if !bytes.trim_ascii_start().starts_with(b"{") {
        return None;
    }
    let parse = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes).into_owned();
        let value = serde_json::from_str(&text).ok()?;
        Some(Message { value, text })
    };
    let message = parse(bytes).or_else(|| {
        parse(
            &ESCAPE.replace_all(bytes, |escape: &Captures| match escape.get(1) {
                Some(_) => b"\\ufffd".to_vec(),
                None => escape[0].to_vec(),
            }),
        )
    })?;
    message.value.get("jsonrpc").is_some().then_some(message)
}

pub fn too_large() -> Failure {
    let limit = MAX_MESSAGE_BYTES >> 20;
    Diagnostic::error(format!("the server sent a message of over {limit} MiB")).into()
}
