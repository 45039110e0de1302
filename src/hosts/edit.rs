//! The one editor of clients' configs. It changes the named entries, and nothing else.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_16BE, UTF_16LE};
use serde_json::{Map, Value, json};

use super::config::{ConfigFile, Place};
use super::entry::Entry;
use super::host::Format;
use super::machine::{Machine, Scope};
use super::servers::Server;
use super::{bob, secrets};
use crate::diagnostic::{Diagnostic, Error, Result, Source, display_name};
use crate::document::{Document, patch, pointer_keys};
use crate::files::{self, Access, Staged};

/// How often an edit starts again because someone else wrote the file.
const MOST_ATTEMPTS: usize = 50;

/// Gets a file's entry, if it has one, and gives the one that it should have.
type Update<'a> = Box<dyn Fn(Option<Entry>) -> Result<Option<Entry>> + 'a>;

/// A change to one entry, in each file of a place.
pub struct Edit<'a> {
    place: Place,
    /// The JSON Pointer of the servers.
    table: String,
    name: String,
    update: Update<'a>,
}

/// What an edit does to one file.
#[derive(Debug)]
pub struct Change {
    pub name: String,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
    /// The file as it was before.
    pub file: ConfigFile,
    /// The older file whose servers this new one starts with.
    pub seed: Option<PathBuf>,
    text: String,
}

impl<'a> Edit<'a> {
    pub fn new(
        place: Place,
        name: &str,
        update: impl Fn(Option<Entry>) -> Result<Option<Entry>> + 'a,
    ) -> Self {
        Self {
            table: place.host.table(),
            place,
            name: name.to_owned(),
            update: Box::new(update),
        }
    }

    /// An edit of the very entry that was found. `config` is the user's `--config`.
    pub fn of(
        machine: &Machine,
        server: &Server,
        config: Option<&Path>,
        update: impl Fn(Option<Entry>) -> Result<Option<Entry>> + 'a,
    ) -> Result<Self> {
        let ConfigFile {
            host,
            scope,
            path,
            is_read,
            ..
        } = &*server.file;
        let mut place = Place {
            host,
            scope: *scope,
            config: config.map(Path::to_owned),
        };
        let files = place.files(machine)?;
        if !files
            .written
            .iter()
            .chain(&files.seed)
            .any(|it| files::is_same(it, path))
        {
            if !is_read {
                let message = format!(
                    "`{}` is only in a file that the installed {host} does not read",
                    server.name
                );
                let fault = Diagnostic::error(message)
                    .at(server.locate(""))
                    .without_snippet();
                return Err(fault
                    .help("to edit that file all the same, name it with `--config`")
                    .into());
            }
            place.config = Some(path.clone());
        }
        Ok(Self {
            table: server.table.clone(),
            ..Self::new(place, &server.name, update)
        })
    }
}

