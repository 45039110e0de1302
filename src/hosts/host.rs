//! What bob-mcp has to know of a client.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::launch::Transport;
use super::machine::{Machine, Scope, TimeoutUnit};
use super::variables::Notation;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::document::{Syntax, patch};

pub struct Host {
    /// As `--client` takes it.
    pub id: &'static str,
    /// As messages call it.
    pub title: &'static str,

    /// The global file, or the names that it may have. A new one gets the first.
    pub global: fn(&Machine) -> Vec<PathBuf>,
    /// The same for a project, from its root. Empty if the client has no such file.
    pub project: &'static [&'static str],
    /// For a client whose files follow more rules than that.
    pub adjust_files: fn(&Machine, Scope, &mut Files),
    pub format: Format,
    /// The top-level key that holds the servers.
    pub key: &'static str,
    /// A top-level key that maps a folder to more servers, which apply only there.
    pub folders_key: Option<&'static str>,

    /// The values of `type`, where the empty one stands for none. The first that fits is written.
    pub types: &'static [(&'static str, Transport)],
    /// True if `command` is one list that holds the arguments too.
    pub has_command_list: bool,
    pub has_cwd: bool,
    /// The first is written.
    pub url_keys: &'static [&'static str],
    pub env_key: &'static str,
    pub headers_key: &'static str,
    pub notation: Notation,
    pub forwarding: Option<Forwarding>,

    /// The field that switches a server off, and the value that does so.
    pub switch: Option<(&'static str, bool)>,
    /// The servers that the user has switched off somewhere other than in their entries.
    pub switched_off: fn(&Machine) -> Vec<String>,
    pub disabled_tools_key: Option<&'static str>,
    pub approved_tools_key: Option<&'static str>,
    /// Other fields by which tools run without a question.
    pub approval_keys: &'static [&'static str],
    pub timeout: Option<Timeout>,
    /// The remaining fields that the client is known to read.
    pub other_keys: &'static [&'static str],

    /// What joins a server's name to a tool's, and so must not be part of it.
    pub name_separator: &'static str,
    /// True if a server gets the client's whole environment, not just a few variables.
    pub passes_environment: bool,
    /// True if a server starts in the folder that the user works in.
    pub starts_in_workspace: bool,
    /// What the user has to do before the client starts a new server, in each scope.
    pub global_hint: &'static str,
    pub project_hint: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    JsonWithComments,
    Toml,
}

/// The fields in which a client that expands no text takes the names of variables.
#[derive(Clone, Copy)]
pub struct Forwarding {
    /// A list of variables to pass on.
    pub env_key: &'static str,
    /// A map from a header to its variable.
    pub headers_key: &'static str,
    /// The variable that holds a bearer token.
    pub token_key: &'static str,
}

#[derive(Clone, Copy)]
pub struct Timeout {
    pub key: &'static str,
    pub unit: fn(&Machine) -> TimeoutUnit,
    /// How long the client waits for a tool if the entry does not say.
    pub default_seconds: u32,
}

/// A client's files in one scope.
#[derive(Default)]
pub struct Files {
    /// Those that a change goes to.
    pub written: Vec<PathBuf>,
    /// Those that the client reads, the one that wins first.
    pub read: Vec<PathBuf>,
    /// Those where people put servers although the client does not look there.
    pub unread: Vec<PathBuf>,
    /// An older file whose servers the first written one must start with.
    pub seed: Option<PathBuf>,
}

impl Host {
    /// What most clients have in common.
    pub(super) const USUAL: Self = Self {
        id: "",
        title: "",
        global: |_| Vec::new(),
        project: &[],
        adjust_files: |_, _, _| {},
        format: Format::Json,
        key: "mcpServers",
        folders_key: None,
        types: &[("", Transport::Stdio), ("stdio", Transport::Stdio)],
        has_command_list: false,
        has_cwd: false,
        url_keys: &["url"],
        env_key: "env",
        headers_key: "headers",
        notation: Notation::Plain,
        forwarding: None,
        switch: None,
        switched_off: |_| Vec::new(),
        disabled_tools_key: None,
        approved_tools_key: None,
        approval_keys: &[],
        timeout: None,
        other_keys: &[],
        name_separator: "__",
        passes_environment: false,
        starts_in_workspace: false,
        global_hint: "",
        project_hint: "",
    };

    pub fn files(&self, machine: &Machine, scope: Scope) -> Result<Files> {
        let base = machine.base(scope)?;
        let read = match scope {
            Scope::Global => (self.global)(machine),
            Scope::Project => self.project.iter().map(|it| base.join(it)).collect(),
        };
        let written = read.iter().find(|it| it.exists()).or(read.first());
        let written = written.cloned().ok_or_else(|| {
            Diagnostic::error(format!("{self} has no config file for a project")).help(
                "use `--scope global`, or take it out of `--client` and of a project's `clients`",
            )
        })?;
        let mut files = Files {
            written: vec![written],
            read,
            ..Files::default()
        };
        (self.adjust_files)(machine, scope, &mut files);
        Ok(files)
    }

    pub fn hint(&self, scope: Scope) -> &'static str {
        match scope {
            Scope::Global => self.global_hint,
            Scope::Project => self.project_hint,
        }
    }

    /// The `type` to write, if the client has this transport.
    pub fn type_of(&self, transport: Transport) -> Option<&'static str> {
        let fitting = self.types.iter().find(|(_, it)| *it == transport);
        fitting.map(|(name, _)| *name)
    }

    /// The fields that say how a server is reached.
    pub fn launch_keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        let forwarded = self
            .forwarding
            .map(|it| [it.env_key, it.headers_key, it.token_key]);
        (["type", "command", self.env_key, self.headers_key].into_iter())
            .chain((!self.has_command_list).then_some("args"))
            .chain(self.has_cwd.then_some("cwd"))
            .chain(self.url_keys.iter().copied())
            .chain(forwarded.into_iter().flatten())
    }

    /// The fields for switching off the server or its tools, and for its timeout.
    pub fn setting_keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        let switch = self.switch.map(|(key, _)| key);
        [
            switch,
            self.disabled_tools_key,
            self.timeout.map(|it| it.key),
        ]
        .into_iter()
        .flatten()
    }

    /// Every field that approves tools.
    pub fn all_approval_keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.approved_tools_key
            .into_iter()
            .chain(self.approval_keys.iter().copied())
    }

    /// Every field that the client is known to read.
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        (self.launch_keys().chain(self.setting_keys()))
            .chain(self.all_approval_keys())
            .chain(self.other_keys.iter().copied())
    }

    /// The error for a setting that the client's entries cannot hold.
    pub fn lacks(&self, setting: &str) -> Diagnostic {
        Diagnostic::error(format!("an entry of {self} has no field for {setting}"))
            .help(format!("look for that in the settings of {self} itself"))
    }
}

/// One of a client's own JSON files, or `null` if it cannot be read.
pub(super) fn read_state(path: &Path) -> Value {
    let parsed = Source::read(path).and_then(|source| patch::parse_private(source, Syntax::Json));
    parsed.map_or(Value::Null, |document| document.value().clone())
}

impl PartialEq for Host {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id)
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.title)
    }
}

impl Serialize for Host {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id)
    }
}
