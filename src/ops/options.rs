//! The choices that `new` and `sync` share.

use std::path::PathBuf;

use super::Ui;
use crate::diagnostic::{Diagnostic, Result};
use crate::files;
use crate::generate::Transport;
use crate::hosts::{self, BOB, Host, Machine, Scope};
use crate::project::{Local, Project, hosting};
use crate::spec::check_server_name;

/// Each field is the flag of that name. What is not given stays as the project has it.
#[derive(Clone, Default)]
pub struct Options {
    /// A new name for an existing server.
    pub rename: Option<String>,
    /// True to renew a linked spec's document first.
    pub update: bool,
    pub scope: Option<Scope>,
    /// Added to the project's clients.
    pub clients: Vec<&'static Host>,
    pub config: Option<PathBuf>,
    pub transport: Option<Transport>,
    pub url: Option<String>,
    /// Each is `KEY=VALUE`, or `KEY` for the value in this process's environment.
    pub env: Vec<String>,
    pub release: bool,
    pub ci: bool,
    pub no_lint: bool,
    pub no_build: bool,
    pub no_register: bool,
    pub force: bool,
    pub dry_run: bool,
}

impl Options {
    /// Makes these the project's choices, in memory.
    pub(super) fn apply(
        &self,
        project: &mut Project,
        machine: &Machine,
        ui: &dyn Ui,
    ) -> Result<()> {
        let Project {
            folder,
            settings,
            local,
        } = project;
        if let Some(name) = &self.rename {
            check_server_name(name).map_err(|fault| *fault)?;
            settings.name.clone_from(name);
        }
        if self.scope.is_some_and(|scope| scope != settings.scope) {
            local.configs.clear();
        }
        settings.scope = self.scope.unwrap_or(settings.scope);
        let is_fresh_clone = !settings.generator.is_empty() && Local::is_absent(folder);
        if is_fresh_clone && settings.scope == Scope::Global && !self.clients.is_empty() {
            local.registrations.clear();
            local.clients = hosts::distinct(&self.clients);
        } else if settings.are_clients_local {
            local.clients = hosts::distinct(&[&local.clients[..], &self.clients].concat());
        }
        settings.clients = hosts::distinct(&[&settings.clients[..], &self.clients].concat());
        local.overrule_clients(settings);
        settings.transport = self.transport.unwrap_or(settings.transport);
        settings.release |= self.release;
        match (&self.url, self.transport) {
            (Some(_), Some(Transport::Stdio)) => {
                let fault = Diagnostic::error("a server at `--url` needs the HTTP transport");
                return Err(fault.help("leave out `--transport stdio`").into());
            }
            (Some(url), _) => {
                let url = hosting::parse_url(url)?;
                ui.diagnostics(&hosting::url_warnings(&url));
                settings.url = Some(url.into());
                settings.transport = Transport::Http;
            }
            (None, _) if settings.transport == Transport::Stdio => settings.url = None,
            (None, _) => {}
        }
        if let Some(config) = &self.config {
            let named = if self.clients.is_empty() {
                &settings.clients
            } else {
                &self.clients
            };
            let selection = hosts::Selection {
                clients: named.clone(),
                scope: None,
                config: Some(config.clone()),
            };
            let host = selection.hosts()?.pop().unwrap_or(BOB);
            local.configs.insert(
                host.id.to_owned(),
                files::absolute(&machine.folder.join(config))?,
            );
        }
        Ok(())
    }

    pub(super) fn registers(&self) -> bool {
        !self.no_register && !self.no_build
    }
}
