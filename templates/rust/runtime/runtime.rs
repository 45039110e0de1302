//! What all of a server's calls share.

use std::sync::Arc;

use anyhow::Result;
use rmcp::model::CallToolResult;
use serde_json::Value;

use crate::handler::{AnyState, Handler, Handlers};
use crate::logs;
use crate::manifest::{Manifest, Tool};
use crate::secrets::Secrets;
use crate::settings::Settings;
use crate::template::Arguments;

/// The tools of a server that uses search. Its manifest has only those that it lists.
pub trait Catalog: Sync {
    fn all(&self) -> Vec<&Tool>;
    /// The tool that a call would run.
    fn target(&self, name: &str, arguments: &Arguments) -> Option<&Tool>;
    fn route(&'static self, name: &str, arguments: Arguments, disabled: &[&str]) -> Option<Route>;
}

/// What a call comes to.
pub enum Route {
    Run(&'static Tool, Arguments),
    Done(CallToolResult),
}

pub struct Runtime {
    pub manifest: Manifest,
    pub handlers: Handlers,
    pub settings: Settings,
    pub secrets: Arc<Secrets>,
}

impl Runtime {
    /// It lives as long as the process. `is_local` is true for stdio.
    pub fn start(manifest: &str, handlers: Handlers, is_local: bool) -> Result<&'static Self> {
        let manifest: Manifest = serde_json::from_str(manifest)?;
        let settings = Settings::read(&manifest.variables, is_local);
        logs::hide_always(settings.secrets());
        let secrets = Arc::new(Secrets::new(settings.secrets()));
        Ok(Box::leak(Box::new(Self {
            manifest,
            handlers,
            settings,
            secrets,
        })))
    }

    pub fn find_tool(&self, name: &str) -> Option<&Tool> {
        self.manifest.tools.iter().find(|tool| tool.name() == name)
    }

    pub fn route(
        &'static self,
        name: &str,
        arguments: Arguments,
        settings: &Settings,
    ) -> Option<Route> {
        match self.handlers.catalog {
            Some(catalog) => catalog.route(name, arguments, &settings.disabled_tools()),
            None => Some(Route::Run(self.find_tool(name)?, arguments)),
        }
    }

    /// The tool whose scopes a call needs.
    #[cfg(feature = "remote")]
    pub fn target(&self, name: &str, arguments: Option<&Arguments>) -> Option<&Tool> {
        let hidden = |catalog: &'static dyn Catalog| {
            catalog.target(name, arguments.unwrap_or(&Arguments::new()))
        };
        self.handlers
            .catalog
            .and_then(hidden)
            .or_else(|| self.find_tool(name))
    }

    pub fn find_handler(&self, tool: &Tool) -> Option<Handler> {
        let found = self
            .handlers
            .tools
            .iter()
            .find(|(name, _)| *name == tool.name());
        found.map(|(_, handler)| *handler)
    }

    /// What the user's `setup` returned.
    pub async fn state(&'static self) -> Result<Arc<AnyState>> {
        #[cfg(feature = "state")]
        return self.handlers.lifecycle.state(&self.settings).await;
        #[cfg(not(feature = "state"))]
        Ok(Arc::new(()))
    }

    /// Runs the user's `teardown`.
    pub async fn close(&'static self) {
        #[cfg(feature = "state")]
        self.handlers.lifecycle.close().await;
    }

    /// Puts the tools into a `tools/list` result exactly as the spec has them: the SDK's types drop
    /// annotations they do not know. The result arrives with its request's cursor.
    pub fn fill_list(&self, result: &mut Value) {
        let cursor = result
            .as_object_mut()
            .and_then(|fields| fields.shift_remove("nextCursor"));
        let tools = match self.handlers.catalog {
            Some(catalog) if cursor.is_some_and(|cursor| cursor == "catalog") => catalog.all(),
            _ => self.manifest.tools.iter().collect(),
        };
        result["tools"] = tools.iter().map(|tool| tool.definition.clone()).collect();
    }
}
