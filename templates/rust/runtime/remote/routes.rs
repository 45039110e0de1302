//! One request, from its headers to its log line.

use std::sync::Arc;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{ALLOW, AUTHORIZATION, CONNECTION, HOST, ORIGIN};
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method, Request, StatusCode};
use reqwest::Url;
use rmcp::model::ClientRequest;
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::auth::{METADATA_PATH, check_scopes};
use super::config::Config;
use super::protocol::{self, Post};
use super::refusal::{Refusal, Response, json_response};
use crate::call::Client;
use crate::logs;
use crate::runtime::Runtime;
use crate::server::Server;

/// What proxies log for a client that left before its answer.
const CLIENT_LEFT: u16 = 499;

pub struct Routes {
    pub config: Config,
    runtime: &'static Runtime,
    calls: Arc<Semaphore>,
}

/// Written when it is dropped, however the request ends. A client's free text never goes in.
struct LogLine {
    started: Instant,
    fields: Value,
}

impl Routes {
    pub fn new(runtime: &'static Runtime, config: Config) -> Self {
        Self {
            runtime,
            calls: Arc::new(Semaphore::new(config.max_calls)),
            config,
        }
    }

    pub async fn handle(&self, request: Request<Incoming>) -> Response {
        let mut line = LogLine::new(request.method());
        let (head, mut body) = request.into_parts();
        let outcome = self.route(head, &mut body, &mut line).await;
        if !body.is_end_stream() {
            // A client that is cut off in the middle of its body would not see the status.
            let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
            tokio::spawn(timeout(self.config.read_timeout, discard));
        }
        let response = outcome.unwrap_or_else(Refusal::into_response);
        line.note("status", Some(response.status().as_u16()));
        protocol::holding(response, line)
    }

    async fn route(
        &self,
        mut head: Parts,
        body: &mut Incoming,
        line: &mut LogLine,
    ) -> Result<Response, Refusal> {
        let path = head.uri.path();
        // A load balancer asks by IP address, and has no token.
        if path == "/health" {
            line.note("path", Some(path));
            return Ok(json_response(&json!({ "status": "ok" })));
        }
        let resource = self.locate(&head.headers)?;
        if path.starts_with(METADATA_PATH)
            && let Some(metadata) = self
                .config
                .guard
                .metadata(&self.runtime.manifest, &resource)
        {
            line.note("path", Some(METADATA_PATH));
            return Ok(json_response(&metadata));
        }
        if path != "/mcp" {
            return Err(Refusal::new(
                StatusCode::NOT_FOUND,
                "The server is at /mcp.",
            ));
        }
        line.note("path", Some(path));
        let caller = self.config.guard.admit(&head.headers, &resource).await?;
        // The token stays behind, so that nothing can pass it upstream.
        head.headers.remove(AUTHORIZATION);
        if let Some(caller) = &caller {
            line.note(
                "caller",
                caller.subject.as_deref().or(caller.client_id.as_deref()),
            );
        }
        if head.method != Method::POST {
            let message = "The server is stateless: use POST.";
            return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, message).with(ALLOW, "POST"));
        }
        let busy = |_| Refusal::unavailable("The server is at its limit of calls at once.");
        let place = Arc::clone(&self.calls).try_acquire_owned().map_err(busy)?;
        let post = Post::parse(&self.read_body(body).await?)?;
        let method = post.request().map(ClientRequest::method);
        line.note("rpc", method.filter(|method| is_plain(method)));
        if let Some(ClientRequest::CallToolRequest(call)) = post.request()
            && let Some(tool) = self
                .runtime
                .target(&call.params.name, call.params.arguments.as_ref())
        {
            line.note("tool", Some(tool.name()));
            caller
                .iter()
                .try_for_each(|caller| check_scopes(caller, tool, &resource))?;
        }
        let header = |name: &str| {
            Some(String::from_utf8_lossy(head.headers.get(name)?.as_bytes()).into_owned())
        };
        let settings = self.runtime.settings.for_request(header);
        let server = Server {
            runtime: self.runtime,
            client: Client { caller, settings },
        };
        Ok(protocol::holding(
            protocol::answer(server, head, post).await,
            place,
        ))
    }

    /// The server's URL, if the request's Host and Origin are allowed: a web page must not get in.
    fn locate(&self, headers: &HeaderMap) -> Result<Url, Refusal> {
        let text = |name: &str| Some(headers.get(name)?.to_str().unwrap_or_default());
        let forbidden = |message| Refusal::new(StatusCode::FORBIDDEN, message);
        let scheme = text("x-forwarded-proto")
            .filter(|&scheme| scheme == "https")
            .unwrap_or("http");
        let requested = text(HOST.as_str())
            .and_then(|host| Url::parse(&format!("{scheme}://{host}/mcp")).ok())
            .filter(|url| self.config.allows_host(url))
            .ok_or_else(|| forbidden("This Host is not in MCP_ALLOWED_HOSTS."))?;
        let is_allowed =
            |origin| Url::parse(origin).is_ok_and(|url| self.config.allows_origin(&url));
        if !text(ORIGIN.as_str()).is_none_or(is_allowed) {
            return Err(forbidden("This Origin is not in MCP_ALLOWED_ORIGINS."));
        }
        Ok(self.config.public_url.clone().unwrap_or(requested))
    }

    async fn read_body(&self, body: &mut Incoming) -> Result<Bytes, Refusal> {
        let limit = self.config.max_body_bytes;
        let too_large = || {
            let message = format!("The body is over {limit} bytes.");
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
        };
        if body.size_hint().lower() > limit as u64 {
            return Err(too_large());
        }
        match timeout(
            self.config.read_timeout,
            Limited::new(body, limit).collect(),
        )
        .await
        {
            Ok(Ok(whole)) => Ok(whole.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(_)) => Err(Refusal::new(StatusCode::BAD_REQUEST, "The body broke off.")),
            Err(_) => {
                let refusal =
                    Refusal::new(StatusCode::REQUEST_TIMEOUT, "The request came too slowly.");
                Err(refusal.with(CONNECTION, "close"))
            }
        }
    }
}

fn is_plain(method: &str) -> bool {
    method.len() <= 40 && method.chars().all(|c| c.is_ascii_alphabetic() || c == '/')
}

impl LogLine {
    fn new(method: &Method) -> Self {
        let time = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_millis();
        let method = Some(method.as_str()).filter(|method| is_plain(method));
        Self {
            started: Instant::now(),
            fields: json!({ "time": time, "method": method, "status": CLIENT_LEFT, "ms": 0 }),
        }
    }

    fn note(&mut self, name: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.fields[name] = value.into();
        }
    }
}

impl Drop for LogLine {
    fn drop(&mut self) {
        self.fields["ms"] = json!(self.started.elapsed().as_millis());
        logs::log(&self.fields.to_string());
    }
}
