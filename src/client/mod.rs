//! Talks to a running MCP server. Only this module is async.
//!
//! Messages stay plain JSON. An SDK's types would drop unknown fields and refuse a whole list
//! for one broken tool, and those are what a linter has to see.

mod http;
mod stdio;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::bytes::{Captures, Regex};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::lint::credentials;

pub use http::is_loopback;

/// The latest revision that Bob speaks. It still has the handshake.
const PROTOCOL_VERSION: &str = "2025-11-25";
const MAX_MESSAGE_BYTES: usize = 64 << 20;
const METHOD_NOT_FOUND: i64 = -32601;
/// Hiding a shorter value would garble messages and protect nothing.
const SHORTEST_SECRET: usize = 4;

#[derive(Clone)]
pub struct Endpoint {
    pub route: Route,
    /// Values to keep out of every message, should the server echo them.
    pub secrets: Vec<String>,
}

#[derive(Clone)]
pub enum Route {
    Stdio(Process),
    Http(Remote),
    /// The deprecated HTTP+SSE transport.
    Sse(Remote),
}

#[derive(Clone)]
pub struct Process {
    pub command: OsString,
    pub args: Vec<OsString>,
    pub cwd: PathBuf,
    /// The whole environment. A later pair wins.
    pub env: Vec<(OsString, OsString)>,
}

#[derive(Clone)]
pub struct Remote {
    pub url: String,
    pub headers: Vec<(String, String)>,
}

/// A server that has answered the handshake. Dropping it ends the server and all it started.
pub struct Client {
    /// From the start to the handshake's reply.
    pub startup: Duration,
    /// That reply: `protocolVersion`, `serverInfo`, `capabilities` and `instructions`.
    pub greeting: Value,
    link: Link,
    secrets: Vec<String>,
    timeout: Duration,
    runtime: Runtime,
}

struct Link {
    transport: Transport,
    last_id: u64,
}

enum Transport {
    Stdio(Box<stdio::Child>),
    Http(Box<http::Session>),
}

/// Why a request came to nothing.
enum Failure {
    /// The server's own JSON-RPC error.
    Refused(Value),
    Closed,
    Other(Diagnostic),
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Other(diagnostic)
    }
}

impl Endpoint {
    /// Hides the endpoint's secrets in every string of a value.
    pub fn redact(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = redact(text, &self.secrets),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.redact(field)),
            _ => {}
        }
    }
}

