//! Checks that an entry is written as its client reads it.

use std::path::Path;

use super::checks::*;
use crate::client::parse_url;
use crate::diagnostic::{Diagnostic, Severity};
use crate::document::child_pointer;
use crate::hosts::{
    self, BOB, ConfigFile, Field, Host, Notation, Part, Server, TimeoutUnit, Transport, bob,
    placeholders,
};
use crate::text::closest;

/// Gives the client's own field for a purpose, if it has one.
type OwnKey = fn(&Host) -> Option<&'static str>;

/// The names that clients have for each field.
const SYNONYMS: &[(&[&str], OwnKey)] = &[
    (&["alwaysAllow", "autoApprove", "trust"], |host| {
        host.all_approval_keys().next()
    }),
    (
        &[
            "disabledTools",
            "disabled_tools",
            "excludeTools",
            "includeTools",
            "tools",
        ],
        |host| host.disabled_tools_key,
    ),
    (&["serverUrl", "httpUrl", "httpURL", "uri"], |_| Some("url")),
    (&["env", "environment", "envs", "envFile"], |host| {
        Some(host.env_key)
    }),
    (&["headers", "http_headers"], |host| Some(host.headers_key)),
    (&["enabled", "disabled"], |host| Some(host.switch?.0)),
    (&["timeout", "tool_timeout_sec"], |host| {
        Some(host.timeout?.key)
    }),
    (&["transport", "transportType"], |_| Some("type")),
    (&["args"], |_| Some("command")),
    (&["cwd"], |_| None),
];

pub fn check_root(file: &ConfigFile) -> Vec<Diagnostic> {
    let host = file.host;
    let is_foreign = |key: &&str| {
        // Gemini CLI keeps other settings under `mcp`.
        let is_setting = *key == "mcp" && host.notation == Notation::Shell;
        let is_others =
            hosts::ALL.iter().any(|other| other.key == *key) || *key == "context_servers";
        *key != host.key && !is_setting && (is_others || closest(key, [host.key]).is_some())
    };
    let keys = file.document.root().entries().map(|(key, _)| key);
    let report = |key| {
        let message = format!("{host} does not look for servers under `{key}`");
        (DIALECT_FOREIGN.in_file(file, &child_pointer("", key), message))
            .help(format!("put them under `{}`", host.key))
    };
    keys.filter(is_foreign).map(report).collect()
}

pub fn check(case: &Case<'_>, findings: &mut Vec<Diagnostic>) {
    let server = case.server;
    findings.extend(malformed(server, |_| true));
    findings.extend(transport(server));
    findings.extend(address(server));
    findings.extend(foreign_fields(server));
    findings.extend(name(server));
    findings.extend(timeout(case));
    findings.extend(variables(server));
}

/// The chosen fields whose values have the wrong type, or else the entry, if it is no object.
pub fn malformed(server: &Server, is_chosen: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    if !server.is_object {
        let finding = ENTRY_INVALID.at(server, "", "the entry is not an object");
        return vec![finding.help("remove it, and register the server with `bob-mcp add`")];
    }
    (server.entry.mistyped_fields())
        .filter(|(key, _)| is_chosen(key))
        .map(|(key, needed)| {
            let message = format!("`{key}` has the wrong type");
            (ENTRY_INVALID.at(server, &child_pointer("", key), message))
                .help(format!("make it {needed}"))
        })
        .collect()
}

fn transport(server: &Server) -> Option<Diagnostic> {
    let (entry, host) = (&server.entry, server.entry.host);
    let Some(actual) = entry.transport() else {
        let is_reported = !server.is_object || entry.mistyped_fields().next().is_some();
        // Some clients let a project switch off a server that is defined elsewhere.
        let is_only_switch = host != BOB && entry.is_disabled() && entry.fields.len() == 1;
        let finding = ENTRY_INVALID.at(server, "", "the entry has no `command` and no `url`");
        return (!is_reported && !is_only_switch)
            .then(|| finding.help("give it one, or remove it"));
    };
    let likely = if entry.has_sse_path() {
        Transport::Sse
    } else {
        actual
    };
    let help = match host.type_of(likely).or(host.type_of(actual)) {
        None => {
            let message = format!("the config of {host} cannot hold a remote server");
            let finding = ENTRY_INVALID.at(server, "/url", message);
            return Some(
                finding.help("add it in the client's own settings, or use a stdio bridge"),
            );
        }
        Some("") => "leave `type` out".to_owned(),
        Some(kind) => format!("write `\"type\": \"{kind}\"`"),
    };
    let declared = entry.text("type").unwrap_or_default();
    let finding = if host.types.contains(&(declared, actual)) {
        let finding = SSE_DEPRECATED.at(
            server,
            "/type",
            "SSE is deprecated, and Bob Shell 2 refuses it",
        );
        let help = "use the server's Streamable HTTP address, if it has one";
        return (actual == Transport::Sse && host == BOB).then(|| finding.help(help));
    } else if declared.is_empty() && host == BOB {
        let message = "with no `type`, Bob 1 takes a `url` for SSE and Bob 2 for Streamable HTTP";
        TYPE_MISSING.at(server, "/url", message)
    } else if declared.is_empty() {
        TYPE_MISSING.at(
            server,
            "",
            format!("{host} does not load this entry without a `type`"),
        )
    } else if host.types.iter().any(|(kind, _)| *kind == declared) {
        let needed = if actual == Transport::Stdio {
            "url"
        } else {
            "command"
        };
        ENTRY_INVALID.at(
            server,
            "/type",
            format!("the type `{declared}` needs a `{needed}`"),
        )
    } else {
        DIALECT_FOREIGN.at(
            server,
            "/type",
            format!("`{declared}` is not a `type` that {host} documents"),
        )
    };
    Some(finding.help(help))
}

