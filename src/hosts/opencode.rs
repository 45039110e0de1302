//! opencode. A server is `local` or `remote`, and its command line is one list.

use super::host::{Format, Host, Timeout};
use super::launch::Transport::{Sse, Stdio, StreamableHttp};
use super::machine::TimeoutUnit;
use super::variables::Notation;

const FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

pub(super) const HOST: Host = Host {
    id: "opencode",
    title: "opencode",
    global: |machine| {
        let folder = machine
            .folder_or("XDG_CONFIG_HOME", ".config")
            .join("opencode");
        FILES.map(|name| folder.join(name)).into()
    },
    project: &[
        FILES[0],
        FILES[1],
        ".opencode/opencode.json",
        ".opencode/opencode.jsonc",
    ],
    format: Format::JsonWithComments,
    key: "mcp",
    types: &[
        ("local", Stdio),
        ("remote", StreamableHttp),
        ("remote", Sse),
    ],
    has_command_list: true,
    has_cwd: true,
    env_key: "environment",
    notation: Notation::NoDollar,
    switch: Some(("enabled", false)),
    timeout: Some(Timeout {
        key: "timeout",
        unit: |_| TimeoutUnit::Milliseconds,
        default_seconds: 60,
    }),
    other_keys: &["oauth"],
    passes_environment: true,
    starts_in_workspace: true,
    project_hint: "Start opencode in the project's root.",
    ..Host::USUAL
};
