//! `new` and `sync`: from a spec to a built, connected and registered server.

mod new;
mod pipeline;
mod summary;
mod sync;
mod variables;
mod wizard;

use std::path::PathBuf;

use super::{Format, Outcome, output};
use crate::bob::Scope;
use crate::diagnostic::{Diagnostic, Result};
use crate::generate::Transport;
use crate::project::{self, Project, hosting};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Lint a spec, then generate, build, connect and register a server
    #[command(after_help = "Examples:\n  bob-mcp new hello\n  \
        bob-mcp new --spec gists.yaml --lang rust --env GITHUB_TOKEN")]
    New(new::Args),
    /// Do the same again after the spec or a handler changed
    #[command(
        after_help = "Examples:\n  bob-mcp sync\n  bob-mcp sync .bob/mcp-servers/gists --check"
    )]
    Sync(sync::Args),
}

/// The flags that both commands take.
#[derive(clap::Args)]
struct Flags {
    /// Register for every project, or for this one [default: global]
    #[arg(long, ignore_case = true)]
    scope: Option<Scope>,
    /// Register in this config file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Serve over stdio alone, or over Streamable HTTP too [default: stdio]
    #[arg(long, ignore_case = true)]
    transport: Option<Transport>,
    /// Where the HTTP server is hosted; Bob then calls it there, and starts nothing
    #[arg(long)]
    url: Option<String>,
    /// Store a variable in the project's .env; KEY alone takes it from the environment
    #[arg(long, value_name = "KEY=VALUE")]
    env: Vec<String>,
    /// Optimise a Rust server, at the cost of a slower build
    #[arg(long)]
    release: bool,
    /// Skip the quality gate, and refuse only what cannot be served
    #[arg(long)]
    no_lint: bool,
    /// Only write the project; implies --no-register
    #[arg(long)]
    no_build: bool,
    /// Leave Bob's config alone
    #[arg(long)]
    no_register: bool,
    /// Replace an entry, a spec or a generated file that is in the way; never a handler
    #[arg(long)]
    force: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Flags {
    /// Makes the given flags the project's choices. The others stay as they were.
    fn choose(&self, project: &mut Project) -> Result<()> {
        let settings = &mut project.settings;
        if self.scope.is_some_and(|scope| scope != settings.scope) {
            project.local.config = None;
        }
        settings.scope = self.scope.unwrap_or(settings.scope);
        settings.transport = self.transport.unwrap_or(settings.transport);
        let registered = &mut project.local.registered_url;
        *registered = registered.take().or_else(|| settings.url.clone());
        match (&self.url, self.transport) {
            (Some(_), Some(Transport::Stdio)) => {
                let fault = Diagnostic::error("a server at `--url` needs the HTTP transport");
                return Err(fault.help("leave out `--transport stdio`").into());
            }
            (Some(url), _) => {
                let url = hosting::parse_url(url)?;
                output::diagnostics(&hosting::url_warnings(&url));
                settings.url = Some(url.into());
                settings.transport = Transport::Http;
            }
            (None, _) if settings.transport == Transport::Stdio => settings.url = None,
            (None, _) => {}
        }
        settings.release |= self.release;
        if let Some(config) = &self.config {
            project.local.config = Some(project::absolute(config)?);
        }
        Ok(())
    }

    fn registers(&self) -> bool {
        !self.no_register && !self.no_build
    }
}

pub fn run(command: Command) -> Result<Outcome> {
    match command {
        Command::New(args) => new::run(args),
        Command::Sync(args) => sync::run(&args),
    }
}
