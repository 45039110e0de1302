//! `remove`, `enable`, `disable` and `set`, and what every edit shares.

use super::selector::Place;
use crate::bob::{Bob, Entry, Scope, Server, ToolList};
use crate::cli::output;
use crate::diagnostic::{Diagnostic, Error, Result, closest, display_name, printable};
use crate::doctor;

#[derive(clap::Args)]
pub struct Edit {
    #[command(flatten)]
    pub place: Place,
    /// Show the change, with secrets masked, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(clap::Args)]
pub struct Remove {
    /// The server
    name: String,
    #[command(flatten)]
    edit: Edit,
}

#[derive(clap::Args)]
pub struct Switch {
    /// The server
    name: String,
    /// Only these tools
    #[arg(value_name = "TOOL")]
    tools: Vec<String>,
    #[command(flatten)]
    edit: Edit,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("setting").required(true).multiple(true))]
#[command(override_usage = "bob-mcp set [OPTIONS] <NAME>")]
pub struct Set {
    /// The server
    name: String,
    /// How long Bob waits for a tool, from 1 to 3600
    #[arg(long, group = "setting", value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=3600))]
    timeout: Option<u32>,
    /// Let Bob call a tool without asking; may be repeated
    #[arg(long, group = "setting", value_name = "TOOL")]
    always_allow: Vec<String>,
    /// Make Bob ask before it calls a tool; may be repeated
    #[arg(long, group = "setting", value_name = "TOOL")]
    no_always_allow: Vec<String>,
    #[command(flatten)]
    edit: Edit,
}

impl Remove {
    pub fn run(self, bob: &Bob) -> Result<()> {
        let server = self.edit.find(bob, &self.name)?;
        let scope = server.file.scope;
        (self.edit).apply(bob, scope, &self.name, "Removed", |_| Ok(None))?;
        let uncovers = scope == Scope::Project
            && self.edit.place.config.is_none()
            && matches!(bob.entry(Scope::Global, None, &self.name), Ok(Some(_)));
        if uncovers && !self.edit.dry_run {
            let detail = format!("the global `{}` is now in effect", self.name);
            output::step("Note", &detail);
        }
        Ok(())
    }
}

impl Switch {
    pub fn run(self, bob: &Bob, on: bool) -> Result<()> {
        let server = self.edit.find(bob, &self.name)?;
        check_tools(bob, &server, ToolList::Disabled, &self.tools, !on)?;
        let verb = if on { "Enabled" } else { "Disabled" };
        self.edit.update(bob, &server, verb, |entry| {
            if self.tools.is_empty() {
                entry.set_disabled(!on);
            }
            for tool in &self.tools {
                entry.set_listed(ToolList::Disabled, tool, !on);
            }
        })?;
        if on && !self.tools.is_empty() && server.entry.is_disabled() {
            let warning = Diagnostic::warning(format!("`{}` itself is disabled", self.name));
            output::diagnostics(&[warning.help("run `bob-mcp enable` with its name alone")]);
        }
        Ok(())
    }
}

impl Set {
    pub fn run(self, bob: &Bob) -> Result<()> {
        let mut allowed = self.always_allow.iter();
        if let Some(tool) = allowed.find(|tool| self.no_always_allow.contains(tool)) {
            let message = format!("`{tool}` is given to `--always-allow` and to its inverse");
            return Err(Diagnostic::error(message).help("keep one").into());
        }
        let server = self.edit.find(bob, &self.name)?;
        let approvals = [(&self.always_allow, true), (&self.no_always_allow, false)];
        for (tools, listed) in approvals {
            check_tools(bob, &server, ToolList::AlwaysAllow, tools, listed)?;
        }
        let unit = bob.timeout_unit();
        let timeout = self.timeout.map(|seconds| seconds * unit.per_second());
        self.edit.update(bob, &server, "Updated", |entry| {
            if let Some(timeout) = timeout {
                entry.set_timeout(timeout.into());
            }
            for (tools, listed) in approvals {
                for tool in tools {
                    entry.set_listed(ToolList::AlwaysAllow, tool, listed);
                }
            }
        })?;
        if let Some(timeout) = timeout {
            let detail = format!("{timeout} {}, the unit of {}", unit.name(), unit.readers());
            output::step("Timeout", &detail);
        }
        Ok(())
    }
}

impl Edit {
    /// Runs the editor, or shows what it would do, and reports each file.
    pub fn apply(
        &self,
        bob: &Bob,
        scope: Scope,
        name: &str,
        verb: &str,
        change: impl FnMut(Option<Entry>) -> Result<Option<Entry>>,
    ) -> Result<()> {
        let config = self.place.config.as_deref();
        let changes = match self.dry_run {
            true => bob.preview(scope, config, name, change)?,
            false => bob.edit(scope, config, name, change)?,
        };
        if changes.is_empty() {
            output::step("Unchanged", &format!("`{name}` is already so"));
        }
        for change in &changes {
            if self.dry_run {
                output::result(&printable(&change.diff()))?;
            } else {
                let file = display_name(&change.file.path);
                output::step(verb, &format!("`{name}` in {file}"));
            }
            output::diagnostics(change.file.beyond_json().as_slice());
        }
        Ok(())
    }

    /// The server, if it is in a file that edits go to.
    fn find(&self, bob: &Bob, name: &str) -> Result<Server> {
        let server = self.place.find(bob, name)?;
        let files = bob.files(server.file.scope, None);
        if self.place.config.is_some() || files?.contains(&server.file.path) {
            return Ok(server);
        }
        let message = format!("`{name}` is only in a file that the installed Bob does not read");
        Err(Diagnostic::error(message)
            .at(server.locate(""))
            .without_snippet()
            .help("to edit that file all the same, name it with `--config`")
            .into())
    }

    fn update(
        &self,
        bob: &Bob,
        server: &Server,
        verb: &str,
        update: impl Fn(&mut Entry),
    ) -> Result<()> {
        // What is there could not be kept.
        let is_list = |key: &str| {
            [ToolList::AlwaysAllow, ToolList::Disabled]
                .map(ToolList::key)
                .contains(&key)
        };
        let faults = doctor::malformed(server, is_list);
        if !faults.is_empty() {
            return Err(Error(faults));
        }
        self.apply(bob, server.file.scope, &server.name, verb, |mut entry| {
            entry.iter_mut().for_each(&update);
            Ok(entry)
        })
    }
}

/// Catches a misspelt name. One that is on the list can always come off it.
fn check_tools(
    bob: &Bob,
    server: &Server,
    list: ToolList,
    tools: &[String],
    listed: bool,
) -> Result<()> {
    let on_list = || server.entry.tools(list);
    let known = (!tools.is_empty())
        .then(|| doctor::known_tools(bob, server))
        .flatten();
    for tool in tools.iter().filter(|tool| !on_list().any(|it| it == *tool)) {
        if tool.trim().is_empty() || known.as_ref().is_some_and(|known| !known.contains(tool)) {
            let message = format!("`{}` has no tool `{tool}`", server.name);
            let known = known.iter().flatten().map(String::as_str);
            return Err(Diagnostic::error(message).suggest(tool, known).into());
        }
        if !listed && known.is_none() && closest(tool, on_list()).is_some() {
            let message = format!("`{tool}` is not in `{}`", list.key());
            return Err(Diagnostic::error(message).suggest(tool, on_list()).into());
        }
    }
    Ok(())
}
