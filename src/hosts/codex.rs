//! OpenAI Codex. Its file is TOML, and it takes variables by name, in fields of their own.

use super::host::{Format, Forwarding, Host, Timeout};
use super::launch::Transport::{Stdio, StreamableHttp};
use super::machine::TimeoutUnit;

pub(super) const HOST: Host = Host {
    id: "codex",
    title: "Codex",
    global: |machine| {
        vec![
            machine
                .folder_or("CODEX_HOME", ".codex")
                .join("config.toml"),
        ]
    },
    project: &[".codex/config.toml"],
    format: Format::Toml,
    key: "mcp_servers",
    types: &[("", Stdio), ("", StreamableHttp)],
    has_cwd: true,
    headers_key: "http_headers",
    forwarding: Some(Forwarding {
        env_key: "env_vars",
        headers_key: "env_http_headers",
        token_key: "bearer_token_env_var",
    }),
    switch: Some(("enabled", false)),
    disabled_tools_key: Some("disabled_tools"),
    approval_keys: &["default_tools_approval_mode", "tools"],
    timeout: Some(Timeout {
        key: "tool_timeout_sec",
        unit: |_| TimeoutUnit::Seconds,
        default_seconds: 60,
    }),
    other_keys: &[
        "enabled_tools",
        "startup_timeout_sec",
        "startup_timeout_ms",
        "required",
        "scopes",
        "oauth",
    ],
    starts_in_workspace: true,
    project_hint: "Start Codex in the project's root, and trust the folder.",
    ..Host::USUAL
};
