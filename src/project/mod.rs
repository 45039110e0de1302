//! A generated project on disk: its files, its build, and its entries in clients' configs.

pub mod build;
pub mod env_file;
pub mod fingerprint;
pub mod hosting;
mod ignore_file;
pub mod last_build;
pub mod linked;
mod local;
mod merge;
pub mod original;
mod package;
pub mod registration;
mod settings;
mod source;
mod survey;
pub mod verify;

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::absolute;
use crate::generate::{self, Language, Plan};
use crate::hosts::{BOB, Entry, Machine, Place, Scope, bob};
use crate::spec::{FILE_STEM, is_spec_file};

pub use local::{FOLDER as LOCAL_FOLDER, Local};
pub use settings::Settings;
pub use source::{LOCK_FILE, SpecSource, lock_path, read_resources, read_spec};
pub use survey::{Change, Survey, Verb};

pub const SETTINGS_FILE: &str = "bob-mcp.toml";
const BUILD_FOLDER: &str = "dist";

pub struct Project {
    /// Absolute.
    pub folder: PathBuf,
    pub settings: Settings,
    pub local: Local,
}

impl Project {
    /// The project in exactly this folder, if there is one.
    pub fn at(folder: &Path) -> Result<Option<Self>> {
        let folder = absolute(folder)?;
        let Some(mut settings) = Settings::read(&folder.join(SETTINGS_FILE))? else {
            return Ok(None);
        };
        let mut local = Local::read(&folder);
        local.overrule_clients(&mut settings);
        local.assume_registrations(&settings);
        Ok(Some(Self {
            local,
            settings,
            folder,
        }))
    }

    /// The project that holds `path`, if there is one.
    pub fn around(path: &Path) -> Result<Option<Self>> {
        absolute(path)?
            .ancestors()
            .filter(|folder| folder.is_dir())
            .find_map(|folder| Self::at(folder).transpose())
            .transpose()
    }

    /// The built server: a script for Node.js, or an executable.
    pub fn artifact(&self) -> PathBuf {
        self.folder
            .join(BUILD_FOLDER)
            .join(match self.settings.language {
                Language::Typescript => "stdio.js".to_owned(),
                Language::Rust => format!("{}{}", self.settings.name, env::consts::EXE_SUFFIX),
            })
    }

    /// The machine as seen from the workspace that this server belongs to. A server in a nested
    /// `.bob`, or registered in one, stays there, whatever repository lies around it.
    pub fn locate(&self, machine: &Machine) -> Machine {
        let parent = self.folder.parent().unwrap_or(&self.folder);
        let place = Place {
            host: BOB,
            scope: Scope::Project,
            config: None,
        };
        let is_root = |folder: &&Path| {
            let entry = || place.entry(&machine.with_root(folder), &self.settings.name);
            bob::owner_of(&self.folder) == Some(folder) || matches!(entry(), Ok(Some(_)))
        };
        let usual = machine.seen_from(parent);
        let nested = || {
            machine
                .folders_above(parent)
                .take_while(|it| it.starts_with(&usual.root))
                .find(is_root)
        };
        let recorded = self.local.workspace.as_deref().filter(|it| it.is_dir());
        machine.with_root(recorded.or_else(nested).unwrap_or(&usual.root))
    }

    /// Ties a project-scope server to the workspace that `machine` is seen from.
    pub fn join_workspace(&mut self, machine: &Machine) {
        self.local.workspace = None;
        if self.settings.scope == Scope::Project && self.locate(machine).root != machine.root {
            self.local.workspace = Some(machine.root.clone());
        }
    }

    /// The spec files in the project's folder. A sound project has exactly one.
    pub fn spec_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<PathBuf> = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.path())
            .filter(|path| is_spec_file(path))
            .collect();
        files.sort();
        files
    }

    pub fn read_spec(&self) -> Result<SpecSource> {
        SpecSource::read(&self.spec_file()?)
    }

    pub fn spec_file(&self) -> Result<PathBuf> {
        let folder = self.folder.display();
        let fault = match self.spec_files().as_slice() {
            [only] => return Ok(only.clone()),
            [] => Diagnostic::error(format!("{folder} has no {FILE_STEM}.yaml"))
                .help("restore it, or run `bob-mcp new --spec FILE --force`"),
            _ => Diagnostic::error(format!("{folder} has more than one {FILE_STEM} file"))
                .help("keep the one that is the spec, and move the others away"),
        };
        Err(fault.into())
    }

    pub fn plan(&self, source: &SpecSource) -> Result<Plan> {
        let options = generate::Options {
            name: &self.settings.name,
            language: self.settings.language,
            transport: self.settings.transport,
            url: self.settings.url.as_deref(),
            spec_file: &source.file_name,
            handler_stems: &self.settings.handlers,
            resource_files: &source.resource_files,
        };
        generate::plan(&source.spec, &options)
    }

    /// What `sync` would do to the files. Nothing is written.
    pub fn survey(&self, source: &SpecSource, plan: &Plan) -> Result<Survey> {
        survey::take(self, source, plan)
    }
}

/// The folder of the project whose [`Project::artifact`] an entry starts, if it starts one.
pub fn started_by(entry: &Entry, workspace: &Path) -> Option<PathBuf> {
    let expand = |text| entry.host.notation.parse(text).expand(workspace);
    let cwd = workspace.join(entry.cwd().map(expand).unwrap_or_default());
    entry.words().into_iter().find_map(|word| {
        let folder = absolute(folder_of(&cwd.join(expand(word)))?).ok()?;
        folder.join(SETTINGS_FILE).is_file().then_some(folder)
    })
}

/// The inverse of [`Project::artifact`].
fn folder_of(artifact: &Path) -> Option<&Path> {
    artifact
        .parent()
        .filter(|it| it.ends_with(BUILD_FOLDER))?
        .parent()
}

/// The settings file that governs what lies at `path`.
pub fn nearest_settings(path: &Path) -> Option<PathBuf> {
    path.ancestors()
        .map(|folder| folder.join(SETTINGS_FILE))
        .find(|file| file.is_file())
}

/// False for what builds and tools put in a project's folder.
fn is_source(path: &Path) -> bool {
    ![
        "node_modules",
        "target",
        BUILD_FOLDER,
        ".git",
        local::FOLDER,
    ]
    .iter()
    .any(|name| path.starts_with(name))
}
