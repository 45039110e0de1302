//! JSON-RPC over any transport: the handshake, requests and paging.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::listener::Relay;
use super::message::{Failure, Message};
use super::{Exact, List, Route, http, modern, stdio};
use crate::diagnostic::{Diagnostic, Result};

/// The latest revision that Bob speaks. It still has the handshake.
const HANDSHAKE_VERSION: &str = "2025-11-25";
pub const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;
/// How often a server may ask for a request to be sent again, with answers or its `requestState`.
const MOST_ROUNDS: usize = 50;

pub struct Link {
    pub transport: Transport,
    last_id: u64,
    /// True once the server has turned out to have no handshake.
    pub is_modern: bool,
    pub relay: Option<Relay>,
    /// True once the server has answered a call, or read a resource or a prompt.
    pub has_worked: bool,
}

/// A request's parameters. Arguments stay text, as a `Value` would round a long number.
#[derive(Clone, Default, Serialize)]
struct Params<'a> {
    #[serde(flatten)]
    fields: serde_json::Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<&'a RawValue>,
}

pub enum Transport {
    Stdio(Box<stdio::Child>),
    Http(Box<http::Session>),
}

impl Link {
    pub fn open(route: &Route, relay: Option<Relay>) -> Result<Self> {
        Ok(Self {
            transport: Transport::open(route, relay.clone())?,
            relay,
            last_id: 0,
            is_modern: false,
            has_worked: false,
        })
    }

    pub async fn handshake(&mut self) -> Result<Value, Failure> {
        let params = Params::default()
            .with("protocolVersion", HANDSHAKE_VERSION.into())
            .with("capabilities", self.capabilities())
            .with("clientInfo", client_info());
        let greeting = self.request("initialize", params, &[]).await?.value;
        let Some(version) = greeting["protocolVersion"].as_str() else {
            let message = "the server's reply to `initialize` has no `protocolVersion`";
            return Err(Diagnostic::error(message).into());
        };
        self.transport.set_protocol_version(version);
        let ready = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        self.transport.notify(&ready).await?;
        Ok(greeting)
    }

    /// The greeting of a server that has no handshake.
    pub async fn discover(&mut self) -> Result<Value, Failure> {
        self.is_modern = true;
        self.transport.set_protocol_version(modern::VERSION);
        let reply = self.request(modern::DISCOVER, Params::default(), &[]);
        modern::greeting(reply.await?.value).ok_or_else(|| {
            Diagnostic::error(format!("the server does not speak {}", modern::VERSION)).into()
        })
    }

    fn capabilities(&self) -> Value {
        self.relay.as_ref().map_or(json!({}), Relay::capabilities)
    }

    pub async fn list(&mut self, list: List, mut cursor: Value) -> Result<Vec<Value>, Failure> {
        let List { method, key, .. } = list;
        let mut items = Vec::new();
        let mut pages = HashSet::new();
        loop {
            // Some servers mark the last page with an empty cursor. Asked for it, they refuse or
            // start again.
            let may_be_done = cursor == "";
            let params = Params::default().with("cursor", cursor);
            let mut page = match self.request(method, params, &[]).await {
                Err(Failure::Refused(error)) if may_be_done && error["code"] == INVALID_PARAMS => {
                    return Ok(items);
                }
                page => page?.value,
            };
            let Some(listed) = page.get_mut(key).map(Value::take).filter(Value::is_array) else {
                let message = format!("the server's reply to `{method}` has no `{key}` list");
                return Err(Diagnostic::error(message).into());
            };
            cursor = page["nextCursor"].take();
            if !cursor.is_null() && !pages.insert((cursor.to_string(), listed.to_string())) {
                if may_be_done {
                    return Ok(items);
                }
                let message =
                    format!("the server's `{method}` never ends: it repeats a `nextCursor`");
                return Err(Diagnostic::error(message).into());
            }
            if let Value::Array(listed) = listed {
                items.extend(listed);
            }
            if cursor.is_null() {
                return Ok(items);
            }
        }
    }

    /// `tool` is the tool's definition.
    pub async fn call_tool(&mut self, tool: &Value, arguments: &Exact) -> Result<Exact, Failure> {
        let headers = modern::call_headers(tool, &arguments.value);
        let mut params = Params::default().with("name", tool["name"].clone());
        params.arguments = Some(&arguments.text);
        self.complete("tools/call", params, &headers).await
    }

    pub async fn read_resource(&mut self, uri: &str) -> Result<Exact, Failure> {
        let params = Params::default().with("uri", uri.into());
        (self.complete("resources/read", params, &[modern::name_header(uri)])).await
    }

    pub async fn get_prompt(&mut self, name: &str, arguments: Value) -> Result<Exact, Failure> {
        let params = (Params::default().with("name", name.into())).with("arguments", arguments);
        (self.complete("prompts/get", params, &[modern::name_header(name)])).await
    }

