//! `add`: registers a server that already exists, or copies one from another client.

use std::path::Path;

use heck::ToShoutySnakeCase;

use super::Request;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::doctor;
use crate::hosts::{
    BOB, Change, Edit, Entry, Host, Launch, Machine, Notation, Part, Place, Scope, Selection,
    Server, Standing, Template, ToolList, secrets,
};
use crate::ops::Ui;

pub enum Source {
    Given(Launch),
    /// The entry of the same name in this client.
    Copied(&'static Host),
}

/// With `force`, an entry of that name is replaced.
pub fn add(
    machine: &Machine,
    request: &Request,
    source: &Source,
    force: bool,
    ui: &dyn Ui,
) -> Result<Vec<Change>> {
    let Request {
        name,
        selection,
        dry_run,
    } = request;
    if name.trim().is_empty() || name.contains(char::is_control) {
        let fault = Diagnostic::error(format!("`{name}` cannot name a server"));
        return Err(fault.help("use letters, digits, `-` and `_`").into());
    }
    let (launch, original) = match source {
        Source::Given(launch) => (launch.clone(), None),
        Source::Copied(host) => {
            let server = Selection::default().only(host).find(machine, name)?;
            (server.entry.launch()?, Some(server))
        }
    };
    let (mut edits, mut places, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for host in selection.hosts()? {
        let project =
            (selection.config.as_ref()).and_then(|config| host.project_of(machine, config));
        // Whatever `--scope` says, a project's own file is shared.
        let scope = (project.as_ref().map(|_| Scope::Project).or(selection.scope))
            .or(original.as_ref().map(|server| server.file.scope))
            .unwrap_or_default();
        let workspace =
            (scope == Scope::Project).then(|| project.as_deref().unwrap_or(&machine.root));
        let entry = match &original {
            None => given_entry(launch.clone(), host, &machine.folder, workspace)?,
            Some(server)
                if (server.entry.host, server.file.scope, &selection.config)
                    == (host, scope, &None) =>
            {
                let fault = Diagnostic::error(format!("`{name}` would be copied onto itself"));
                return Err(fault.help("name another `--client` or `--scope`").into());
            }
            Some(server) => {
                let mut entry =
                    copied_entry(launch.clone(), server, host, workspace, &mut warnings)?;
                warnings.extend(copy_settings(machine, server, &mut entry));
                entry
            }
        };
        if scope == Scope::Project {
            refuse_credentials(&entry)?;
        }
        let place = Place {
            host,
            scope,
            config: selection.config.clone(),
        };
        places.push(place.clone());
        edits.push(Edit::new(place, name, move |old| match old {
            Some(old) if old != entry && !force => {
                let fault =
                    Diagnostic::error(format!("there is already a server `{name}` in {host}"));
                Err(fault
                    .help("choose another name, or replace it with `--force`")
                    .into())
            }
            _ => Ok(Some(entry.clone())),
        }));
    }
    let changes = request.apply(machine, &edits, "Added", &request.subject(), ui)?;
    ui.diagnostics(&warnings);
    for place in places.iter().filter(|_| !dry_run) {
        advise(machine, place, name, ui);
    }
    Ok(changes)
}

fn advise(
    machine: &Machine,
    Place {
        host,
        scope,
        config,
    }: &Place,
    name: &str,
    ui: &dyn Ui,
) {
    let selection = Selection {
        clients: vec![host],
        scope: config.as_ref().map(|_| *scope),
        config: config.clone(),
    };
    let servers = selection.inventory(machine).unwrap_or_default().servers;
    let is_written =
        |it: &&Server| it.name == name && it.file.scope == *scope && it.table == host.table();
    if let Some(server) = servers.iter().find(is_written) {
        ui.diagnostics(&doctor::advice(machine, server));
        if let Standing::ShadowedBy(_) = server.standing {
            ui.step("Note", &format!("this project's own `{name}` shadows it"));
        }
    }
    if !host.hint(*scope).is_empty() {
        ui.step("Note", host.hint(*scope));
    }
}

/// `workspace` is given for a project's entry.
fn given_entry(
    mut launch: Launch,
    host: &'static Host,
    folder: &Path,
    workspace: Option<&Path>,
) -> Result<Entry> {
    if doctor::has_unanchored_path(&BOB.entry(&launch)?) {
        anchor(&mut launch, host, folder, workspace);
    }
    // The client's own notation works too. A bare `$word` may be part of a password.
    let notation = if host.notation == Notation::Shell {
        Notation::Braces
    } else {
        host.notation
    };
    for template in launch.templates_mut() {
        let reread = |part| match part {
            Part::Literal(text) => notation.parse(&text).0,
            other => vec![other],
        };
        template.0 = template.0.drain(..).flat_map(reread).collect();
    }
    host.entry(&launch)
}

fn copied_entry(
    mut launch: Launch,
    server: &Server,
    host: &'static Host,
    workspace: Option<&Path>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Entry> {
    let (from, is_projects) = (server.entry.host, server.file.scope == Scope::Project);
    let relative_cwd = (launch.cwd.as_ref())
        .filter(|it| it.is_literal() && Path::new(&it.to_string()).is_relative());
    let relies_on_workspace =
        from.starts_in_workspace && (is_projects || doctor::has_unanchored_path(&server.entry));
    if let Some(cwd) = relative_cwd {
        launch.cwd = Some(path_template(
            &server.workspace.join(cwd.to_string()),
            workspace,
        ));
    } else if relies_on_workspace && launch.cwd.is_none() && server.entry.url().is_none() {
        anchor(&mut launch, host, &server.workspace, workspace);
    }
    // A client that cannot ask for a value takes it from a variable, named as the server names it.
    let mut ask_environment = |part: &mut Part, name: Option<&str>| {
        if let Part::Input(id) = part
            && host != from
        {
            let name = name.map_or_else(|| id.to_shouty_snake_case(), str::to_owned);
            let warning = Diagnostic::warning(format!("{host} cannot ask for the input `{id}`"));
            warnings.push(warning.help(format!("set {name} in the environment that it starts in")));
            *part = Part::env(&name);
        }
    };
    for (name, value) in launch
        .values
        .iter_mut()
        .filter(|_| server.entry.url().is_none())
    {
        if let [only] = value.0.as_mut_slice() {
            ask_environment(only, Some(name));
        }
    }
    for part in launch.templates_mut().flat_map(|template| &mut template.0) {
        ask_environment(part, None);
        if *part == Part::Workspace && is_projects && workspace.is_none() {
            *part = Part::Literal(server.workspace.display().to_string());
        }
    }
    host.entry(&launch)
}

/// Copies what is switched off and the timeout, and warns of every field that is left behind.
fn copy_settings(machine: &Machine, server: &Server, to: &mut Entry) -> Option<Diagnostic> {
    let from = &server.entry;
    let mut copied: Vec<&str> = from.host.launch_keys().collect();
    if !server.is_disabled || to.set_disabled(true).is_ok() {
        copied.extend(from.host.switch.map(|(key, _)| key));
    }
    let mut disabled = from.tools(ToolList::Disabled).into_iter();
    if disabled.all(|tool| to.set_listed(ToolList::Disabled, tool, true).is_ok()) {
        copied.extend(from.host.disabled_tools_key);
    }
    let seconds = from
        .timeout_seconds(machine)
        .filter(|&seconds| seconds >= 1.0);
    if seconds.is_some_and(|seconds| to.set_timeout(machine, seconds.ceil() as u32).is_ok()) {
        copied.extend(from.host.timeout.map(|it| it.key));
    }
    let is_set = |value: &serde_json::Value| !value.as_array().is_some_and(Vec::is_empty);
    let left = from
        .fields
        .iter()
        .filter(|(key, value)| is_set(value) && !copied.contains(&key.as_str()));
    let left: Vec<_> = left.map(|(key, _)| format!("`{key}`")).collect();
    let warning = Diagnostic::warning(format!("not copied to {}: {}", to.host, left.join(", ")));
    let help = "set these in the client itself; until then, whatever they switched off is on there";
    (!left.is_empty()).then(|| warning.help(help))
}

/// Makes relative paths mean in the client what they mean in `folder`.
fn anchor(launch: &mut Launch, host: &Host, folder: &Path, workspace: Option<&Path>) {
    if host.starts_in_workspace && workspace == Some(folder) {
        return;
    }
    if host.has_cwd {
        launch.cwd = Some(path_template(folder, workspace));
        return;
    }
    for template in launch.templates_mut().filter(|it| it.is_literal()) {
        let text = template.to_string();
        let path = folder.join(&text);
        let is_dotted = matches!(text.split(['/', '\\']).next(), Some("." | ".."));
        if is_dotted
            || Path::new(&text).is_relative() && text.contains(['/', '\\', '.']) && path.exists()
        {
            *template = path_template(&path, workspace);
        }
    }
}

fn path_template(path: &Path, workspace: Option<&Path>) -> Template {
    let path: std::path::PathBuf = path.components().collect();
    let shared = workspace.and_then(|root| Template::in_workspace(&path, root));
    shared.unwrap_or_else(|| Template::literal(path.display().to_string()))
}

fn refuse_credentials(entry: &Entry) -> Result<()> {
    let refuse = |literal: secrets::Literal| {
        Diagnostic::error("a credential cannot go into the project's config, which is shared")
            .help(format!("{}; or use `--scope global`", literal.advice))
    };
    let refusals: Vec<_> = secrets::literals(entry).into_iter().map(refuse).collect();
    if refusals.is_empty() {
        Ok(())
    } else {
        Err(Error(refusals))
    }
}
