//! `add`: registers a server that already exists.

use std::env;
use std::path::{Path, PathBuf};

use super::change::Edit;
use super::selector::headers;
use crate::bob::{self, Bob, Entry, Scope, secrets};
use crate::cli::output;
use crate::client::Remote;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::doctor;

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("server").required(true).args(["url", "command"]),
    mut_arg("scope", |scope| scope.help("Bob's global config (the default), or the project's")),
    override_usage = "bob-mcp add [OPTIONS] <NAME> -- <COMMAND>...
       bob-mcp add [OPTIONS] <NAME> --url <URL>",
)]
pub struct Add {
    /// The name that Bob shows
    name: String,
    /// The address of a Streamable HTTP server
    #[arg(long)]
    url: Option<String>,
    /// The server at --url speaks the deprecated SSE transport
    #[arg(long, conflicts_with = "command")]
    sse: bool,
    /// A header for --url, as "Name: value"; may be repeated
    #[arg(long, conflicts_with = "command")]
    header: Vec<String>,
    /// A variable for the command; KEY alone passes on Bob's own
    #[arg(long, value_name = "KEY[=VALUE]", conflicts_with = "url")]
    env: Vec<String>,
    /// Replace an entry of that name
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    edit: Edit,
    /// The command that starts a stdio server
    #[arg(last = true)]
    command: Vec<String>,
}

impl Add {
    pub fn run(self, bob: &Bob) -> Result<()> {
        let name = &self.name;
        if name.trim().is_empty() || name.contains(char::is_control) {
            return Err(Diagnostic::error(format!("`{name}` cannot name a server"))
                .help("use letters, digits, `-` and `_`")
                .into());
        }
        let config = self.edit.place.config.as_deref();
        let of_config = config.map(|config| bob.scope_of(config));
        // Whatever `--scope` says, a file in a project's `.bob` is shared.
        let scope = (of_config.filter(|&scope| scope == Scope::Project))
            .or(self.edit.place.scope)
            .unwrap_or_default();
        let mut entry = self.entry()?;
        if doctor::needs_cwd(&entry) {
            let workspace = bob.workspace_of(&bob.files(scope, config)?[0]);
            entry.set_cwd(&current_folder(scope, &workspace)?);
        }
        if scope == Scope::Project {
            refuse_credentials(&entry)?;
        }
        self.edit
            .apply(bob, scope, name, "Added", |old| match old {
                Some(old) if old != entry && !self.force => Err(Diagnostic::error(format!(
                    "there is already a server `{name}`"
                ))
                .help("choose another name, or replace it with `--force`")
                .into()),
                _ => Ok(Some(entry.clone())),
            })?;
        let written = bob.servers(Some(scope), config).unwrap_or_default();
        if let Some(server) = written
            .iter()
            .find(|it| it.name == *name && !self.edit.dry_run)
        {
            output::diagnostics(&doctor::advice(bob, server));
        }
        let in_project = bob.entry(Scope::Project, None, name).unwrap_or_default();
        if scope == Scope::Global && config.is_none() && in_project.is_some() {
            output::step("Note", &format!("this project's own `{name}` shadows it"));
        }
        Ok(())
    }

    fn entry(&self) -> Result<Entry> {
        if let Some((command, args)) = self.command.split_first() {
            if command.trim().is_empty() {
                return Err(Diagnostic::error("the command is empty")
                    .help("give the program and its arguments after `--`")
                    .into());
            }
            let env: Vec<_> = self
                .env
                .iter()
                .map(|it| variable(it))
                .collect::<Result<_>>()?;
            return Ok(Entry::stdio(command, args, &env));
        }
        let remote = Remote {
            url: self.url.clone().unwrap_or_default(),
            headers: headers(&self.header)?,
        };
        if bob::references(&remote.url).next().is_none() {
            remote.parse_url()?;
        }
        remote.parse_headers()?;
        let entry = if self.sse { Entry::sse } else { Entry::http };
        Ok(entry(&remote.url, &remote.headers))
    }
}

fn variable(given: &str) -> Result<(String, String)> {
    let passed_on = || (given, format!("${{env:{given}}}"));
    let (name, value) = (given.split_once('=')).map_or_else(passed_on, |(k, v)| (k, v.to_owned()));
    if name.is_empty() || !(name.chars()).all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) {
        return Err(
            Diagnostic::error("an `--env` does not start with a variable's name")
                .help("write it as KEY=VALUE, or KEY to pass on Bob's own")
                .into(),
        );
    }
    Ok((name.to_owned(), value))
}

/// The `cwd` that makes the paths of the command line mean in Bob what they mean here.
fn current_folder(scope: Scope, workspace: &Path) -> Result<String> {
    let here: PathBuf =
        env::current_dir().map_err(|error| Diagnostic::io("open", Path::new("."), &error))?;
    Ok(match scope {
        Scope::Project => bob::workspace_path(&here, workspace),
        Scope::Global => None,
    }
    .unwrap_or_else(|| here.to_string_lossy().into_owned()))
}

fn refuse_credentials(entry: &Entry) -> Result<()> {
    let refuse = |literal: secrets::Literal| {
        Diagnostic::error("a credential cannot go into the project's config, which is shared")
            .help(format!("{}; or use `--scope global`", literal.advice()))
    };
    let refusals: Vec<_> = secrets::literals(entry).into_iter().map(refuse).collect();
    if refusals.is_empty() {
        Ok(())
    } else {
        Err(Error(refusals))
    }
}
