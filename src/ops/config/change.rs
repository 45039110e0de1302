//! `remove`, `enable`, `disable` and `set`.

use std::time::Duration;

use super::Request;
use crate::client::Client;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::doctor::{self, Inspection};
use crate::hosts::{BOB, Change, Edit, Entry, Machine, Scope, Server, ToolList, bob};
use crate::lint::listing;
use crate::ops::Ui;
use crate::project::SETTINGS_FILE;
use crate::search::Offer;
use crate::text::closest;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// What `set` changes.
#[derive(Default)]
pub struct Settings {
    pub timeout_seconds: Option<u32>,
    pub approve: Vec<String>,
    pub unapprove: Vec<String>,
}

pub fn remove(machine: &Machine, request: &Request, ui: &dyn Ui) -> Result<Vec<Change>> {
    let Request {
        name,
        selection,
        dry_run,
    } = request;
    let servers = find(machine, request)?;
    let edits = servers
        .iter()
        .map(|it| Edit::of(machine, it, selection.config.as_deref(), |_| Ok(None)));
    let changes = request.apply(
        machine,
        &edits.collect::<Result<Vec<_>>>()?,
        "Removed",
        &request.subject(),
        ui,
    )?;
    for server in servers.iter().filter(|_| !dry_run) {
        let host = server.entry.host;
        let mut everywhere = selection.only(host);
        everywhere.scope = None;
        if server.file.scope == Scope::Project
            && let Ok(next) = everywhere.find(machine, name)
            && next.is_active()
        {
            ui.step(
                "Note",
                &format!("the {} `{name}` is now in effect", next.file.scope.name()),
            );
        }
        let project = doctor::project(server)
            .filter(|it| it.settings.clients.len() > 1 && it.settings.clients.contains(&host));
        if let Some(file) = project.map(|it| it.folder.join(SETTINGS_FILE)) {
            ui.step(
                "Note",
                &format!(
                    "`sync` adds it again while {} lists `{}`",
                    file.display(),
                    host.id
                ),
            );
        }
    }
    Ok(changes)
}

/// Switches the server on or off, or only `tools` if there are any: names or `*` patterns.
/// With `connect`, a server whose tools are not known is asked for them.
pub fn switch(
    machine: &Machine,
    request: &Request,
    tools: &[String],
    on: bool,
    connect: bool,
    ui: &dyn Ui,
) -> Result<Vec<Change>> {
    let servers = find(machine, request)?;
    let must_know = connect || tools.iter().any(|tool| tool.contains('*'));
    let mut offers = Vec::new();
    for server in servers.iter().filter(|_| !tools.is_empty()) {
        let inspection = Inspection::of(server);
        let mut offer = inspection.known_tools();
        if offer.is_none() && must_know {
            let endpoint = super::endpoint(&inspection, &request.selection, ui)?;
            offer = Some(
                Client::connect(&endpoint, CONNECT_TIMEOUT)?
                    .list_tools()?
                    .offer(),
            );
        }
        check_tools(server, offer.as_ref(), ToolList::Disabled, tools, !on)?;
        offers.extend(offer.map(|offer| (server.entry.host, offer)));
    }
    let verb = if on { "Enabled" } else { "Disabled" };
    let subject = match tools {
        [] => request.subject(),
        _ => format!("{} of {}", listing(tools), request.subject()),
    };
    let changes = update(machine, request, &servers, (verb, &subject), ui, &|entry| {
        let offer = offers
            .iter()
            .find(|(host, _)| *host == entry.host)
            .map(|(_, offer)| offer);
        match tools {
            [] => entry.set_disabled(!on),
            _ => tools
                .iter()
                .try_for_each(|tool| entry.switch_tools(tool, on, offer)),
        }
    })?;
    for server in servers
        .iter()
        .filter(|it| on && !tools.is_empty() && it.entry.is_disabled())
    {
        let warning = Diagnostic::warning(format!("`{}` itself is disabled", server.name));
        ui.diagnostics(&[warning.help(format!("run `{}`", server.command_line("enable", "")))]);
    }
    Ok(changes)
}

