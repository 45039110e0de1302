//! A project's entry in each of its clients' configs.

use std::fs;
use std::path::Path;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::build::STDIO_FLAG;
use super::hosting::{self, Auth};
use super::local::Registered;
use super::merge::{self, Private};
use super::{Project, env_file, folder_of, started_by};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::is_same;
use crate::generate::{Features, Language};
use crate::hosts::{
    BOB, Change, Edit, Entry, Launch, Machine, Notation, Part, Place, Scope, Template, Transport,
    bob,
};
use crate::search::Offer;
use crate::spec::Spec;
use crate::text::hex;

/// Changes with each build, which makes a client that watches its config reconnect.
const BUILD_STAMP: &str = "BOB_MCP_BUILD";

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
    pub machine: &'a Machine,
    pub spec: &'a Spec,
    pub features: Features,
    pub auth: Auth,
    pub node: Option<&'a Path>,
    /// Replace an entry of this name that starts something else.
    pub force: bool,
}

/// What is to be registered in one client.
pub struct Target {
    place: Place,
    /// The entry with none of the user's changes.
    fresh: Entry,
    /// The user's entry from the scope or the name that the project has left.
    moved: Option<Entry>,
    /// What had to be taken out of that entry, because it moves into a shared file.
    pub private: Option<Private>,
}

/// Records a global entry that an unfinished move to project scope has left, if no record has it.
pub fn find_left_behind(project: &mut Project, machine: &Machine) {
    let Project {
        folder,
        settings,
        local,
    } = project;
    for &host in settings
        .clients
        .iter()
        .filter(|_| settings.scope == Scope::Project)
    {
        let place = Place {
            host,
            scope: Scope::Global,
            config: None,
        };
        if !local.registrations.iter().any(|it| it.place == place)
            && let Ok(Some(entry)) = place.entry(machine, &settings.name)
            && is_stamped(&entry)
            && started_by(&entry, &machine.root).is_some_and(|it| is_same(&it, folder))
        {
            let name = settings.name.clone();
            local.registrations.push(Registered {
                place,
                name,
                url: None,
                entry: None,
            });
        }
    }
}

fn is_stamped(entry: &Entry) -> bool {
    entry.env().any(|(name, _)| name == BUILD_STAMP)
}

