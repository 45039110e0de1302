//! Serves one client on standard input and output.

use anyhow::Result;
use rmcp::model::{ClientNotification, ClientRequest, CustomResult, ServerConfig, ServerResult};
use rmcp::service::{NotificationContext, RequestContext, ServerInitializeError};
use rmcp::transport::io::stdio_pipes;
use rmcp::{ErrorData, RoleServer, Service, ServiceExt};

use super::manifest::MANIFEST;
use super::server::{Server, internal};
use super::{process, settings};

pub fn serve() -> Result<()> {
    settings::prefer_stored_secrets();
    process::run(&mut tokio::runtime::Builder::new_current_thread(), async {
        tokio::select! {
            outcome = converse() => outcome,
            outcome = process::stop_signal() => outcome,
        }
    })
}

async fn converse() -> Result<()> {
    match Verbatim(Server::default()).serve(stdio_pipes()).await {
        Ok(service) => Ok(service.waiting().await.map(drop)?),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// Lists the tools exactly as the spec has them: the SDK's types drop annotations they do not know.
struct Verbatim(Server);

impl Service<RoleServer> for Verbatim {
    async fn handle_request(
        &self,
        request: ClientRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<ServerResult, ErrorData> {
        match self.0.handle_request(request, context).await? {
            ServerResult::ListToolsResult(mut list) => {
                list.tools.clear();
                let mut list = serde_json::to_value(list).map_err(internal)?;
                list["tools"] = MANIFEST.definitions();
                Ok(ServerResult::CustomResult(CustomResult(list)))
            }
            result => Ok(result),
        }
    }

    async fn handle_notification(
        &self,
        notification: ClientNotification,
        context: NotificationContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.0.handle_notification(notification, context).await
    }

    fn get_info(&self) -> ServerConfig {
        self.0.get_info()
    }
}
