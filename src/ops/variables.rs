//! Gathers the values that go in a project's `.env`.

use std::env;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::manifest::USUAL_FOLDERS;
use crate::project::env_file::EnvFile;
use crate::project::registration::NETWORK_VARIABLES;
use crate::spec::{EnvVar, Spec};

/// Folders where the runtime looks for a command's program, beyond Bob's PATH.
const PROGRAM_PATH: &str = "MCP_PATH";

/// Takes each `--env`. No message repeats a value, or what may be one.
pub fn take_flags(file: &mut EnvFile, spec: &Spec, flags: &[String]) -> Result<()> {
    let declared = || spec.env.iter().map(|variable| variable.name.as_str());
    for (position, flag) in flags.iter().enumerate() {
        let (name, value) = flag
            .split_once('=')
            .map_or((flag.as_str(), None), |(name, value)| {
                (name, Some(value.to_owned()))
            });
        let is_runtimes = name.starts_with("MCP_")
            || ["HOST", "PORT"].contains(&name)
            || NETWORK_VARIABLES.iter().any(|(_, known)| *known == name);
        let is_identifier = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let is_known = (is_runtimes && is_identifier) || declared().any(|known| known == name);
        if !is_known {
            let is_name = is_identifier
                && (value.is_some()
                    || env::var_os(name).is_some()
                    || !name.contains(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit()));
            let shown = if is_name {
                format!("`{name}`")
            } else {
                format!("`--env` number {}", position + 1)
            };
            let fault = Diagnostic::error(format!("{shown} is not a variable of this spec"))
                .help("declare it under `env` in the spec");
            return Err(fault.suggest(name, declared()).into());
        }
        let value = value.or_else(|| env::var(name).ok()).ok_or_else(|| {
            Diagnostic::error(format!("{name} is not set in the environment"))
                .help(format!("export it, or write `--env {name}=VALUE`"))
        })?;
        file.set(name, &value);
    }
    Ok(())
}

/// The required variables that have no stored value. A hosted server's callers send some.
pub fn unset(file: &EnvFile, spec: &Spec, is_hosted: bool) -> Vec<EnvVar> {
    let stored = file.values();
    let is_needed = |it: &&EnvVar| it.needs_value() && !(is_hosted && it.header.is_some());
    spec.env
        .iter()
        .filter(is_needed)
        .filter(|it| !stored.contains_key(&it.name))
        .cloned()
        .collect()
}

/// Records where this shell finds each command's program: a Bob started from the desktop would not.
pub fn note_program_folders(file: &mut EnvFile, spec: &Spec) {
    let mut folders: Vec<PathBuf> = file
        .values()
        .get(PROGRAM_PATH)
        .into_iter()
        .flat_map(env::split_paths)
        .collect();
    let programs = spec
        .commands()
        .filter_map(|command| command.program.as_text());
    let programs = programs.filter(|name| !name.contains(['/', '\\']));
    let programs: std::collections::BTreeSet<&str> = programs.collect();
    for program in programs.into_iter().flat_map(which::which) {
        let folder = program.parent().filter(|folder| {
            folder.is_absolute() && !USUAL_FOLDERS.map(Path::new).contains(folder)
        });
        if let Some(folder) = folder.filter(|folder| !folders.iter().any(|known| known == folder)) {
            folders.push(folder.to_owned());
        }
    }
    if let Some(joined) = env::join_paths(folders)
        .ok()
        .filter(|joined| !joined.is_empty())
    {
        file.set(PROGRAM_PATH, &joined.to_string_lossy());
    }
}
