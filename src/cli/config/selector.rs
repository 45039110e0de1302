//! The flags that pick configs, clients and servers.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::terminal::Terminal;
use crate::client::Listing;
use crate::diagnostic::{Diagnostic, Result};
use crate::hosts::{self, BOB, Host, Launch, Machine, Notation, Scope, Selection, Transport};
use crate::ops::config::{self, Running};

/// Which configs a command looks at.
#[derive(clap::Args)]
pub struct Place {
    /// Use this client's configs; may be repeated [default: bob]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = client())]
    client: Vec<&'static Host>,
    #[command(flatten)]
    files: Files,
}

/// The same, for a command that can look at every client.
#[derive(clap::Args)]
pub struct AnyPlace {
    /// Use this client's configs; may be repeated [default: bob]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(ids().chain(["all"])).map(|id| hosts::named(&id).map_or(hosts::ALL.to_vec(), |host| vec![host])))]
    client: Vec<Hosts>,
    #[command(flatten)]
    files: Files,
}

type Hosts = Vec<&'static Host>;

#[derive(clap::Args)]
struct Files {
    /// Use only the global config, or only the project's
    #[arg(long, ignore_case = true)]
    scope: Option<Scope>,
    /// Use this file in place of the client's configs
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// A running server: a registered one, one at a URL, or a command.
#[derive(clap::Args)]
#[command(next_help_heading = "A running server")]
pub struct Selector {
    /// A registered server, started as its client would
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
    /// The names given with `--client`.
    pub fn clients(&self) -> impl Iterator<Item = &'static str> {
        self.place.client.iter().map(|host| host.id)
    }

    /// Starts the server and lists its tools. `None` when the command line names no server.
    /// Of the values that the server was given, those that `is_masked` picks are masked.
    pub fn list(&self, is_masked: fn(&str) -> bool) -> Result<Option<Listing>> {
        let server = match (&self.server, &self.url, self.command.split_first()) {
            (Some(name), ..) => {
                Running::Registered(Machine::locate()?, self.place.selection(), name.clone())
            }
            (_, Some(url), _) => {
                Running::Remote(remote(Transport::StreamableHttp, url, &self.header)?)
            }
            (.., Some((command, args))) => Running::Command(command.clone(), args.to_vec()),
            _ => return Ok(None),
        };
        config::list_tools(&server, self.timeout, is_masked, &Terminal).map(Some)
    }
}

impl Place {
    pub fn selection(&self) -> Selection {
        self.files.of(self.client.clone())
    }
}

impl AnyPlace {
    pub fn selection(&self) -> Selection {
        self.files.of(self.client.concat())
    }
}

impl Files {
    fn of(&self, clients: Hosts) -> Selection {
        Selection {
            clients,
            scope: self.scope,
            config: self.config.clone(),
        }
    }
}

fn ids() -> impl Iterator<Item = &'static str> {
    hosts::ALL.into_iter().map(|host| host.id)
}

pub fn client() -> impl TypedValueParser<Value = &'static Host> {
    PossibleValuesParser::new(ids()).map(|id| hosts::named(&id).unwrap_or(BOB))
}

/// Headers are parsed here and not by clap, whose errors would repeat a secret value.
pub fn remote(transport: Transport, url: &str, headers: &[String]) -> Result<Launch> {
    let mut launch = Launch::new(transport, Notation::Bob.parse(url));
    for header in headers {
        let (name, value) = header.split_once([':', '=']).ok_or_else(|| {
            Diagnostic::error("a `--header` has no `:`").help(r#"write it as "Name: value""#)
        })?;
        launch
            .values
            .push((name.trim().to_owned(), Notation::Bob.parse(value.trim())));
    }
    Ok(launch)
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    const LONGEST: f64 = 86_400.0;
    (text.parse().ok())
        .filter(|seconds| (0.001..=LONGEST).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("expected a number of seconds, above 0 and up to {LONGEST}"))
}
