//! The jobs that start a server: they get the user's consent first, where that is needed.

use std::env;
use std::ffi::OsString;
use std::time::Duration;

use serde_json::json;

use crate::client::{Client, Endpoint, Listing, Process, Route};
use crate::diagnostic::{Diagnostic, Result};
use crate::doctor::{self, Audit, Health, Inspection, checks};
use crate::hosts::{BOB, Entry, Launch, Machine, Scope, Selection, Server, Transport, secrets};
use crate::ops::Ui;
use crate::secrets::setting;

/// A server whose tools are wanted.
pub enum Running {
    Registered(Machine, Selection, String),
    Remote(Launch),
    /// A program and its arguments, run as the user's shell would.
    Command(OsString, Vec<OsString>),
}

/// Of the values that the server was given, those that `is_masked` picks are masked.
pub fn list_tools(
    server: &Running,
    timeout: Duration,
    is_masked: fn(&str) -> bool,
    ui: &dyn Ui,
) -> Result<Listing> {
    let here = env::current_dir().unwrap_or_else(|_| ".".into());
    let (name, endpoint) = match server {
        Running::Registered(machine, selection, name) => (
            Some(name.as_str()),
            endpoint(
                &Inspection::of(&selection.find(machine, name)?),
                selection,
                ui,
            )?,
        ),
        Running::Remote(launch) => (
            None,
            Endpoint {
                route: launch.route(BOB, &here),
                secrets: launch.secrets(&here),
            },
        ),
        Running::Command(command, args) => {
            let env: Vec<_> = env::vars_os().collect();
            let secrets =
                setting::of_command(&[std::slice::from_ref(command), args].concat(), &env);
            let process = Process {
                command: command.clone(),
                args: args.clone(),
                cwd: here,
                env,
            };
            (
                None,
                Endpoint {
                    route: Route::Stdio(process),
                    secrets,
                },
            )
        }
    };
    let mut client = Client::connect(&endpoint, timeout)?;
    let tools = client.list_tools()?;
    let own_name = client.greeting["serverInfo"]["name"].as_str();
    let mut listing = Listing {
        name: name.or(own_name).unwrap_or("server").to_owned(),
        uses_search: tools.catalog.is_some(),
        tools: tools.real(),
        greeting: client.greeting.take(),
    };
    ui.diagnostics(listing.mask(&endpoint.secrets.only(is_masked)).as_slice());
    Ok(listing)
}

/// `doctor`. With a timeout in `connect`, it also starts each enabled server.
pub fn audit(
    machine: &Machine,
    selection: &Selection,
    connect: Option<Duration>,
    ui: &dyn Ui,
) -> Result<(Audit, Vec<Health>)> {
    let mut audit = doctor::audit(machine, selection)?;
    ui.step(
        "Checked",
        &crate::report::counted(audit.servers.len(), "server"),
    );
    let Some(timeout) = connect else {
        return Ok((audit, Vec::new()));
    };
    let mut agreed = Vec::new();
    for server in audit.servers.iter().filter(|server| server.is_active()) {
        match confirm(server, selection, ui) {
            Ok(()) => agreed.push(server),
            Err(refusal) => audit.findings.extend(
                refusal
                    .0
                    .into_iter()
                    .map(|it| checks::CONNECT_SKIPPED.claim(it)),
            ),
        }
    }
    let mut healths = doctor::probe(&agreed, timeout);
    for health in &mut healths {
        audit.findings.append(&mut health.findings);
    }
    Ok((audit, healths))
}

/// What the client would start for a server, once the user has agreed to it.
pub fn endpoint(
    inspection: &Inspection<'_>,
    selection: &Selection,
    ui: &dyn Ui,
) -> Result<Endpoint> {
    let endpoint = inspection.endpoint()?;
    confirm(inspection.server, selection, ui).map(|()| endpoint)
}

/// A project's config may have come with a clone. Its command could be anything, and its URL
/// could be sent any variable of the environment.
fn confirm(server: &Server, selection: &Selection, ui: &dyn Ui) -> Result<()> {
    if server.file.scope == Scope::Global || selection.scope == Some(Scope::Project) {
        return Ok(());
    }
    let (name, file, shown) = (
        &server.name,
        server.file.path.display(),
        describe(&server.entry),
    );
    if ui.confirm(
        &format!("{file} defines `{name}` as {shown}"),
        &format!("Start `{name}`?"),
    ) {
        return Ok(());
    }
    let fault = Diagnostic::error(format!(
        "`{name}` comes from the project and was not started"
    ));
    let help = format!("it is {shown}\nif you trust that, add `--scope project`");
    Err(fault
        .at(server.locate(""))
        .without_snippet()
        .help(help)
        .into())
}

/// What an entry starts or calls, and the names of what it passes.
fn describe(entry: &Entry) -> String {
    let shown = secrets::masked(entry);
    let passed = shown.launch().into_iter().flat_map(|launch| launch.values);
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
    let words = match entry.transport() {
        Some(Transport::Stdio) => entry.words(),
        _ => entry.url().into_iter().collect(),
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}
