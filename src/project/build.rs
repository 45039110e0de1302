//! Installs and builds a project with its own language's tools, and only when something changed.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::last_build::{self, LastBuild};
use super::{Project, env_file, files_below, is_source};
use crate::diagnostic::{Diagnostic, Result};
use crate::document::Document;
use crate::files::{plain_text, replace_executable};
use crate::generate::{self, GENERATED_FOLDER, Language, seal};

const OLDEST_NODE: [u32; 2] = [20, 19];
const MOST_OUTPUT_LINES: usize = 60;
/// Larger files are data, and stand in a fingerprint by their size.
const LARGEST_HASHED_FILE: u64 = 16 << 20;

/// What an entry starts: a script for Node.js, or an executable. Relative to the project.
pub fn artifact(project: &Project) -> PathBuf {
    let name = match project.settings.language {
        Language::Typescript => "stdio.js".to_owned(),
        Language::Rust => format!("{}{}", project.settings.name, env::consts::EXE_SUFFIX),
    };
    Path::new("dist").join(name)
}

pub fn needs_install(project: &Project) -> bool {
    let Project {
        folder,
        settings,
        local,
    } = project;
    let mut packages = settings.managed.keys().filter_map(|key| {
        key.strip_prefix("dependencies/")
            .or(key.strip_prefix("devDependencies/"))
    });
    settings.language == Language::Typescript
        && (local.installed != Some(install_fingerprint(project))
            || packages.any(|name| !folder.join("node_modules").join(name).exists()))
}

pub fn install(project: &mut Project) -> Result<()> {
    check_node()?;
    project.local.installed = None;
    project.local.save(&project.folder)?;
    let lock = plain_text(&fs::read(project.folder.join("package-lock.json")).unwrap_or_default());
    let is_ours = generate::is_shipped_lock(
        Language::Typescript,
        &generate::package_name(&project.settings.name),
        &lock,
    );
    let options = [
        "--include=dev",
        "--include=optional",
        "--prefer-offline",
        "--no-audit",
        "--no-fund",
    ];
    // `npm ci` never rewrites the lock file, but refuses one that lacks a dependency added by hand.
    let exact = is_ours.then(|| {
        run(
            npm(project)?.args(["ci", "--ignore-scripts"]).args(options),
            "npm ci",
        )
    });
    match exact {
        Some(Err(error)) if !error.to_string().contains("EUSAGE") => return Err(error),
        Some(Ok(_)) => {}
        _ => drop(run(
            npm(project)?.arg("install").args(options),
            "npm install",
        )?),
    }
    project.local.installed = Some(install_fingerprint(project));
    project.local.save(&project.folder)
}

pub fn needs_build(project: &Project) -> bool {
    // What a dependency on a local folder holds cannot be seen from here.
    let reaches_outside = ["package.json", "Cargo.toml"]
        .iter()
        .flat_map(|name| fs::read_to_string(project.folder.join(name)))
        .any(|text| text.contains("\"file:") || text.contains("path ="));
    reaches_outside
        || !project.folder.join(artifact(project)).exists()
        || LastBuild::of(project).is_none()
        || project.local.built != Some(build_fingerprint(project))
}

pub fn build(project: &mut Project) -> Result<()> {
    let fingerprint = build_fingerprint(project);
    let code = last_build::code_fingerprint(project);
    project.local.built = None;
    project.local.save(&project.folder)?;
    match project.settings.language {
        Language::Typescript => npm_build(project)?,
        Language::Rust => cargo_build(project)?,
    }
    project.local.built = Some(fingerprint);
    project.local.last_build = Some(LastBuild::finished(project, code));
    project.local.save(&project.folder)
}

/// True until a Rust project has been built on this machine, which takes minutes.
pub fn is_first_rust_build(project: &Project) -> bool {
    let profile = if project.settings.release {
        "release"
    } else {
        "debug"
    };
    project.settings.language == Language::Rust
        && cache_folder().is_none_or(|cache| !cache.join(profile).exists())
}

