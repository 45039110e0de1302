//! Claude Code. Its global file also holds its own state, and each folder's private servers.

use super::host::{Host, Timeout};
use super::launch::Transport::{Sse, Stdio, StreamableHttp};
use super::machine::TimeoutUnit;
use super::variables::Notation;

pub(super) const HOST: Host = Host {
    id: "claude-code",
    title: "Claude Code",
    global: |machine| {
        vec![
            machine
                .folder_or("CLAUDE_CONFIG_DIR", "")
                .join(".claude.json"),
        ]
    },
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
