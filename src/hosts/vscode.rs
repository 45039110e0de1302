//! Visual Studio Code, with the file of its default profile.

use super::host::{Format, Host};
use super::launch::Transport::{Sse, Stdio, StreamableHttp};
use super::variables::Notation;

pub(super) const HOST: Host = Host {
    id: "vscode",
    title: "VS Code",
    global: |machine| vec![machine.application_data().join("Code/User/mcp.json")],
    project: &[".vscode/mcp.json"],
    format: Format::JsonWithComments,
    key: "servers",
    types: &[
        ("stdio", Stdio),
        ("", Stdio),
        ("http", StreamableHttp),
        ("sse", Sse),
        ("", StreamableHttp),
    ],
    has_cwd: true,
    notation: Notation::Editor,
    other_keys: &[
        "envFile",
        "dev",
        "gallery",
        "version",
        "oauth",
        "sandboxEnabled",
    ],
    passes_environment: true,
    starts_in_workspace: true,
    global_hint: "VS Code asks whether you trust the server when it first starts it.",
    project_hint: "VS Code asks whether you trust the server when it first starts it.",
    ..Host::USUAL
};
