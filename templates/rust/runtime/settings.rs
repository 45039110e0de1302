//! Variables: from the project's `.env` file, from the environment, and from a caller's request.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use percent_encoding::percent_decode_str;

use crate::dotenv::{self, Assignment};
use crate::manifest::Variable;

/// Each standard network variable, and the other name that a client's entry may pass it under.
pub(crate) const NETWORK: [[&str; 2]; 5] = [
    ["HTTP_PROXY", "http_proxy"],
    ["HTTPS_PROXY", "https_proxy"],
    ["NO_PROXY", "no_proxy"],
    ["SSL_CERT_FILE", "MCP_CA_FILE"],
    ["NODE_EXTRA_CA_CERTS", "MCP_EXTRA_CA_FILE"],
];
/// The server's own secret, which no spec declares.
const AUTH_TOKEN: &str = "MCP_AUTH_TOKEN";
/// Set by `bob-mcp test`: every request then goes to this origin, and .env is not read.
pub(crate) const TEST_API: &str = "MCP_TEST_API";
const PROJECT_FILE: &str = "bob-mcp.toml";

#[derive(Clone)]
pub struct Settings {
    source: Arc<Source>,
    /// What one caller sent, by the variable's name.
    sent: HashMap<String, String>,
    disabled_by_caller: Option<String>,
}

#[derive(Default)]
pub(crate) struct Source {
    /// The project's folder.
    pub folder: PathBuf,
    pub file_text: String,
    pub stored: Vec<Assignment>,
    pub environment: HashMap<String, String>,
    pub variables: Vec<Variable>,
    /// True for stdio, where one client starts the server and chooses its environment.
    pub is_local: bool,
}

impl Settings {
    pub(crate) fn new(source: Source) -> Self {
        Self {
            source: Arc::new(source),
            sent: HashMap::new(),
            disabled_by_caller: None,
        }
    }

    pub(crate) fn read(variables: &[Variable], is_local: bool) -> Self {
        let folder = project_folder();
        let bytes = match env::var_os(TEST_API) {
            Some(_) => Vec::new(),
            None => fs::read(folder.join(".env")).unwrap_or_default(),
        };
        let file_text = String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        // Looked up by name, as Windows ignores the letter case.
        let own = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let names = own
            .chain(variables.iter().map(|variable| variable.name.clone()))
            .chain(["PATH".into()]);
        Self::new(Source {
            folder,
            stored: dotenv::parse(&file_text),
            file_text,
            environment: names
                .filter_map(|name| env::var(&name).ok().map(|value| (name, value)))
                .collect(),
            variables: variables.to_vec(),
            is_local,
        })
    }

    /// The settings of one HTTP request, whose headers `header` looks up.
    #[cfg(feature = "remote")]
    pub(crate) fn for_request(&self, header: impl Fn(&str) -> Option<String>) -> Self {
        let sent = self.source.variables.iter().filter_map(|variable| {
            let value = header(variable.header.as_ref()?).filter(|value| is_set(value))?;
            Some((variable.name.clone(), value))
        });
        Self {
            source: Arc::clone(&self.source),
            sent: sent.collect(),
            disabled_by_caller: header("mcp-disabled-tools"),
        }
    }

    /// The environment's list, the stored one and the caller's. None can undo another.
    pub(crate) fn disabled_tools(&self) -> Vec<&str> {
        let lists = self.candidates("MCP_DISABLED_TOOLS").into_iter();
        lists
            .chain([self.disabled_by_caller.as_ref()])
            .flatten()
            .map(String::as_str)
            .collect()
    }

    pub fn folder(&self) -> &Path {
        &self.source.folder
    }

    pub fn get(&self, name: &str) -> Result<Option<String>> {
        let variable = self.variable(name);
        let default = variable.and_then(|variable| variable.default.as_ref());
        if self.header(name).is_some() {
            return Ok(self.sent.get(name).or(default).cloned());
        }
        let [given, stored] = self.candidates(name);
        // A broad token in the client's environment, or its login name, was not meant for this server.
        let prefers_stored = self.source.is_local
            && variable.is_some_and(|variable| variable.secret || variable.inherited);
        if given.is_some() && !prefers_stored {
            return Ok(given.cloned());
        }
        if let Some(broken) = self.assignment(name).filter(|stored| stored.is_broken) {
            let line = self.source.file_text[..broken.span.start]
                .matches('\n')
                .count()
                + 1;
            bail!(
                "{name} has several lines at {}:{line}. Put double quotes around its whole value and restart the server.",
                self.file().display()
            );
        }
        Ok(stored.or(default).or(given).cloned())
    }

    /// The value, or an error that says where to set it.
    pub fn require(&self, name: &str) -> Result<String> {
        self.get(name)?.with_context(|| {
            let description = self.variable(name).and_then(|variable| variable.description.as_ref());
            let about = description.map_or(String::new(), |text| format!(" ({text})"));
            if let Some(header) = self.header(name) {
                return format!("{name} is not set{about}. Send it in the {header} header of the client's entry.");
            }
            // A packed or deployed server has no project to keep a .env in.
            if !self.folder().join(PROJECT_FILE).exists() {
                return format!("{name} is not set{about}. Set it in the client's entry for this server, or wherever the server is started.");
            }
            let remedy = if self.source.file_text.contains('\0') { "UTF-16 is not read: save as UTF-8" } else { "Set it in" };
            format!("{name} is not set{about}. {remedy} {} and restart the server.", self.file().display())
        })
    }

