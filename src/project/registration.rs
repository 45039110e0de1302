//! A project's entry in Bob's config, and the proof that it answers.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::hosting::{self, Auth, Trial};
use super::{Project, build, env_file};
use crate::bob::{self, Bob, Entry, Scope};
use crate::client::{Client, Endpoint, Remote, Route};
use crate::diagnostic::{Diagnostic, Result};
use crate::generate::{Features, Language, seal};
use crate::spec::Spec;

/// Changes with each build, which makes Bob reconnect.
const BUILD_STAMP: &str = "BOB_MCP_BUILD";
const REBUILD: &str = "rebuild everything with `bob-mcp sync --force`";
const START_TIMEOUT: Duration = Duration::from_secs(60);

/// What Bob strips from the environment and a corporate network needs: our name, and Bob's.
/// Certificates travel under other names, as Node.js would read them at every start.
pub const NETWORK_VARIABLES: [(&str, &str); 8] = [
    ("HTTP_PROXY", "HTTP_PROXY"),
    ("HTTPS_PROXY", "HTTPS_PROXY"),
    ("NO_PROXY", "NO_PROXY"),
    ("http_proxy", "http_proxy"),
    ("https_proxy", "https_proxy"),
    ("no_proxy", "no_proxy"),
    ("MCP_CA_FILE", "SSL_CERT_FILE"),
    ("MCP_EXTRA_CA_FILE", "NODE_EXTRA_CA_CERTS"),
];

pub struct Registration<'a> {
    pub project: &'a Project,
    pub bob: &'a Bob,
    /// Replace an entry of this name that starts something else.
    pub force: bool,
}

