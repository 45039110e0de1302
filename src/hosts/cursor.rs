//! Cursor. It works out a remote server's transport by itself.

use super::host::Host;
use super::launch::Transport::{Sse, Stdio, StreamableHttp};
use super::variables::Notation;

pub(super) const HOST: Host = Host {
    id: "cursor",
    title: "Cursor",
    global: |machine| vec![machine.home.join(".cursor/mcp.json")],
    project: &[".cursor/mcp.json"],
    types: &[
        ("stdio", Stdio),
        ("", Stdio),
        ("", StreamableHttp),
        ("", Sse),
        ("http", StreamableHttp),
        ("streamable-http", StreamableHttp),
        ("sse", Sse),
    ],
    notation: Notation::Editor,
    other_keys: &["envFile", "auth"],
    passes_environment: true,
    project_hint: "Switch the server on in Cursor's MCP settings.",
    ..Host::USUAL
};