    /// Without a handshake, a server asks its questions in a result, and the client sends the
    /// request again with the answers.
    async fn complete(
        &mut self,
        method: &str,
        first: Params<'_>,
        headers: &[(String, String)],
    ) -> Result<Exact, Failure> {
        let mut params = first.clone();
        for _ in 0..MOST_ROUNDS {
            let result = self.request(method, params, headers).await?;
            self.has_worked = true;
            let reply = &result.value;
            match reply["resultType"].as_str() {
                None | Some("complete") if reply.is_object() => return Ok(result),
                Some("input_required") => {}
                _ => break,
            }
            let questions = reply["inputRequests"].as_object().into_iter().flatten();
            let answers: Option<serde_json::Map<_, _>> = questions
                .map(|(key, request)| Some((key.clone(), self.relay.as_ref()?.answer(request)?)))
                .collect();
            let Some(answers) = answers else { break };
            params = (first.clone()).with("requestState", reply["requestState"].clone());
            if !answers.is_empty() {
                params = params.with("inputResponses", answers.into());
            }
        }
        let fault = Diagnostic::error("the server gave no finished result for the call");
        let help = "if the tool asks its user a question, call it from a terminal";
        Err(fault.help(help).into())
    }

    /// `headers` go only to a server over HTTP that has no handshake.
    async fn request(
        &mut self,
        method: &str,
        params: Params<'_>,
        headers: &[(String, String)],
    ) -> Result<Exact, Failure> {
        self.last_id += 1;
        let id = self.last_id;
        let mut sent_headers = Vec::new();
        let mut meta = Value::Null;
        if self.is_modern {
            meta = modern::envelope(client_info(), self.capabilities());
            sent_headers.push(("mcp-method".to_owned(), method.to_owned()));
            sent_headers.extend_from_slice(headers);
        }
        if self.relay.is_some() && method != "initialize" {
            meta["progressToken"] = id.into();
            if self.is_modern {
                meta[modern::LOG_LEVEL] = "info".into();
            }
        }
        let params = serde_json::to_string(&params.with("_meta", meta)).unwrap_or_default();
        let request =
            format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{method}","params":{params}}}"#);
        self.transport.request(request, sent_headers).await?;
        loop {
            let mut message = self.transport.receive().await?;
            let value = &mut message.value;
            if value.get("method").is_some() {
                self.answer(value).await?;
            } else if value["id"] == id || value["id"].is_null() {
                match value["error"].take() {
                    Value::Null if value["id"].is_null() => {}
                    Value::Null => return Ok(message.into_result()),
                    error => return Err(Failure::Refused(error)),
                }
            }
        }
    }

    /// A server may wait for the answer to its own request before it gives ours.
    async fn answer(&mut self, request: &Value) -> Result<(), Failure> {
        let relay = self.relay.as_ref();
        let Some(id) = request.get("id") else {
            relay.inspect(|relay| relay.notify(request));
            return Ok(());
        };
        let mut reply = json!({ "jsonrpc": "2.0", "id": id });
        if request["method"] == "ping" {
            reply["result"] = json!({});
        } else if let Some(answer) = relay.and_then(|relay| relay.answer(request)) {
            reply["result"] = answer;
        } else {
            reply["error"] = json!({ "code": METHOD_NOT_FOUND, "message": "Method not found" });
        }
        self.transport.notify(&reply).await
    }
}

impl Params<'_> {
    /// A `null` value is left out.
    fn with(mut self, key: &str, value: Value) -> Self {
        if !value.is_null() {
            self.fields.insert(key.to_owned(), value);
        }
        self
    }
}

fn client_info() -> Value {
    json!({ "name": "bob-mcp", "version": env!("CARGO_PKG_VERSION") })
}

impl Transport {
    fn open(route: &Route, relay: Option<Relay>) -> Result<Self> {
        Ok(match route {
            Route::Stdio(process) => Self::Stdio(stdio::Child::spawn(process, relay)?.into()),
            Route::Http(remote) => Self::Http(http::Session::new(remote, false)?.into()),
            Route::Sse(remote) => Self::Http(http::Session::new(remote, true)?.into()),
        })
    }

    fn set_protocol_version(&mut self, version: &str) {
        if let Self::Http(session) = self {
            session.set_protocol_version(version);
        }
    }

    async fn request(
        &mut self,
        text: String,
        headers: Vec<(String, String)>,
    ) -> Result<(), Failure> {
        match self {
            Self::Stdio(child) => child.send(text).await,
            Self::Http(session) => session.request(text, &headers).await,
        }
    }

    /// Sends a message that gets no reply.
    async fn notify(&mut self, message: &Value) -> Result<(), Failure> {
        match self {
            Self::Stdio(child) => child.send(message.to_string()).await,
            Self::Http(session) => session.post(message.to_string(), &[]).await.map(drop),
        }
    }

    async fn receive(&mut self) -> Result<Message, Failure> {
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

    pub async fn close(&mut self, has_worked: bool) {
        match self {
            Self::Stdio(child) => child.close(has_worked).await,
            Self::Http(session) => session.close().await,
        }
    }
}
