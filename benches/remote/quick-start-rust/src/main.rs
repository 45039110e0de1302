//! The SDK used the usual way, with its macros and axum, made stateless. No auth, log or draining.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServerHandler, schemars, tool, tool_handler, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Args {
    name: String,
}

struct Greeter;

#[tool_router]
impl Greeter {
    #[tool(description = "Greets.")]
    fn greet(&self, Parameters(Args { name }): Parameters<Args>) -> String {
        format!("Hello, {name}!")
    }
}

#[tool_handler]
impl ServerHandler for Greeter {}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false);
    let sessions = LocalSessionManager::default().into();
    let service = StreamableHttpService::new(|| Ok(Greeter), sessions, config);
    let address = format!("127.0.0.1:{}", std::env::var("PORT")?);
    let listener = tokio::net::TcpListener::bind(address).await?;
    Ok(axum::serve(listener, axum::Router::new().nest_service("/mcp", service)).await?)
}
