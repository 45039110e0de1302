//! Installs and builds a project, and only when something changed.

use std::fs;
use std::path::PathBuf;

use super::last_build::{self, LastBuild};
use super::{Project, fingerprint, package};
use crate::diagnostic::Result;
use crate::document::Document;
use crate::files::plain_text;
use crate::generate::{self, Language, Transport};
use crate::toolchain::{cargo, npm};

/// Makes a Rust server that was generated for HTTP serve stdio.
pub const STDIO_FLAG: &str = "--stdio";

/// The program and arguments that start the built server over stdio, on this machine.
pub fn command(project: &Project) -> Result<Vec<PathBuf>> {
    Ok(
        match (project.settings.language, project.settings.transport) {
            (Language::Typescript, _) => vec![npm::node()?, project.artifact()],
            (Language::Rust, Transport::Stdio) => vec![project.artifact()],
            (Language::Rust, Transport::Http) => vec![project.artifact(), STDIO_FLAG.into()],
        },
    )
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
        && (local.installed != Some(fingerprint::of_install(folder))
            || packages.any(|name| !folder.join("node_modules").join(name).exists()))
}

pub fn install(project: &mut Project) -> Result<()> {
    let Project {
        folder,
        settings,
        local,
    } = project;
    npm::check_node()?;
    local.installed = None;
    local.save(folder)?;
    let lock = plain_text(&fs::read(folder.join("package-lock.json")).unwrap_or_default());
    let name = generate::package_name(&settings.name);
    let is_locked = generate::is_shipped_lock(Language::Typescript, &name, &lock)
        && package::fits_npm_lock(Document::read(&folder.join("package.json"))?.value(), &lock);
    npm::install(folder, is_locked)?;
    local.installed = Some(fingerprint::of_install(folder));
    local.save(folder)
}

pub fn needs_build(project: &Project) -> bool {
    // What a dependency on a local folder holds cannot be seen from here.
    let reaches_outside = ["package.json", "Cargo.toml"]
        .iter()
        .flat_map(|name| fs::read_to_string(project.folder.join(name)))
        .map(|text| text.replace(&format!("path = \"{}/", generate::GENERATED_FOLDER), ""))
        .any(|text| text.contains("\"file:") || text.contains("path ="));
    let last = project.local.last_build.as_ref();
    reaches_outside
        || !last.is_some_and(|last| last.describes(&project.artifact()))
        || project.local.built != Some(fingerprint::of_build(&project.folder))
}

pub fn build(project: &mut Project) -> Result<()> {
    let artifact = project.artifact();
    let Project {
        folder,
        settings,
        local,
    } = project;
    let (inputs, code) = (
        fingerprint::of_build(folder),
        last_build::code_fingerprint(folder),
    );
    local.built = None;
    local.save(folder)?;
    match settings.language {
        Language::Typescript => npm::build(folder)?,
        Language::Rust => cargo::build(folder, settings.release, &artifact)?,
    }
    local.built = Some(inputs);
    local.last_build = Some(LastBuild::finished(folder, &artifact, code));
    local.save(folder)
}

/// True if the built server is older than the project's code.
pub fn is_stale(project: &Project) -> bool {
    let last = project.local.last_build.as_ref();
    last_build::is_stale(&project.folder, &project.artifact(), last)
}
