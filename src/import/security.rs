//! Security schemes, as declared secrets and each tool's `auth`.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::api::{Api, Remark, entries, items, text_at};
use super::operation::{Operation, Parameter, Place};
use super::text;
use super::variables::Variables;
use crate::diagnostic::{Diagnostic, Result};

/// In order of preference, for schemes that want the same header.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Bearer,
    Key(Place, String),
    /// Another HTTP scheme whose credentials are a fixed text after this word.
    Named(String),
    Basic,
}

struct Scheme<'a> {
    name: &'a str,
    kind: Kind,
    value: &'a Value,
}

/// The schemes that one operation sends, by index, and whether it cannot do without each.
#[derive(Default)]
pub struct Credentials(IndexMap<usize, bool>);

pub struct Security<'a> {
    api: &'a Api,
    schemes: Vec<Scheme<'a>>,
    by_name: HashMap<&'a str, usize>,
    by_slot: HashMap<(Place, String), usize>,
    preferred: Option<&'a str>,
    unusable: HashSet<&'a str>,
    /// True when schemes are defined and nothing says where they apply.
    is_unassigned: bool,
    pub remarks: Vec<Remark<'a>>,
}

impl Kind {
    fn of(scheme: &Value) -> Option<Self> {
        let lower = |key| {
            text_at(scheme, key)
                .unwrap_or_default()
                .to_ascii_lowercase()
        };
        match (lower("type").as_str(), lower("scheme").as_str()) {
            ("oauth2" | "openidconnect", _) | ("http", "bearer") => Some(Self::Bearer),
            ("basic", _) | ("http", "basic") => Some(Self::Basic),
            ("http", "digest" | "negotiate" | "ntlm") => None,
            ("http", word) if Place::Header.allows(word) => {
                text_at(scheme, "scheme").map(|word| Self::Named(word.to_owned()))
            }
            ("apikey", _) => {
                let (place, name) = (Place::parse(&lower("in"))?, text_at(scheme, "name")?.trim());
                let is_field = matches!(place, Place::Query | Place::Header | Place::Cookie);
                (is_field && place.allows(name)).then(|| Self::Key(place, name.to_owned()))
            }
            _ => None,
        }
    }

    /// The part of a request that it fills.
    fn slot(&self) -> (Place, String) {
        match self {
            Self::Key(place, name) => place.key(name),
            _ => Place::Header.key("Authorization"),
        }
    }

    fn purpose(&self) -> &'static str {
        match self {
            Self::Bearer | Self::Named(_) => "token",
            Self::Key(..) => "api key",
            Self::Basic => "",
        }
    }
}

