//! Talks to a running MCP server. Only this module is async.
//!
//! Messages stay plain JSON. An SDK's types would drop unknown fields and refuse a whole list
//! for one broken tool, and those are what a linter has to see.

mod content;
pub mod download;
mod endpoint;
mod exact;
mod http;
mod link;
mod listener;
mod listing;
mod message;
mod modern;
mod stdio;
mod tools;

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use reqwest::StatusCode;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::secrets::Redactor;
use link::{Link, METHOD_NOT_FOUND, Transport};
use listener::Relay;
use message::Failure;

pub use endpoint::{Endpoint, Process, Remote, Route, bare_environment};
pub use exact::Exact;
pub use http::{header_map, is_loopback, parse_url};
pub use listener::{Answer, Listener};
pub use listing::Listing;
pub use tools::Tools;

/// One of the lists that a server may have.
#[derive(Clone, Copy)]
pub struct List {
    method: &'static str,
    capability: &'static str,
    /// Its name in the reply.
    pub key: &'static str,
}

impl List {
    pub const TOOLS: Self = Self::new("tools/list", "tools", "tools");
    pub const RESOURCES: Self = Self::new("resources/list", "resources", "resources");
    pub const TEMPLATES: Self =
        Self::new("resources/templates/list", "resources", "resourceTemplates");
    pub const PROMPTS: Self = Self::new("prompts/list", "prompts", "prompts");

    const fn new(method: &'static str, capability: &'static str, key: &'static str) -> Self {
        Self {
            method,
            capability,
            key,
        }
    }
}

/// A server that has answered. Dropping it ends the server and all it started.
pub struct Client {
    /// From the start to the first reply.
    pub startup: Duration,
    /// That reply: `protocolVersion`, `serverInfo`, `capabilities` and `instructions`.
    pub greeting: Value,
    link: Link,
    secrets: Redactor,
    timeout: Duration,
    runtime: Runtime,
}

impl Client {
    /// Tries the handshake, as Bob does, and then the protocol that has none. `timeout` holds for
    /// the start, and then for each operation.
    pub fn connect(endpoint: &Endpoint, timeout: Duration) -> Result<Self> {
        Self::greet(endpoint, timeout, None)
    }

    /// The listener gets the server's logs as they come, so errors do not repeat them.
    pub fn connect_with(
        endpoint: &Endpoint,
        timeout: Duration,
        listener: Arc<dyn Listener>,
    ) -> Result<Self> {
        let relay = Relay::new(listener, endpoint.secrets.clone());
        Self::greet(endpoint, timeout, Some(relay))
    }

    fn greet(endpoint: &Endpoint, timeout: Duration, relay: Option<Relay>) -> Result<Self> {
        let started = Instant::now();
        let mut client = Self::open(endpoint, timeout, relay.clone())?;
        client.greeting = match client.attempt(Link::handshake) {
            Ok(greeting) => greeting,
            Err(failure) => {
                let may_be_modern = matches!(
                    failure,
                    Some(Failure::Refused(_) | Failure::Status(StatusCode::BAD_REQUEST, _))
                );
                let error = client.explain("initialize", failure);
                if !may_be_modern {
                    return Err(error);
                }
                // A server may end, or settle on one protocol, after the first message.
                drop(client);
                client = Self::open(endpoint, timeout, relay)?;
                client.attempt(Link::discover).map_err(|_| error)?
            }
        };
        client.startup = started.elapsed();
        Ok(client)
    }

    /// True if the server answers 401, and false if it lets the caller in.
    pub fn is_unauthorized(endpoint: &Endpoint, timeout: Duration) -> Result<bool> {
        let mut client = Self::open(endpoint, timeout, None)?;
        match client.attempt(Link::handshake) {
            Ok(_) => Ok(false),
            Err(Some(Failure::Status(StatusCode::UNAUTHORIZED, _))) => Ok(true),
            Err(failure) => Err(client.explain("initialize", failure)),
        }
    }

