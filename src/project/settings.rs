//! `bob-mcp.toml`: the choices that `sync` repeats, and what bob-mcp has put in shared files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use super::hosting;
use super::package::Managed;
use crate::diagnostic::{Diagnostic, Error, Result, Source, display_name};
use crate::document::patch::toml::set;
use crate::document::{Document, Node, Syntax};
use crate::files::{in_style_of, plain_text};
use crate::generate::{Language, Transport};
use crate::hosts::{self, BOB, Host, Scope};
use crate::spec::check_server_name;
use crate::{files, lint};

const FORMAT: i64 = 1;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
const KEYS: &[&str] = &[
    "format",
    "generator",
    "name",
    "language",
    "scope",
    "clients",
    "transport",
    "url",
    "release",
    "handlers",
    "managed",
    "lint",
];
const HEADING: &str =
    "# This project's choices, which `bob-mcp sync` repeats. A [lint] table may be added.\n";
const HANDLERS_NOTE: &str = "\n# Each handler whose file is not named exactly like its tool.\n";
const MANAGED_NOTE: &str =
    "\n# What bob-mcp put in the package file. It leaves alone whatever you change there.\n";

#[derive(Clone, Default)]
pub struct Settings {
    /// The version of the bob-mcp that last wrote the project.
    pub generator: String,
    pub name: String,
    pub language: Language,
    pub scope: Scope,
    pub clients: Vec<&'static Host>,
    /// The scope and clients in the file, if this machine has its own in their place.
    pub shared: Option<(Scope, Vec<&'static Host>)>,
    pub transport: Transport,
    /// Where the HTTP server is hosted, if Bob should reach it there.
    pub url: Option<String>,
    pub release: bool,
    pub handlers: BTreeMap<String, String>,
    pub managed: Managed,
}

impl Settings {
    /// `None` if there is no such file, or if it only sets up the linter.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(bytes) = files::read_if_present(path)? else {
            return Ok(None);
        };
        let document = Document::parse(Source::decode(display_name(path), &bytes)?, Syntax::Toml)?;
        let root = document.root();
        if root.entries().all(|(key, _)| key == "lint") {
            return Ok(None);
        }
        if root.value()["format"]
            .as_i64()
            .is_some_and(|format| format > FORMAT)
        {
            let fault =
                Diagnostic::error("a newer bob-mcp wrote this project").help("upgrade bob-mcp");
            return Err(fault.at(document.locate("/format")).into());
        }
        let unknown = root.entries().filter(|(key, _)| !KEYS.contains(key));
        let unknown = unknown.map(|(key, node)| {
            Diagnostic::error(format!("unknown key `{key}`"))
                .at(node.key_location())
                .suggest(key, KEYS.iter().copied())
        });
        let mut faults: Vec<Diagnostic> = unknown.collect();
        let _: i64 = field(root, "format", &mut faults);
        let settings = Self {
            generator: field(root, "generator", &mut faults),
            name: field(root, "name", &mut faults),
            language: field(root, "language", &mut faults),
            scope: field(root, "scope", &mut faults),
            clients: match root.get("clients") {
                Some(_) => hosts::distinct(&field::<Vec<_>>(root, "clients", &mut faults)),
                None => vec![BOB],
            },
            shared: None,
            transport: field(root, "transport", &mut faults),
            url: field(root, "url", &mut faults),
            release: field(root, "release", &mut faults),
            handlers: field(root, "handlers", &mut faults),
            managed: field(root, "managed", &mut faults),
        };
        faults.extend(
            check_server_name(&settings.name)
                .err()
                .map(|fault| fault.at(document.locate("/name"))),
        );
        if let Some(Err(Error(found))) = settings.url.as_deref().map(hosting::parse_url) {
            faults.extend(found.into_iter().map(|it| it.at(document.locate("/url"))));
        }
        if faults.is_empty() {
            Ok(Some(settings))
        } else {
            Err(Error(faults))
        }
    }

    /// The linter's settings for a spec in `folder`, from the nearest `bob-mcp.toml`.
    pub fn lint_config(&self, folder: &Path) -> Result<lint::Config> {
        let mut config = match super::nearest_settings(folder) {
            Some(file) => lint::Config::from_document(&Document::read(&file)?)?,
            None => lint::Config::default(),
        };
        config.server_name = Some(self.name.clone());
        Ok(config)
    }

    pub fn is_from_another_version(&self) -> bool {
        self.generator != VERSION
    }

    pub fn is_from_a_newer_version(&self) -> bool {
        let [written, own] = [&self.generator, VERSION].map(semver::Version::parse);
        written.ok() > own.ok()
    }

    /// The file with these settings. What else `old` holds, comments included, stays as it is.
    pub(super) fn write_over(&self, old: &[u8]) -> Vec<u8> {
        let mut document: DocumentMut = plain_text(old).parse().unwrap_or_default();
        let before = document.to_string();
        let root = document.as_table_mut();
        let word = |choice: Value| choice.as_str().map(toml_edit::Value::from);
        set(root, "format", Some(FORMAT.into()));
        set(root, "generator", Some(VERSION.into()));
        set(root, "name", Some(self.name.as_str().into()));
        set(root, "language", Some(self.language.name().into()));
        let (scope, clients) = self
            .shared
            .clone()
            .unwrap_or((self.scope, self.clients.clone()));
        set(root, "scope", Some(scope.name().into()));
        let ids = Vec::from_iter(clients.iter().map(|host| host.id));
        let listed = root
            .get("clients")
            .and_then(Item::as_array)
            .map(|it| it.iter().filter_map(|id| id.as_str()).collect());
        if listed.unwrap_or(vec![BOB.id]) != ids {
            set(root, "clients", Some(ids.into_iter().collect()));
        }
        set(root, "transport", word(serde_json::json!(self.transport)));
        set(root, "url", self.url.as_deref().map(Into::into));
        set(root, "release", self.release.then(|| true.into()));
        set_table(root, "handlers", &self.handlers, HANDLERS_NOTE);
        set_table(root, "managed", &self.managed, MANAGED_NOTE);
        if document.to_string() == before {
            return old.to_vec();
        }
        let heading = if old.is_empty() { HEADING } else { "" };
        in_style_of(old, &format!("{heading}{document}"))
    }
}

fn field<T: DeserializeOwned + Default>(
    root: Node<'_>,
    key: &str,
    faults: &mut Vec<Diagnostic>,
) -> T {
    let Some(node) = root.get(key) else {
        return T::default();
    };
    T::deserialize(node.value()).unwrap_or_else(|error| {
        faults.push(
            Diagnostic::error(format!("`{key}`: {error}"))
                .at(node.location())
                .help("correct the value"),
        );
        T::default()
    })
}

fn set_table(root: &mut Table, key: &str, entries: &BTreeMap<String, String>, note: &str) {
    if entries.is_empty() {
        root.remove(key);
        return;
    }
    let item = root.entry(key).or_insert_with(|| {
        let mut table = Table::new();
        table.decor_mut().set_prefix(note);
        Item::Table(table)
    });
    if let Some(table) = item.as_table_like_mut() {
        let old_keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
        for key in old_keys.iter().chain(entries.keys()) {
            set(table, key, entries.get(key).map(Into::into));
        }
    }
}
