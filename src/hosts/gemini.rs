//! Gemini CLI. It reports a field that it does not know as invalid.

use std::path::PathBuf;

use super::host::{Format, Host, Timeout, read_state};
use super::launch::Transport::{Sse, Stdio, StreamableHttp};
use super::machine::{Machine, TimeoutUnit};
use super::variables::Notation;

pub(super) const HOST: Host = Host {
    id: "gemini",
    title: "Gemini CLI",
    global: |machine| vec![folder(machine).join("settings.json")],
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
    switched_off,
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

fn folder(machine: &Machine) -> PathBuf {
    machine.folder_or("GEMINI_CLI_HOME", "").join(".gemini")
}

/// What `gemini mcp disable` has recorded.
fn switched_off(machine: &Machine) -> Vec<String> {
    let states = read_state(&folder(machine).join("mcp-server-enablement.json"));
    let off = (states.as_object().into_iter().flatten()).filter(|(_, it)| it["enabled"] == false);
    off.map(|(name, _)| name.clone()).collect()
}
