//! A generated project on disk: applies a plan to it and builds it.

pub mod build;
pub mod env_file;
pub mod hosting;
mod ignore_file;
pub mod last_build;
pub mod linked;
mod local;
pub mod original;
mod package;
pub mod registration;
mod settings;
mod source;
mod survey;

use std::fs;
use std::path::{Path, PathBuf};

use crate::bob::{Bob, Scope};
use crate::diagnostic::{Diagnostic, Result};
use crate::document::Syntax;
use crate::generate::{self, Plan};
use crate::spec::FILE_STEM;

pub use local::{FOLDER as LOCAL_FOLDER, Local};
pub use settings::Settings;
pub use source::{SpecSource, read_resources};
pub use survey::{Change, Survey, Verb};

pub const SETTINGS_FILE: &str = "bob-mcp.toml";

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
        let Some(settings) = Settings::read(&folder.join(SETTINGS_FILE))? else {
            return Ok(None);
        };
        Ok(Some(Self {
            local: Local::read(&folder),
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

    /// Where the search for a project-scope server's workspace starts.
    pub fn workspace(&self) -> PathBuf {
        let parent = self.folder.parent().unwrap_or(&self.folder);
        self.local.workspace.as_deref().unwrap_or(parent).to_owned()
    }

    /// Ties a project-scope server to the project that `bob` was located in.
    pub fn join_workspace(&mut self, bob: &Bob) -> Result<()> {
        self.local.workspace = None;
        let root = bob.project_root();
        let is_found_again = self.folder.starts_with(root.join(".bob"))
            || Bob::locate_from(&self.workspace())?.project_root() == root;
        if self.settings.scope == Scope::Project && !is_found_again {
            self.local.workspace = Some(root.to_owned());
        }
        Ok(())
    }

    /// The spec files in the project's folder. A sound project has exactly one.
    pub fn spec_files(&self) -> Vec<PathBuf> {
        let is_spec = |path: &PathBuf| {
            path.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case(FILE_STEM))
                && Syntax::of_path(path).is_some()
        };
        let mut files: Vec<PathBuf> = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.path())
            .filter(is_spec)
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

/// The settings file that governs what lies at `path`.
pub fn nearest_settings(path: &Path) -> Option<PathBuf> {
    path.ancestors()
        .map(|folder| folder.join(SETTINGS_FILE))
        .find(|file| file.is_file())
}

/// An absolute path without `..`, as entries and reports should have. Links are not resolved.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path).map_err(|error| Diagnostic::io("open", path, &error))?;
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == std::path::Component::ParentDir {
            plain = crate::files::follow_links(&plain)
                .map_err(|error| Diagnostic::io("open", &path, &error))?;
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    Ok(plain)
}

/// Every file below `folder` in order, leaving out what `keeps` refuses by its path from there.
fn files_below(folder: &Path, keeps: fn(&Path) -> bool) -> Vec<PathBuf> {
    let root = folder.to_owned();
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false)
        .follow_links(true)
        .sort_by_file_name(Ord::cmp);
    walk.filter_entry(move |entry| entry.path().strip_prefix(&root).is_ok_and(keeps));
    let files = walk
        .build()
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.map(ignore::DirEntry::into_path).collect()
}

/// False for what builds and tools put in a project's folder.
fn is_source(path: &Path) -> bool {
    !["node_modules", "target", "dist", ".git", local::FOLDER]
        .iter()
        .any(|name| path.starts_with(name))
}

fn forward_slashes(path: &Path) -> String {
    path.iter()
        .map(|name| name.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