impl Machine {
    /// Makes the edits in order, and returns what changed. If one fails, or a file does not parse,
    /// nothing is written. An update runs again if a file is rewritten meanwhile.
    pub fn edit(&self, edits: &[Edit<'_>], dry_run: bool) -> Result<Vec<Change>> {
        if dry_run {
            return self.plan(edits);
        }
        // Taken first, since another bob-mcp's edit can alter which files there are to write.
        let _home = lock(&self.home);
        let mut paths = Vec::new();
        for edit in edits {
            paths.extend(edit.place.files(self)?.written);
        }
        let _folders = self.lock_folders(&paths);
        for _ in 0..MOST_ATTEMPTS {
            let changes = self.plan(edits)?;
            if commit(&changes)? {
                return Ok(changes);
            }
        }
        let names: Vec<_> = paths.iter().map(|path| display_name(path)).collect();
        Err(
            Diagnostic::error(format!("{} keeps changing", names.join(" or ")))
                .help("close the program that is writing it, and run the command again")
                .into(),
        )
    }

    fn plan(&self, edits: &[Edit<'_>]) -> Result<Vec<Change>> {
        let mut changes: Vec<Change> = Vec::new();
        for edit in edits {
            let Place {
                host,
                scope,
                ref config,
            } = edit.place;
            let files = edit.place.files(self)?;
            for (index, path) in files.written.iter().enumerate() {
                let mut file = ConfigFile::read(host, path, scope)?;
                let earlier = changes
                    .iter()
                    .rfind(|it| files::is_same(&it.file.path, path));
                let seed = files
                    .seed
                    .clone()
                    .filter(|_| index == 0 && earlier.is_none());
                if let Some(earlier) = earlier {
                    file.document = reparse(&file, earlier.text.clone())?;
                } else if let Some(seed) = &seed {
                    file.document =
                        reparse(&file, migrate(&ConfigFile::read(host, seed, scope)?)?)?;
                }
                let old = file.entry(&edit.table, &edit.name);
                let new = (edit.update)(old.clone())?;
                if new == old {
                    continue;
                }
                if config.is_some()
                    && old.is_none()
                    && let Some(owner) = file.other_owner(self)
                {
                    let message =
                        format!("{} is a config of {owner}, not of {host}", path.display());
                    let help = format!(
                        "add `--client {}` to write an entry that it can read",
                        owner.id
                    );
                    return Err(Diagnostic::error(message).help(help).into());
                }
                let text = rewrite(&file, edit, new.as_ref())?;
                changes.push(Change {
                    name: edit.name.clone(),
                    old,
                    new,
                    file,
                    seed,
                    text,
                });
            }
        }
        Ok(changes)
    }

    /// Keeps out other users' edits too, and clears away what a killed one left.
    fn lock_folders(&self, paths: &[PathBuf]) -> Vec<File> {
        let real_folder = |path| {
            files::follow_links(path)
                .ok()?
                .parent()?
                .canonicalize()
                .ok()
        };
        let mut folders: Vec<PathBuf> = paths
            .iter()
            .map(PathBuf::as_path)
            .filter_map(real_folder)
            .collect();
        folders.sort();
        folders.dedup();
        let others = folders.iter().filter(|it| !files::is_same(it, &self.home));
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

fn reparse(file: &ConfigFile, text: String) -> Result<Document> {
    let source = Source::new(file.document.source().name(), text);
    patch::parse_private(source, file.document.syntax())
}

fn rewrite(file: &ConfigFile, edit: &Edit<'_>, entry: Option<&Entry>) -> Result<String> {
    let mut wanted = file.document.value().clone();
    let servers = pointer_keys(&edit.table).fold(&mut wanted, |value, key| &mut value[&*key]);
    match (entry, servers.as_object_mut()) {
        (None, Some(servers)) => drop(servers.shift_remove(&edit.name)),
        _ => servers[&edit.name] = json!(entry),
    }
    match file.host.format {
        Format::Toml => patch::toml::rewrite(&file.document, &wanted),
        _ if edit.table != file.host.table() || file.bytes.is_none() => {
            patch::json::rewrite(&file.document, &wanted)
        }
        _ => patch::json::rewrite_table(&file.document, file.host.key, &wanted),
    }
}

/// The text of Bob 1's file as Bob 2 needs it. A timeout of up to an hour was in seconds.
fn migrate(old: &ConfigFile) -> Result<String> {
    let mut wanted = old.document.value().clone();
    let servers = wanted.get_mut(old.host.key).and_then(Value::as_object_mut);
    for entry in servers.into_iter().flat_map(Map::values_mut) {
        if let Some(seconds @ ..=3600) = entry["timeout"].as_u64() {
            entry["timeout"] = json!(seconds * 1000);
        }
    }
    patch::json::rewrite(&old.document, &wanted)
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
    // Clients take no lock, so look again at the last moment.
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
    let staged = Staged::new(
        &change.file.path,
        &encode(&change.text, &change.file),
        access,
    )?;
    staged.sync()?;
    Ok(staged)
}

impl Change {
    /// What else the user should know of the change: a migration, or the unit of a new timeout.
    pub fn notes(&self, machine: &Machine) -> Vec<(&'static str, String)> {
        let host = self.file.host;
        let copied = (self.seed.as_ref()).map(|seed| {
            let from = seed.display();
            ("Copied", format!("the servers of {from}, with timeouts in milliseconds, as Bob 2 may ignore that file"))
        });
        let [old, new] = [&self.old, &self.new].map(|entry| entry.as_ref()?.timeout());
        let timeout = new
            .filter(|_| new != old)
            .zip(host.timeout)
            .map(|(value, timeout)| {
                let unit = (timeout.unit)(machine);
                let readers = if *host == bob::HOST {
                    bob::versions_with(unit)
                } else {
                    host.title
                };
                (
                    "Timeout",
                    format!("{value} {}, the unit of {readers}", unit.name()),
                )
            });
        copied.into_iter().chain(timeout).collect()
    }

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
        let mut diff = format!("--- {file}\n+++ {file}\n@@ {} @@\n", self.file.host.key);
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
