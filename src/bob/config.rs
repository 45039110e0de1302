//! Reads Bob's config files, and works out which entry is in effect.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde_json::{Map, Value};

use super::paths::is_same_file;
use super::{Bob, Entry, Scope};
use crate::diagnostic::{Diagnostic, Error, Location, Result, Severity, Source, display_name};
use crate::document::{Document, Node, Syntax, child_pointer};
use crate::files;

pub const SERVERS: &str = "mcpServers";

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
    pub is_object: bool,
    /// The place of its name.
    location: Location,
    /// Among the file's entries.
    index: usize,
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
        // CI annotations need a project's file by its path in the repository.
        let here = std::env::current_dir().unwrap_or_default();
        let relative = path
            .strip_prefix(here)
            .ok()
            .filter(|_| scope == Scope::Project);
        let name = display_name(relative.unwrap_or(path));
        let source = Source::decode(name, bytes.as_deref().unwrap_or_default())?;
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

    /// Warns of the first comment, trailing comma or byte order mark.
    pub fn beyond_json(&self) -> Option<Diagnostic> {
        let source = self.document.source();
        let (what, at) = match self.marked_encoding() {
            Some(encoding) if encoding == encoding_rs::UTF_8 => ("a byte order mark", 0),
            Some(_) => ("UTF-16 text", 0),
            None => first_extension(source.text())?,
        };
        let message = format!("the config has {what}, which Bob may fail to read");
        let warning = Diagnostic::warning(message)
            .at(source.location(at..at))
            .without_snippet()
            .help("keep to plain JSON in UTF-8: no comments, trailing commas or byte order mark");
        Some(warning)
    }

    /// What stands under each name, object or not.
    fn nodes(&self) -> impl Iterator<Item = (&str, Node<'_>)> {
        let servers = self.document.root().get(SERVERS);
        servers.into_iter().flat_map(Node::entries)
    }

    /// A value that is not an object is an entry with no fields.
    pub fn entry(&self, name: &str) -> Option<Entry> {
        self.document.value().get(SERVERS)?.get(name).map(entry_of)
    }
}

fn first_extension(text: &str) -> Option<(&'static str, usize)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut comma = None;
    loop {
        match (scanner.scan().ok()??, comma.take()) {
            (Token::CommentLine(_) | Token::CommentBlock(_), _) => {
                return Some(("a comment", scanner.token_start()));
            }
            (Token::CloseBrace | Token::CloseBracket, Some(at)) => {
                return Some(("a trailing comma", at));
            }
            (Token::Comma, _) => comma = Some(scanner.token_start()),
            _ => {}
        }
    }
}

