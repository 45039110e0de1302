//! `add`: registers a server that already exists.

use super::change::Edit;
use super::selector::{client, remote};
use crate::cli::terminal::Terminal;
use crate::client::{header_map, parse_url};
use crate::diagnostic::{Diagnostic, Result};
use crate::hosts::{Host, Launch, Machine, Notation, Part, Template, Transport, placeholders};
use crate::ops::config::{self, Source};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("server").required(true).args(["url", "command", "from"]),
    mut_arg("scope", |scope| scope.help("The global config (the default), or the project's")),
    override_usage = "bob-mcp add [OPTIONS] <NAME> -- <COMMAND>...
       bob-mcp add [OPTIONS] <NAME> --url <URL>
       bob-mcp add [OPTIONS] <NAME> --from <CLIENT>",
)]
pub struct Add {
    #[command(flatten)]
    edit: Edit,
    /// Copy the entry of that name from this client, into the same scope
    #[arg(long, value_name = "CLIENT", ignore_case = true, value_parser = client())]
    #[arg(conflicts_with_all = ["sse", "header", "env"])]
    from: Option<&'static Host>,
    /// The address of a Streamable HTTP server
    #[arg(long)]
    url: Option<String>,
    /// The server at --url speaks the deprecated SSE transport
    #[arg(long, conflicts_with = "command")]
    sse: bool,
    /// A header for --url, as "Name: value"; may be repeated
    #[arg(long, conflicts_with = "command")]
    header: Vec<String>,
    /// A variable for the command; KEY alone passes on the client's own
    #[arg(long, value_name = "KEY[=VALUE]", conflicts_with = "url")]
    env: Vec<String>,
    /// Replace an entry of that name
    #[arg(long)]
    force: bool,
    /// The command that starts a stdio server
    #[arg(last = true)]
    command: Vec<String>,
}

impl Add {
    pub fn run(&self, machine: &Machine) -> Result<()> {
        let source = match self.from {
            Some(host) => Source::Copied(host),
            None => Source::Given(self.launch()?),
        };
        self.edit
            .run(|request| config::add(machine, request, &source, self.force, &Terminal))
    }

    fn launch(&self) -> Result<Launch> {
        let parse = |text: &String| Notation::Bob.parse(text);
        if let Some((command, args)) = self.command.split_first() {
            if command.trim().is_empty() {
                let fault = Diagnostic::error("the command is empty");
                return Err(fault
                    .help("give the program and its arguments after `--`")
                    .into());
            }
            return Ok(Launch {
                args: args.iter().map(parse).collect(),
                values: self
                    .env
                    .iter()
                    .map(|it| variable(it))
                    .collect::<Result<_>>()?,
                ..Launch::new(Transport::Stdio, parse(command))
            });
        }
        let url = self.url.as_deref().unwrap_or_default();
        if placeholders(url).next().is_none() {
            parse_url(url)?;
        }
        let transport = if self.sse {
            Transport::Sse
        } else {
            Transport::StreamableHttp
        };
        let launch = remote(transport, url, &self.header)?;
        header_map(&Vec::from_iter(
            launch
                .values
                .iter()
                .map(|(name, it)| (name.clone(), it.to_string())),
        ))?;
        Ok(launch)
    }
}

fn variable(given: &str) -> Result<(String, Template)> {
    let (name, value) = match given.split_once('=') {
        Some((name, value)) => (name, Notation::Bob.parse(value)),
        None => (given, Template(vec![Part::env(given)])),
    };
    if name.is_empty() || !(name.chars()).all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) {
        return Err(
            Diagnostic::error("an `--env` does not start with a variable's name")
                .help("write it as KEY=VALUE, or KEY to pass on the client's own")
                .into(),
        );
    }
    Ok((name.to_owned(), value))
}
