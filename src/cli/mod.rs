//! The command line. Only this module prints and prompts.

mod config;
mod import;
mod lint;
mod listener;
mod output;
mod project;
mod skill;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::diagnostic::Result;

/// Generates, lints and registers MCP servers for IBM Bob
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "Example:\n  bob-mcp new hello"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Project(project::Command),
    #[command(flatten)]
    Lint(lint::Command),
    #[command(flatten)]
    Import(import::Command),
    #[command(flatten)]
    Config(config::Command),
    /// Install a skill that teaches Bob to build servers with bob-mcp
    #[command(after_help = "Example:\n  bob-mcp skill --scope project")]
    Skill(skill::Args),
    /// Print the spec's JSON Schema, for editors
    #[command(after_help = "Example:\n  bob-mcp schema > mcp-tools.schema.json")]
    Schema,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  bob-mcp completions bash > ~/.bob-mcp.bash")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

/// How a job that could be done came out. One that could not is an `Err`, and status 2.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    /// Status 0.
    Clean,
    /// Status 1: findings, drift or a failed tool call.
    Findings,
}

/// The formats of a command whose report is not a list of findings.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            output::diagnostics(&error.0);
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<Outcome> {
    match command {
        Command::Project(command) => project::run(command),
        Command::Lint(command) => lint::run(command),
        Command::Import(command) => import::run(command),
        Command::Config(command) => config::run(command),
        Command::Skill(args) => skill::run(&args),
        Command::Schema => output::result(crate::spec::JSON_SCHEMA).map(|()| Outcome::Clean),
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "bob-mcp", &mut script);
    output::result(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Clean)
}
