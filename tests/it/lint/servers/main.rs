//! A hand-written server with old faults. Each line that has one is marked with its rule.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct TripFilter {
    kind: String, // param-undescribed
    #[schemars(extend("default" = 20))]
    #[schemars(description = "Most trips to return, newest first. \
        Defaults to 10.")] // default-conflict
    limit: Option<u32>,
    /// Seats in the van.
    /// Defaults to 5.
    #[schemars(extend("default" = 5))]
    size: Option<u32>,
}

struct Depot;

#[tool_router]
impl Depot {
    #[tool(description = "TODO")] // description-placeholder
    fn count_vans(&self) -> String {
        "3".to_owned()
    }

    /// Lists the trips that left the depot today.
    /// Returns each trip's driver and destination. To see one trip's
    #[doc = "route, call fetch_route first."] // unknown-tool
    #[tool]
    fn list_trips(&self, Parameters(filter): Parameters<TripFilter>) -> String {
        format!("{} {:?} {:?}", filter.kind, filter.limit, filter.size)
    }

    // More tools
}

#[tool_handler]
impl ServerHandler for Depot {}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let stdio = (tokio::io::stdin(), tokio::io::stdout());
    Depot.serve(stdio).await?.waiting().await?;
    Ok(())
}