impl Registration<'_> {
    /// The entry that reaches the server where it is hosted, if the project says where.
    pub fn hosted_entry(&self, auth: Auth) -> Option<Entry> {
        let settings = &self.project.settings;
        Some(hosting::entry(&settings.name, settings.url.as_ref()?, auth))
    }

    /// The entry that starts the server as it is built now.
    pub fn entry(&self, spec: &Spec, features: Features, node: Option<&Path>) -> Entry {
        let settings = &self.project.settings;
        let declared = spec
            .env
            .iter()
            .map(|variable| (variable.name.as_str(), variable.name.as_str()));
        let network = NETWORK_VARIABLES
            .into_iter()
            .filter(|_| features.http || features.command);
        let mut env: Vec<_> = declared
            .chain(network)
            .map(|(name, source)| (name.to_owned(), format!("${{env:{source}}}")))
            .collect();
        let artifact = self.project.folder.join(build::artifact(self.project));
        let shared = bob::workspace_path(&artifact, self.bob.project_root());
        let (node, artifact) = match shared.filter(|_| settings.scope == Scope::Project) {
            // Every machine gets the same bytes: Windows adds `.exe` by itself.
            Some(path) => (None, path.trim_end_matches(".exe").to_owned()),
            None => (node, artifact.display().to_string()),
        };
        if settings.scope == Scope::Global {
            env.push((BUILD_STAMP.to_owned(), self.stamp()));
        }
        match settings.language {
            Language::Typescript => Entry::stdio(
                &node.unwrap_or(Path::new("node")).display().to_string(),
                &[artifact],
                &env,
            ),
            Language::Rust => {
                let flag = features.remote.then(|| "--stdio".to_owned());
                Entry::stdio(&artifact, flag.as_slice(), &env)
            }
        }
    }

    /// The time of `.env` stands for its content: nothing made from a secret may enter a config.
    fn stamp(&self) -> String {
        let saved = fs::metadata(self.project.folder.join(env_file::NAME))
            .and_then(|file| file.modified())
            .ok();
        seal::hex(&Sha256::digest(format!("{:?} {saved:?}", self.project.local.built))[..4])
    }

    /// What registering `fresh` would change. Fails if a config is broken or the name is taken.
    pub fn preview(&self, fresh: &Entry) -> Result<Vec<bob::Change>> {
        let Project {
            settings, local, ..
        } = self.project;
        self.bob.preview(
            settings.scope,
            local.config.as_deref(),
            &settings.name,
            |old| self.merge(old, fresh).map(Some),
        )
    }

    pub fn write(&self, fresh: &Entry) -> Result<Vec<bob::Change>> {
        let Project {
            settings, local, ..
        } = self.project;
        self.bob.edit(
            settings.scope,
            local.config.as_deref(),
            &settings.name,
            |old| self.merge(old, fresh).map(Some),
        )
    }

    /// The very entry that [`Self::write`] would leave for Bob.
    pub fn merged(&self, fresh: &Entry) -> Result<Entry> {
        let Project {
            settings, local, ..
        } = self.project;
        self.merge(
            self.bob
                .entry(settings.scope, local.config.as_deref(), &settings.name)?,
            fresh,
        )
    }

    /// Takes this project's entry out of a scope that it has left.
    pub fn withdraw(&self, scope: Scope, config: Option<&Path>) -> Result<Vec<bob::Change>> {
        self.bob
            .edit(scope, config, &self.project.settings.name, |old| {
                Ok(old.filter(|entry| !self.is_ours(entry)))
            })
    }

    fn merge(&self, old: Option<Entry>, fresh: &Entry) -> Result<Entry> {
        let mut entry = match old {
            Some(entry) if self.is_ours(&entry) => entry,
            Some(_) if !self.force => {
                let fault = Diagnostic::error(format!(
                    "Bob already has another server called `{}`",
                    self.project.settings.name
                ));
                return Err(fault
                    .help("choose another name, or replace its entry with `--force`")
                    .into());
            }
            // Another server's approvals are not this one's.
            _ => return Ok(fresh.clone()),
        };
        let is_dropped = |name: &String| !fresh.env().any(|(kept, _)| kept == name);
        for name in self
            .project
            .local
            .passed_variables
            .iter()
            .filter(|name| is_dropped(name))
        {
            if entry
                .env()
                .any(|(given, value)| given == name && value.starts_with("${env:"))
            {
                entry.set_env(name, None);
            }
        }
        entry.repoint(fresh);
        if fresh.headers().next().is_none() {
            let ours = hosting::authorization(&self.project.settings.name);
            entry.remove_header("Authorization", &ours);
        }
        entry.set_env(
            BUILD_STAMP,
            fresh
                .env()
                .find(|(name, _)| *name == BUILD_STAMP)
                .map(|(_, stamp)| stamp),
        );
        Ok(entry)
    }

    fn is_ours(&self, entry: &Entry) -> bool {
        if let Some(url) = entry.url() {
            let known = [
                &self.project.settings.url,
                &self.project.local.registered_url,
            ];
            return known.into_iter().flatten().any(|known| known == url);
        }
        let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
        let folder = real(self.project.folder.clone());
        let name = &self.project.settings.name;
        let is_stamped = entry.env().any(|(variable, _)| variable == BUILD_STAMP);
        let has_moved = |old: &Path| !old.exists() && (is_stamped || old.ends_with(name));
        let mut paths = entry
            .command()
            .into_iter()
            .chain(entry.args())
            .map(|text| PathBuf::from(bob::expand(text, self.bob.project_root())));
        paths.any(|path| {
            path.parent()
                .filter(|parent| parent.ends_with("dist"))
                .and_then(Path::parent)
                .is_some_and(|project| real(project.to_owned()) == folder || has_moved(project))
        })
    }

    /// Starts the server from `entry` as Bob would, and holds its tools to the spec.
    pub fn connect(&self, entry: &Entry, spec: &Spec, secrets: Vec<String>) -> Result<Duration> {
        let mut endpoint = bob::launch(entry, self.bob.project_root())?;
        endpoint.secrets.extend(secrets);
        hold_to_spec(&endpoint, spec)
    }

    /// Starts the server over HTTP. It must turn a stranger away, and serve whoever has `token`.
    pub fn connect_over_http(
        &self,
        spec: &Spec,
        node: Option<&Path>,
        token: Option<&str>,
        secrets: &[String],
    ) -> Result<()> {
        let trial = Trial::start(self.project, node, START_TIMEOUT, &secrets.iter().collect())?;
        let endpoint = |token: Option<&str>| Endpoint {
            route: Route::Http(Remote {
                url: trial.url.clone(),
                headers: Vec::from_iter(
                    token.map(|token| ("Authorization".to_owned(), format!("Bearer {token}"))),
                ),
            }),
            secrets: secrets.iter().collect(),
        };
        if !Client::is_unauthorized(&endpoint(None), START_TIMEOUT)? {
            let fault = Diagnostic::error("the server answers over HTTP without a token");
            return Err(fault.help(REBUILD).into());
        }
        if token.is_some() {
            hold_to_spec(&endpoint(token), spec)?;
        }
        Ok(())
    }
}

/// How long the server took to answer, if its tools are the spec's.
fn hold_to_spec(endpoint: &Endpoint, spec: &Spec) -> Result<Duration> {
    let mut client = Client::connect(endpoint, START_TIMEOUT)?;
    let served = client.list_tools()?;
    let differs = |index: &usize| {
        !spec
            .tools
            .get(*index)
            .zip(served.get(*index))
            .is_some_and(|(tool, served)| is_same(&tool.definition(), served))
    };
    match (0..spec.tools.len().max(served.len())).find(differs) {
        None => Ok(client.startup),
        Some(index) => {
            let name = spec
                .tools
                .get(index)
                .map(|tool| tool.name.as_str())
                .or(served.get(index).and_then(|tool| tool["name"].as_str()));
            let fault = Diagnostic::error(format!(
                "the server's tool `{}` is not as the spec has it",
                name.unwrap_or_default()
            ));
            Err(fault.help(REBUILD).into())
        }
    }
}

/// Equal as JSON in JavaScript, where `1.0` is `1` and large integers are rounded.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}
