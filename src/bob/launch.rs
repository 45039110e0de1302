//! Turns an entry into what Bob would start or call.

use std::env;
use std::ffi::OsString;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{Entry, Transport, secrets};
use crate::client::{Endpoint, Process, Remote, Route};
use crate::diagnostic::{Diagnostic, Result};

#[cfg(not(windows))]
const INHERITED: &[&str] = &["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
/// What the official SDK's stdio client passes on Windows.
#[cfg(windows)]
const INHERITED: &[&str] = &[
    "APPDATA",
    "HOMEDRIVE",
    "HOMEPATH",
    "LOCALAPPDATA",
    "PATH",
    "PROCESSOR_ARCHITECTURE",
    "PROGRAMFILES",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "USERNAME",
    "USERPROFILE",
];

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{([^${}]+)\}").expect("the pattern is valid"));

/// What stands between `${` and `}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference<'a> {
    Env(&'a str),
    WorkspaceFolder,
    /// Anything else, which Bob passes on as it stands.
    Unknown(&'a str),
}

pub fn references(text: &str) -> impl Iterator<Item = (Range<usize>, Reference<'_>)> {
    REFERENCE.find_iter(text).map(|found| {
        let reference = match &text[found.start() + 2..found.end() - 1] {
            "workspaceFolder" => Reference::WorkspaceFolder,
            inner => (inner.strip_prefix("env:")).map_or(Reference::Unknown(inner), Reference::Env),
        };
        (found.range(), reference)
    })
}

/// Fills in `${workspaceFolder}` and `${env:NAME}`. An unset variable is empty.
pub fn expand(text: &str, workspace: &Path) -> String {
    let mut expanded = String::new();
    let mut done = 0;
    for (span, reference) in references(text) {
        let value = match reference {
            Reference::Env(name) => env::var_os(name).unwrap_or_default(),
            Reference::WorkspaceFolder => workspace.into(),
            Reference::Unknown(_) => continue,
        };
        expanded.push_str(&text[done..span.start]);
        expanded.push_str(&value.to_string_lossy());
        done = span.end;
    }
    expanded + &text[done..]
}

/// A path inside the workspace as a shared entry writes it, the same on every machine.
pub fn workspace_path(path: &Path, workspace: &Path) -> Option<String> {
    let below = path.strip_prefix(workspace).ok()?.iter();
    Some(below.fold("${workspaceFolder}".to_owned(), |path, part| {
        path + "/" + &part.to_string_lossy()
    }))
}

/// All that a child of Bob inherits.
pub fn bare_environment() -> Vec<(OsString, OsString)> {
    INHERITED
        .iter()
        .filter_map(|name| Some((name.into(), env::var_os(name)?)))
        .collect()
}

/// An entry with no `cwd` starts in the root folder, as it may in Bob.
pub fn launch(entry: &Entry, workspace: &Path) -> Result<Endpoint> {
    if let Some((key, needed)) = entry.mistyped_fields().next() {
        return Err(
            Diagnostic::error(format!("the entry's `{key}` is not {needed}"))
                .help("run `bob-mcp doctor` to see where")
                .into(),
        );
    }
    let expand = |text: &str| expand(text, workspace);
    let remote = || Remote {
        url: expand(entry.url().unwrap_or_default()),
        headers: (entry.headers())
            .map(|(name, value)| (name.to_owned(), expand(value)))
            .collect(),
    };
    let route = match entry.transport() {
        Some(Transport::Stdio) => Route::Stdio(Process {
            command: expand(entry.command().unwrap_or_default()).into(),
            args: entry.args().map(|arg| expand(arg).into()).collect(),
            cwd: workspace.join(entry.cwd().map_or_else(|| "/".to_owned(), expand)),
            env: (bare_environment().into_iter())
                .chain((entry.env()).map(|(name, value)| (name.into(), expand(value).into())))
                .collect(),
        }),
        Some(Transport::StreamableHttp) => Route::Http(remote()),
        Some(Transport::Sse) => Route::Sse(remote()),
        None => {
            return Err(Diagnostic::error("the entry has no `command` and no `url`")
                .help("give it one, or remove it")
                .into());
        }
    };
    Ok(Endpoint {
        route,
        secrets: secrets::redactor(entry, expand),
    })
}
