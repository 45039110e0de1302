//! Reads one of a client's config files.

use std::path::{Path, PathBuf};

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::host::{Files, Format, Host};
use super::machine::{Machine, Scope};
use super::{ALL, bob};
use crate::diagnostic::{Diagnostic, Result, Source, display_name};
use crate::document::{Document, Node, Syntax, child_pointer, patch};
use crate::files;

/// Where an entry is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    #[serde(rename = "client")]
    pub host: &'static Host,
    pub scope: Scope,
    /// The user's `--config`, which stands in for the client's own files.
    pub config: Option<PathBuf>,
}

/// A config file as it was read. A missing one is empty.
#[derive(Debug)]
pub struct ConfigFile {
    pub host: &'static Host,
    pub path: PathBuf,
    pub scope: Scope,
    pub document: Document,
    /// False for a file that the installed client is not known to read.
    pub is_read: bool,
    pub(super) bytes: Option<Vec<u8>>,
}

impl Place {
    pub fn files(&self, machine: &Machine) -> Result<Files> {
        let Some(config) = &self.config else {
            return self.host.files(machine, self.scope);
        };
        let written = vec![machine.folder.join(config)];
        Ok(Files {
            read: written.clone(),
            written,
            ..Files::default()
        })
    }

    /// The entry of that name that the client sees here.
    pub fn entry(&self, machine: &Machine, name: &str) -> Result<Option<Entry>> {
        let Files { written, seed, .. } = self.files(machine)?;
        let mut found = None;
        for path in seed.iter().chain(&written) {
            let file = ConfigFile::read(self.host, path, self.scope)?;
            found = found.or_else(|| file.entry(&self.host.table(), name));
        }
        Ok(found)
    }
}

impl Host {
    /// The JSON Pointer of the servers in a file.
    pub fn table(&self) -> String {
        child_pointer("", self.key)
    }

    pub fn is_global_file(&self, machine: &Machine, path: &Path) -> bool {
        let Files {
            written,
            read,
            unread,
            ..
        } = self.files(machine, Scope::Global).unwrap_or_default();
        [written, read, unread]
            .iter()
            .flatten()
            .any(|it| files::is_same(it, path))
    }

    /// The root of the project whose config this file is, if it is one.
    pub fn project_of(&self, machine: &Machine, path: &Path) -> Option<PathBuf> {
        let path = files::absolute(&machine.folder.join(path)).ok()?;
        let names = self.project.iter().rev().map(Path::new);
        let root = (names.filter(|name| path.ends_with(name)))
            .find_map(|name| path.ancestors().nth(name.iter().count()))
            .or_else(|| bob::owner_of(&path).filter(|_| *self == bob::HOST))?;
        (!files::is_same(root, &machine.home) && !self.is_global_file(machine, &path))
            .then(|| root.to_owned())
    }
}

impl ConfigFile {
    pub fn read(host: &'static Host, path: &Path, scope: Scope) -> Result<Self> {
        let bytes = files::read_if_present(path)?;
        // CI annotations need a project's file by its path in the repository.
        let here = std::env::current_dir().unwrap_or_default();
        let relative = path
            .strip_prefix(here)
            .ok()
            .filter(|_| scope == Scope::Project);
        let name = display_name(relative.unwrap_or(path));
        let source = Source::decode(name, bytes.as_deref().unwrap_or_default())?;
        let syntax = if host.format == Format::Toml {
            Syntax::Toml
        } else {
            Syntax::Json
        };
        let document = patch::parse_private(source, syntax)?;

        let root = document.root();
        let not_an_object = |what: &str, node: Node<'_>| {
            let kind = if syntax == Syntax::Toml {
                "a table"
            } else {
                "a JSON object"
            };
            Diagnostic::error(format!("{what} is not {kind}"))
                .at(node.location())
                .without_snippet()
                .help(format!(
                    "{host} expects each server under its name in `{}`",
                    host.key
                ))
        };
        if !root.location().span.is_empty() && !root.value().is_object() {
            return Err(not_an_object("the config", root).into());
        }
        if let Some(servers) = root.get(host.key).filter(|it| !it.value().is_object()) {
            return Err(not_an_object(&format!("`{}`", host.key), servers).into());
        }
        Ok(Self {
            host,
            path: path.to_owned(),
            scope,
            document,
            is_read: true,
            bytes,
        })
    }

    /// `table` is the JSON Pointer of the servers.
    pub fn entry(&self, table: &str, name: &str) -> Option<Entry> {
        let value = self.document.value().pointer(table)?.get(name)?;
        Some(Entry::new(self.host, value))
    }

    /// What `${workspaceFolder}` stands for in this file.
    pub fn workspace(&self, machine: &Machine) -> PathBuf {
        let project = self.host.project_of(machine, &self.path);
        project.unwrap_or_else(|| machine.root.clone())
    }

    /// The client that the file belongs to by its name or its keys, if that is another one.
    pub fn other_owner(&self, machine: &Machine) -> Option<&'static Host> {
        let is_named_for = |host: &Host| {
            host.is_global_file(machine, &self.path)
                || host.project_of(machine, &self.path).is_some()
        };
        let has_key = |host: &Host| self.document.value().get(host.key).is_some();
        if is_named_for(self.host) {
            return None;
        }
        let by_key = || {
            ALL.into_iter()
                .find(|host| has_key(host) && !has_key(self.host))
        };
        ALL.into_iter()
            .find(|host| is_named_for(host))
            .or_else(by_key)
    }

    /// The encoding that the file's byte order mark names, if it has one.
    pub(super) fn marked_encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        Some(encoding_rs::Encoding::for_bom(self.bytes.as_deref()?)?.0)
    }

    /// Warns of the first comment, trailing comma or byte order mark where plain JSON is needed.
    pub fn beyond_json(&self) -> Option<Diagnostic> {
        let source = self.document.source();
        let (what, at) = match self.marked_encoding() {
            _ if self.host.format != Format::Json => return None,
            Some(encoding) if encoding == encoding_rs::UTF_8 => ("a byte order mark", 0),
            Some(_) => ("UTF-16 text", 0),
            None => first_extension(source.text())?,
        };
        let message = format!(
            "the config has {what}, which {} may fail to read",
            self.host
        );
        let warning = Diagnostic::warning(message)
            .at(source.location(at..at))
            .without_snippet()
            .help("keep to plain JSON in UTF-8: no comments, trailing commas or byte order mark");
        Some(warning)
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
