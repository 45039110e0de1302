//! `list`: the inventory of servers.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use serde_json::{Value, json};

use super::selector::AnyPlace;
use super::table;
use crate::cli::{Format, output};
use crate::diagnostic::{Diagnostic, Error, Result, display_name};
use crate::hosts::{Inventory, Machine, Server, Standing, ToolList, Transport, secrets};
use crate::ops::config::target;
use crate::text::printable;

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    place: AnyPlace,
    /// A table, or an inventory with every field
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl List {
    pub fn run(self, machine: &Machine) -> Result<()> {
        let selection = self.place.selection();
        let Inventory {
            servers, faults, ..
        } = selection.inventory(machine)?;
        let is_broken = faults.iter().any(Diagnostic::is_error);
        // One client's broken file does not hide the other clients' servers.
        match self.format {
            _ if is_broken && selection.clients.len() < 2 => {}
            Format::Json => output::json(&json!({ "servers": inventory(machine, &servers) }))?,
            Format::Text if servers.is_empty() && selection.clients.is_empty() => output::result(
                "No servers in Bob. `bob-mcp new` makes one; `--client all` looks in every client.\n",
            )?,
            Format::Text if servers.is_empty() => output::result(
                "No servers. `bob-mcp new` makes one; `bob-mcp add` registers one.\n",
            )?,
            Format::Text => output::result(&text(machine, &servers))?,
        }
        if is_broken {
            Err(Error(faults))
        } else {
            Ok(())
        }
    }
}

fn state(server: &Server) -> &'static str {
    match server.standing {
        Standing::ShadowedBy(_) => "shadowed",
        Standing::Unread => "unread",
        Standing::Elsewhere => "elsewhere",
        Standing::InEffect if server.is_disabled => "disabled",
        Standing::InEffect => "enabled",
    }
}

/// The one folder that a server in a global file is limited to.
fn only_in(server: &Server) -> Option<&Path> {
    (server.table != server.entry.host.table()).then_some(&server.workspace)
}

fn inventory(machine: &Machine, servers: &[Server]) -> Vec<Value> {
    let shadowed: HashMap<_, _> = (servers.iter())
        .filter(|server| matches!(server.standing, Standing::ShadowedBy(_)))
        .map(|server| {
            (
                (server.entry.host.id, &server.name),
                display_name(&server.file.path),
            )
        })
        .collect();
    let describe = |server: &Server| {
        let entry = secrets::masked(&server.entry);
        let tools = |list| server.entry.tools(list);
        let (shadows, shadowed_by) = match &server.standing {
            Standing::ShadowedBy(file) => (None, Some(display_name(file))),
            Standing::InEffect => (shadowed.get(&(entry.host.id, &server.name)), None),
            _ => (None, None),
        };
        json!({
            "name": server.name,
            "client": entry.host,
            "scope": server.file.scope,
            "transport": entry.transport().map(Transport::name),
            "state": state(server),
            "file": display_name(&server.file.path),
            "folder": only_in(server).map(display_name),
            "line": server.locate("").start().line,
            "shadows": shadows,
            "shadowedBy": shadowed_by,
            "alwaysAllow": tools(ToolList::Approved),
            "disabledTools": tools(ToolList::Disabled),
            "timeoutSeconds": entry.timeout_seconds(machine),
            "entry": entry,
        })
    };
    servers.iter().map(describe).collect()
}

/// A row for each server, and below it what is too long for a column.
fn text(machine: &Machine, servers: &[Server]) -> String {
    let short = |path: &Path| match path.strip_prefix(&machine.home) {
        Ok(below) => display_name(&Path::new("~").join(below)),
        Err(_) => display_name(path),
    };
    let rows = servers.iter().map(|server| {
        [
            server.name.clone(),
            server.entry.host.id.to_owned(),
            server.file.scope.name().to_owned(),
            (server.entry.transport())
                .map_or("", Transport::name)
                .to_owned(),
            state(server).to_owned(),
            short(Path::new(server.file.document.source().name())),
        ]
    });
    let table = table::render(
        ["NAME", "CLIENT", "SCOPE", "TRANSPORT", "STATE", "FILE"],
        rows,
    );
    let mut rows = table.split_inclusive('\n');
    let mut text = rows.next().unwrap_or_default().to_owned();
    for (server, row) in servers.iter().zip(rows) {
        let tools = |list| server.entry.tools(list).join(", ");
        let standing = match &server.standing {
            Standing::InEffect | Standing::Elsewhere => String::new(),
            Standing::ShadowedBy(file) => format!("shadowed by {}", short(file)),
            Standing::Unread => format!(
                "the installed {} is not known to read this file",
                server.entry.host
            ),
        };
        let details = [
            ("", target(&secrets::masked(&server.entry))),
            ("auto-approved: ", tools(ToolList::Approved)),
            ("disabled tools: ", tools(ToolList::Disabled)),
            ("only in ", only_in(server).map(short).unwrap_or_default()),
            ("", standing),
        ];
        text += row;
        for (label, detail) in details.iter().filter(|(_, detail)| !detail.is_empty()) {
            let _ = writeln!(text, "  {label}{}", printable(detail).replace('\n', " "));
        }
    }
    text
}