impl<'a> Security<'a> {
    pub fn new(
        api: &'a Api,
        operations: &[Operation<'a>],
        preferred: Option<&'a str>,
    ) -> Result<Self> {
        let defined = api.components("securitySchemes", "securityDefinitions");
        let defined = api.resolve(defined).unwrap_or(defined);
        let owners = operations.iter().map(|operation| operation.value);
        let mut security = Self {
            api,
            schemes: Vec::new(),
            by_name: HashMap::new(),
            by_slot: HashMap::new(),
            preferred,
            unusable: HashSet::new(),
            is_unassigned: owners
                .chain([api.root()])
                .all(|owner| owner.get("security").is_none()),
            remarks: Vec::new(),
        };
        for (name, value) in entries(defined) {
            let value = api.resolve(value).unwrap_or(value);
            if let Some(kind) = Kind::of(value) {
                let index = security.add(Scheme { name, kind, value });
                security.by_name.insert(name, index);
            }
        }
        match preferred.filter(|name| !security.by_name.contains_key(name)) {
            None => Ok(security),
            Some(name) => Err(Diagnostic::error(format!(
                "the document has no usable security scheme `{name}`"
            ))
            .help("leave `--auth` out")
            .suggest(name, security.schemes.iter().map(|scheme| scheme.name))
            .into()),
        }
    }

    /// What an operation sends. A parameter that carries a credential is taken from `parameters`,
    /// so that the model is never asked for it.
    pub fn credentials(
        &mut self,
        operation: &Operation<'a>,
        parameters: &mut Vec<Parameter<'a>>,
    ) -> Credentials {
        let mut alternatives = self.alternatives(operation);
        let is_preferred = |indexes: &Vec<usize>| {
            indexes
                .iter()
                .any(|index| Some(self.schemes[*index].name) == self.preferred)
        };
        if alternatives.iter().any(is_preferred) {
            alternatives.retain(is_preferred);
        }
        alternatives
            .sort_by_key(|indexes| indexes.iter().map(|index| &self.schemes[*index].kind).max());

        let mut slots: IndexMap<(Place, String), usize> = IndexMap::new();
        let mut is_needed: HashMap<(Place, String), usize> = HashMap::new();
        for indexes in &alternatives {
            for &index in indexes {
                let scheme = &self.schemes[index];
                let holder = &self.schemes[*slots.entry(scheme.kind.slot()).or_insert(index)];
                *is_needed.entry(scheme.kind.slot()).or_default() += 1;
                if holder.kind != scheme.kind {
                    let (name, holder) = (scheme.name, holder.name);
                    let message = format!(
                        "`{name}` is left out where `{holder}` fills the same header; `--auth {name}` chooses it"
                    );
                    self.remarks.push(Remark::new(scheme.value, message));
                }
            }
        }
        let needs = slots
            .iter()
            .map(|(slot, index)| (*index, is_needed[slot] >= alternatives.len()));
        let mut credentials = Credentials(needs.collect());

        parameters.retain(|parameter| {
            let slot = parameter.place.key(&parameter.name);
            let index = match self.by_slot.get(&slot) {
                _ if slots.contains_key(&slot) => return false,
                Some(index) => *index,
                None if slot == Kind::Bearer.slot() => {
                    let kind = Kind::Key(Place::Header, parameter.name.clone());
                    self.add(Scheme {
                        name: "authorization",
                        kind,
                        value: parameter.value,
                    })
                }
                None => return true,
            };
            credentials.0.insert(index, parameter.required);
            false
        });
        credentials
    }

    /// Declares the secrets that any of `all` uses, and returns the `auth` of each.
    pub fn declare(&self, all: &[&Credentials], variables: &mut Variables) -> Vec<Value> {
        // A variable is required only if no tool that uses it could manage with another.
        let mut used: IndexMap<usize, bool> = IndexMap::new();
        for (index, is_needed) in all.iter().flat_map(|credentials| &credentials.0) {
            *used.entry(*index).or_insert(true) &= is_needed;
        }
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for index in used.keys() {
            *counts
                .entry(self.schemes[*index].kind.purpose())
                .or_default() += 1;
        }
        let fragments: HashMap<usize, _> = used
            .iter()
            .map(|(index, is_required)| {
                let scheme = &self.schemes[*index];
                let purpose = scheme.kind.purpose();
                let purpose = if counts[purpose] == 1 {
                    purpose
                } else {
                    scheme.name
                };
                (*index, scheme.declare(purpose, *is_required, variables))
            })
            .collect();
        let auth = |credentials: &&Credentials| {
            let mut auth = Map::new();
            for (key, fields) in credentials.0.keys().map(|index| &fragments[index]) {
                match (auth.get_mut(*key), fields) {
                    (Some(Value::Object(known)), Value::Object(more)) => known.extend(more.clone()),
                    _ => drop(auth.insert((*key).into(), fields.clone())),
                }
            }
            if auth.is_empty() {
                "none".into()
            } else {
                auth.into()
            }
        };
        all.iter().map(auth).collect()
    }

    fn add(&mut self, scheme: Scheme<'a>) -> usize {
        let index = self.schemes.len();
        self.by_slot.entry(scheme.kind.slot()).or_insert(index);
        self.schemes.push(scheme);
        index
    }

    /// The sets of schemes of which the operation needs one. An empty set needs nothing.
    fn alternatives(&mut self, operation: &Operation<'a>) -> Vec<Vec<usize>> {
        if self.is_unassigned {
            let each = (0..self.by_name.len()).map(|index| vec![index]);
            return each.chain([Vec::new()]).collect();
        }
        let requirements = operation
            .value
            .get("security")
            .unwrap_or(&self.api.root()["security"]);
        let mut usable = |(name, value): (&'a str, &'a Value)| {
            let index = self.by_name.get(name).copied();
            if index.is_none() && self.unusable.insert(name) {
                let message = format!(
                    "the security scheme `{name}` is undefined or of a kind that a spec cannot send, and is left out"
                );
                self.remarks.push(Remark::new(value, message));
            }
            index
        };
        let requirements = items(requirements).iter();
        requirements
            .map(|names| entries(names).filter_map(&mut usable).collect())
            .collect()
    }
}

impl Scheme<'_> {
    /// Declares the scheme's variables, and returns its entry in `auth`.
    fn declare(
        &self,
        purpose: &str,
        is_required: bool,
        variables: &mut Variables,
    ) -> (&'static str, Value) {
        let own_words = text::plain(text_at(self.value, "description").unwrap_or_default());
        let own_words = own_words
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .replace('\n', " ");
        let mut declare = |suffix: &str, what: &str, is_secret: bool| {
            let description = format!("{what} {own_words}");
            let mut settings =
                json!({ "description": description.trim_end().replace(text::is_hidden, "") });
            if is_secret {
                settings["secret"] = true.into();
            }
            if !is_required {
                settings["required"] = false.into();
            }
            variables.declare(&format!("{purpose} {suffix}"), settings)
        };
        match &self.kind {
            Kind::Bearer => ("bearer", declare("", "Bearer token.", true).into()),
            Kind::Key(place, name) => {
                let what = format!("The whole value of the {} field {name}.", place.word());
                (place.section(), json!({ name: declare("", &what, true) }))
            }
            Kind::Named(word) => {
                let token = declare(
                    "",
                    &format!("What follows `{word}` in the Authorization header."),
                    true,
                );
                (
                    "headers",
                    json!({ "Authorization": format!("{word} {token}") }),
                )
            }
            Kind::Basic => {
                // Some APIs take their key as the user name. Any other must stay readable in results.
                let lower = own_words.to_lowercase();
                let may_be_key = lower.contains("key") || lower.contains("token");
                let username = declare("username", "User name for HTTP Basic.", may_be_key);
                let password = declare("password", "Password for HTTP Basic.", true);
                (
                    "basic",
                    json!({ "username": username, "password": password }),
                )
            }
        }
    }
}
