//! The commands that manage, audit and call the servers in clients' configs.

mod add;
mod call;
mod change;
mod doctor;
mod list;
pub(in crate::cli) mod selector;
mod table;

use super::Outcome;
use crate::diagnostic::Result;
use crate::hosts::Machine;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Call a registered server, started as its client would, or list what it offers
    #[command(
        after_help = "Examples:\n  bob-mcp call hello\n  bob-mcp call hello greet --args '{\"name\": \"Ada\"}'"
    )]
    Call(call::Call),
    /// List the servers in the configs of Bob or other clients
    #[command(after_help = "Example:\n  bob-mcp list --client all --format json")]
    List(list::List),
    /// Register an existing server, without starting it
    #[command(after_help = "Example:
  bob-mcp add memory -- npx -y @modelcontextprotocol/server-memory
  bob-mcp add github --from cursor
  bob-mcp add wiki --url https://wiki.example.com/mcp --scope project \\
    --header 'Authorization: Bearer ${env:WIKI_TOKEN}'")]
    Add(add::Add),
    /// Take a server out of a config; its files stay
    #[command(after_help = "Example:\n  bob-mcp remove memory")]
    Remove(change::Edit),
    /// Switch a server on, or some of its tools
    #[command(after_help = "Example:\n  bob-mcp enable memory delete_entities")]
    Enable(change::Switch),
    /// Switch a server off, or some of its tools
    #[command(after_help = "Example:\n  bob-mcp disable memory delete_entities")]
    Disable(change::Switch),
    /// Change a server's timeout or its auto-approved tools
    #[command(
        after_help = "Example:\n  bob-mcp set memory --timeout 120 --always-allow read_graph"
    )]
    Set(change::Set),
    /// Find faults in the configs of Bob or other clients
    #[command(after_help = "Example:
  bob-mcp doctor --connect
  bob-mcp doctor --scope project --format github")]
    Doctor(doctor::Doctor),
}

pub fn run(command: Command) -> Result<Outcome> {
    let machine = &Machine::locate()?;
    match command {
        Command::Call(call) => return call.run(machine),
        Command::Doctor(doctor) => return doctor.run(machine),
        Command::List(list) => list.run(machine),
        Command::Add(add) => add.run(machine),
        Command::Remove(remove) => remove.remove(machine),
        Command::Enable(switch) => switch.run(machine, true),
        Command::Disable(switch) => switch.run(machine, false),
        Command::Set(set) => set.run(machine),
    }?;
    Ok(Outcome::Clean)
}
