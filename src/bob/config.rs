//! Reads Bob's config files, and works out which entry is in effect.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};

use super::paths::is_same_file;
use super::{Bob, Entry, Scope};
use crate::diagnostic::{Diagnostic, Location, Result, Source, display_name};
use crate::document::{Document, Node, Syntax};
use crate::files;

pub(super) const SERVERS: &str = "mcpServers";

/// A config file as it was read. A missing one is empty.
#[derive(Debug)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub scope: Scope,
    pub document: Document,
    /// False for a file that the installed Bob is not known to read.
    pub is_read_by_bob: bool,
    pub(super) bytes: Option<Vec<u8>>,
}

/// An entry, and where it stands.
#[derive(Clone, Debug)]
pub struct Server {
    pub name: String,
    pub entry: Entry,
    pub file: Arc<ConfigFile>,
    pub standing: Standing,
    /// The place of its name.
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    InEffect,
    /// The project has an entry of the same name, in this file.
    ShadowedBy(PathBuf),
    /// Only a file that Bob does not read has it.
    Unread,
}

impl ConfigFile {
    pub fn read(path: &Path, scope: Scope) -> Result<Self> {
        let bytes = files::read_if_present(path)?;
        let source = Source::decode(display_name(path), bytes.as_deref().unwrap_or_default())?;
        let file = Self {
            path: path.to_owned(),
            scope,
            document: parse(source)?,
            is_read_by_bob: true,
            bytes,
        };
        let root = file.document.root();
        let is_empty = root.location().span.is_empty();
        if !is_empty && !root.value().is_object() {
            return Err(not_an_object("the config", root).into());
        }
        match root.get(SERVERS) {
            Some(servers) if !servers.value().is_object() => {
                Err(not_an_object("`mcpServers`", servers).into())
            }
            _ => Ok(file),
        }
    }

    pub fn exists(&self) -> bool {
        self.bytes.is_some()
    }

    /// The encoding that the file's byte order mark names, if it has one.
    pub fn marked_encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        Some(encoding_rs::Encoding::for_bom(self.bytes.as_deref()?)?.0)
    }

    /// What stands under each name, object or not.
    pub fn nodes(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        let servers = self.document.root().get(SERVERS);
        servers.into_iter().flat_map(Node::entries)
    }

    /// A value that is not an object is an entry with no fields.
    pub fn entry(&self, name: &str) -> Option<Entry> {
        self.document.value().get(SERVERS)?.get(name).map(entry_of)
    }
}

pub(super) fn entry_of(value: &Value) -> Entry {
    Entry(value.as_object().map_or_else(Map::new, Map::clone))
}

/// No source line is shown with a fault: any of them may hold a secret.
pub(super) fn parse(source: Arc<Source>) -> Result<Document> {
    Document::parse(source, Syntax::Json).map_err(|mut error| {
        for diagnostic in &mut error.0 {
            diagnostic.show_snippet = false;
        }
        error
    })
}

fn not_an_object(what: &str, node: Node<'_>) -> Diagnostic {
    Diagnostic::error(format!("{what} is not a JSON object"))
        .at(node.location())
        .without_snippet()
        .help(r#"Bob expects `{ "mcpServers": { "NAME": { ... } } }`"#)
}

impl Bob {
    /// The entry of that name in a scope, or in `config`.
    pub fn entry(&self, scope: Scope, config: Option<&Path>, name: &str) -> Result<Option<Entry>> {
        let mut found = None;
        for path in self.files(scope, config)? {
            let file = ConfigFile::read(&path, scope)?;
            found = found.or_else(|| file.entry(name));
        }
        Ok(found)
    }

    /// The scope of a file that the user named: global for those in `~/.bob`, and project for
    /// those in any other `.bob`.
    pub fn scope_of(&self, config: &Path) -> Scope {
        let path = std::path::absolute(config).unwrap_or_default();
        let global = self.likely_files(Scope::Global);
        let in_bob_folder = (path.ancestors().take(3)).any(|folder| folder.ends_with(".bob"));
        if in_bob_folder && !global.iter().any(|file| is_same_file(file, &path)) {
            Scope::Project
        } else {
            Scope::Global
        }
    }

    /// Reads the config files that exist, the one that wins first: those of one scope or of
    /// both, or only `config`, which must exist.
    pub fn read_files(
        &self,
        scope: Option<Scope>,
        config: Option<&Path>,
    ) -> Vec<Result<ConfigFile>> {
        if let Some(config) = config {
            let scope = scope.unwrap_or_else(|| self.scope_of(config));
            let present = config.metadata();
            let present = present.map_err(|error| Diagnostic::io("read", config, &error).into());
            return vec![present.and_then(|_| ConfigFile::read(config, scope))];
        }
        let mut read = Vec::new();
        for scope in scope.map_or(vec![Scope::Project, Scope::Global], |scope| vec![scope]) {
            let mut paths = self.files(scope, None).unwrap_or_default();
            // With no settings file to show which Bob is installed, its guide is all there is.
            let trusted = if self.is_installed() { 1 } else { paths.len() };
            for other in self.likely_files(scope) {
                if !paths.iter().any(|path| is_same_file(path, &other)) {
                    paths.push(other);
                }
            }
            let existing = paths.iter().enumerate().filter(|(_, path)| path.exists());
            read.extend(existing.map(|(index, path)| {
                Ok(ConfigFile {
                    is_read_by_bob: index < trusted,
                    ..ConfigFile::read(path, scope)?
                })
            }));
        }
        read
    }

    /// The servers in the files of [`Self::read_files`]. Fails if one that Bob reads is broken.
    pub fn servers(&self, scope: Option<Scope>, config: Option<&Path>) -> Result<Vec<Server>> {
        let files = self.read_files(scope, config).into_iter();
        let files: Vec<_> = files
            .map(|file| file.map(Arc::new))
            .collect::<Result<_>>()?;
        Ok(Server::all_in(&files))
    }

    /// What `${workspaceFolder}` stands for in a file.
    pub fn workspace_of(&self, file: &ConfigFile) -> PathBuf {
        let path = std::path::absolute(&file.path).unwrap_or_default();
        let folder = (path.ancestors().take(3)).find(|folder| folder.ends_with(".bob"));
        let root = folder.filter(|_| file.scope == Scope::Project);
        (root.and_then(Path::parent).unwrap_or(self.project_root())).to_owned()
    }
}

impl Server {
    /// Each scope's first entry of each name.
    pub fn all_in(files: &[Arc<ConfigFile>]) -> Vec<Self> {
        let mut servers = Vec::new();
        let mut last_seen: HashMap<&str, &ConfigFile> = HashMap::new();
        for file in files {
            for (name, node) in file.nodes() {
                let standing = match last_seen.get(name) {
                    Some(earlier) if earlier.scope == file.scope => continue,
                    _ if !file.is_read_by_bob => Standing::Unread,
                    Some(earlier) if earlier.is_read_by_bob => {
                        Standing::ShadowedBy(earlier.path.clone())
                    }
                    _ => Standing::InEffect,
                };
                last_seen.insert(name, file);
                servers.push(Self {
                    name: name.to_owned(),
                    entry: entry_of(node.value()),
                    file: Arc::clone(file),
                    standing,
                    location: node.key_location(),
                });
            }
        }
        servers
    }
}
