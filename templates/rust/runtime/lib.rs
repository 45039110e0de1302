//! Serves a manifest over MCP, on the official SDK.

#[cfg(any(feature = "command", feature = "http"))]
mod action;
#[cfg(feature = "agent")]
mod agent;
mod arguments;
mod call;
#[cfg(feature = "command")]
mod command;
mod context;
#[expect(dead_code, reason = "bob-mcp reads the file with the same code")]
mod dotenv;
mod escapes;
mod handler;
#[cfg(feature = "http")]
mod http;
mod json;
mod logs;
pub mod manifest;
mod payload;
mod process;
#[cfg(feature = "handlers")]
mod questions;
#[cfg(feature = "remote")]
mod remote;
#[cfg(feature = "templates")]
mod resources;
mod result;
mod runtime;
#[cfg(feature = "search")]
mod search;
mod secrets;
mod server;
mod settings;
#[cfg(feature = "state")]
mod state;
mod stdio;
mod template;
#[cfg(any(feature = "handlers", feature = "state"))]
mod testing;
mod validation;

pub use context::{Caller, Context};
pub use handler::{Handler, Handlers, typed};
pub use logs::{capture_output, log};
pub use payload::Payload;
pub use result::Reply;
#[cfg(feature = "search")]
pub use search::Search;
pub use settings::Settings;
#[cfg(feature = "state")]
pub use state::Lifecycle;
#[cfg(any(feature = "handlers", feature = "state"))]
pub use testing::TestContext;

/// Runs the server until it is told to stop. `manifest` is the text of `server.json`.
pub fn serve(manifest: &'static str, handlers: Handlers) -> anyhow::Result<()> {
    #[cfg(feature = "remote")]
    match std::env::args_os().nth(1) {
        None => return remote::serve(runtime::Runtime::start(manifest, handlers, false)?),
        Some(flag) => anyhow::ensure!(
            flag == "--stdio",
            "The only option is --stdio. HOST and PORT say where to serve HTTP."
        ),
    }
    stdio::serve(runtime::Runtime::start(manifest, handlers, true)?)
}
