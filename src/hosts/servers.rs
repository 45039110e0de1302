//! Lists the servers in clients' configs, and works out which entry of a name is in effect.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bob;
use super::config::ConfigFile;
use super::entry::Entry;
use super::host::Host;
use super::machine::{Machine, Scope};
use crate::diagnostic::{Diagnostic, Error, Location, Result, Severity, display_name};
use crate::document::{Node, child_pointer};
use crate::files::is_same;

/// Which configs a command looks at.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Empty for Bob alone.
    pub clients: Vec<&'static Host>,
    /// `None` for both.
    pub scope: Option<Scope>,
    /// One file, in place of the client's own.
    pub config: Option<PathBuf>,
}

#[derive(Default)]
pub struct Inventory {
    pub files: Vec<Arc<ConfigFile>>,
    pub servers: Vec<Server>,
    /// Why some files could not be read. For a file that its client ignores, that is a warning.
    pub faults: Vec<Diagnostic>,
}

/// An entry, and where it stands.
#[derive(Clone, Debug)]
pub struct Server {
    pub name: String,
    pub entry: Entry,
    pub file: Arc<ConfigFile>,
    /// The JSON Pointer of the object that holds it.
    pub table: String,
    pub standing: Standing,
    pub is_object: bool,
    /// True if it is switched off, in its entry or in its client's own state.
    pub is_disabled: bool,
    /// What `${workspaceFolder}` stands for.
    pub workspace: PathBuf,
    /// The place of its name.
    location: Location,
    /// Among the table's entries.
    index: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    InEffect,
    /// An entry of the same name wins, in this file.
    ShadowedBy(PathBuf),
    /// Only a file that the client does not read has it.
    Unread,
    /// It applies only in another folder, which is its workspace.
    Elsewhere,
}

impl Selection {
    /// The chosen clients, each once.
    pub fn hosts(&self) -> Result<Vec<&'static Host>> {
        let hosts = super::distinct(&self.clients);
        if hosts.len() > 1 && self.config.is_some() {
            let fault = Diagnostic::error("`--config` names the file of one client");
            return Err(fault.help("give one `--client`").into());
        }
        Ok(if hosts.is_empty() {
            vec![&bob::HOST]
        } else {
            hosts
        })
    }

    pub fn only(&self, host: &'static Host) -> Self {
        Self {
            clients: vec![host],
            ..self.clone()
        }
    }

    pub fn inventory(&self, machine: &Machine) -> Result<Inventory> {
        let mut inventory = Inventory::default();
        for host in self.hosts()? {
            let mut files = Vec::new();
            for (path, scope, is_read) in self.existing_files(machine, host)? {
                match ConfigFile::read(host, &path, scope) {
                    Ok(file) => files.push(Arc::new(ConfigFile { is_read, ..file })),
                    Err(error) => inventory.faults.extend(error.0.into_iter().map(|fault| {
                        let severity = if is_read {
                            fault.severity
                        } else {
                            Severity::Warning
                        };
                        Diagnostic { severity, ..fault }
                    })),
                }
            }
            inventory.servers.extend(servers_in(machine, &files));
            inventory.files.append(&mut files);
        }
        Ok(inventory)
    }

    /// The entry of that name that is in effect, or else another one.
    pub fn find(&self, machine: &Machine, name: &str) -> Result<Server> {
        let Inventory {
            servers, faults, ..
        } = self.inventory(machine)?;
        if faults.iter().any(Diagnostic::is_error) {
            return Err(Error(faults));
        }
        let near = || {
            servers
                .iter()
                .filter(|it| it.standing != Standing::Elsewhere)
        };
        let named = near().filter(|server| server.name == name);
        if let Some(best) = named.min_by_key(|server| server.standing != Standing::InEffect) {
            return Ok(best.clone());
        }
        let owner = Vec::from_iter(self.hosts()?.iter().map(|host| host.title)).join(" or ");
        let place = match (&self.config, self.scope) {
            (Some(config), _) => display_name(config),
            (None, Some(scope)) => format!("{owner}'s {} config", scope.name()),
            (None, None) => format!("{owner}'s config"),
        };
        let fault = Diagnostic::error(format!("there is no server `{name}` in {place}"));
        let fault = if let Some(other) = servers.iter().find(|server| server.name == name) {
            let folder = other.workspace.display();
            fault.help(format!("run this in {folder}, which has one"))
        } else if let Some(Host { title, id, .. }) = self.other_client_with(machine, name) {
            fault.help(format!("{title} has one: give `--client {id}`"))
        } else {
            fault
                .help("`bob-mcp list` shows the servers, and `bob-mcp add` registers one")
                .suggest(name, near().map(|server| server.name.as_str()))
        };
        Err(fault.into())
    }

    fn other_client_with(&self, machine: &Machine, name: &str) -> Option<&'static Host> {
        let is_here = |it: &Server| it.name == name && it.standing != Standing::Elsewhere;
        super::ALL.into_iter().find(|host| {
            let inventory = self.only(host).inventory(machine);
            inventory.is_ok_and(|found| found.servers.iter().any(is_here))
        })
    }

    /// Each with its scope and whether the client reads it, the one that wins first.
    fn existing_files(
        &self,
        machine: &Machine,
        host: &Host,
    ) -> Result<Vec<(PathBuf, Scope, bool)>> {
        if let Some(config) = &self.config {
            let path = machine.folder.join(config);
            path.metadata()
                .map_err(|error| Diagnostic::io("read", config, &error))?;
            let project = host.project_of(machine, &path);
            let scope = self.scope.or(project.as_ref().map(|_| Scope::Project));
            let files =
                project.and_then(|root| host.files(&machine.with_root(&root), Scope::Project).ok());
            let is_read = files.is_none_or(|files| files.read.iter().any(|it| is_same(it, &path)));
            // Reports name the file as the user did.
            let path = if is_same(config, &path) {
                config.clone()
            } else {
                path
            };
            return Ok(vec![(path, scope.unwrap_or_default(), is_read)]);
        }
        let mut found: Vec<(PathBuf, Scope, bool)> = Vec::new();
        for scope in [Scope::Project, Scope::Global] {
            let files = host.files(machine, scope).unwrap_or_default();
            let read = files.read.into_iter().map(|path| (path, true));
            for (path, is_read) in read.chain(files.unread.into_iter().map(|path| (path, false))) {
                if self.scope.is_none_or(|chosen| chosen == scope)
                    && path.exists()
                    && !found
                        .iter()
                        .any(|(known, of, _)| *of == scope && is_same(known, &path))
                {
                    found.push((path, scope, is_read));
                }
            }
        }
        Ok(found)
    }
}

