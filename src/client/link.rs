//! JSON-RPC over any transport: the handshake, requests and paging.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde_json::{Value, json};

use super::{Route, http, stdio};
use crate::diagnostic::{Diagnostic, Error, Result};

/// The latest revision that Bob speaks. It still has the handshake.
const PROTOCOL_VERSION: &str = "2025-11-25";
pub const MAX_MESSAGE_BYTES: usize = 64 << 20;
pub const METHOD_NOT_FOUND: i64 = -32601;

pub struct Link {
    pub transport: Transport,
    last_id: u64,
}

pub enum Transport {
    Stdio(Box<stdio::Child>),
    Http(Box<http::Session>),
}

/// Why a request came to nothing.
pub enum Failure {
    /// The server's own JSON-RPC error.
    Refused(Value),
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

impl Link {
    pub fn open(route: &Route) -> Result<Self> {
        Ok(Self {
            transport: Transport::open(route)?,
            last_id: 0,
        })
    }

    pub async fn handshake(&mut self) -> Result<Value, Failure> {
        let params = json!({
            "protocolVersion": PROTOCOL_VERSION,
            "capabilities": {},
            "clientInfo": { "name": "bob-mcp", "version": env!("CARGO_PKG_VERSION") },
        });
        let greeting = self.request("initialize", params).await?;
        let Some(version) = greeting["protocolVersion"].as_str() else {
            let message = "the server's reply to `initialize` has no `protocolVersion`";
            return Err(Diagnostic::error(message).into());
        };
        if let Transport::Http(session) = &mut self.transport {
            session.set_protocol_version(version);
        }
        let ready = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        self.transport.send(&ready).await?;
        Ok(greeting)
    }

    pub async fn list_tools(&mut self) -> Result<Vec<Value>, Failure> {
        let mut tools = Vec::new();
        let mut cursors = HashSet::new();
        let mut params = json!({});
        loop {
            let mut page = self.request("tools/list", params).await?;
            let Some(listed) = page.get_mut("tools").and_then(Value::as_array_mut) else {
                let message = "the server's reply to `tools/list` has no `tools` list";
                return Err(Diagnostic::error(message).into());
            };
            tools.append(listed);
            match page["nextCursor"].as_str() {
                None | Some("") => return Ok(tools),
                Some(cursor) if cursors.insert(cursor.to_owned()) => {
                    params = json!({ "cursor": cursor });
                }
                Some(_) => {
                    let message = "the server's tool list never ends: it repeats a `nextCursor`";
                    return Err(Diagnostic::error(message).into());
                }
            }
        }
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        self.last_id += 1;
        let id = self.last_id;
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.transport.send(&request).await?;
        loop {
            let mut message = self.transport.receive().await?;
            if message.get("method").is_some() {
                self.answer(&message).await?;
            } else if message["id"] == id || message["id"].is_null() {
                match message["error"].take() {
                    Value::Null if message["id"].is_null() => {}
                    Value::Null => return Ok(message["result"].take()),
                    error => return Err(Failure::Refused(error)),
                }
            }
        }
    }

    /// A server may wait for the answer to its own request before it gives ours.
    async fn answer(&mut self, request: &Value) -> Result<(), Failure> {
        let Some(id) = request.get("id") else {
            return Ok(());
        };
        let mut reply = json!({ "jsonrpc": "2.0", "id": id });
        if request["method"] == "ping" {
            reply["result"] = json!({});
        } else {
            reply["error"] = json!({ "code": METHOD_NOT_FOUND, "message": "Method not found" });
        }
        self.transport.send(&reply).await
    }
}

impl Transport {
    fn open(route: &Route) -> Result<Self> {
        Ok(match route {
            Route::Stdio(process) => Self::Stdio(stdio::Child::spawn(process)?.into()),
            Route::Http(remote) => Self::Http(http::Session::new(remote, false)?.into()),
            Route::Sse(remote) => Self::Http(http::Session::new(remote, true)?.into()),
        })
    }

    async fn send(&mut self, message: &Value) -> Result<(), Failure> {
        match self {
            Self::Stdio(child) => child.send(message).await,
            Self::Http(session) => session.send(message).await,
        }
    }

    async fn receive(&mut self) -> Result<Value, Failure> {
        match self {
            Self::Stdio(child) => child.receive().await,
            Self::Http(session) => session.receive().await,
        }
    }

    /// How the server went away, as a phrase.
    pub async fn ending(&mut self) -> String {
        match self {
            Self::Stdio(child) => child.ending().await,
            Self::Http(_) => "closed the connection".to_owned(),
        }
    }

    pub async fn close(&mut self) {
        match self {
            Self::Stdio(child) => child.close().await,
            Self::Http(session) => session.close().await,
        }
    }
}

/// A JSON-RPC message, or `None` for anything else. JavaScript allows half a surrogate pair
/// in a string, which a description cut short often ends in; it becomes U+FFFD.
pub fn parse_message(bytes: &[u8]) -> Option<Value> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.")
            .expect("the pattern is valid")
    });
    if !bytes.trim_ascii_start().starts_with(b"{") {
        return None;
    }
    let message: Value = serde_json::from_slice(bytes)
        .or_else(|_| {
            let mended = ESCAPE.replace_all(bytes, |escape: &Captures| match escape.get(1) {
                Some(_) => b"\\ufffd".to_vec(),
                None => escape[0].to_vec(),
            });
            serde_json::from_str(&String::from_utf8_lossy(&mended))
        })
        .ok()?;
    message.get("jsonrpc").is_some().then_some(message)
}

pub fn too_large() -> Failure {
    let limit = MAX_MESSAGE_BYTES >> 20;
    Diagnostic::error(format!("the server sent a message of over {limit} MiB")).into()
}
