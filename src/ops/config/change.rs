//! `remove`, `enable`, `disable` and `set`.

use super::Request;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::doctor;
use crate::hosts::{BOB, Change, Edit, Entry, Machine, Scope, Server, ToolList, bob};
use crate::ops::Ui;
use crate::project::SETTINGS_FILE;
use crate::text::closest;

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
    let changes = request.apply(machine, &edits.collect::<Result<Vec<_>>>()?, "Removed", ui)?;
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

/// Switches the server on or off, or only `tools` if there are any.
pub fn switch(
    machine: &Machine,
    request: &Request,
    tools: &[String],
    on: bool,
    ui: &dyn Ui,
) -> Result<Vec<Change>> {
    let servers = find(machine, request)?;
    for server in &servers {
        check_tools(server, ToolList::Disabled, tools, !on)?;
    }
    let verb = if on { "Enabled" } else { "Disabled" };
    let changes = update(machine, request, &servers, verb, ui, &|entry| match tools {
        [] => entry.set_disabled(!on),
        _ => tools
            .iter()
            .try_for_each(|tool| entry.set_listed(ToolList::Disabled, tool, !on)),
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
        for (tools, listed) in approvals {
            check_tools(server, ToolList::Approved, tools, listed)?;
        }
    }
    let changes = update(machine, request, &servers, "Updated", ui, &|entry| {
        for (tools, listed) in approvals {
            for tool in tools {
                entry.set_listed(ToolList::Approved, tool, listed)?;
            }
        }
        timeout_seconds.map_or(Ok(()), |seconds| entry.set_timeout(machine, seconds))
    })?;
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
    verb: &str,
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
    request.apply(machine, &edits, verb, ui)
}

/// Catches a misspelt name. One that is on the list can always come off it.
fn check_tools(server: &Server, list: ToolList, tools: &[String], listed: bool) -> Result<()> {
    let on_list = || server.entry.tools(list).into_iter();
    let known = (!tools.is_empty())
        .then(|| doctor::known_tools(server))
        .flatten();
    for tool in tools.iter().filter(|tool| !on_list().any(|it| it == *tool)) {
        if tool.trim().is_empty() || known.as_ref().is_some_and(|known| !known.contains(tool)) {
            let message = format!("`{}` has no tool `{tool}`", server.name);
            let known = known.iter().flatten().map(String::as_str);
            return Err(Diagnostic::error(message).suggest(tool, known).into());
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
