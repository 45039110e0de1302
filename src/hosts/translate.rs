//! Turns a launch into a client's entry, an entry back into a launch, and either into an endpoint.

use std::env;
use std::path::Path;

use serde_json::{Value, json};

use super::entry::Entry;
use super::host::{Forwarding, Host};
use super::launch::{Launch, Transport};
use super::variables::{Notation, Part, Template};
use crate::client::{self, Endpoint, Process, Remote, Route};
use crate::diagnostic::{Diagnostic, Result};

const AUTHORIZATION: &str = "Authorization";
const BEARER: &str = "Bearer ";

impl Host {
    /// Fails on anything that the client lacks, or would read as something else.
    pub fn entry(&'static self, launch: &Launch) -> Result<Entry> {
        let kind = self.type_of(launch.transport).ok_or_else(|| {
            let transport = launch.transport.name();
            Diagnostic::error(format!(
                "the config of {self} cannot hold a {transport} server"
            ))
            .help("give it a command that serves stdio, or leave this client out")
        })?;
        let write = |place: &str, template: &Template| self.write(place, template, launch);
        let mut entry = Entry::new(self, &Value::Null);
        if !kind.is_empty() {
            entry.set("type", json!(kind));
        }
        let values_key = if launch.transport == Transport::Stdio {
            let words = [&launch.target].into_iter().chain(&launch.args);
            entry.set_words(
                &words
                    .map(|it| write("the command", it))
                    .collect::<Result<Vec<_>>>()?,
            );
            self.env_key
        } else {
            entry.set(self.url_keys[0], json!(write("the URL", &launch.target)?));
            self.headers_key
        };
        for (name, value) in &launch.values {
            if !(self.forwarding).is_some_and(|it| forward(it, &mut entry, name, value)) {
                entry.set_pair(values_key, name, &write(&format!("`{name}`"), value)?);
            }
        }
        match &launch.cwd {
            Some(cwd) if self.has_cwd => entry.set("cwd", json!(write("`cwd`", cwd)?)),
            Some(cwd) if cwd.0 != [Part::Workspace] || !self.starts_in_workspace => {
                let fault = self.lacks("a working folder");
                return Err(fault
                    .help("give the command whole paths, so that it needs none")
                    .into());
            }
            _ => {}
        }
        Ok(entry)
    }

    /// No message shows literal text, which may be a secret.
    fn write(&self, place: &str, template: &Template, launch: &Launch) -> Result<String> {
        // A client that starts the server in the workspace needs no variable for it.
        let is_in_workspace = self.starts_in_workspace
            && (launch.cwd.as_ref())
                .is_none_or(|cwd| cwd == template || cwd.0 == [Part::Workspace]);
        let write = |part: &Part| {
            let here = (*part == Part::Workspace && is_in_workspace).then(|| ".".to_owned());
            self.notation.write(part).or(here).ok_or_else(|| {
                let (message, help) = match part {
                    Part::Literal(_) => (
                        format!("{self} would take part of {place} for a variable"),
                        "put that text in a variable, and refer to it as `${env:NAME}`",
                    ),
                    Part::Env { default: Some(_), .. } if self.notation != Notation::Plain => (
                        format!("{self} has no defaults for variables, as `{part}` has in {place}"),
                        "set the variable, and leave the default out",
                    ),
                    Part::Env { .. } if self.forwarding.is_some() => (
                        format!("{self} cannot fill in `{part}` in {place}"),
                        "it passes on only a whole variable under its own name, or as a whole header",
                    ),
                    _ => (
                        format!("{self} cannot fill in `{part}` in {place}"),
                        "give the value itself, or leave this client out",
                    ),
                };
                Diagnostic::error(message).help(help).into()
            })
        };
        template.0.iter().map(write).collect()
    }
}

