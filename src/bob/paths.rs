//! Where Bob keeps its files.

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

/// What an entry's `timeout` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeoutUnit {
    Seconds,
    Milliseconds,
}

/// The Bob on this machine, as seen from one folder.
#[derive(Clone, Debug)]
pub struct Bob {
    home: PathBuf,
    project_root: PathBuf,
}

impl Bob {
    pub fn locate() -> Result<Self> {
        Self::locate_from(Path::new("."))
    }

    /// Looks for the project root from `folder` upward.
    pub fn locate_from(folder: &Path) -> Result<Self> {
        let home = env::home_dir()
            .filter(|home| home.is_absolute())
            .ok_or_else(|| {
                Diagnostic::error("the home folder is unknown")
                    .help("set HOME (USERPROFILE on Windows) to an absolute path")
            })?;
        let folder =
            std::path::absolute(folder).map_err(|error| Diagnostic::io("open", folder, &error))?;
        Ok(Self::new(home, &folder))
    }

    /// Both paths are absolute.
    pub fn new(home: PathBuf, folder: &Path) -> Self {
        let project_root = folder
            .ancestors()
            .take_while(|candidate| !is_same_file(candidate, &home))
            .find(|candidate| candidate.join(".bob").is_dir() || candidate.join(".git").exists())
            .unwrap_or(folder)
            .to_owned();
        Self { home, project_root }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// What `${workspaceFolder}` stands for.
    pub fn project_root(&self) -> &Path {
        &self.project_root
    }

    /// The `.bob` folder of a scope.
    pub fn folder(&self, scope: Scope) -> Result<PathBuf> {
        match scope {
            Scope::Global => Ok(self.home.join(".bob")),
            Scope::Project if is_same_file(&self.project_root, &self.home) => {
                Err(Diagnostic::error("the home folder is not a project")
                    .help("run this in the project's folder, or use `--scope global`")
                    .into())
            }
            Scope::Project => Ok(self.project_root.join(".bob")),
        }
    }

    /// The files that a change in `scope` goes to, the one that Bob reads first.
    /// `config` is the user's `--config`, which overrides them.
    pub fn files(&self, scope: Scope, config: Option<&Path>) -> Result<Vec<PathBuf>> {
        if let Some(config) = config {
            let path = std::path::absolute(config)
                .map_err(|error| Diagnostic::io("open", config, &error))?;
            return Ok(vec![path]);
        }
        let folder = self.folder(scope)?;
        let documented = folder.join("mcp.json");
        if scope == Scope::Project {
            return Ok(vec![documented]);
        }
        let [current, legacy] = self.settings_files();
        // Bob 2 migrates the old file only while the new one is absent.
        let read = if self.is_version_1() { legacy } else { current };
        let is_unknown_bob = !folder.join("settings").exists();
        if (documented.exists() || is_unknown_bob) && !is_same_file(&documented, &read) {
            Ok(vec![read, documented])
        } else {
            Ok(vec![read])
        }
    }

    /// Every place where people keep a config of `scope`, whether or not Bob looks there.
    pub(super) fn likely_files(&self, scope: Scope) -> Vec<PathBuf> {
        const NAMES: [&str; 2] = ["mcp.json", "mcp_settings.json"];
        let folders = self.folder(scope).into_iter();
        folders
            .flat_map(|folder| [folder.join("settings"), folder])
            .flat_map(|folder| NAMES.map(|name| folder.join(name)))
            .collect()
    }

    /// The folder that new projects go in when the user names none.
    pub fn mcp_directory(&self, scope: Scope) -> Result<PathBuf> {
        if let Some(chosen) = env::var_os("BOB_MCP_DIR").filter(|chosen| !chosen.is_empty()) {
            return std::path::absolute(&chosen)
                .map_err(|error| Diagnostic::io("open", Path::new(&chosen), &error).into());
        }
        let version_1 = [
            env::var_os("APPDATA").map(|data| Path::new(&data).join("Bob-Code").join("MCP")),
            Some(self.home.join("Documents").join("IBM Bob").join("MCP")),
            Some(self.home.join(".local/share/Bob-Code/MCP")),
        ];
        let mut existing = version_1.into_iter().flatten().filter(|it| it.is_dir());
        match existing.next() {
            Some(folder) if scope == Scope::Global => Ok(folder),
            _ => Ok(self.folder(scope)?.join("mcp-servers")),
        }
    }

    pub fn timeout_unit(&self) -> TimeoutUnit {
        if self.is_version_1() {
            TimeoutUnit::Seconds
        } else {
            TimeoutUnit::Milliseconds
        }
    }

    /// False when no settings file shows which Bob is installed, as on a CI runner.
    pub fn is_installed(&self) -> bool {
        self.settings_files().iter().any(|file| file.exists())
    }

    pub fn is_version_1(&self) -> bool {
        let [current, legacy] = self.settings_files();
        !current.exists() && legacy.exists()
    }

    fn settings_files(&self) -> [PathBuf; 2] {
        ["mcp.json", "mcp_settings.json"]
            .map(|name| self.home.join(".bob").join("settings").join(name))
    }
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

    pub fn readers(self) -> &'static str {
        match self {
            Self::Seconds => "Bob 1",
            Self::Milliseconds => "Bob 2 and Bob Shell",
        }
    }
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().or_else(|_| files::follow_links(path));
    matches!((real(a), real(b)), (Ok(a), Ok(b)) if a == b)
}
