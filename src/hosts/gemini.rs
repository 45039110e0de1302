//! Gemini CLI. It reports a field that it does not know as invalid.

use super::host::{Format, Host, Timeout};
use super::launch::Transport::{Sse, Stdio, StreamableHttp};
use super::machine::TimeoutUnit;
use super::variables::Notation;

pub(super) const HOST: Host = Host {
    id: "gemini",
    title: "Gemini CLI",
    global: |machine| {
        vec![
            machine
                .folder_or("GEMINI_CLI_HOME", "")
                .join(".gemini/settings.json"),
        ]
    },
    project: &[".gemini/settings.json"],
    format: Format::JsonWithComments,
    types: &[
        ("", Stdio),
        ("stdio", Stdio),
        ("http", StreamableHttp),
        ("sse", Sse),
        ("", StreamableHttp),
        ("", Sse),
    ],
    has_cwd: true,
    url_keys: &["url", "httpUrl"],
    notation: Notation::Shell,
    disabled_tools_key: Some("excludeTools"),
    approval_keys: &["trust"],
    timeout: Some(Timeout {
        key: "timeout",
        unit: |_| TimeoutUnit::Milliseconds,
        default_seconds: 600,
    }),
    other_keys: &["includeTools", "description", "oauth", "authProviderType"],
    name_separator: "_",
    passes_environment: true,
    starts_in_workspace: true,
    global_hint: "Gemini CLI starts servers only in a folder that you trust.",
    project_hint: "Start Gemini CLI in the project's root, and trust the folder.",
    ..Host::USUAL
};