/// Writes a value that is just a variable into the client's field for that. False if it is not.
fn forward(keys: Forwarding, entry: &mut Entry, key: &str, value: &Template) -> bool {
    let is_header = entry.url().is_some();
    match value.0.as_slice() {
        [
            Part::Env {
                default: Some(default),
                ..
            },
        ] if !default.is_empty() => return false,
        [Part::Env { name, .. }] if is_header => entry.set_pair(keys.headers_key, key, name),
        [Part::Env { name, .. }] if name == key => {
            let names: Vec<_> = entry.list(keys.env_key).chain([key]).collect();
            entry.set(keys.env_key, json!(names));
        }
        [Part::Literal(scheme), Part::Env { name, .. }]
            if is_header
                && key.eq_ignore_ascii_case(AUTHORIZATION)
                && scheme.eq_ignore_ascii_case(BEARER) =>
        {
            entry.set(keys.token_key, json!(name));
        }
        _ => return false,
    }
    true
}

impl Entry {
    pub fn launch(&self) -> Result<Launch> {
        if let Some((key, needed)) = self.mistyped_fields().next() {
            let fault = Diagnostic::error(format!("the entry's `{key}` is not {needed}"));
            return Err(fault.help("run `bob-mcp doctor` to see where").into());
        }
        let transport = self.transport().ok_or_else(|| {
            Diagnostic::error("the entry has no `command` and no `url`")
                .help("give it one, or remove it")
        })?;
        let parse = |text: &str| self.host.notation.parse(text);
        let written = |(name, value): (&str, &str)| (name.to_owned(), parse(value));
        let named =
            |name: &str, variable: &str| (name.to_owned(), Template(vec![Part::env(variable)]));
        let forwarding = self.host.forwarding.iter();
        if transport == Transport::Stdio {
            let passed = forwarding.flat_map(|keys| self.list(keys.env_key));
            let mut words = self.words().into_iter().map(parse);
            return Ok(Launch {
                transport,
                target: words.next().unwrap_or_default(),
                args: words.collect(),
                cwd: self.cwd().map(parse),
                values: passed
                    .map(|name| named(name, name))
                    .chain(self.env().map(written))
                    .collect(),
            });
        }
        let mut launch = Launch::new(transport, parse(self.url().unwrap_or_default()));
        launch.values.extend(self.headers().map(written));
        for keys in forwarding {
            launch.values.extend(
                self.pairs(keys.headers_key)
                    .map(|(name, it)| named(name, it)),
            );
            let token = self.text(keys.token_key);
            let token =
                token.map(|name| Template(vec![Part::Literal(BEARER.into()), Part::env(name)]));
            launch
                .values
                .extend(token.map(|it| (AUTHORIZATION.to_owned(), it)));
        }
        Ok(launch)
    }

    /// What the client would start or call.
    pub fn endpoint(&self, workspace: &Path) -> Result<Endpoint> {
        let launch = self.launch()?;
        Ok(Endpoint {
            route: launch.route(self.host, workspace),
            secrets: launch.secrets(workspace),
        })
    }
}

impl Launch {
    /// Unless the client is known to do better, a server with no `cwd` starts in the root folder.
    pub fn route(&self, host: &Host, workspace: &Path) -> Route {
        let expand = |template: &Template| template.expand(workspace);
        let values = self
            .values
            .iter()
            .map(|(name, value)| (name.clone(), expand(value)));
        let remote = || Remote {
            url: expand(&self.target),
            headers: values.clone().collect(),
        };
        match self.transport {
            Transport::StreamableHttp => Route::Http(remote()),
            Transport::Sse => Route::Sse(remote()),
            Transport::Stdio => {
                let mut env = match host.passes_environment {
                    true => env::vars_os().collect(),
                    false => client::bare_environment(),
                };
                env.extend(values.map(|(name, value)| (name.into(), value.into())));
                Route::Stdio(Process {
                    command: expand(&self.target).into(),
                    args: self.args.iter().map(|arg| expand(arg).into()).collect(),
                    cwd: match &self.cwd {
                        Some(cwd) => workspace.join(expand(cwd)),
                        None if host.starts_in_workspace => workspace.to_owned(),
                        None => "/".into(),
                    },
                    env,
                })
            }
        }
    }
}
