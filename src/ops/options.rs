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
    /// True to keep `clients` on this machine, and out of every shared file.
    pub local: bool,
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
        self.choose_clients(project);
        let Project {
            settings, local, ..
        } = project;
        if let Some(name) = &self.rename {
            check_server_name(name).map_err(|fault| *fault)?;
            settings.name.clone_from(name);
        }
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

    fn choose_clients(
        &self,
        Project {
            folder,
            settings,
            local,
        }: &mut Project,
    ) {
        let old_scope = settings.scope;
        if self.scope == Some(Scope::Project)
            && let Some(shared) = settings.shared.take()
        {
            (settings.scope, settings.clients) = shared;
            local.clients.clear();
        }
        let scope = self.scope.unwrap_or(settings.scope);
        let is_fresh_clone = !settings.generator.is_empty() && Local::is_absent(folder);
        let is_colleagues_choice =
            is_fresh_clone && self.scope != Some(Scope::Project) && !self.clients.is_empty();
        if self.local || is_colleagues_choice || settings.shared.is_some() {
            let mut kept = settings.clients.clone();
            if is_fresh_clone || settings.scope == Scope::Project {
                // These are the team's entries, which stay as they are.
                kept.clear();
                local.registrations.clear();
            }
            local.clients = hosts::distinct(&[&kept[..], &self.clients].concat());
            local.overrule_clients(settings);
        } else {
            settings.scope = scope;
            settings.clients = hosts::distinct(&[&settings.clients[..], &self.clients].concat());
        }
        if settings.scope != old_scope {
            local.configs.clear();
        }
    }

    pub(super) fn registers(&self) -> bool {
        !self.no_register && !self.no_build
    }
}
