//! Checks that an entry's paths lead somewhere, on this machine and on the team's.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::Case;
use super::checks::{COMMAND_FRAGILE, COMMAND_MISSING, PATH_PERSONAL, PATH_RELATIVE};
use crate::bob::secrets::{self, Text};
use crate::bob::{self, Entry, Reference, Transport};
use crate::client::{Process, Route};
use crate::diagnostic::{Diagnostic, Severity};

const SCRIPT_EXTENSIONS: &[&str] = &[
    "js", "mjs", "cjs", "ts", "mts", "py", "jar", "sh", "rb", "php", "dll", "ps1",
];
/// Programs whose arguments are paths on another file system, or a script of their own.
const ELSEWHERE: &[&str] = &["docker", "podman", "kubectl", "oc", "ssh", "wsl"];
/// Programs whose first argument is a package, which may be named like a script.
const PACKAGE_RUNNERS: &[&str] = &["npx", "bunx", "uvx", "pipx"];
/// Options with which a launcher changes folder by itself.
const FOLDER_OPTIONS: &[&str] = &["--directory", "--cwd", "--prefix", "--dir", "-C"];
/// Parts of the paths that only a shell's start-up files put on PATH.
const VERSION_MANAGERS: &[&str] = &[
    ".nvm", "fnm", ".volta", ".asdf", "mise", ".nodenv", ".pyenv",
];
/// fnm makes one of these for each shell.
const PER_SHELL: &str = "fnm_multishells";

static PERSONAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[=,;\x20])(?:/home/|/Users/|/root/|/Volumes/|/mnt/[a-z]/|[A-Za-z]:[\\/])")
        .expect("the pattern is valid")
});

pub fn check(case: &Case<'_>, findings: &mut Vec<Diagnostic>) {
    let server = case.server;
    if server.entry.transport() != Some(Transport::Stdio) {
        return;
    }
    if case.is_shared {
        findings.extend(personal(case));
    }
    if let Some(found) = unanchored(&server.entry) {
        let anchor = if case.is_shared {
            "${workspaceFolder}"
        } else {
            "/absolute/path"
        };
        let message = "a relative path depends on the folder that Bob starts the server in";
        let finding = PATH_RELATIVE.at(server, &found.pointer, message);
        findings.push(finding.help(format!(
            "set `\"cwd\": \"{anchor}\"`, or give the whole path"
        )));
    }
    if server.is_active()
        && let Ok(endpoint) = bob::launch(&server.entry, case.workspace)
        && let Route::Stdio(process) = endpoint.route
    {
        findings.extend(missing(case, &process).or_else(|| fragile(case, &process)));
    }
}

/// True for an entry that has a relative path and says nothing of where it starts.
pub fn needs_cwd(entry: &Entry) -> bool {
    unanchored(entry).is_some()
}

/// The strings of an entry that reach the process.
fn launch_texts(entry: &Entry) -> impl Iterator<Item = Text<'_>> {
    let fields = ["command", "args", "cwd", "env"];
    (secrets::texts(entry).into_iter()).filter(move |found| fields.contains(&found.field()))
}

fn personal<'a>(case: &'a Case<'_>) -> impl Iterator<Item = Diagnostic> + 'a {
    launch_texts(&case.server.entry).filter_map(|found| {
        let path = Path::new(found.text);
        let portable = bob::workspace_path(path, case.workspace);
        let is_system = [":\\windows", ":\\program files"].iter().any(|folder| {
            found
                .text
                .to_lowercase()
                .replace('/', "\\")
                .contains(folder)
        });
        let is_personal = PERSONAL.is_match(found.text) && !is_system
            || portable.is_some()
            || path.starts_with(case.bob.home());
        let help = match portable {
            Some(portable) => format!("write `{portable}`"),
            None => "start it with `${workspaceFolder}`, or move the entry to the global config"
                .to_owned(),
        };
        let message = "the file is shared, but this path is one machine's";
        is_personal.then(|| {
            PATH_PERSONAL
                .at(case.server, &found.pointer, message)
                .help(help)
        })
    })
}

fn unanchored(entry: &Entry) -> Option<Text<'_>> {
    let changes_folder = entry
        .args()
        .any(|arg| FOLDER_OPTIONS.contains(&option_of(arg)));
    launch_texts(entry).find(|found| {
        let is_dotted = |text: &str| matches!(text.split(['/', '\\']).next(), Some("." | ".."));
        match (found.field(), entry.cwd()) {
            ("cwd", _) => is_relative(found.text),
            (_, Some(_)) => false,
            ("command", _) => is_relative(found.text) && found.text.contains(['/', '\\']),
            _ if runs(entry, ELSEWHERE) => false,
            ("args", _) if FOLDER_OPTIONS.contains(&found.name) => is_relative(found.text),
            _ if changes_folder => false,
            ("args", _) if is_script(entry, found.text) => is_relative(found.text),
            _ => is_dotted(found.text.rsplit('=').next().unwrap_or_default()),
        }
    })
}