    fn open(endpoint: &Endpoint, timeout: Duration, relay: Option<Relay>) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| Diagnostic::error(format!("could not start the client: {error}")))?;
        let link = runtime.block_on(async { Link::open(&endpoint.route, relay) });
        Ok(Self {
            link: link.map_err(|error| redacted(error, &endpoint.secrets))?,
            startup: Duration::ZERO,
            greeting: Value::Null,
            secrets: endpoint.secrets.clone(),
            timeout,
            runtime,
        })
    }

    /// True for a server that speaks only revisions that have no handshake.
    pub fn lacks_handshake(&self) -> bool {
        self.link.is_modern
    }

    /// Every page of tools, each tool exactly as the server sent it.
    pub fn list_tools(&mut self) -> Result<Tools> {
        let listed = self.tools_from(Value::Null)?;
        let catalog = Tools::catalog_cursor(&listed).map(|cursor| self.tools_from(cursor));
        Ok(Tools {
            catalog: catalog.transpose()?,
            listed,
        })
    }

    fn tools_from(&mut self, cursor: Value) -> Result<Vec<Value>> {
        let offers_tools = self.offers(List::TOOLS);
        self.run("tools/list", async |link| {
            match link.list(List::TOOLS, cursor).await {
                Err(Failure::Refused(error))
                    if !offers_tools && error["code"] == METHOD_NOT_FOUND =>
                {
                    Ok(Vec::new())
                }
                listed => listed,
            }
        })
    }

    /// Empty if the server has no such list.
    pub fn list(&mut self, list: List) -> Result<Vec<Value>> {
        if !self.offers(list) {
            return Ok(Vec::new());
        }
        self.run(list.method, async |link| {
            match link.list(list, Value::Null).await {
                Err(Failure::Refused(error)) if error["code"] == METHOD_NOT_FOUND => Ok(Vec::new()),
                listed => listed,
            }
        })
    }

    fn offers(&self, list: List) -> bool {
        self.greeting["capabilities"].get(list.capability).is_some()
    }

    pub fn read_resource(&mut self, uri: &str) -> Result<Exact> {
        self.run("resources/read", async |link| link.read_resource(uri).await)
    }

    pub fn get_prompt(&mut self, name: &str, arguments: Value) -> Result<Exact> {
        self.run("prompts/get", async |link| {
            link.get_prompt(name, arguments).await
        })
    }

    /// Calls one of the listed tools. A result with `isError` has its secrets masked.
    pub fn call_tool(&mut self, tool: &Value, arguments: &Exact) -> Result<Exact> {
        let mut result = self.run("tools/call", async |link| {
            link.call_tool(tool, arguments).await
        })?;
        if result.value["isError"] == true {
            let mut masked = result.value.clone();
            self.secrets.log_json(&mut masked);
            if masked != result.value {
                result = masked.into();
            }
        }
        Ok(result)
    }

    /// What the server printed beside the protocol, as the help of a failure.
    pub fn clues(&self) -> Option<String> {
        let Transport::Stdio(child) = &self.link.transport else {
            return None;
        };
        let stderr = self.secrets.log(&self.runtime.block_on(child.stderr()));
        let stderr = (!stderr.is_empty()).then(|| format!("its stderr ends with:\n{stderr}"));
        let noise =
            (self.noise()).map(|line| format!("its stdout holds more than the protocol: {line}"));
        paragraphs(noise, stderr)
    }

    /// The first line on the server's stdout that was no protocol message.
    pub fn noise(&self) -> Option<String> {
        match &self.link.transport {
            Transport::Stdio(child) => Some(excerpt(&self.secrets.log(child.noise()?))),
            Transport::Http(_) => None,
        }
    }

    fn run<T>(
        &mut self,
        method: &str,
        operation: impl AsyncFnOnce(&mut Link) -> Result<T, Failure>,
    ) -> Result<T> {
        (self.attempt(operation)).map_err(|failure| self.explain(method, failure))
    }

    /// The failure is `None` when the time ran out.
    fn attempt<T>(
        &mut self,
        operation: impl AsyncFnOnce(&mut Link) -> Result<T, Failure>,
    ) -> Result<T, Option<Failure>> {
        let relay = self.link.relay.clone();
        let waited = || relay.as_ref().map_or(Duration::ZERO, Relay::waited);
        self.runtime.block_on(async {
            let mut operation = pin!(operation(&mut self.link));
            let mut left = self.timeout;
            while !left.is_zero() {
                let before = waited();
                let started = Instant::now();
                if let Ok(outcome) = tokio::time::timeout(left, &mut operation).await {
                    return outcome.map_err(Some);
                }
                left = left.saturating_sub(started.elapsed().saturating_sub(waited() - before));
            }
            Err(None)
        })
    }

    fn explain(&mut self, method: &str, failure: Option<Failure>) -> Error {
        let mut error: Error = match failure {
            Some(Failure::Other(error)) => error,
            Some(Failure::Status(status, body)) => {
                http::explain_status(status, &excerpt(&self.secrets.log(&body))).into()
            }
            Some(Failure::Refused(error)) => refusal(method, &error).into(),
            Some(Failure::Closed) => {
                let ending = self.runtime.block_on(self.link.transport.ending());
                let message = format!("the server {ending} before it answered `{method}`");
                Diagnostic::error(message).into()
            }
            None => {
                let seconds = self.timeout.as_secs_f64();
                let message = format!("the server did not answer `{method}` within {seconds} s");
                Diagnostic::error(message).into()
            }
        };
        if let Some(fault) = error.0.last_mut() {
            fault.help = paragraphs(fault.help.take(), self.clues());
        }
        redacted(error, &self.secrets)
    }
}

fn refusal(method: &str, error: &Value) -> Diagnostic {
    let reason = error["message"].as_str().unwrap_or("no reason given");
    let code = &error["code"];
    let fault = Diagnostic::error(format!(
        "the server refused `{method}`: {reason} (code {code})"
    ));
    match &error["data"]["supported"] {
        versions @ Value::Array(_) => fault.help(format!(
            "it speaks {versions}, and bob-mcp speaks the revisions up to {}",
            modern::VERSION
        )),
        _ => fault,
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.runtime
            .block_on(self.link.transport.close(self.link.has_worked));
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

fn redacted(mut error: Error, secrets: &Redactor) -> Error {
    for fault in &mut error.0 {
        fault.message = secrets.log(&fault.message);
        fault.help = fault.help.take().map(|help| secrets.log(&help));
    }
    error
}
