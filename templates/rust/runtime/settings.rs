//! Variables, from the project's `.env` file and from the environment.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs};

use anyhow::{Result, anyhow};

use super::dotenv;
use super::manifest::MANIFEST;

/// Found from the executable, as a client may start it in any folder.
pub static PROJECT_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let executable = env::current_exe().unwrap_or_default();
    let found = executable
        .ancestors()
        .find(|folder| folder.join("bob-mcp.toml").exists());
    let from_cargo = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let beside = executable.parent().map(Path::to_owned);
    found
        .map(Path::to_owned)
        .or(from_cargo)
        .or(beside)
        .unwrap_or_default()
});

static FILE_TEXT: LazyLock<String> = LazyLock::new(|| {
    let bytes = fs::read(PROJECT_FOLDER.join(".env")).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
});

static STORED: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let assignments = dotenv::parse(&FILE_TEXT).into_iter();
    assignments.map(|found| (found.name, found.value)).collect()
});

static STORED_SECRETS_WIN: AtomicBool = AtomicBool::new(false);

/// Keeps a broad token in the client's environment from displacing the one stored here.
pub fn prefer_stored_secrets() {
    STORED_SECRETS_WIN.store(true, Ordering::Relaxed);
}

/// Every value that `name` has been given, the one that counts first.
pub fn candidates(name: &str) -> impl Iterator<Item = String> + use<> {
    let stored = STORED.get(name);
    let mut values = [env::var(name).ok(), stored.cloned()];
    let is_secret = MANIFEST
        .variables
        .get(name)
        .is_some_and(|variable| variable.secret);
    if is_secret && STORED_SECRETS_WIN.load(Ordering::Relaxed) {
        values.reverse();
    }
    // A client leaves `${env:NAME}` as it is when it cannot expand it.
    let is_set = |value: &String| !value.is_empty() && !value.starts_with("${env:");
    values.into_iter().flatten().filter(is_set)
}

pub fn get(name: &str) -> Option<String> {
    let default = || MANIFEST.variables.get(name)?.default.clone();
    candidates(name).next().or_else(default)
}

/// The value, or an error that says where to set it.
pub fn require(name: &str) -> Result<String> {
    get(name).ok_or_else(|| {
        let variable = MANIFEST.variables.get(name);
        let description = variable.and_then(|variable| variable.description.as_ref());
        let about = description.map_or(String::new(), |text| format!(" ({text})"));
        let file = PROJECT_FOLDER.join(".env");
        let remedy = if FILE_TEXT.contains('\0') {
            "UTF-16 is not read: save as UTF-8"
        } else {
            "Set it in"
        };
        anyhow!(
            "{name} is not set{about}. {remedy} {} and restart the server.",
            file.display()
        )
    })
}

/// A declared variable's value. Only one that is not required may be absent.
pub fn declared(name: &str) -> Result<Option<String>> {
    match MANIFEST.variables.get(name) {
        Some(variable) if !variable.required => Ok(get(name)),
        _ => require(name).map(Some),
    }
}
