//! One JSON-RPC message from a server, and the ways in which a request can fail.

use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Exact;
use crate::diagnostic::{Diagnostic, Error};
use crate::document::patch::replace_lone_surrogates;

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

/// A JSON-RPC message, or `None` for anything else.
pub fn parse_message(bytes: &[u8]) -> Option<Message> {
    if !bytes.trim_ascii_start().starts_with(b"{") {
        return None;
    }
    let text = replace_lone_surrogates(&String::from_utf8_lossy(bytes)).into_owned();
    let message = Message {
        value: serde_json::from_str(&text).ok()?,
        text,
    };
    message.value.get("jsonrpc").is_some().then_some(message)
}

pub fn too_large() -> Failure {
    let limit = MAX_MESSAGE_BYTES >> 20;
    Diagnostic::error(format!("the server sent a message of over {limit} MiB")).into()
}
