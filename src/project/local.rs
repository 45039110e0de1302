//! What a project remembers of one machine. It lives in a folder that git ignores.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::last_build::LastBuild;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{self, Access};
use crate::hosts::{BOB, Host, Place, Scope};

pub const FOLDER: &str = ".bob-mcp";
const STATE_FILE: &str = "state.json";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Local {
    /// True from `new`'s first write to its last, so that `new` can carry on after a failure.
    pub is_unfinished: bool,
    /// The user's `--config`, by client.
    pub configs: BTreeMap<String, PathBuf>,
    /// The clients of someone who named their own for a clone. They replace the project's list.
    pub clients: Vec<&'static Host>,
    /// The root of a project-scope server's workspace, where it is not the nearest one above.
    pub workspace: Option<PathBuf>,
    /// Fingerprints of what was last installed, and of what was last built.
    pub installed: Option<String>,
    pub built: Option<String>,
    pub last_build: Option<LastBuild>,
    /// Where the project is registered. An entry stays here until it has been taken out.
    pub registrations: Vec<Registered>,
    /// The tools that the server last listed.
    pub tools: Vec<String>,
    /// The spec's `name` when `new` was given another one.
    pub spec_name: Option<String>,

    // Version 0.1.0 kept these three in place of `configs` and `registrations`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passed_variables: Vec<String>,
    #[serde(skip_serializing)]
    config: Option<PathBuf>,
    #[serde(skip_serializing)]
    registered_url: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Registered {
    #[serde(flatten)]
    pub place: Place,
    pub name: String,
    pub url: Option<String>,
    /// The entry as bob-mcp made it, without the user's changes. `None` if that is not known.
    pub entry: Option<Value>,
}

impl Local {
    /// A lost or damaged file costs only a rebuild.
    pub fn read(project: &Path) -> Self {
        let bytes = fs::read(project.join(FOLDER).join(STATE_FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// True until bob-mcp has worked on the project on this machine, as in a fresh clone.
    pub fn is_absent(project: &Path) -> bool {
        !project.join(FOLDER).join(STATE_FILE).exists()
    }

    /// Puts this machine's own clients, in their global configs, in place of the project's.
    pub fn overrule_clients(&self, settings: &mut Settings) {
        if !self.clients.is_empty() {
            let shared = (settings.scope, std::mem::take(&mut settings.clients));
            settings.shared.get_or_insert(shared);
            (settings.scope, settings.clients) = (Scope::Global, self.clients.clone());
        }
    }

    /// With no record, as in a fresh clone, the project is taken to be where its settings say.
    pub(super) fn assume_registrations(&mut self, settings: &Settings) {
        self.configs
            .extend(self.config.take().map(|config| (BOB.id.to_owned(), config)));
        let url = self.registered_url.take().or(settings.url.clone());
        if self.registrations.is_empty() {
            self.registrations
                .extend(settings.clients.iter().map(|&host| Registered {
                    place: Place {
                        host,
                        scope: settings.scope,
                        config: self.configs.get(host.id).cloned(),
                    },
                    name: settings.name.clone(),
                    url: url.clone(),
                    entry: None,
                }));
        }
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
