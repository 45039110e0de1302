//! The folders in which clients look for their files: the user's home and the project's root.

use std::env;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::files;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    Global,
    Project,
}

/// What an entry's timeout counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeoutUnit {
    Seconds,
    Milliseconds,
}

/// This machine, as seen from one folder. Every path is absolute.
#[derive(Clone, Debug)]
pub struct Machine {
    pub home: PathBuf,
    /// The folder that the user works in.
    pub folder: PathBuf,
    /// What `${workspaceFolder}` stands for.
    pub root: PathBuf,
    /// Whether variables such as `CODEX_HOME` move a client's files.
    follows_environment: bool,
}

impl Machine {
    /// The machine that this process runs on, from its current folder.
    pub fn locate() -> Result<Self> {
        let home = env::home_dir().filter(|home| home.is_absolute());
        let home = home.ok_or_else(|| {
            Diagnostic::error("the home folder is unknown")
                .help("set HOME (USERPROFILE on Windows) to an absolute path")
        })?;
        Ok(Self {
            follows_environment: true,
            ..Self::new(&home, &files::absolute(Path::new("."))?)
        })
    }

    /// A machine on which all global files lie below `home`, whatever the environment says.
    pub fn new(home: &Path, folder: &Path) -> Self {
        let marked = |mark| below_home(home, folder).find(|it| it.join(mark).exists());
        Self {
            home: home.to_owned(),
            folder: folder.to_owned(),
            root: marked(".git")
                .or(marked(".bob"))
                .unwrap_or(folder)
                .to_owned(),
            follows_environment: false,
        }
    }

    pub fn seen_from(&self, folder: &Path) -> Self {
        Self {
            follows_environment: self.follows_environment,
            ..Self::new(&self.home, folder)
        }
    }

    /// The same machine, with exactly this project root.
    pub fn with_root(&self, root: &Path) -> Self {
        Self {
            folder: root.to_owned(),
            root: root.to_owned(),
            ..self.clone()
        }
    }

    /// The folder and those above it, short of the home folder.
    pub fn folders_above<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        below_home(&self.home, folder)
    }

    /// The home folder, or the project's root.
    pub fn base(&self, scope: Scope) -> Result<&Path> {
        match scope {
            Scope::Global => Ok(&self.home),
            Scope::Project if files::is_same(&self.root, &self.home) => {
                Err(Diagnostic::error("the home folder is not a project")
                    .help("run this in the project's folder, or use `--scope global`")
                    .into())
            }
            Scope::Project => Ok(&self.root),
        }
    }

    /// The folder that an environment variable names, if it is set.
    pub fn named_folder(&self, variable: &str) -> Option<PathBuf> {
        let value = env::var_os(variable).filter(|it| self.follows_environment && !it.is_empty());
        Some(self.folder.join(value?))
    }

    /// The folder that `variable` names, or else `usual` in the home folder.
    pub fn folder_or(&self, variable: &str, usual: &str) -> PathBuf {
        self.named_folder(variable)
            .unwrap_or_else(|| self.home.join(usual))
    }

    /// Where desktop applications keep their settings.
    pub fn application_data(&self) -> PathBuf {
        if cfg!(windows) {
            self.folder_or("APPDATA", "AppData/Roaming")
        } else if cfg!(target_os = "macos") {
            self.home.join("Library/Application Support")
        } else {
            self.folder_or("XDG_CONFIG_HOME", ".config")
        }
    }
}

fn below_home<'a>(home: &'a Path, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
    folder
        .ancestors()
        .take_while(|it| !files::is_same(it, home))
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Project => "project",
        }
    }
}

impl TimeoutUnit {
    pub fn per_second(self) -> u32 {
        match self {
            Self::Seconds => 1,
            Self::Milliseconds => 1000,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Seconds => "seconds",
            Self::Milliseconds => "milliseconds",
        }
    }
}