pub fn set(
    machine: &Machine,
    request: &Request,
    settings: &Settings,
    ui: &dyn Ui,
) -> Result<Vec<Change>> {
    let Settings {
        timeout_seconds,
        approve,
        unapprove,
    } = settings;
    if let Some(tool) = approve.iter().find(|tool| unapprove.contains(tool)) {
        let message = format!("`{tool}` is given to `--always-allow` and to its inverse");
        return Err(Diagnostic::error(message).help("keep one").into());
    }
    let servers = find(machine, request)?;
    let approvals = [(approve, true), (unapprove, false)];
    for server in &servers {
        let offer = Inspection::of(server).known_tools();
        for (tools, listed) in approvals {
            check_tools(server, offer.as_ref(), ToolList::Approved, tools, listed)?;
        }
    }
    let changes = update(
        machine,
        request,
        &servers,
        ("Updated", &request.subject()),
        ui,
        &|entry| {
            for (tools, listed) in approvals {
                for tool in tools {
                    entry.set_listed(ToolList::Approved, tool, listed)?;
                }
            }
            timeout_seconds.map_or(Ok(()), |seconds| entry.set_timeout(machine, seconds))
        },
    )?;
    if timeout_seconds.is_some_and(|it| !bob::TIMEOUTS.contains(&it))
        && servers.iter().any(|it| it.entry.host == BOB)
    {
        let offered = bob::TIMEOUTS.map(|it| it.to_string()).join(", ");
        ui.step(
            "Note",
            &format!("Bob may use 60 seconds unless the timeout is one of {offered}"),
        );
    }
    Ok(changes)
}

/// The entry in effect in each chosen client.
fn find(machine: &Machine, request: &Request) -> Result<Vec<Server>> {
    let hosts = request.selection.hosts()?.into_iter();
    hosts
        .map(|host| request.selection.only(host).find(machine, &request.name))
        .collect()
}

fn update(
    machine: &Machine,
    request: &Request,
    servers: &[Server],
    (verb, subject): (&str, &str),
    ui: &dyn Ui,
    change: &dyn Fn(&mut Entry) -> Result<()>,
) -> Result<Vec<Change>> {
    let mut edits = Vec::new();
    for server in servers {
        // A list of the wrong type would be overwritten.
        let lists = [ToolList::Approved, ToolList::Disabled].map(|it| it.key(server.entry.host));
        let faults = doctor::malformed(server, |key| lists.contains(&Some(key)));
        if !faults.is_empty() {
            return Err(Error(faults));
        }
        edits.push(Edit::of(
            machine,
            server,
            request.selection.config.as_deref(),
            |mut entry| entry.as_mut().map_or(Ok(()), change).map(|()| entry),
        )?);
    }
    request.apply(machine, &edits, verb, subject, ui)
}

/// Catches a misspelt name. One that is on the list can always come off it.
fn check_tools(
    server: &Server,
    known: Option<&Offer>,
    list: ToolList,
    tools: &[String],
    listed: bool,
) -> Result<()> {
    let on_list = || server.entry.tools(list).into_iter();
    for tool in tools.iter().filter(|tool| !on_list().any(|it| it == *tool)) {
        let is_ruled = !listed && list == ToolList::Disabled && server.entry.server_refuses(tool);
        let is_unknown = known.is_some_and(|known| known.matching(tool).is_empty()) && !is_ruled;
        if tool.trim().is_empty() || is_unknown {
            let message = format!("`{}` has no tool `{tool}`", server.name);
            let known = known.into_iter().flat_map(Offer::names);
            return Err(Diagnostic::error(message).suggest(tool, known).into());
        }
        if list == ToolList::Approved && known.is_some_and(|known| !known.is_listed(tool)) {
            let message =
                format!("`{tool}` is not in the server's tool list, so it cannot be approved");
            let help = "approve `call_read_tool` for every read, or mark the tool `listed: true` in the spec";
            return Err(Diagnostic::error(message).help(help).into());
        }
        if !listed && known.is_none() && closest(tool, on_list()).is_some() {
            let message = format!(
                "`{tool}` is not in `{}`",
                list.key(server.entry.host).unwrap_or_default()
            );
            return Err(Diagnostic::error(message).suggest(tool, on_list()).into());
        }
    }
    Ok(())
}
