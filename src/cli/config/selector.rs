//! Picks a server from the command line, and starts it.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use crate::bob::{self, Bob, Entry, Scope, Server, Standing, secrets};
use crate::cli::output;
use crate::client::{Client, Endpoint, Listing, Process, Route};
use crate::diagnostic::{Diagnostic, Result, display_name, printable};
use crate::doctor;

/// Which of Bob's configs a command looks at.
#[derive(clap::Args)]
pub struct Place {
    /// Use only Bob's global config, or only the project's
    #[arg(long)]
    pub scope: Option<Scope>,
    /// Use this file in place of Bob's configs
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// A running server: a registered one, one at a URL, or a command.
#[derive(clap::Args)]
#[command(next_help_heading = "A running server")]
pub struct Selector {
    /// A server in Bob's config, started as Bob would
    #[arg(long, value_name = "NAME", conflicts_with_all = ["url", "command"])]
    server: Option<String>,
    /// A Streamable HTTP server
    #[arg(long, conflicts_with = "command")]
    url: Option<String>,
    /// A header for --url, as "Name: value"; may be repeated
    #[arg(long, requires = "url")]
    header: Vec<String>,
    /// Seconds to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    place: Place,
    /// The command that starts a stdio server
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Selector {
    /// Starts the server and lists its tools. `None` when the command line names no server.
    /// Of the values that the server was given, those that `is_masked` picks are masked.
    pub fn list(&self, is_masked: fn(&str) -> bool) -> Result<Option<Listing>> {
        let Some(endpoint) = self.endpoint()? else {
            return Ok(None);
        };
        let mut client = Client::connect(&endpoint, self.timeout)?;
        let own_name = client.greeting["serverInfo"]["name"].as_str();
        let name = self.server.as_deref().or(own_name).unwrap_or("server");
        let mut listing = Listing {
            name: name.to_owned(),
            tools: client.list_tools()?,
            greeting: client.greeting.take(),
        };
        output::diagnostics(listing.mask(&endpoint.secrets.only(is_masked)).as_slice());
        Ok(Some(listing))
    }

    fn endpoint(&self) -> Result<Option<Endpoint>> {
        let here = PathBuf::from(".");
        if let Some(name) = &self.server {
            let bob = Bob::locate()?;
            let server = self.place.find(&bob, name)?;
            self.place.endpoint(&bob, &server).map(Some)
        } else if let Some(url) = &self.url {
            bob::launch(&Entry::http(url, &headers(&self.header)?), &here).map(Some)
        } else {
            // The user's own command runs as it would in their shell.
            Ok(self.command.split_first().map(|(command, args)| Endpoint {
                route: Route::Stdio(Process {
                    command: command.clone(),
                    args: args.to_vec(),
                    cwd: env::current_dir().unwrap_or(here),
                    env: env::vars_os().collect(),
                }),
                secrets: secrets::of_command(&self.command, env::vars_os()),
            }))
        }
    }
}

impl Place {
    pub fn servers(&self, bob: &Bob) -> Result<Vec<Server>> {
        bob.servers(self.scope, self.config.as_deref())
    }

    /// The entry of that name that is in effect, or else one that Bob does not read.
    pub fn find(&self, bob: &Bob, name: &str) -> Result<Server> {
        let servers = self.servers(bob)?;
        let named = servers.iter().filter(|server| server.name == name);
        let best = named.min_by_key(|server| server.standing != Standing::InEffect);
        best.cloned().ok_or_else(|| {
            let place = match (&self.config, self.scope) {
                (Some(config), _) => display_name(config),
                (None, Some(scope)) => format!("Bob's {} config", scope.name()),
                (None, None) => "Bob's config".to_owned(),
            };
            Diagnostic::error(format!("there is no server `{name}` in {place}"))
                .help("`bob-mcp list` shows the servers, and `bob-mcp add` registers one")
                .suggest(name, servers.iter().map(|server| server.name.as_str()))
                .into()
        })
    }

    /// What Bob would start for a server, once the user has agreed to it.
    pub fn endpoint(&self, bob: &Bob, server: &Server) -> Result<Endpoint> {
        let endpoint = doctor::endpoint(bob, server)?;
        self.confirm(server)?;
        Ok(endpoint)
    }

    /// A project's config may have come with a clone. Its command could be anything, and its
    /// URL could be sent any variable of the environment.
    pub fn confirm(&self, server: &Server) -> Result<()> {
        if server.file.scope == Scope::Global || self.scope == Some(Scope::Project) {
            return Ok(());
        }
        let (name, file) = (&server.name, display_name(&server.file.path));
        let shown = describe(&server.entry);
        if output::can_prompt() {
            output::step("Project", &format!("{file} defines `{name}` as {shown}"));
            let question = format!("Start `{}`?", printable(name));
            let answer = inquire::Confirm::new(&question)
                .with_default(false)
                .prompt();
            if answer.unwrap_or(false) {
                return Ok(());
            }
        }
        Err(Diagnostic::error(format!(
            "`{name}` comes from the project and was not started"
        ))
        .at(server.locate(""))
        .without_snippet()
        .help(format!(
            "it is {shown}\nif you trust that, add `--scope project`"
        ))
        .into())
    }
}

/// What an entry starts or calls, and the names of what it passes.
fn describe(entry: &Entry) -> String {
    let shown = secrets::masked(entry);
    let passed = shown.env().chain(shown.headers());
    let passed: Vec<_> = passed.map(|(name, it)| format!("{name}={it}")).collect();
    let mut text = format!("`{}`", target(&shown));
    if !passed.is_empty() {
        text += &format!(" with {}", passed.join(", "));
    }
    if shown != *entry {
        text += " (the file shows what *** hides)";
    }
    text
}

/// An entry's command line or URL.
pub fn target(entry: &Entry) -> String {
    let quoted = |word: &str| match word.is_empty() || word.contains(char::is_whitespace) {
        true => json!(word).to_string(),
        false => word.to_owned(),
    };
    let words: Vec<_> = match entry.transport() {
        Some(bob::Transport::Stdio) => entry.command().into_iter().chain(entry.args()).collect(),
        _ => entry.url().into_iter().collect(),
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// Parsed here and not by clap, whose errors would repeat a secret value.
pub fn headers(given: &[String]) -> Result<Vec<(String, String)>> {
    let parse = |header: &String| {
        let (name, value) = header.split_once([':', '=']).ok_or_else(|| {
            Diagnostic::error("a `--header` has no `:`").help(r#"write it as "Name: value""#)
        })?;
        Ok((name.trim().to_owned(), value.trim().to_owned()))
    };
    given.iter().map(parse).collect()
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    const LONGEST: f64 = 86_400.0;
    (text.parse().ok())
        .filter(|seconds| (0.001..=LONGEST).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("expected a number of seconds, above 0 and up to {LONGEST}"))
}
