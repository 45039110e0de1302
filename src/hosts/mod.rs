//! The MCP clients that servers are registered in: their files, their entries, and one editor.
//!
//! A [`Launch`] says how to reach a server for any client. A [`Host`] describes one client,
//! and turns a launch into an [`Entry`] of that client. To add a client, write its `Host` in a
//! file of its own and list it in [`ALL`].

pub mod bob;
mod claude_code;
mod claude_desktop;
mod codex;
mod config;
mod cursor;
mod disabled;
mod edit;
mod entry;
mod gemini;
mod host;
mod launch;
mod machine;
mod opencode;
pub mod secrets;
mod servers;
mod translate;
mod variables;
mod vscode;

use serde::{Deserialize, Deserializer, de};

pub use config::{ConfigFile, Place};
pub use edit::{Change, Edit};
pub use entry::{Entry, Field, Text, ToolList};
pub use host::{Format, Host};
pub use launch::{Launch, Transport};
pub use machine::{Machine, Scope, TimeoutUnit};
pub use servers::{Inventory, Selection, Server, Standing};
pub use variables::{Notation, Part, Template, placeholders};

pub const BOB: &Host = &bob::HOST;

pub const ALL: [&Host; 8] = [
    BOB,
    &claude_code::HOST,
    &claude_desktop::HOST,
    &codex::HOST,
    &cursor::HOST,
    &gemini::HOST,
    &opencode::HOST,
    &vscode::HOST,
];

pub fn named(id: &str) -> Option<&'static Host> {
    ALL.into_iter()
        .find(|host| host.id.eq_ignore_ascii_case(id))
}

/// Each client once, in the order given.
pub fn distinct(hosts: &[&'static Host]) -> Vec<&'static Host> {
    let firsts = hosts
        .iter()
        .enumerate()
        .filter(|&(at, host)| !hosts[..at].contains(host));
    firsts.map(|(_, &host)| host).collect()
}

impl<'de> Deserialize<'de> for &'static Host {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = String::deserialize(deserializer)?;
        named(&id).ok_or_else(|| {
            let known = ALL.map(|host| host.id).join(", ");
            de::Error::custom(format!("`{id}` is not one of {known}"))
        })
    }
}