    /// A declared variable's value. Only one that is not required may be absent.
    pub(crate) fn declared(&self, name: &str) -> Result<Option<String>> {
        match self.variable(name) {
            Some(variable) if !variable.required => self.get(name),
            _ => self.require(name).map(Some),
        }
    }

    /// A proxy or certificate setting, under either of its names.
    #[cfg(any(feature = "agent", feature = "command"))]
    pub(crate) fn network(&self, name: &str) -> Option<String> {
        let names = NETWORK.iter().find(|names| names.contains(&name))?;
        names.iter().find_map(|name| self.get(name).ok()?)
    }

    /// Every value that a secret has been given, and the password in any address.
    pub(crate) fn secrets(&self) -> Vec<String> {
        let variables = &self.source.variables;
        let values = |name| self.candidates(name).into_iter().flatten();
        let secret = variables
            .iter()
            .filter(|variable| variable.secret)
            .map(|variable| variable.name.as_str());
        let all = variables
            .iter()
            .map(|variable| variable.name.as_str())
            .chain(NETWORK.into_iter().flatten());
        let secrets = secret
            .chain([AUTH_TOKEN])
            .flat_map(values)
            .map(|value| value.trim().to_owned());
        secrets
            .chain(all.flat_map(values).filter_map(|address| password(address)))
            .collect()
    }

    /// The secrets that the caller sent. `None` if nothing came with the request.
    pub(crate) fn callers_secrets(&self) -> Option<Vec<String>> {
        let secret = self
            .source
            .variables
            .iter()
            .filter(|variable| variable.secret);
        let values = secret.filter_map(|variable| self.sent.get(&variable.name).cloned());
        (!self.sent.is_empty()).then(|| values.collect())
    }

    /// True if both came with the same values.
    pub(crate) fn is_same_caller(&self, other: &Self) -> bool {
        self.sent == other.sent
    }

    /// On HTTP such a variable has no other source, so that nobody acts as the server's owner.
    fn header(&self, name: &str) -> Option<&str> {
        self.variable(name)?
            .header
            .as_deref()
            .filter(|_| !self.source.is_local)
    }

    /// The environment's value, and the stored one.
    fn candidates(&self, name: &str) -> [Option<&String>; 2] {
        let stored = self.assignment(name).map(|stored| &stored.value);
        [self.source.environment.get(name), stored].map(|value| value.filter(|value| is_set(value)))
    }

    fn assignment(&self, name: &str) -> Option<&Assignment> {
        self.source
            .stored
            .iter()
            .rfind(|stored| stored.name == name)
    }

    fn variable(&self, name: &str) -> Option<&Variable> {
        self.source
            .variables
            .iter()
            .find(|variable| variable.name == name)
    }

    fn file(&self) -> PathBuf {
        self.folder().join(".env")
    }
}

/// A client leaves `${env:NAME}` as it is when it cannot expand it.
fn is_set(value: &str) -> bool {
    !value.is_empty() && !value.starts_with("${env:")
}

/// Found from the executable, as a client may start it in any folder.
fn project_folder() -> PathBuf {
    let executable = env::current_exe().unwrap_or_default();
    let found = executable
        .ancestors()
        .find(|folder| folder.join(PROJECT_FILE).exists());
    let from_cargo = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let beside = executable.parent().map(Path::to_owned);
    found
        .map(Path::to_owned)
        .or(from_cargo)
        .or(beside)
        .unwrap_or_default()
}

/// The password in `scheme://user:password@host`. A proxy's address may have no scheme.
fn password(address: &str) -> Option<String> {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (credentials, _) = rest.split('/').next()?.rsplit_once('@')?;
    Some(
        percent_decode_str(credentials.split_once(':')?.1)
            .decode_utf8_lossy()
            .into_owned(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(file: &str, variable: Variable, is_local: bool) -> Settings {
        Settings::new(Source {
            stored: dotenv::parse(file),
            file_text: file.to_owned(),
            environment: [("A".to_owned(), "given".to_owned())].into(),
            variables: vec![Variable {
                name: "A".to_owned(),
                ..variable
            }],
            is_local,
            ..Source::default()
        })
    }

    #[test]
    fn a_stored_secret_wins_only_on_stdio() {
        let secret = Variable {
            secret: true,
            ..Variable::default()
        };
        assert_eq!(
            settings("A=stored", secret.clone(), true)
                .require("A")
                .unwrap(),
            "stored"
        );
        assert_eq!(
            settings("A=stored", secret, false).require("A").unwrap(),
            "given"
        );
    }

    #[test]
    fn a_callers_variable_never_falls_back_to_the_servers() {
        let variable = Variable {
            header: Some("X-A".to_owned()),
            ..Variable::default()
        };
        assert_eq!(
            settings("A=stored", variable, false).get("A").unwrap(),
            None
        );
    }

    #[test]
    fn an_unquoted_value_of_several_lines_names_its_line() {
        let secret = Variable {
            secret: true,
            ..Variable::default()
        };
        let error = settings("\nA=-----BEGIN\nabc\n", secret, true)
            .get("A")
            .unwrap_err();
        assert!(error.to_string().contains(".env:2"));
    }
}
