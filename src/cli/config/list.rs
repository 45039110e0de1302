//! `list`: the inventory of servers.

use std::fmt::Write;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::selector::{Place, target};
use super::table;
use crate::bob::{Bob, Server, Standing, ToolList, Transport, secrets};
use crate::cli::{Format, output};
use crate::diagnostic::{Result, display_name, printable};

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    place: Place,
    /// A table, or an inventory with every field
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl List {
    pub fn run(self, bob: &Bob) -> Result<()> {
        let servers = self.place.servers(bob)?;
        match self.format {
            Format::Json => output::json(&json!({ "servers": inventory(bob, &servers) })),
            Format::Text if servers.is_empty() => output::result(
                "No servers. `bob-mcp new` makes one; `bob-mcp add` registers one.\n",
            ),
            Format::Text => output::result(&text(bob, &servers)),
        }
    }
}

fn state(server: &Server) -> &'static str {
    match server.standing {
        Standing::ShadowedBy(_) => "shadowed",
        Standing::Unread => "unread",
        Standing::InEffect if server.entry.is_disabled() => "disabled",
        Standing::InEffect => "enabled",
    }
}

fn inventory(bob: &Bob, servers: &[Server]) -> Vec<Value> {
    let shadowed: Map<String, Value> = (servers.iter())
        .filter(|server| matches!(server.standing, Standing::ShadowedBy(_)))
        .map(|server| (server.name.clone(), display_name(&server.file.path).into()))
        .collect();
    let describe = |server: &Server| {
        let entry = secrets::masked(&server.entry);
        let tools = |list| server.entry.tools(list).collect::<Vec<_>>();
        let per_second = f64::from(bob.timeout_unit().per_second());
        let (shadows, shadowed_by) = match &server.standing {
            Standing::ShadowedBy(file) => (None, Some(display_name(file))),
            _ => (shadowed.get(&server.name), None),
        };
        json!({
            "name": server.name,
            "scope": server.file.scope,
            "transport": entry.transport().map(Transport::name),
            "state": state(server),
            "file": display_name(&server.file.path),
            "line": server.locate("").start().line,
            "shadows": shadows,
            "shadowedBy": shadowed_by,
            "alwaysAllow": tools(ToolList::AlwaysAllow),
            "disabledTools": tools(ToolList::Disabled),
            "timeoutSeconds": entry.timeout().map(|timeout| timeout / per_second),
            "entry": entry,
        })
    };
    servers.iter().map(describe).collect()
}

/// A row for each server, and below it what is too long for a column.
fn text(bob: &Bob, servers: &[Server]) -> String {
    let short = |path: &Path| match path.strip_prefix(bob.home()) {
        Ok(below) => display_name(&Path::new("~").join(below)),
        Err(_) => display_name(path),
    };
    let rows = servers.iter().map(|server| {
        [
            server.name.clone(),
            server.file.scope.name().to_owned(),
            (server.entry.transport())
                .map_or("", Transport::name)
                .to_owned(),
            state(server).to_owned(),
            short(Path::new(server.file.document.source().name())),
        ]
    });
    let table = table::render(["NAME", "SCOPE", "TRANSPORT", "STATE", "FILE"], rows);
    let mut rows = table.split_inclusive('\n');
    let mut text = rows.next().unwrap_or_default().to_owned();
    for (server, row) in servers.iter().zip(rows) {
        let tools = |list| server.entry.tools(list).collect::<Vec<_>>().join(", ");
        let standing = match &server.standing {
            Standing::InEffect => String::new(),
            Standing::ShadowedBy(file) => format!("shadowed by {}", short(file)),
            Standing::Unread => "the installed Bob is not known to read this file".to_owned(),
        };
        let details = [
            ("", target(&secrets::masked(&server.entry))),
            ("auto-approved: ", tools(ToolList::AlwaysAllow)),
            ("disabled tools: ", tools(ToolList::Disabled)),
            ("", standing),
        ];
        text += row;
        for (label, detail) in details.iter().filter(|(_, detail)| !detail.is_empty()) {
            let _ = writeln!(text, "  {label}{}", printable(detail).replace('\n', " "));
        }
    }
    text
}