fn entry_of(value: &Value) -> Entry {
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

    /// True for the files in `~/.bob`, which only this user has.
    pub fn is_global_file(&self, path: &Path) -> bool {
        let files = self.likely_files(Scope::Global);
        files.iter().any(|file| is_same_file(file, path))
    }

    /// The scope of a file that the user named: project for one in a project's `.bob`.
    pub fn scope_of(&self, config: &Path) -> Scope {
        if project_of(config).is_some() && !self.is_global_file(config) {
            Scope::Project
        } else {
            Scope::Global
        }
    }

    /// Reads the config files that exist, the one that wins first: those of one scope or of
    /// both, or only `config`. A fault in a file that Bob does not read is only a warning.
    pub fn read_files(
        &self,
        scope: Option<Scope>,
        config: Option<&Path>,
    ) -> Result<(Vec<Arc<ConfigFile>>, Vec<Diagnostic>)> {
        let candidates = match config {
            Some(config) => {
                (config.metadata()).map_err(|error| Diagnostic::io("read", config, &error))?;
                let scope = scope.unwrap_or_else(|| self.scope_of(config));
                let is_misplaced = self.scope_of(config) == Scope::Project
                    && !std::path::absolute(config).is_ok_and(|it| it.ends_with(".bob/mcp.json"));
                vec![(config.to_owned(), scope, !is_misplaced)]
            }
            None => [Scope::Project, Scope::Global]
                .into_iter()
                .filter(|&each| scope.is_none_or(|scope| scope == each))
                .flat_map(|scope| self.existing_files(scope))
                .collect(),
        };
        let (mut files, mut faults) = (Vec::new(), Vec::new());
        for (path, scope, is_read_by_bob) in candidates {
            match ConfigFile::read(&path, scope) {
                Ok(file) => files.push(Arc::new(ConfigFile {
                    is_read_by_bob,
                    ..file
                })),
                Err(error) if is_read_by_bob => faults.extend(error.0),
                Err(error) => faults.extend(error.0.into_iter().map(|fault| Diagnostic {
                    severity: Severity::Warning,
                    ..fault
                })),
            }
        }
        Ok((files, faults))
    }

    /// Each with its scope, and whether Bob reads it.
    fn existing_files(&self, scope: Scope) -> Vec<(PathBuf, Scope, bool)> {
        let mut paths = self.files(scope, None).unwrap_or_default();
        // With no settings file to show which Bob is installed, its guide is all there is.
        let read = if self.is_installed() { 1 } else { paths.len() };
        for other in self.likely_files(scope) {
            if !paths.iter().any(|path| is_same_file(path, &other)) {
                paths.push(other);
            }
        }
        (paths.into_iter().enumerate())
            .filter(|(_, path)| path.exists())
            .map(|(index, path)| (path, scope, index < read))
            .collect()
    }

    /// The servers in the files of [`Self::read_files`]. Fails if one that Bob reads is broken.
    pub fn servers(&self, scope: Option<Scope>, config: Option<&Path>) -> Result<Vec<Server>> {
        let (files, faults) = self.read_files(scope, config)?;
        if faults.iter().any(Diagnostic::is_error) {
            return Err(Error(faults));
        }
        Ok(Server::all_in(&files))
    }

    /// What `${workspaceFolder}` stands for in a file.
    pub fn workspace_of(&self, path: &Path) -> PathBuf {
        let project = project_of(path).filter(|_| !self.is_global_file(path));
        project.unwrap_or_else(|| self.project_root().to_owned())
    }
}

/// The folder whose `.bob` holds a config file.
fn project_of(config: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(config).ok()?;
    let folder = (path.ancestors().take(3))
        .find(|folder| folder.file_name().is_some_and(|name| name == ".bob"))?;
    folder.parent().map(Path::to_owned)
}

impl Server {
    /// The JSON Pointer, in its file, of what is at `within` in the entry.
    pub fn pointer(&self, within: &str) -> String {
        child_pointer(&child_pointer("", SERVERS), &self.name) + within
    }

    /// Where a value of the entry stands, or else its name.
    pub fn locate(&self, within: &str) -> Location {
        let entry = (!within.is_empty()).then(|| self.file.nodes().nth(self.index));
        match entry.flatten().map(|(_, entry)| entry.descend(within)) {
            Some(Ok(node) | Err(node)) => node.key_location(),
            None => self.location.clone(),
        }
    }

    /// Whether Bob would start it.
    pub fn is_active(&self) -> bool {
        self.standing == Standing::InEffect && !self.entry.is_disabled()
    }

    /// The project's entries, and the first global one of each name.
    pub fn all_in(files: &[Arc<ConfigFile>]) -> Vec<Self> {
        let mut servers = Vec::new();
        let mut last_seen: HashMap<&str, &ConfigFile> = HashMap::new();
        for file in files {
            for (index, (name, node)) in file.nodes().enumerate() {
                let standing = match last_seen.get(name) {
                    // Edits keep copies in the other global files.
                    Some(earlier) if earlier.scope == Scope::Global => continue,
                    _ if !file.is_read_by_bob => Standing::Unread,
                    Some(earlier) => Standing::ShadowedBy(earlier.path.clone()),
                    _ => Standing::InEffect,
                };
                if file.is_read_by_bob || file.scope == Scope::Global {
                    last_seen.insert(name, file);
                }
                servers.push(Self {
                    name: name.to_owned(),
                    entry: entry_of(node.value()),
                    file: Arc::clone(file),
                    standing,
                    is_object: node.value().is_object(),
                    location: node.key_location(),
                    index,
                });
            }
        }
        servers
    }
}
