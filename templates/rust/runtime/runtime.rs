//! What all of a server's calls share.

use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use crate::handler::{Handler, Handlers};
use crate::logs;
use crate::manifest::{Manifest, Tool};
use crate::secrets::Secrets;
use crate::settings::Settings;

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

    pub fn find_handler(&self, tool: &Tool) -> Option<Handler> {
        let found = self
            .handlers
            .tools
            .iter()
            .find(|(name, _)| *name == tool.name());
        found.map(|(_, handler)| *handler)
    }

    /// The tools exactly as the spec has them: the SDK's types drop annotations they do not know.
    pub fn definitions(&self) -> Value {
        self.manifest
            .tools
            .iter()
            .map(|tool| tool.definition.clone())
            .collect()
    }
}