fn npm_build(project: &Project) -> Result<()> {
    let package = Document::read(&project.folder.join("package.json"))?;
    let scripts = &package.value()["scripts"];
    let script = format!("{GENERATED_FOLDER}/build.mjs");
    let is_ours = scripts["build"] == format!("node {script}")
        && ["prebuild", "postbuild"]
            .iter()
            .all(|hook| scripts[hook].is_null());
    let mut command;
    if is_ours {
        // npm would take a quarter of the time, and each Node.js a tenth to read certificates.
        command = Command::new(node()?);
        command
            .current_dir(&project.folder)
            .arg(script)
            .env_remove("NODE_EXTRA_CA_CERTS");
    } else {
        command = npm(project)?;
        command.args(["run", "--silent", "build"]);
    }
    run(&mut command, "npm run build").map(drop)
}

fn cargo_build(project: &Project) -> Result<()> {
    let manifest = Document::read(&project.folder.join("Cargo.toml"))?;
    let package = manifest.value()["package"]["name"]
        .as_str()
        .unwrap_or_default();
    let profile = if project.settings.release {
        "release"
    } else {
        "dev"
    };
    let mut command = Command::new(program("cargo", "install Rust from https://rustup.rs")?);
    command
        .current_dir(&project.folder)
        .args(["build", "--quiet", "--profile", profile]);
    command.args([
        "--message-format",
        "json-render-diagnostics",
        "--target-dir",
        "target",
    ]);
    if let Some(cache) = cache_folder() {
        // Cargo tells packages in a shared folder apart by name, version and profile, but not by
        // path. So each project gets a profile of its own, through a limit that it never reaches.
        let digest = Sha256::digest(project.folder.as_os_str().as_encoded_bytes());
        let limit = u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]]) | 256;
        command.env("CARGO_BUILD_BUILD_DIR", cache);
        command.arg("--config").arg(format!(
            "profile.{profile}.package.\"{package}\".codegen-units={limit}"
        ));
        // Cargo goes by times, and would miss a project that was replaced with an older copy.
        let root = project.folder.join(GENERATED_FOLDER).join("mod.rs");
        File::options()
            .write(true)
            .open(&root)
            .and_then(|file| file.set_modified(SystemTime::now()))
            .map_err(|error| Diagnostic::io("write", &root, &error))?;
    }
    let messages = run(&mut command, "cargo build")?;
    let messages = messages
        .lines()
        .filter(|line| line.contains("\"executable\":\""))
        .flat_map(serde_json::from_str::<Value>);
    let built = messages
        .filter(|message| message["target"]["name"] == package)
        .find_map(|message| message["executable"].as_str().map(PathBuf::from));
    let built = built.ok_or_else(|| {
        Diagnostic::error(format!("cargo built no executable called {package}"))
            .help("keep the binary in src/main.rs, named like its package")
    })?;
    let target = project.folder.join(artifact(project));
    // Bob runs a copy, which stays whole through `cargo clean` and later builds.
    Ok(replace_executable(&built, &target)
        .map_err(|error| Diagnostic::io("write", &target, &error))?)
}

fn cache_folder() -> Option<PathBuf> {
    let named = |name: &str| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let usual = if cfg!(windows) {
        named("LOCALAPPDATA")
    } else {
        env::home_dir().map(|home| {
            home.join(if cfg!(target_os = "macos") {
                "Library/Caches"
            } else {
                ".cache"
            })
        })
    };
    Some(
        named("XDG_CACHE_HOME")
            .or(usual)?
            .join("bob-mcp")
            .join("cargo"),
    )
}

fn npm(project: &Project) -> Result<Command> {
    let mut command = Command::new(program("npm", "install Node.js from https://nodejs.org")?);
    // The prefix keeps npm out of any workspace around the project.
    command
        .current_dir(&project.folder)
        .args(["--prefix", ".", "--no-update-notifier"]);
    Ok(command)
}

