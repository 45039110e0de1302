//! Claude Code. Its global file also holds its own state, and each folder's private servers.

use std::path::PathBuf;

use super::host::{Host, Timeout, read_state};
use super::launch::Transport::{Sse, Stdio, StreamableHttp};
use super::machine::{Machine, TimeoutUnit};
use super::variables::Notation;

pub(super) const HOST: Host = Host {
    id: "claude-code",
    title: "Claude Code",
    global: |machine| vec![global(machine)],
    project: &[".mcp.json"],
    folders_key: Some("projects"),
    types: &[
        ("stdio", Stdio),
        ("", Stdio),
        ("http", StreamableHttp),
        ("streamable-http", StreamableHttp),
        ("sse", Sse),
    ],
    notation: Notation::Braces,
    switched_off,
    timeout: Some(Timeout {
        key: "timeout",
        unit: |_| TimeoutUnit::Milliseconds,
        default_seconds: u32::MAX,
    }),
    other_keys: &["oauth", "headersHelper", "alwaysLoad"],
    passes_environment: true,
    starts_in_workspace: true,
    global_hint: "Claude Code starts servers only in a folder that you trust.",
    project_hint: "Start Claude Code in the project's root, trust the folder and approve the server.",
    ..Host::USUAL
};

fn global(machine: &Machine) -> PathBuf {
    machine
        .folder_or("CLAUDE_CONFIG_DIR", "")
        .join(".claude.json")
}

fn switched_off(machine: &Machine) -> Vec<String> {
    let state = read_state(&global(machine));
    let folder = &state["projects"][machine.root.to_string_lossy().replace('\\', "/")];
    let lists = ["disabledMcpServers", "disabledMcpjsonServers"].map(|key| folder[key].as_array());
    let names = lists.into_iter().flatten().flatten();
    names
        .filter_map(|name| Some(name.as_str()?.to_owned()))
        .collect()
}