impl Registration<'_> {
    pub fn targets(&self) -> Result<Vec<Target>> {
        let Project {
            settings, local, ..
        } = self.project;
        let target = |&host| {
            let place = Place {
                host,
                scope: settings.scope,
                config: local.configs.get(host.id).cloned(),
            };
            let fresh = host.entry(&match &settings.url {
                Some(url) => hosting::launch(&settings.name, self.spec, url, self.auth),
                None => self.local_launch(&place),
            })?;
            let (mut moved, mut private) = (None, None);
            if let Some(old) = self.left().find(|old| old.place.host == host)
                && let Some(entry) = old.place.entry(self.machine, &old.name)?
                && self.is_ours(&entry, Some(old))
            {
                let mut entry = self.update(entry, &old.place, Some(old), &fresh)?;
                if (old.place.scope, place.scope) == (Scope::Global, Scope::Project) {
                    private = merge::take_private(&mut entry, self.spec)?;
                    merge::absorb(&mut entry, &fresh);
                }
                moved = Some(entry);
            }
            Ok(Target {
                place,
                fresh,
                moved,
                private,
            })
        };
        settings.clients.iter().map(target).collect()
    }

    /// Writes the entries, and then takes out those that the project has left.
    pub fn apply(&self, targets: &[Target], dry_run: bool) -> Result<Vec<Change>> {
        let name = &self.project.settings.name;
        let written = targets.iter().map(|target| {
            Edit::new(target.place.clone(), name, move |old| {
                self.merge(old, target).map(Some)
            })
        });
        let withdrawn = self.left().map(|old| {
            let withdraw =
                move |entry: Option<Entry>| Ok(entry.filter(|it| !self.is_ours(it, Some(old))));
            Edit::new(old.place.clone(), &old.name, withdraw)
        });
        self.machine
            .edit(&Vec::from_iter(written.chain(withdrawn)), dry_run)
    }

    /// The very entry that [`Self::apply`] would leave for the client.
    pub fn merged(&self, target: &Target) -> Result<Entry> {
        self.merge(
            target
                .place
                .entry(self.machine, &self.project.settings.name)?,
            target,
        )
    }

    /// An entry that starts the built server on this machine, wherever it is registered.
    pub fn local_entry(&self) -> Result<Entry> {
        BOB.entry(&self.local_launch(&Place {
            host: BOB,
            scope: Scope::Global,
            config: None,
        }))
    }

    /// What the project remembers once the targets are written.
    pub fn records(&self, targets: Vec<Target>) -> Vec<Registered> {
        let record = |Target { place, fresh, .. }| Registered {
            place,
            name: self.project.settings.name.clone(),
            url: fresh.url().map(str::to_owned),
            entry: Some(json!(fresh)),
        };
        targets.into_iter().map(record).collect()
    }

    /// The registrations whose client, scope or name the project no longer has.
    fn left(&self) -> impl Iterator<Item = &Registered> {
        let Project {
            settings, local, ..
        } = self.project;
        local
            .registrations
            .iter()
            .filter(|Registered { place, name, .. }| {
                let is_same_file = place.config.is_some()
                    && place.config.as_ref() == local.configs.get(place.host.id);
                let is_in_place = place.scope == settings.scope || is_same_file;
                !(is_in_place && *name == settings.name && settings.clients.contains(&place.host))
            })
    }

    fn local_launch(&self, place: &Place) -> Launch {
        let artifact = self.project.artifact();
        // Every machine gets the same bytes: Windows adds `.exe` by itself.
        let portable = match self.project.settings.language {
            Language::Typescript => artifact.clone(),
            Language::Rust => artifact.with_file_name(&self.project.settings.name),
        };
        let shared = Template::in_workspace(&portable, &self.machine.root)
            .filter(|_| place.scope == Scope::Project);
        let path = |path: &Path| Template::literal(path.display().to_string());
        let node = path(
            self.node
                .filter(|_| shared.is_none())
                .unwrap_or(Path::new("node")),
        );
        let artifact = shared.unwrap_or_else(|| path(&artifact));
        let (target, args) = match self.project.settings.language {
            Language::Typescript => (node, vec![artifact]),
            Language::Rust => (
                artifact,
                Vec::from_iter(self.features.remote.then(|| Template::literal(STDIO_FLAG))),
            ),
        };

        let declared = self
            .spec
            .env
            .iter()
            .map(|it| (it.name.as_str(), it.name.as_str()));
        let network =
            (NETWORK_VARIABLES.into_iter()).filter(|_| self.features.http || self.features.command);
        let pass = |(name, source): (&str, &str)| {
            // Where a client can pass on no variables, the server has only its `.env`.
            let name = match (place.host.notation, place.host.forwarding) {
                (_, Some(_)) => source,
                (Notation::Plain, None) => return None,
                _ => name,
            };
            Some((name.to_owned(), Template(vec![Part::optional_env(source)])))
        };
        let stamp = (place.scope == Scope::Global)
            .then(|| (BUILD_STAMP.to_owned(), Template::literal(self.stamp())));
        // With this, the log of a handler's error names its file and line.
        let backtrace = (self.features.handlers
            && self.project.settings.language == Language::Rust)
            .then(|| ("RUST_LIB_BACKTRACE".to_owned(), Template::literal("1")));
        let passed = declared.chain(network).filter_map(pass);
        let values = passed.chain(backtrace).chain(stamp).collect();
        Launch {
            args,
            values,
            ..Launch::new(Transport::Stdio, target)
        }
    }

    /// Uses the time of `.env`, not its content: nothing made from a secret may enter a config.
    fn stamp(&self) -> String {
        let saved = fs::metadata(self.project.folder.join(env_file::NAME))
            .and_then(|file| file.modified())
            .ok();
        hex(&Sha256::digest(format!("{:?} {saved:?}", self.project.local.built))[..4])
    }

    fn merge(
        &self,
        current: Option<Entry>,
        Target {
            place,
            fresh,
            moved,
            ..
        }: &Target,
    ) -> Result<Entry> {
        let Project {
            settings, local, ..
        } = self.project;
        let record = local
            .registrations
            .iter()
            .find(|it| (it.place.host, it.place.scope) == (place.host, place.scope));
        let mut entry = match current {
            Some(entry) if self.is_ours(&entry, record) => {
                let mut entry = self.update(entry, place, record, fresh)?;
                moved
                    .iter()
                    .for_each(|moved| merge::absorb(&mut entry, moved));
                entry
            }
            Some(_) if !self.force => {
                let message = format!(
                    "{} already has another server called `{}`",
                    place.host, settings.name
                );
                let help = "choose another name, or replace its entry with `--force`";
                return Err(Diagnostic::error(message).help(help).into());
            }
            // Another server's approvals are not this one's.
            _ => moved.as_ref().unwrap_or(fresh).clone(),
        };
        entry.keep_disabled(&Offer::of(self.spec))?;
        let needed = self.spec.longest_timeout_seconds();
        let is_short = |default: u32| match entry.timeout_seconds(self.machine) {
            // The user's own timeout stays, unless the spec asks for an unusually long one.
            Some(seconds) => seconds < needed && needed >= f64::from(default.min(60)),
            None => needed >= f64::from(default),
        };
        if place
            .host
            .timeout
            .is_some_and(|it| is_short(it.default_seconds))
        {
            // A longer one lets the server's own timeout be the error that the model sees.
            let longer = bob::TIMEOUTS.into_iter().find(|&it| f64::from(it) > needed);
            entry.set_timeout(self.machine, longer.unwrap_or(needed.ceil() as u32))?;
        }
        Ok(entry)
    }

    /// Brings our entry at `place` up to date, and keeps what the user has changed in it.
    fn update(
        &self,
        mut entry: Entry,
        place: &Place,
        record: Option<&Registered>,
        fresh: &Entry,
    ) -> Result<Entry> {
        let written = match record.and_then(|record| record.entry.as_ref()) {
            Some(written) if Entry::new(place.host, written).transport() == entry.transport() => {
                Entry::new(place.host, written)
            }
            _ => place
                .host
                .entry(&self.assumed_launch(&entry, place, record))?,
        };
        let artifact = self.artifact_in(&entry).map(str::to_owned);
        let before = entry.clone();
        merge::update(&mut entry, &written, fresh, artifact.as_deref());
        entry.inherit_rules(&before);
        if let Some(env) = entry
            .fields
            .get_mut(place.host.env_key)
            .and_then(|it| it.as_object_mut())
        {
            match fresh.env().find(|(name, _)| *name == BUILD_STAMP) {
                Some((name, stamp)) => env.insert(name.to_owned(), json!(stamp)),
                None => env.shift_remove(BUILD_STAMP),
            };
            if env.is_empty() {
                entry.fields.shift_remove(place.host.env_key);
            }
        }
        Ok(entry)
    }

    /// What bob-mcp wrote into an entry of which this machine has no record.
    fn assumed_launch(&self, entry: &Entry, place: &Place, record: Option<&Registered>) -> Launch {
        let Project {
            settings, local, ..
        } = self.project;
        if let Some(url) = entry.url() {
            return hosting::launch(
                record.map_or(&settings.name, |it| &it.name),
                self.spec,
                url,
                Auth::Token,
            );
        }
        let mut launch = self.local_launch(place);
        for name in local
            .passed_variables
            .iter()
            .filter(|it| *it != BUILD_STAMP && place.host == BOB)
        {
            let renamed = NETWORK_VARIABLES.iter().find(|(ours, _)| ours == name);
            let source = renamed.map_or(name.as_str(), |(_, source)| source);
            launch
                .values
                .push((name.clone(), Template(vec![Part::env(source)])));
        }
        launch
    }

    fn is_ours(&self, entry: &Entry, record: Option<&Registered>) -> bool {
        if let Some(url) = entry.url() {
            let known = [
                self.project.settings.url.as_deref(),
                record.and_then(|it| it.url.as_deref()),
            ];
            return known.contains(&Some(url));
        }
        if let Some(folder) = started_by(entry, &self.machine.root) {
            return is_same(&folder, &self.project.folder);
        }
        // The user may have wrapped the command in a shell line, or in a script of their own.
        let here = self.project.artifact().with_extension("");
        let here = here
            .strip_prefix(&self.machine.root)
            .unwrap_or(&here)
            .to_string_lossy();
        let was_written = record.is_some_and(|it| it.entry.is_some());
        let is_within =
            |word: &&str| word.contains(&*here) || word.contains(&here.replace('\\', "/"));
        self.artifact_in(entry).is_some()
            || entry.words().iter().any(is_within)
            || is_stamped(entry) && was_written
    }

    /// The word of an entry that is this project's server, here or where it lay before it moved.
    fn artifact_in<'e>(&self, entry: &'e Entry) -> Option<&'e str> {
        let Project {
            folder,
            settings,
            local,
        } = self.project;
        entry.words().into_iter().find(|word| {
            let path = entry.host.notation.parse(word).expand(&self.machine.root);
            let is_recorded = local
                .registrations
                .iter()
                .flat_map(|it| &it.entry)
                .any(|it| Entry::new(entry.host, it).words().contains(word));
            folder_of(&self.machine.root.join(path)).is_some_and(|old| {
                is_same(old, folder)
                    || !old.exists()
                        && (is_stamped(entry) || is_recorded || old.ends_with(&settings.name))
            })
        })
    }
}