fn check_node() -> Result<()> {
    let version = run(Command::new(node()?).arg("--version"), "node --version")?;
    let numbers: Vec<u32> = version
        .trim()
        .trim_start_matches('v')
        .split('.')
        .map_while(|number| number.parse().ok())
        .collect();
    if numbers.as_slice() < OLDEST_NODE.as_slice() {
        let [major, minor] = OLDEST_NODE;
        let fault = Diagnostic::error(format!("Node.js {} is too old", version.trim()));
        return Err(fault
            .help(format!("install Node.js {major}.{minor} or later"))
            .into());
    }
    Ok(())
}

/// A path to Node.js that works outside this shell.
pub fn node() -> Result<PathBuf> {
    let found = program(
        "node",
        "install Node.js from https://nodejs.org, or use `--lang rust`",
    )?;
    // A version manager's shim needs the shell's settings, and its per-shell link is temporary.
    let text = found.to_string_lossy().to_lowercase();
    let is_passing = ["shims", "multishell", "volta"]
        .iter()
        .any(|mark| text.contains(mark))
        || found.starts_with(env::temp_dir())
        || found.starts_with("/run/user");
    if !is_passing {
        return Ok(found);
    }
    Ok(run(
        Command::new(found).args(["--print", "process.execPath"]),
        "node",
    )?
    .trim_end()
    .into())
}

fn program(name: &str, remedy: &str) -> Result<PathBuf> {
    let found = which::which(name)
        .map_err(|_| Diagnostic::error(format!("{name} was not found on PATH")).help(remedy))?;
    super::absolute(&found)
}

/// The command's stdout, or an error with what it printed.
fn run(command: &mut Command, label: &str) -> Result<String> {
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Diagnostic::error(format!("could not start `{label}`: {error}")))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| plain_text(bytes));
    if output.status.success() {
        return Ok(stdout);
    }
    let lines = stdout
        .lines()
        .filter(|line| !line.starts_with("{\"reason\""))
        .chain(stderr.lines());
    let mut lines: Vec<&str> = lines.collect();
    // Warnings can bury the first error, which is the one to read.
    let first_error = lines
        .iter()
        .position(|line| line.to_lowercase().contains("error"))
        .unwrap_or(0);
    lines.drain(..first_error.min(lines.len().saturating_sub(MOST_OUTPUT_LINES)));
    lines.truncate(MOST_OUTPUT_LINES);
    let printed = anstream::adapter::strip_str(&lines.join("\n"))
        .to_string()
        .replace("generated/../", "");
    Err(Diagnostic::error(format!(
        "`{label}` failed ({})\n{}",
        output.status,
        printed.trim_end()
    ))
    .into())
}

fn install_fingerprint(project: &Project) -> String {
    fingerprint(
        project,
        ["package.json", "package-lock.json"]
            .map(|name| project.folder.join(name))
            .into(),
    )
}

fn build_fingerprint(project: &Project) -> String {
    // Files that a running server writes must not count, so only code and its settings do.
    let is_input = |path: &Path| is_source(path) && !path.starts_with(env_file::NAME);
    let is_code = |path: &PathBuf| {
        path.starts_with(project.folder.join("src"))
            || path
                .extension()
                .and_then(|extension| extension.to_str())
                .is_some_and(|extension| {
                    matches!(
                        extension,
                        "rs" | "ts" | "mts" | "js" | "mjs" | "json" | "toml" | "lock"
                    )
                })
    };
    fingerprint(
        project,
        files_below(&project.folder, is_input)
            .into_iter()
            .filter(is_code)
            .collect(),
    )
}

pub(super) fn fingerprint(project: &Project, files: Vec<PathBuf>) -> String {
    let mut digest = Sha256::new()
        .chain_update(env::consts::OS)
        .chain_update(env::consts::ARCH);
    for path in files {
        let size = fs::metadata(&path).map_or(0, |file| file.len());
        digest.update(
            path.strip_prefix(&project.folder)
                .unwrap_or(&path)
                .as_os_str()
                .as_encoded_bytes(),
        );
        digest.update(size.to_le_bytes());
        if size <= LARGEST_HASHED_FILE {
            digest.update(fs::read(&path).unwrap_or_default());
        }
    }
    seal::hex(&digest.finalize()[..8])
}
