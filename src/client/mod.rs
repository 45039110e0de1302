//! Talks to a running MCP server. Only this module is async.
//!
//! Messages stay plain JSON. An SDK's types would drop unknown fields and refuse a whole list
//! for one broken tool, and those are what a linter has to see.

mod http;
mod link;
mod stdio;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::lint::credentials;
use link::{Failure, Link, METHOD_NOT_FOUND, Transport};

pub use http::is_loopback;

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
        let link = runtime.block_on(async { Link::open(&endpoint.route) });
        let mut client = Self {
            link: link.map_err(|error| redacted(error, &endpoint.secrets))?,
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
        let mut error = match self.runtime.block_on(timed) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(failure)) => self.explain(method, failure),
            Err(_) => {
                let seconds = self.timeout.as_secs_f64();
                let message = format!("the server did not answer `{method}` within {seconds} s");
                Diagnostic::error(message).into()
            }
        };
        if let Some(fault) = error.0.last_mut() {
            fault.help = paragraphs(fault.help.take(), self.clues());
        }
        Err(redacted(error, &self.secrets))
    }

    fn explain(&mut self, method: &str, failure: Failure) -> Error {
        let message = match failure {
            Failure::Other(error) => return error,
            Failure::Refused(error) => {
                let reason = error["message"].as_str().unwrap_or("no reason given");
                format!(
                    "the server refused `{method}`: {reason} (code {})",
                    error["code"]
                )
            }
            Failure::Closed => {
                let ending = self.runtime.block_on(self.link.transport.ending());
                format!("the server {ending} before it answered `{method}`")
            }
        };
        Diagnostic::error(message).into()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.runtime.block_on(self.link.transport.close());
    }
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

fn redacted(mut error: Error, secrets: &[String]) -> Error {
    for fault in &mut error.0 {
        fault.message = redact(&fault.message, secrets);
        fault.help = fault.help.take().map(|help| redact(&help, secrets));
    }
    error
}
