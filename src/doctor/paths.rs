//! Checks that an entry's paths lead somewhere, on this machine and on the team's.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::checks::{COMMAND_FRAGILE, COMMAND_MISSING, Case, PATH_PERSONAL, PATH_RELATIVE};
use crate::client::{Process, Route};
use crate::diagnostic::{Diagnostic, Severity};
use crate::hosts::{Entry, Field, Part, Template, Text, Transport, placeholders, secrets};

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
    let (server, host) = (case.server, case.server.entry.host);
    if server.entry.transport() != Some(Transport::Stdio) {
        return;
    }
    if case.is_shared {
        findings.extend(personal(case));
    }
    if let Some(found) = unanchored(&server.entry).filter(|_| !starts_in_its_project(case)) {
        let anchor = if case.is_shared {
            "${workspaceFolder}"
        } else {
            "/absolute/path"
        };
        let message =
            format!("a relative path depends on the folder that {host} starts the server in");
        findings.push(
            PATH_RELATIVE
                .at(server, &found.pointer, message)
                .help(match host.has_cwd {
                    true => format!("set `cwd` to `{anchor}`, or give the whole path"),
                    false => format!("start the path with `{anchor}`"),
                }),
        );
    }
    if server.is_active()
        && let Ok(launch) = server.entry.launch()
        && let Route::Stdio(process) = launch.route(host, &server.workspace)
    {
        findings.extend(missing(case, &process).or_else(|| fragile(case, &process)));
    }
}

/// True for an entry that has a relative path and says nothing of where it starts.
pub fn has_unanchored_path(entry: &Entry) -> bool {
    unanchored(entry).is_some()
}

fn starts_in_its_project(case: &Case<'_>) -> bool {
    let (server, host) = (case.server, case.server.entry.host);
    host.starts_in_workspace && (case.is_shared || server.table != host.table())
}

/// The strings of an entry that reach the process.
fn launch_texts(entry: &Entry) -> impl Iterator<Item = Text<'_>> {
    let fields = [Field::Command, Field::Argument, Field::Cwd, Field::Env];
    entry
        .texts()
        .into_iter()
        .filter(move |found| fields.contains(&found.field))
}

fn changes_folder(entry: &Entry) -> bool {
    let is_option =
        |word: &&str| FOLDER_OPTIONS.contains(&word.split('=').next().unwrap_or_default());
    entry.words().iter().any(is_option)
}

fn personal<'a>(case: &'a Case<'_>) -> impl Iterator<Item = Diagnostic> + 'a {
    launch_texts(&case.server.entry).filter_map(|found| {
        let path = Path::new(found.text);
        let portable = Template::in_workspace(path, &case.server.workspace);
        let is_system = [":\\windows", ":\\program files"].iter().any(|folder| {
            found
                .text
                .to_lowercase()
                .replace('/', "\\")
                .contains(folder)
        });
        let is_personal = PERSONAL.is_match(found.text) && !is_system
            || portable.is_some()
            || path.starts_with(&case.machine.home);
        let root = case.server.entry.host.notation.write(&Part::Workspace);
        let root = root.as_deref().unwrap_or(".");
        let help = match portable {
            Some(Template(parts)) => format!("write `{root}{}`", Template(parts[1..].into())),
            None => format!("start it with `{root}/`, or move the entry to the global config"),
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
    launch_texts(entry).find(|found| {
        let is_dotted = |text: &str| matches!(text.split(['/', '\\']).next(), Some("." | ".."));
        match (found.field, entry.cwd()) {
            (Field::Cwd, _) => is_relative(found.text),
            (_, Some(_)) => false,
            (Field::Command, _) => is_relative(found.text) && found.text.contains(['/', '\\']),
            _ if runs(entry, ELSEWHERE) => false,
            (Field::Argument, _) if FOLDER_OPTIONS.contains(&found.name) => is_relative(found.text),
            _ if changes_folder(entry) => false,
            (Field::Argument, _) if is_script(entry, found.text) => is_relative(found.text),
            _ => is_dotted(found.text.rsplit('=').next().unwrap_or_default()),
        }
    })
}

fn missing(case: &Case<'_>, process: &Process) -> Option<Diagnostic> {
    let entry = &case.server.entry;
    // This shell's value of a variable says nothing of the client's.
    let is_certain = |text: &str| {
        let mut references = entry.host.notation.references(text);
        references.all(|(_, part)| part == Part::Workspace)
            && placeholders(text).all(|(_, inner)| inner == "workspaceFolder")
    };
    let is_anchored = entry.cwd().is_some() || starts_in_its_project(case);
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
        if !is_bare && is_relative(command) && !is_anchored {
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
        let index = entry
            .words()
            .iter()
            .skip(1)
            .position(|arg| is_script(entry, arg))?;
        let script = Path::new(process.args.get(index)?);
        let mut arguments = shown
            .texts()
            .into_iter()
            .filter(|it| it.field == Field::Argument);
        let Text {
            pointer,
            text: shown,
            ..
        } = arguments.nth(index).filter(|it| is_certain(it.text))?;
        let is_known = script.is_absolute() || is_anchored && !changes_folder(entry);
        if !is_known || runs(entry, ELSEWHERE) || process.cwd.join(script).exists() {
            return None;
        }
        let message = format!("the script `{shown}` does not exist");
        (
            pointer,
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

fn fragile(case: &Case<'_>, process: &Process) -> Option<Diagnostic> {
    let entry = &case.server.entry;
    let command = entry.command()?;
    let program = process.program()?;
    let sets_path = entry.env().any(|(name, _)| name == "PATH");
    let message = if command.contains(PER_SHELL) {
        "the command's folder lasts only as long as one shell"
    } else if !case.is_shared && !sets_path && is_relative(command) && is_managed(&program) {
        "only a version manager puts the command on PATH, and a desktop client has a short PATH"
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

fn is_script(entry: &Entry, arg: &str) -> bool {
    let extension = arg.rsplit_once('.').map(|(_, extension)| extension);
    let may_be_package = runs(entry, PACKAGE_RUNNERS) && !arg.contains(['/', '\\']);
    let is_shell_line = is_relative(arg) && arg.contains(' ');
    extension.is_some_and(|extension| SCRIPT_EXTENSIONS.contains(&extension))
        && !(may_be_package || is_shell_line || arg.starts_with(['-', '@']) || arg.contains("://"))
}

/// By the rules of any system: a shared file is checked on systems other than its author's.
fn is_relative(path: &str) -> bool {
    !path.is_empty() && !path.starts_with(['/', '\\', '$', '~', '%', '{']) && !path.contains(':')
}
