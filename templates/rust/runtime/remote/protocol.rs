//! Hands one message to the SDK. Nothing is kept from one to the next.

use std::sync::Arc;

use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::header::CONTENT_TYPE;
use hyper::http::request::Parts;
use hyper::{HeaderMap, Request, StatusCode};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, GetMeta, JsonRpcMessage, ProtocolVersion};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;

use super::exchange::{self, EVENT_STREAM};
use super::refusal::{Refusal, Response, json_response};
use crate::json;
use crate::server::Server;

/// A request's body, with its long numbers marked.
pub struct Post {
    text: String,
    pub message: ClientJsonRpcMessage,
}

impl Post {
    /// The SDK's own parser reads it, so that the tool whose scopes are checked is the tool that runs.
    pub fn parse(body: &[u8]) -> Result<Self, Refusal> {
        let parse = || {
            let text = json::mark_values(&String::from_utf8_lossy(body))?.into_owned();
            Ok(Self {
                message: serde_json::from_str(&text)?,
                text,
            })
        };
        parse().map_err(|error: serde_json::Error| match error.is_data() {
            true => Refusal::malformed(-32600, "The body is not one JSON-RPC message."),
            false => Refusal::malformed(-32700, "The body is not JSON."),
        })
    }

    pub fn request(&self) -> Option<&ClientRequest> {
        match &self.message {
            JsonRpcMessage::Request(message) => Some(&message.request),
            _ => None,
        }
    }

    /// The protocol version, if this is a well-formed call from a client that uses the handshake.
    fn handshake_call(&self, headers: &HeaderMap) -> Option<ProtocolVersion> {
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        let request = self
            .request()
            .filter(|request| matches!(request, ClientRequest::CallToolRequest(_)))?;
        let version =
            header("mcp-protocol-version").unwrap_or(ProtocolVersion::V_2025_03_26.as_str());
        let version = ProtocolVersion::KNOWN_VERSIONS
            .iter()
            .find(|known| known.as_str() == version)?;
        let is_sound = *version < ProtocolVersion::V_2026_07_28
            && request.get_meta().protocol_version().is_none()
            && header("content-type")?.starts_with("application/json")
            && ["application/json", EVENT_STREAM]
                .iter()
                .all(|kind| header("accept").is_some_and(|all| all.contains(kind)));
        is_sound.then(|| version.clone())
    }
}

pub async fn answer(server: Server, head: Parts, post: Post) -> Response {
    if let Some(version) = post.handshake_call(&head.headers) {
        return exchange::call(server, post.message, version).await;
    }
    if matches!(
        post.message,
        JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)
    ) {
        exchange::deliver(post.message);
        let mut response = Response::default();
        *response.status_mut() = StatusCode::ACCEPTED;
        return response;
    }
    let runtime = server.runtime;
    // The routes have checked the Host, the Origin and the size.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(post.text.len())
        .disable_allowed_hosts();
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let is_list = matches!(post.request(), Some(ClientRequest::ListToolsRequest(_)));
    let response = service
        .handle(Request::from_parts(head, Full::<Bytes>::from(post.text)))
        .await;

    let unmark =
        |bytes: Bytes| Bytes::from(json::unmark(String::from_utf8_lossy(&bytes).into_owned()));
    if is_stream(&response) {
        // Each frame is one whole event.
        return response.map(|body| body.map_frame(move |frame| frame.map_data(unmark)).boxed());
    }
    let (head, body) = response.into_parts();
    let Ok(body) = body.collect().await.map(|body| body.to_bytes());
    if is_list
        && let Ok(mut reply) = serde_json::from_slice::<Value>(&body)
        && let Some(result) = reply.get_mut("result")
    {
        runtime.fill_list(result);
        return json_response(&reply);
    }
    Response::from_parts(head, Full::new(unmark(body)).boxed())
}

pub fn is_stream(response: &Response) -> bool {
    response
        .headers()
        .get(CONTENT_TYPE)
        .is_some_and(|kind| kind == EVENT_STREAM)
}

/// Keeps `guard` until an event stream ends. Any other response is complete already.
pub fn holding(response: Response, guard: impl Send + Sync + 'static) -> Response {
    if !is_stream(&response) {
        return response;
    }
    let hold = move |frame| {
        let _ = &guard;
        frame
    };
    response.map(|body| body.map_frame(hold).boxed())
}
