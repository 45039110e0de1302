//! `remove`, `enable`, `disable` and `set`, and what every edit shares.

use super::selector::Place;
use crate::cli::output;
use crate::cli::terminal::Terminal;
use crate::diagnostic::Result;
use crate::hosts::{Change, Machine};
use crate::ops::config::{self, Request, Settings};
use crate::text::printable;

#[derive(clap::Args)]
pub struct Edit {
    /// The server's name
    name: String,
    #[command(flatten)]
    place: Place,
    /// Show the change, with secrets masked, and write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub struct Switch {
    #[command(flatten)]
    edit: Edit,
    /// Only these tools; `*` stands for any text
    #[arg(value_name = "TOOL")]
    tools: Vec<String>,
    /// Start the server to learn its tools, if it is no project of yours
    #[arg(long, requires = "tools")]
    connect: bool,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("setting").required(true).multiple(true))]
#[command(override_usage = "bob-mcp set [OPTIONS] <NAME>")]
pub struct Set {
    /// How long the client waits for a tool, from 1 to 3600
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

impl Edit {
    /// Runs a job on the entry, and prints the diff of a dry run.
    pub fn run(&self, job: impl FnOnce(&Request) -> Result<Vec<Change>>) -> Result<()> {
        let changes = job(&Request {
            name: self.name.clone(),
            selection: self.place.selection(),
            dry_run: self.dry_run,
        })?;
        let diffs: String = changes
            .iter()
            .filter(|_| self.dry_run)
            .map(Change::diff)
            .collect();
        output::result(&printable(&diffs))
    }

    pub fn remove(&self, machine: &Machine) -> Result<()> {
        self.run(|request| config::remove(machine, request, &Terminal))
    }
}

impl Switch {
    pub fn run(&self, machine: &Machine, on: bool) -> Result<()> {
        self.edit.run(|request| {
            config::switch(machine, request, &self.tools, on, self.connect, &Terminal)
        })
    }
}

impl Set {
    pub fn run(self, machine: &Machine) -> Result<()> {
        let settings = Settings {
            timeout_seconds: self.timeout,
            approve: self.always_allow,
            unapprove: self.no_always_allow,
        };
        self.edit
            .run(|request| config::set(machine, request, &settings, &Terminal))
    }
}