fn address(server: &Server) -> Option<Diagnostic> {
    let url = server.entry.url()?;
    let has_variable =
        placeholders(url).next().is_some() || !server.entry.host.notation.parse(url).is_literal();
    let fault = parse_url(url).err().filter(|_| !has_variable)?.0.pop()?;
    Some(ENTRY_INVALID.adopt(server, "/url", fault))
}

fn foreign_fields(server: &Server) -> impl Iterator<Item = Diagnostic> {
    let host = server.entry.host;
    // Only Bob Shell 1 read `httpURL`.
    let is_foreign = move |key: &&str| *key == "httpURL" || !host.keys().any(|own| own == *key);
    let keys = server.entry.fields.keys().map(String::as_str);
    keys.filter(is_foreign).filter_map(move |key| {
        let synonyms = SYNONYMS.iter().find(|(keys, _)| keys.contains(&key));
        let help = match synonyms.map(|(_, own)| own(host)) {
            Some(Some(own)) => format!("its nearest field for that is `{own}`"),
            Some(None) => {
                format!("it has no effect: look for that in the settings of {host} itself")
            }
            None => format!("did you mean `{}`?", closest(key, host.keys())?),
        };
        let message = format!("`{key}` is not a field of {host}'s entries");
        Some(
            DIALECT_FOREIGN
                .at(server, &child_pointer("", key), message)
                .help(help),
        )
    })
}

fn name(server: &Server) -> Option<Diagnostic> {
    let (name, host) = (&server.name, server.entry.host);
    let is_safe = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    (!name.chars().all(is_safe) || name.contains(host.name_separator)).then(|| {
        let message = format!("the name does not fit into the names that {host} gives tools");
        (NAME_UNSAFE.at(server, "", message)).help(format!(
            "keep to letters, digits and `-`, and avoid `{}`",
            host.name_separator
        ))
    })
}

fn timeout(case: &Case<'_>) -> Option<Diagnostic> {
    let (server, host) = (case.server, case.server.entry.host);
    let (timeout, field) = server.entry.timeout().zip(host.timeout)?;
    let installed = (field.unit)(case.machine);
    // Under a second as milliseconds, or over an hour as seconds, cannot have been meant.
    let meant = match timeout {
        ..1000.0 => TimeoutUnit::Seconds,
        1000.0..=3600.0 => installed,
        _ => TimeoutUnit::Milliseconds,
    };
    let readers = if host == BOB {
        bob::versions_with(installed)
    } else {
        host.title
    };
    let (message, help) = if meant != installed {
        let seconds = (timeout / f64::from(meant.per_second()))
            .ceil()
            .clamp(1.0, 3600.0);
        let command = server.command_line("set", &format!("--timeout {seconds}"));
        (
            format!("the timeout is {timeout} {} in {readers}", installed.name()),
            format!("`{command}` writes the right unit"),
        )
    } else if case.is_shared && host == BOB {
        (
            format!("a timeout of {timeout} suits only {readers}"),
            "Bob 1 counts seconds and Bob 2 milliseconds: leave it out if the team has both"
                .to_owned(),
        )
    } else {
        return None;
    };
    Some(
        TIMEOUT_UNIT
            .at(server, &child_pointer("", field.key), message)
            .help(help),
    )
}

fn variables(server: &Server) -> Vec<Diagnostic> {
    const SHELLS: [&str; 6] = ["sh", "bash", "zsh", "dash", "pwsh", "powershell"];
    let (entry, host) = (&server.entry, server.entry.host);
    let is_shell = |word: &&str| {
        (Path::new(word).file_stem()).is_some_and(|stem| SHELLS.iter().any(|shell| stem == *shell))
    };
    let runs_shell = entry.words().iter().any(is_shell);
    let mut findings = Vec::new();
    for found in entry.texts().iter().filter(|it| it.field != Field::Other) {
        for (span, inner) in placeholders(found.text) {
            // What follows the name may be a default, and so a secret.
            let bare = ["input:", "env:"]
                .iter()
                .find_map(|kind| inner.strip_prefix(kind));
            let name = bare.unwrap_or(inner).split(':').next().unwrap_or_default();
            // A shell, or a program such as mcp-remote, expands its own arguments.
            let is_passed_on = found.field == Field::Argument
                && bare.is_none()
                && name != "workspaceFolder"
                && (runs_shell || entry.env().any(|(key, _)| key == name));
            if is_passed_on
                || host
                    .notation
                    .references(found.text)
                    .any(|(at, _)| at == span)
            {
                continue;
            }
            let meant = match name {
                "workspaceFolder" | "workspaceRoot" => Part::Workspace,
                "userHome" => Part::Home,
                name => Part::env(name),
            };
            let mut help = match (host.notation.write(&meant), host.forwarding) {
                (Some(written), _) => format!("write `{written}`"),
                _ if meant == Part::Workspace && host.starts_in_workspace => {
                    "use a relative path".to_owned()
                }
                (None, Some(keys)) => format!(
                    "name the variable in `{}` or `{}`",
                    keys.env_key, keys.headers_key
                ),
                (None, None) => "give the value itself".to_owned(),
            };
            let shown = if inner.ends_with(name) {
                found.text[span].to_owned()
            } else {
                format!("${{{name}}}")
            };
            let mut finding = VARIABLE_UNEXPANDED.at(
                server,
                &found.pointer,
                format!("{host} does not expand `{shown}`"),
            );
            if host == BOB && inner == name && meant == Part::env(name) {
                finding.severity = Severity::Warning;
                finding.message += ", unless Bob Shell's `/manage-secrets` has stored that name";
                help += " for a variable of the environment";
            }
            findings.push(finding.help(help));
        }
    }
    findings
}
