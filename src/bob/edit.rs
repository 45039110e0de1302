//! The one editor: changes one entry in the files of a scope, and nothing else.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_16BE, UTF_16LE};
use serde_json::{Map, Value, json};

use super::config::SERVERS;
use super::paths::is_same_file;
use super::{Bob, ConfigFile, Entry, Scope, patch, secrets};
use crate::diagnostic::{Diagnostic, Error, Result, display_name};
use crate::files::{self, Access, Staged};

/// How often an edit starts again because someone else wrote the file.
const MOST_ATTEMPTS: usize = 50;

/// What an edit does to one file.
#[derive(Debug)]
pub struct Change {
    pub name: String,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
    /// The file as it was before.
    pub file: ConfigFile,
    bytes: Vec<u8>,
}

impl Bob {
    /// Changes the entry `name` in each file of [`Self::files`], and returns the files that
    /// changed. `change` gets a file's entry, if it has one, and gives the one that it should
    /// have. It runs again if a file is rewritten meanwhile. If it fails, or a file does not
    /// parse, nothing is written.
    pub fn edit(
        &self,
        scope: Scope,
        config: Option<&Path>,
        name: &str,
        mut change: impl FnMut(Option<Entry>) -> Result<Option<Entry>>,
    ) -> Result<Vec<Change>> {
        // Taken first, since another bob-mcp's edit can alter which files there are to write.
        let _home = lock(self.home());
        let paths = self.files(scope, config)?;
        let _folders = self.lock_folders(&paths);
        for _ in 0..MOST_ATTEMPTS {
            let changes = plan(&paths, scope, name, &mut change)?;
            if commit(&changes)? {
                return Ok(changes);
            }
        }
        let file = display_name(&paths[0]);
        Err(Diagnostic::error(format!("{file} keeps changing"))
            .help("close the program that is writing it, and run the command again")
            .into())
    }

    /// What [`Self::edit`] would do.
    pub fn preview(
        &self,
        scope: Scope,
        config: Option<&Path>,
        name: &str,
        mut change: impl FnMut(Option<Entry>) -> Result<Option<Entry>>,
    ) -> Result<Vec<Change>> {
        plan(&self.files(scope, config)?, scope, name, &mut change)
    }

    /// Keeps out other users' edits too, and clears away what a killed one left.
    fn lock_folders(&self, paths: &[PathBuf]) -> Vec<File> {
        let mut folders: Vec<PathBuf> = (paths.iter())
            .filter_map(|path| {
                files::follow_links(path)
                    .ok()?
                    .parent()?
                    .canonicalize()
                    .ok()
            })
            .collect();
        folders.sort();
        folders.dedup();
        let others = folders.iter().filter(|it| !is_same_file(it, self.home()));
        let locks = others.filter_map(|folder| lock(folder)).collect();
        let neighbours = folders.iter().flat_map(fs::read_dir).flatten().flatten();
        for stale in neighbours.filter(|file| files::is_temporary(&file.file_name())) {
            let _ = fs::remove_file(stale.path());
        }
        locks
    }
}

/// Locks a folder, since a lock on a file would not outlive its replacement and a lock file
/// would be litter. Where that fails, the comparison in [`commit`] is the only guard.
fn lock(folder: &Path) -> Option<File> {
    let file = if cfg!(windows) {
        // Windows locks only files.
        let name = folder.to_string_lossy().replace(['\\', '/', ':', '?'], "-");
        File::create(std::env::temp_dir().join(format!("bob-mcp-{name}.lock")))
    } else {
        File::open(folder)
    };
    file.ok().filter(|file| file.lock().is_ok())
}

fn plan(
    paths: &[PathBuf],
    scope: Scope,
    name: &str,
    change: &mut impl FnMut(Option<Entry>) -> Result<Option<Entry>>,
) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for path in paths {
        let file = ConfigFile::read(path, scope)?;
        let old = file.entry(name);
        let new = change(old.clone())?;
        if new == old {
            continue;
        }
        let mut wanted = file.document.value().clone();
        let servers = &mut wanted[SERVERS];
        match (&new, servers.as_object_mut()) {
            (None, Some(servers)) => drop(servers.shift_remove(name)),
            _ => servers[name] = json!(new),
        }
        changes.push(Change {
            bytes: encode(&patch::rewrite(&file.document, &wanted)?, &file),
            name: name.to_owned(),
            old,
            new,
            file,
        });
    }
    Ok(changes)
}

fn encode(text: &str, file: &ConfigFile) -> Vec<u8> {
    let Some(encoding) = file.marked_encoding() else {
        return text.into();
    };
    let text = format!("\u{feff}{text}");
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
}

/// Writes every file, or none if one is no longer as it was read.
fn commit(changes: &[Change]) -> Result<bool> {
    let failed = |change: &Change, error| -> Error {
        Diagnostic::io("write", &change.file.path, &error).into()
    };
    let staged = changes
        .iter()
        .map(|change| stage(change).map_err(|error| failed(change, error)))
        .collect::<Result<Vec<_>>>()?;
    // Bob takes no lock, so look again at the last moment.
    for change in changes {
        if files::read_if_present(&change.file.path)? != change.file.bytes {
            return Ok(false);
        }
    }
    for (change, staged) in changes.iter().zip(staged) {
        staged.commit().map_err(|error| failed(change, error))?;
    }
    Ok(true)
}

fn stage(change: &Change) -> io::Result<Staged> {
    let access = match change.file.scope {
        Scope::Global => Access::OwnerOnly,
        Scope::Project => Access::Ordinary,
    };
    let staged = Staged::new(&change.file.path, &change.bytes, access)?;
    staged.sync()?;
    Ok(staged)
}

impl Change {
    /// The entry before and after, with secrets masked. The rest of the file is left out:
    /// it does not change, and its comments could hold anything.
    pub fn diff(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|entry| {
            let shown = entry.iter().map(secrets::masked);
            let servers: Map<_, _> = shown.map(|it| (self.name.clone(), json!(it))).collect();
            let text = format!("{:#}", Value::Object(servers));
            let lines = text.lines().filter_map(|line| line.strip_prefix("  "));
            lines.flat_map(|line| [line, "\n"]).collect::<String>()
        });
        let file = display_name(&self.file.path);
        let mut diff = format!("--- {file}\n+++ {file}\n@@ {SERVERS} @@\n");
        for line in diff::slice(&Vec::from_iter(old.lines()), &Vec::from_iter(new.lines())) {
            diff += &match line {
                diff::Result::Left(line) => format!("-{line}\n"),
                diff::Result::Both(line, _) => format!(" {line}\n"),
                diff::Result::Right(line) => format!("+{line}\n"),
            };
        }
        if old == new {
            diff += "\\ Only masked values change\n";
        }
        diff
    }
}