fn missing(case: &Case<'_>, process: &Process) -> Option<Diagnostic> {
    let entry = &case.server.entry;
    // This machine's value of a variable says nothing of Bob's.
    let is_certain = |text: &str| {
        bob::references(text).all(|(_, reference)| reference == Reference::WorkspaceFolder)
    };
    let shown = secrets::masked(entry);
    let (within, message, help) = if !process.cwd.is_dir() {
        let cwd = shown.cwd().filter(|cwd| is_certain(cwd))?;
        (
            "/cwd".to_owned(),
            format!("there is no folder `{cwd}`"),
            "correct the path",
        )
    } else if process.program().is_none() {
        let command = shown.command().filter(|command| is_certain(command))?;
        let is_bare = !command.contains(['/', '\\']);
        if !is_bare && is_relative(command) && entry.cwd().is_none() {
            return None;
        }
        let help = if is_bare && command.contains(' ') {
            "keep only the program in `command`, and put the rest in `args`"
        } else if is_managed(Path::new(command)) {
            "a version manager may have removed it: give the current path, or run `bob-mcp sync`"
        } else {
            "install it, build it (with `bob-mcp sync DIR`, if bob-mcp made it), or correct the path"
        };
        (
            "/command".to_owned(),
            format!("the command `{command}` was not found"),
            help,
        )
    } else {
        let (index, script) = script(entry, process)?;
        let shown = shown.args().nth(index).filter(|arg| is_certain(arg))?;
        if script.exists() {
            return None;
        }
        let message = format!("the script `{shown}` does not exist");
        (
            format!("/args/{index}"),
            message,
            "build it (with `bob-mcp sync DIR`, if bob-mcp made it), or correct the path",
        )
    };
    let mut finding = COMMAND_MISSING.at(case.server, &within, message).help(help);
    if case.is_shared {
        // The file may be sound, and this machine a CI runner that has built nothing.
        finding.severity = Severity::Warning;
    }
    Some(finding)
}

/// The first argument that names a script at a known place, and that place.
fn script(entry: &Entry, process: &Process) -> Option<(usize, PathBuf)> {
    let index = entry.args().position(|arg| is_script(entry, arg))?;
    let path = Path::new(process.args.get(index)?);
    let changes_folder = entry
        .args()
        .any(|arg| FOLDER_OPTIONS.contains(&option_of(arg)));
    let is_anchored = path.is_absolute() || entry.cwd().is_some() && !changes_folder;
    (is_anchored && !runs(entry, ELSEWHERE)).then(|| (index, process.cwd.join(path)))
}

fn fragile(case: &Case<'_>, process: &Process) -> Option<Diagnostic> {
    let entry = &case.server.entry;
    let command = entry.command()?;
    let program = process.program()?;
    let sets_path = entry.env().any(|(name, _)| name == "PATH");
    let message = if command.contains(PER_SHELL) {
        "the command's folder lasts only as long as one shell"
    } else if !case.is_shared && !sets_path && is_relative(command) && is_managed(&program) {
        "only a version manager puts the command on PATH, and a desktop Bob has a short PATH"
    } else {
        return None;
    };
    let folder = program.parent()?.canonicalize().ok()?;
    let lasting = folder.join(program.file_name()?);
    let finding = COMMAND_FRAGILE.at(case.server, "/command", message);
    Some(finding.help(format!(
        "write `{}`, and put its folder on PATH in `env`",
        lasting.display()
    )))
}

fn is_managed(program: &Path) -> bool {
    (program.iter()).any(|part| part == PER_SHELL || VERSION_MANAGERS.iter().any(|it| part == *it))
}

fn runs(entry: &Entry, programs: &[&str]) -> bool {
    let stem = entry.command().and_then(|it| Path::new(it).file_stem());
    stem.is_some_and(|stem| programs.iter().any(|program| stem == *program))
}

fn option_of(arg: &str) -> &str {
    arg.split('=').next().unwrap_or_default()
}

fn is_script(entry: &Entry, arg: &str) -> bool {
    let extension = arg.rsplit_once('.').map(|(_, extension)| extension);
    let may_be_package = runs(entry, PACKAGE_RUNNERS) && !arg.contains(['/', '\\']);
    let is_shell_line = is_relative(arg) && arg.contains(' ');
    extension.is_some_and(|extension| SCRIPT_EXTENSIONS.contains(&extension))
        && !(may_be_package || is_shell_line || arg.starts_with(['-', '@']) || arg.contains("://"))
}

/// By the rules of any system: a shared file is checked on systems other than its author's.
fn is_relative(path: &str) -> bool {
    !path.is_empty() && !path.starts_with(['/', '\\', '$', '~', '%']) && !path.contains(':')
}