/// A set of servers in a file.
struct Table<'a> {
    file: &'a Arc<ConfigFile>,
    pointer: String,
    node: Node<'a>,
    /// The folder that they are limited to.
    folder: Option<&'a Path>,
}

fn tables(file: &Arc<ConfigFile>) -> Vec<Table<'_>> {
    let (host, root) = (file.host, file.document.root());
    let mut tables = Vec::new();
    if let Some(key) = host.folders_key {
        for (folder, settings) in root.get(key).into_iter().flat_map(Node::entries) {
            let pointer = child_pointer(&child_pointer("", key), folder) + &host.table();
            let folder = Some(Path::new(folder));
            tables.extend(settings.get(host.key).map(|node| Table {
                file,
                pointer,
                node,
                folder,
            }));
        }
    }
    tables.extend(root.get(host.key).map(|node| Table {
        file,
        pointer: host.table(),
        node,
        folder: None,
    }));
    tables
}

/// The entries in one client's files, without the copies that edits keep in a second global file.
fn servers_in(machine: &Machine, files: &[Arc<ConfigFile>]) -> Vec<Server> {
    let is_elsewhere = |table: &Table<'_>| {
        (table.folder)
            .is_some_and(|it| !is_same(it, &machine.root) && !is_same(it, &machine.folder))
    };
    let mut tables: Vec<_> = files.iter().flat_map(tables).collect();
    tables.sort_by_cached_key(|table| (is_elsewhere(table), table.folder.is_none()));
    let off = files
        .first()
        .map(|file| (file.host.switched_off)(machine))
        .unwrap_or_default();
    let mut servers = Vec::new();
    let mut last_seen: HashMap<&str, (&ConfigFile, Node<'_>)> = HashMap::new();
    for table in &tables {
        let (file, is_elsewhere) = (table.file, is_elsewhere(table));
        let workspace = table
            .folder
            .map_or_else(|| file.workspace(machine), Path::to_owned);
        for (index, (name, node)) in table.node.entries().enumerate() {
            let standing = match last_seen.get(name) {
                _ if is_elsewhere => Standing::Elsewhere,
                Some((earlier, entry))
                    if earlier.scope == Scope::Global
                        && earlier.path != file.path
                        && (!file.is_read || entry.value() == node.value()) =>
                {
                    continue;
                }
                _ if !file.is_read => Standing::Unread,
                Some((earlier, _)) => Standing::ShadowedBy(earlier.path.clone()),
                None => Standing::InEffect,
            };
            if file.is_read || file.scope == Scope::Global {
                last_seen.insert(name, (file, node));
            }
            let entry = Entry::new(file.host, node.value());
            servers.push(Server {
                is_disabled: entry.is_disabled()
                    || off.iter().any(|it| it.eq_ignore_ascii_case(name)),
                name: name.to_owned(),
                entry,
                file: Arc::clone(file),
                table: table.pointer.clone(),
                standing,
                is_object: node.value().is_object(),
                workspace: workspace.clone(),
                location: node.key_location(),
                index,
            });
        }
    }
    servers
}

impl Server {
    /// The JSON Pointer, in its file, of what is at `within` in the entry.
    pub fn pointer(&self, within: &str) -> String {
        child_pointer(&self.table, &self.name) + within
    }

    /// Where a value of the entry stands, or else its name.
    pub fn locate(&self, within: &str) -> Location {
        let table = (!within.is_empty()).then(|| self.file.document.root().descend(&self.table));
        let entry = table.and_then(|table| table.ok()?.entries().nth(self.index));
        match entry.map(|(_, entry)| entry.descend(within)) {
            Some(Ok(node) | Err(node)) => node.key_location(),
            None => self.location.clone(),
        }
    }

    /// Whether its client would start it.
    pub fn is_active(&self) -> bool {
        self.standing == Standing::InEffect && !self.is_disabled
    }

    /// A command that names this server, as in `bob-mcp enable NAME --client codex`.
    pub fn command_line(&self, command: &str, rest: &str) -> String {
        self.entry
            .host
            .command_line(&format!("{command} {} {rest}", self.name))
    }
}

impl Host {
    /// A bob-mcp command for this client.
    pub fn command_line(&self, words: &str) -> String {
        match *self == bob::HOST {
            true => format!("bob-mcp {}", words.trim_end()),
            false => format!("bob-mcp {} --client {}", words.trim_end(), self.id),
        }
    }
}
