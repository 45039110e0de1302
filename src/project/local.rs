//! What a project remembers of one machine. It lives in a folder that git ignores.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::last_build::LastBuild;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, Access};

pub const FOLDER: &str = ".bob-mcp";
const STATE_FILE: &str = "state.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Local {
    /// True from `new`'s first write to its last, so that `new` can carry on after a failure.
    pub is_unfinished: bool,
    /// The user's `--config`.
    pub config: Option<PathBuf>,
    /// The root of a project-scope server's workspace, where it is not the nearest one above.
    pub workspace: Option<PathBuf>,
    /// Fingerprints of what was last installed, and of what was last built.
    pub installed: Option<String>,
    pub built: Option<String>,
    pub last_build: Option<LastBuild>,
    /// The variables that bob-mcp last put in the entry.
    pub passed_variables: Vec<String>,
    /// The URL in that entry, by which it is known after the project's URL has changed.
    pub registered_url: Option<String>,
}

impl Local {
    /// A lost or damaged file costs only a rebuild.
    pub fn read(project: &Path) -> Self {
        let bytes = fs::read(project.join(FOLDER).join(STATE_FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn save(&self, project: &Path) -> Result<()> {
        if *self == Self::read(project) {
            return Ok(());
        }
        let json = serde_json::to_vec_pretty(self).map_err(|error| {
            Diagnostic::error(format!("could not save the project's state: {error}"))
        })?;
        files::write(
            &project.join(FOLDER).join(STATE_FILE),
            &json,
            Access::Ordinary,
        )
    }

    /// Keeps a second `new` or `sync` out of the project until the file is dropped.
    pub fn lock(project: &Path) -> Result<File> {
        let path = project.join(FOLDER).join("lock");
        let opened = fs::create_dir_all(project.join(FOLDER))
            .and_then(|()| File::options().append(true).create(true).open(&path));
        let file = opened.map_err(|error| Diagnostic::io("write", project, &error))?;
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => {
                let fault = Diagnostic::error(format!(
                    "another bob-mcp is at work in {}",
                    project.display()
                ));
                Err(fault.help("wait for it, then run the command again").into())
            }
            // Some network file systems have no locks.
            _ => Ok(file),
        }
    }
}
