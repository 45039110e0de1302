//! Hands one message to the SDK. Nothing is kept from one to the next.

use std::sync::Arc;

use http_body_util::{BodyExt, Full};
use hyper::Request;
use hyper::body::Bytes;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;

use super::refusal::{Refusal, Response, json_response};
use crate::generated::runtime::context::Caller;
use crate::generated::runtime::manifest::MANIFEST;
use crate::generated::runtime::server::Server;

/// The request in a body, if it is one. The SDK's own parser reads it, so that the tool whose
/// scopes are checked is the tool that runs.
pub fn parse(body: &[u8]) -> Result<Option<ClientRequest>, Refusal> {
    match serde_json::from_slice(body) {
        Ok(ClientJsonRpcMessage::Request(message)) => Ok(Some(message.request)),
        Ok(_) => Ok(None),
        Err(error) if error.is_data() => Err(Refusal::malformed(
            -32600,
            "The body is not one JSON-RPC message.",
        )),
        Err(_) => Err(Refusal::malformed(-32700, "The body is not JSON.")),
    }
}

pub async fn exchange(request: Request<Bytes>, caller: Option<Caller>) -> Response {
    // The routes have checked the Host, the Origin and the size.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(request.body().len())
        .disable_allowed_hosts();
    let server = move || {
        Ok(Server {
            caller: caller.clone(),
        })
    };
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(server, sessions, config);
    service.handle(request.map(Full::new)).await
}

/// Lists the tools exactly as the spec has them: the SDK's types drop annotations they do not know.
pub async fn with_verbatim_tools(response: Response) -> Response {
    let (head, body) = response.into_parts();
    let Ok(body) = body.collect().await.map(|body| body.to_bytes());
    let mut reply: Value = serde_json::from_slice(&body).unwrap_or_default();
    match reply.pointer_mut("/result/tools") {
        Some(tools) => {
            *tools = MANIFEST.definitions();
            json_response(&reply)
        }
        None => Response::from_parts(head, Full::new(body).boxed()),
    }
}
