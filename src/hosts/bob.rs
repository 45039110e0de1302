//! IBM Bob, both the IDE and Bob Shell. Which files it reads depends on the installed version.

use std::fs;
use std::path::{Path, PathBuf};

use super::host::{Files, Host, Timeout};
use super::launch::Transport::{Sse, Stdio, StreamableHttp};
use super::machine::{Machine, Scope, TimeoutUnit};
use super::variables::Notation;
use crate::diagnostic::Result;
use crate::files::is_same;

pub const FOLDER: &str = ".bob";
const FILE: &str = "mcp.json";
const OLD_FILE: &str = "mcp_settings.json";

/// The timeouts, in seconds, that Bob's settings offer. It may ignore any other.
pub const TIMEOUTS: [u32; 9] = [5, 10, 30, 60, 120, 300, 600, 1800, 3600];

pub(super) const HOST: Host = Host {
    id: "bob",
    title: "Bob",
    global: |machine| vec![settings(machine).join(FILE)],
    project: &[".bob/mcp.json"],
    adjust_files,
    types: &[
        ("", Stdio),
        ("stdio", Stdio),
        ("streamable-http", StreamableHttp),
        ("http", StreamableHttp),
        ("sse", Sse),
    ],
    has_cwd: true,
    url_keys: &["url", "httpURL"],
    notation: Notation::Bob,
    switch: Some(("disabled", true)),
    disabled_tools_key: Some("disabledTools"),
    approved_tools_key: Some("alwaysAllow"),
    timeout: Some(Timeout {
        key: "timeout",
        unit: timeout_unit,
        default_seconds: 60,
    }),
    other_keys: &["groups", "oauth", "watchPaths"],
    ..Host::USUAL
};

fn adjust_files(machine: &Machine, scope: Scope, files: &mut Files) {
    let folder = match scope {
        Scope::Global => {
            choose_global_files(machine, files);
            machine.home.join(FOLDER)
        }
        Scope::Project => {
            // The IDE's root is the folder that was opened, which may lie inside a repository.
            let nested = machine
                .folder
                .ancestors()
                .take_while(|it| *it != machine.root);
            files
                .read
                .extend(nested.map(|it| it.join(FOLDER).join(FILE)));
            machine.root.join(FOLDER)
        }
    };
    let plugins = fs::read_dir(folder.join("plugins"))
        .into_iter()
        .flatten()
        .flatten();
    let mut plugins: Vec<_> = plugins.map(|plugin| plugin.path().join(FILE)).collect();
    plugins.sort();
    files.read.extend(plugins);
    let likely =
        [folder.join("settings"), folder].map(|it| [FILE, OLD_FILE].map(|name| it.join(name)));
    files.unread = likely.concat();
}

fn choose_global_files(machine: &Machine, files: &mut Files) {
    let [current, old] = [FILE, OLD_FILE].map(|name| settings(machine).join(name));
    let documented = machine.home.join(FOLDER).join(FILE);
    if is_version_1(machine) {
        // Bob 2 migrates the old file only while the new one is absent.
        (files.read, files.written) = (vec![old.clone()], vec![old]);
    } else if !current.exists() && old.exists() {
        (files.read, files.seed) = (vec![old.clone()], Some(old));
    } else if !current.exists() {
        // No file shows which Bob is installed, so IBM's guide is all there is to go by.
        files.read.push(documented.clone());
    }
    let is_wanted = documented.exists() || !settings(machine).exists();
    if is_wanted && !is_same(&documented, &files.written[0]) {
        files.written.push(documented);
    }
}

fn settings(machine: &Machine) -> PathBuf {
    machine.home.join(FOLDER).join("settings")
}

/// Bob Shell 2 introduced `settings.json`.
fn is_version_1(machine: &Machine) -> bool {
    let has = |name| settings(machine).join(name).exists();
    has(OLD_FILE) && !has(FILE) && !has("settings.json")
}

pub fn timeout_unit(machine: &Machine) -> TimeoutUnit {
    match is_version_1(machine) {
        true => TimeoutUnit::Seconds,
        false => TimeoutUnit::Milliseconds,
    }
}

/// The versions of Bob that count a timeout in this unit.
pub fn versions_with(unit: TimeoutUnit) -> &'static str {
    match unit {
        TimeoutUnit::Seconds => "Bob 1",
        TimeoutUnit::Milliseconds => "Bob 2 and Bob Shell",
    }
}

/// The folder that new projects go in when the user names none.
pub fn mcp_directory(machine: &Machine, scope: Scope) -> Result<PathBuf> {
    if let Some(chosen) = machine.named_folder("BOB_MCP_DIR") {
        return Ok(chosen);
    }
    let version_1 = [
        machine
            .named_folder("APPDATA")
            .map(|data| data.join("Bob-Code").join("MCP")),
        Some(machine.home.join("Documents").join("IBM Bob").join("MCP")),
        Some(machine.home.join(".local/share/Bob-Code/MCP")),
    ];
    match version_1.into_iter().flatten().find(|it| it.is_dir()) {
        Some(folder) if scope == Scope::Global => Ok(folder),
        _ => Ok(machine.base(scope)?.join(FOLDER).join("mcp-servers")),
    }
}

/// The folder whose `.bob` holds a path.
pub fn owner_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|it| it.ends_with(FOLDER))?.parent()
}
