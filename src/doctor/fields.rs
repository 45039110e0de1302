//! Checks that an entry is written as Bob reads it.

use std::path::Path;

use super::Case;
use super::checks::*;
use crate::bob::{self, ConfigFile, Reference, Server, TimeoutUnit, Transport, entry, secrets};
use crate::client::Remote;
use crate::diagnostic::{Diagnostic, closest};
use crate::document::child_pointer;

/// Other clients' fields, and what to do about each.
const FOREIGN_FIELDS: &[(&[&str], &str)] = &[
    (
        &["autoApprove", "trust"],
        "list auto-approved tools in `alwaysAllow`",
    ),
    (
        &["tools", "includeTools", "excludeTools"],
        "list the tools to hide in `disabledTools`",
    ),
    (
        &["serverUrl", "httpUrl", "httpURL", "uri"],
        "write `url`, with `\"type\": \"streamable-http\"`",
    ),
    (
        &["environment", "envs", "envFile"],
        "put the variables in `env`",
    ),
    (
        &["enabled"],
        "write `\"disabled\": true` to switch a server off",
    ),
    (&["transport", "transportType"], "write `type`"),
];

pub fn check_root(file: &ConfigFile) -> Vec<Diagnostic> {
    let is_foreign = |key: &&str| {
        ["servers", "mcp", "context_servers"].contains(key)
            || *key != bob::SERVERS && closest(key, [bob::SERVERS]).is_some()
    };
    let keys = file.document.root().entries().map(|(key, _)| key);
    let report = |key| {
        let message = format!("Bob does not look for servers under `{key}`");
        (DIALECT_FOREIGN.in_file(file, &child_pointer("", key), message))
            .help("put them under `mcpServers`")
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
    let entry = &server.entry;
    let Some(actual) = entry.transport() else {
        let is_reported = !server.is_object || entry.mistyped_fields().next().is_some();
        let finding = ENTRY_INVALID.at(server, "", "the entry has no `command` and no `url`");
        return (!is_reported).then(|| finding.help("give it one, or remove it"));
    };
    let write = |transport: Transport| format!("write `\"type\": \"{}\"`", transport.name());
    let ends_in_sse = entry.url().is_some_and(|url| {
        (url.split('?').next()).is_some_and(|path| path.trim_end_matches('/').ends_with("/sse"))
    });
    let likely = if ends_in_sse { Transport::Sse } else { actual };
    let finding = match entry.declared_type().map(|it| (it, Transport::named(it))) {
        None if actual == Transport::Stdio => return None,
        None => {
            let message =
                "with no `type`, Bob 1 takes a `url` for SSE and Bob 2 for Streamable HTTP";
            TYPE_MISSING.at(server, "/url", message).help(write(likely))
        }
        Some((declared, None)) => {
            let message = format!("`{declared}` is not a `type` that Bob documents");
            DIALECT_FOREIGN
                .at(server, "/type", message)
                .help(write(likely))
        }
        Some((declared, Some(named))) if named != actual => {
            let needed = if named == Transport::Stdio {
                "command"
            } else {
                "url"
            };
            let message = format!("the type `{declared}` needs a `{needed}`");
            ENTRY_INVALID
                .at(server, "/type", message)
                .help(write(likely))
        }
        Some((_, Some(Transport::Sse))) => SSE_DEPRECATED
            .at(
                server,
                "/type",
                "SSE is deprecated, and Bob Shell 2 refuses it",
            )
            .help("use the server's Streamable HTTP address, if it has one"),
        Some(_) => return None,
    };
    Some(finding)
}

fn address(server: &Server) -> Option<Diagnostic> {
    let url = server.entry.url()?;
    let remote = Remote {
        url: url.to_owned(),
        headers: Vec::new(),
    };
    let fault = remote.parse_url().err()?.0.pop();
    let fault = fault.filter(|_| bob::references(url).next().is_none())?;
    Some(ENTRY_INVALID.adopt(server, "/url", fault))
}

fn foreign_fields(server: &Server) -> impl Iterator<Item = Diagnostic> {
    let unknown = server.entry.0.keys().map(String::as_str);
    let unknown = unknown.filter(|key| !entry::FIELDS.contains(key));
    unknown.filter_map(|key| {
        let foreign = FOREIGN_FIELDS.iter().find(|(keys, _)| keys.contains(&key));
        let help = match foreign {
            Some((_, help)) => (*help).to_owned(),
            None => format!("did you mean `{}`?", closest(key, entry::FIELDS)?),
        };
        let message = format!("`{key}` is not a field of Bob's entries");
        Some((DIALECT_FOREIGN.at(server, &child_pointer("", key), message)).help(help))
    })
}

fn name(server: &Server) -> Option<Diagnostic> {
    let name = &server.name;
    let is_safe = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    (!name.chars().all(is_safe) || name.contains("__")).then(|| {
        (NAME_UNSAFE.at(
            server,
            "",
            "the name does not fit Bob's `mcp__SERVER__TOOL`",
        ))
        .help("keep to letters, digits, `-` and single `_`")
    })
}

fn timeout(case: &Case<'_>) -> Option<Diagnostic> {
    let timeout = case.server.entry.timeout()?;
    let installed = case.bob.timeout_unit();
    // Under a second as milliseconds, or over an hour as seconds, cannot have been meant.
    let meant = match timeout {
        ..1000.0 => TimeoutUnit::Seconds,
        1000.0..=3600.0 => installed,
        _ => TimeoutUnit::Milliseconds,
    };
    let (message, help) = if meant != installed {
        let seconds = (timeout / f64::from(meant.per_second()))
            .ceil()
            .clamp(1.0, 3600.0);
        (
            format!(
                "the timeout is {timeout} {} in {}",
                installed.name(),
                installed.readers()
            ),
            format!("`bob-mcp set` with `--timeout {seconds}` writes the installed Bob's unit"),
        )
    } else if case.is_shared {
        (
            format!("a timeout of {timeout} suits only {}", meant.readers()),
            "Bob 1 counts seconds and Bob 2 milliseconds: leave it out if the team has both"
                .to_owned(),
        )
    } else {
        return None;
    };
    Some(TIMEOUT_UNIT.at(case.server, "/timeout", message).help(help))
}

fn variables(server: &Server) -> Vec<Diagnostic> {
    const SHELLS: [&str; 6] = ["sh", "bash", "zsh", "dash", "pwsh", "powershell"];
    let entry = &server.entry;
    let is_shell = |word: &str| {
        (Path::new(word).file_stem()).is_some_and(|stem| SHELLS.iter().any(|shell| stem == *shell))
    };
    let runs_shell = entry
        .command()
        .into_iter()
        .chain(entry.args())
        .any(is_shell);
    let mut findings = Vec::new();
    for found in secrets::texts(entry) {
        let field = found.field();
        if !["command", "args", "cwd", "env", "url", "headers"].contains(&field) {
            continue;
        }
        for (_, reference) in bob::references(found.text) {
            let Reference::Unknown(inner) = reference else {
                continue;
            };
            // What follows the name may be a default, and so a secret.
            let bare = inner.strip_prefix("input:").unwrap_or(inner);
            let name = bare.split(':').next().unwrap_or_default();
            // A shell, or a program such as mcp-remote, expands its own arguments.
            let is_passed_on = runs_shell || entry.env().any(|(key, _)| key == name);
            if field == "args" && is_passed_on {
                continue;
            }
            let instead = match name {
                "workspaceRoot" => "workspaceFolder".to_owned(),
                "userHome" => "env:HOME".to_owned(),
                name => format!("env:{name}"),
            };
            let shown = if inner.ends_with(name) { inner } else { name };
            let message = format!("Bob does not expand `${{{shown}}}`");
            let finding = VARIABLE_UNEXPANDED.at(server, &found.pointer, message);
            findings.push(finding.help(format!("write `${{{instead}}}`")));
        }
    }
    findings
}