impl Client {
    /// `timeout` holds for the start, and then for each operation.
    pub fn connect(endpoint: &Endpoint, timeout: Duration) -> Result<Self> {
        let started = Instant::now();
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| Diagnostic::error(format!("could not start the client: {error}")))?;
        let transport = runtime.block_on(async { Transport::open(&endpoint.route) });
        let mut client = Self {
            link: Link {
                transport: transport.map_err(|fault| redacted(fault, &endpoint.secrets))?,
                last_id: 0,
            },
            startup: Duration::ZERO,
            greeting: Value::Null,
            secrets: endpoint.secrets.clone(),
            timeout,
            runtime,
        };
        client.greeting = client.run("initialize", Link::handshake)?;
        client.startup = started.elapsed();
        Ok(client)
    }

    /// Every page of tools, each tool exactly as the server sent it.
    pub fn list_tools(&mut self) -> Result<Vec<Value>> {
        let offers_tools = self.greeting["capabilities"].get("tools").is_some();
        self.run("tools/list", async |link| match link.list_tools().await {
            Err(Failure::Refused(error)) if !offers_tools && error["code"] == METHOD_NOT_FOUND => {
                Ok(Vec::new())
            }
            listed => listed,
        })
    }

    /// The result as the server sent it, with `isError` or without.
    pub fn call_tool(&mut self, name: &str, arguments: &Value) -> Result<Value> {
        let params = json!({ "name": name, "arguments": arguments });
        self.run("tools/call", async |link| {
            link.request("tools/call", params).await
        })
    }

    /// What the server printed beside the protocol, as the help of a failure.
    pub fn clues(&self) -> Option<String> {
        let Transport::Stdio(child) = &self.link.transport else {
            return None;
        };
        let stderr = redact(&self.runtime.block_on(child.stderr()), &self.secrets);
        let stderr = (!stderr.is_empty()).then(|| format!("its stderr ends with:\n{stderr}"));
        let noise =
            (self.noise()).map(|line| format!("its stdout holds more than the protocol: {line}"));
        paragraphs(noise, stderr)
    }

    /// The first line on the server's stdout that was no protocol message.
    pub fn noise(&self) -> Option<String> {
        match &self.link.transport {
            Transport::Stdio(child) => Some(excerpt(&redact(child.noise()?, &self.secrets))),
            Transport::Http(_) => None,
        }
    }

    fn run<T>(
        &mut self,
        method: &str,
        operation: impl AsyncFnOnce(&mut Link) -> Result<T, Failure>,
    ) -> Result<T> {
        let timed = async { tokio::time::timeout(self.timeout, operation(&mut self.link)).await };
        let mut fault = match self.runtime.block_on(timed) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(Failure::Other(fault))) => fault,
            Ok(Err(Failure::Refused(error))) => Diagnostic::error(format!(
                "the server refused `{method}`: {} (code {})",
                error["message"].as_str().unwrap_or("no reason given"),
                error["code"]
            )),
            Ok(Err(Failure::Closed)) => {
                let ending = self.runtime.block_on(self.link.transport.ending());
                Diagnostic::error(format!("the server {ending} before it answered `{method}`"))
            }
            Err(_) => Diagnostic::error(format!(
                "the server did not answer `{method}` within {} s",
                self.timeout.as_secs_f64()
            )),
        };
        fault.help = paragraphs(fault.help, self.clues());
        Err(redacted(fault, &self.secrets))
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.runtime.block_on(self.link.transport.close());
    }
}

impl Link {
    async fn handshake(&mut self) -> Result<Value, Failure> {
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

    async fn list_tools(&mut self) -> Result<Vec<Value>, Failure> {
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

    async fn request(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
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
    fn open(route: &Route) -> Result<Self, Diagnostic> {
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
    async fn ending(&mut self) -> String {
        match self {
            Self::Stdio(child) => child.ending().await,
            Self::Http(_) => "closed the connection".to_owned(),
        }
    }

    async fn close(&mut self) {
        match self {
            Self::Stdio(child) => child.close().await,
            Self::Http(session) => session.close().await,
        }
    }
}

/// A JSON-RPC message, or `None` for anything else. JavaScript allows half a surrogate pair
/// in a string, which a description cut short often ends in; it becomes U+FFFD.
fn parse_message(bytes: &[u8]) -> Option<Value> {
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

fn too_large() -> Failure {
    let limit = MAX_MESSAGE_BYTES >> 20;
    Diagnostic::error(format!("the server sent a message of over {limit} MiB")).into()
}

fn paragraphs(first: Option<String>, second: Option<String>) -> Option<String> {
    first
        .into_iter()
        .chain(second)
        .reduce(|first, second| first + "\n" + &second)
}

/// The start of a text, on one line.
fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 300;
    let words = text.split_whitespace().flat_map(|word| [" ", word]).skip(1);
    words.flat_map(str::chars).take(MOST_CHARS).collect()
}

fn redact(text: &str, secrets: &[String]) -> String {
    let mut secrets: Vec<_> = (secrets.iter().filter(|it| it.len() >= SHORTEST_SECRET)).collect();
    // One secret may hold another.
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    let text = (secrets.into_iter()).fold(text.to_owned(), |text, it| text.replace(it, "***"));
    credentials::redact(&text).into_owned()
}

fn redacted(mut fault: Diagnostic, secrets: &[String]) -> Error {
    fault.message = redact(&fault.message, secrets);
    fault.help = fault.help.map(|help| redact(&help, secrets));
    fault.into()
}
