//! Chooses the security schemes that each operation sends, and declares their secrets.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::api::{Api, Remark, entries, items};
use super::argument::Argument;
use super::credential::{self, Candidate, Credential};
use super::operation::{Operation, Place};
use super::schema::Shapes;
use super::scheme::{Kind, Scheme};
use super::text;
use super::variables::Variables;
use crate::diagnostic::{Diagnostic, Result};

/// The secrets that one operation sends.
#[derive(Default)]
pub struct Credentials(Vec<Sent>);

struct Sent {
    /// The index of the scheme whose secret it is.
    scheme: usize,
    /// Where it goes, which for a parameter is not where its scheme says.
    kind: Kind,
    is_needed: bool,
}

pub struct Security<'a> {
    api: &'a Api,
    /// The document's own come first.
    schemes: Vec<Scheme<'a>>,
    by_name: HashMap<&'a str, usize>,
    by_slot: HashMap<(Place, String), usize>,
    /// The secrets of parameters that no scheme explains, by their plain names.
    by_parameter: HashMap<String, usize>,
    /// The document's schemes that the user chose.
    preferred: Vec<usize>,
    /// Those that the user added, for every operation.
    added: Vec<usize>,
    /// Those that some operation offers.
    offered: IndexSet<usize>,
    /// True when nothing says where the schemes apply.
    is_unassigned: bool,
    said: HashSet<String>,
    pub remarks: Vec<Remark<'a>>,
}

impl<'a> Security<'a> {
    pub fn new(api: &'a Api, operations: &[Operation<'a>], chosen: &[String]) -> Result<Self> {
        let owners = operations.iter().map(|operation| operation.value);
        let mut security = Self {
            api,
            schemes: Vec::new(),
            by_name: HashMap::new(),
            by_slot: HashMap::new(),
            by_parameter: HashMap::new(),
            preferred: Vec::new(),
            added: Vec::new(),
            offered: IndexSet::new(),
            is_unassigned: owners
                .chain([api.root()])
                .all(|owner| items(&owner["security"]).is_empty()),
            said: HashSet::new(),
            remarks: Vec::new(),
        };
        let defined = api.components("securitySchemes", "securityDefinitions");
        for (name, written) in entries(api.resolve(defined).unwrap_or(defined)) {
            let value = api.resolve(written).unwrap_or(written);
            let Some(kind) = Kind::of(value) else {
                security.unusable(name, written);
                continue;
            };
            let slot = kind.slot();
            let index = security.add(name, kind, value["description"].as_str());
            security.by_name.insert(name, index);
            security.by_slot.entry(slot).or_insert(index);
        }
        for name in chosen {
            if let Some(index) = security.by_name.get(name.as_str()) {
                security.preferred.push(*index);
            } else if let Some(kind) = Kind::named(name) {
                let index = security.add(name.rsplit(':').next().unwrap_or(name), kind, None);
                security.added.push(index);
            } else {
                let fault = format!("the document has no usable security scheme `{name}`");
                return Err(Diagnostic::error(fault)
                    .help("name one of its schemes, or add one with `bearer`, `basic` or `header:NAME`")
                    .suggest(name, security.schemes.iter().map(|scheme| &*scheme.name))
                    .into());
            }
        }
        Ok(security)
    }

    /// What an operation sends. An argument that carries a credential is taken from `arguments`,
    /// so that the model is never asked for it.
    pub fn credentials(
        &mut self,
        shapes: &mut Shapes<'a>,
        operation: &Operation<'a>,
        arguments: &mut Vec<Argument<'a>>,
    ) -> Credentials {
        let mut sent = self.choose(operation);
        let chosen: Vec<usize> = sent.iter().map(|sent| sent.scheme).collect();
        arguments.retain(|argument| {
            let kind = Kind::Key(argument.place, argument.wire_name.clone());
            let slot = kind.slot();
            if sent.iter().any(|sent| sent.kind.slot() == slot) {
                return false;
            }
            let Some(scheme) = self.secret_for(shapes, operation, argument, &chosen) else {
                return true;
            };
            // An optional way to say again who is calling would only put a secret in the URL.
            let is_repeat = chosen.contains(&scheme) && argument.place != Place::Header
                || !chosen.is_empty() && self.by_slot.contains_key(&slot);
            if argument.required || !is_repeat {
                let is_needed = argument.required || chosen.contains(&scheme);
                sent.push(Sent {
                    scheme,
                    kind,
                    is_needed,
                });
            }
            false
        });
        Credentials(sent)
    }

    /// The names of the schemes that `all` use, and of those on offer that they do not.
    pub fn names(&self, all: &[&Credentials]) -> (Vec<String>, Vec<String>) {
        let used: IndexSet<usize> = all
            .iter()
            .flat_map(|all| &all.0)
            .map(|sent| sent.scheme)
            .collect();
        let name = |index: &usize| self.schemes[*index].name.clone();
        (
            used.iter().map(name).collect(),
            self.offered.difference(&used).map(name).collect(),
        )
    }

    /// Declares the secrets that any of `all` uses, and returns the `auth` of each. Under `body`
    /// it has the fields that belong in the body.
    pub fn declare(
        &self,
        all: &[&Credentials],
        variables: &mut Variables,
    ) -> Vec<Map<String, Value>> {
        // A variable is required only if no tool that uses it could manage without.
        let mut used: IndexMap<usize, bool> = IndexMap::new();
        for sent in all.iter().flat_map(|credentials| &credentials.0) {
            *used.entry(sent.scheme).or_insert(true) &= sent.is_needed;
        }
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for index in used.keys() {
            *counts
                .entry(self.schemes[*index].kind.purpose())
                .or_default() += 1;
        }
        let declare = |(index, is_required): (usize, bool)| {
            let scheme = &self.schemes[index];
            let purpose = Some(scheme.kind.purpose()).filter(|purpose| counts[purpose] == 1);
            (
                index,
                scheme.declare(
                    self.api,
                    purpose.unwrap_or(&scheme.name),
                    is_required,
                    variables,
                ),
            )
        };
        let secrets: HashMap<usize, Value> = used.into_iter().map(declare).collect();
        let auth = |credentials: &&Credentials| {
            let mut auth = Map::new();
            for sent in &credentials.0 {
                sent.kind.write(&secrets[&sent.scheme], &mut auth);
            }
            auth
        };
        all.iter().map(auth).collect()
    }

    fn add(&mut self, name: &str, kind: Kind, description: Option<&'a str>) -> usize {
        let name = name.to_owned();
        self.schemes.push(Scheme {
            name,
            kind,
            description,
        });
        self.schemes.len() - 1
    }

    /// The user's choices among the operation's alternatives, or else the best of them.
    fn choose(&mut self, operation: &Operation<'a>) -> Vec<Sent> {
        let mut alternatives = self.alternatives(operation);
        let is_needed = !alternatives.iter().any(Vec::is_empty);
        alternatives.retain(|set| set.iter().any(Option::is_some));
        self.offered.extend(alternatives.iter().flatten().flatten());
        alternatives.sort_by_cached_key(|set| {
            let ranks = set
                .iter()
                .flatten()
                .map(|index| self.schemes[*index].kind.rank());
            (set.contains(&None), ranks.max(), set.len())
        });
        let holding = |index: &usize| alternatives.iter().find(|set| set.contains(&Some(*index)));
        let mut sets: Vec<_> = self.preferred.iter().filter_map(holding).collect();
        if sets.is_empty() {
            sets.extend(alternatives.first());
        }
        let added = self.added.iter().map(|index| (*index, true));
        let own = sets
            .into_iter()
            .flatten()
            .flatten()
            .map(|index| (*index, is_needed));
        let mut sent: Vec<Sent> = Vec::new();
        for (scheme, is_needed) in added.chain(own).collect::<Vec<_>>() {
            let mut kind = self.schemes[scheme].kind.clone();
            if let Kind::Client { scopes, .. } = &mut kind {
                let mut requirements = items(self.requirements(operation)).iter();
                let needed = requirements.find_map(|names| names.get(&self.schemes[scheme].name));
                let needed = needed.into_iter().flat_map(items).filter_map(Value::as_str);
                scopes.extend(needed.flat_map(str::split_whitespace).map(str::to_owned));
            }
            match sent.iter().find(|sent| sent.kind.slot() == kind.slot()) {
                None => sent.push(Sent {
                    scheme,
                    kind,
                    is_needed,
                }),
                Some(holder) if holder.kind == kind => {}
                Some(holder) => {
                    let [name, holder] = [scheme, holder.scheme].map(|at| &self.schemes[at].name);
                    let message =
                        format!("`{name}` is left out where `{holder}` fills the same header");
                    self.say_once(operation.value, message);
                }
            }
        }
        sent
    }

    fn requirements(&self, operation: &Operation<'a>) -> &'a Value {
        let own = operation.value.get("security");
        own.unwrap_or(&self.api.root()["security"])
    }

    /// The sets of schemes of which the operation needs one. An empty set needs nothing, and
    /// `None` is a scheme that cannot be used.
    fn alternatives(&mut self, operation: &Operation<'a>) -> Vec<Vec<Option<usize>>> {
        let own = operation.value.get("security");
        let requirements = self.requirements(operation);
        if !requirements.is_null()
            && !requirements
                .as_array()
                .is_some_and(|list| list.iter().all(Value::is_object))
        {
            let message = "`security` is not a list of maps, so what it asks for is not known";
            self.remarks.push(Remark::new(requirements, message));
        }
        if self.is_unassigned && !own.is_some_and(Value::is_array) {
            let each = (0..self.by_name.len()).map(|index| vec![Some(index)]);
            return each.chain([Vec::new()]).collect();
        }
        let mut usable = |(name, value): (&'a str, &'a Value)| {
            let index = self.by_name.get(name).copied();
            if index.is_none() {
                self.unusable(name, value);
            }
            index
        };
        let requirements = items(requirements).iter();
        requirements
            .map(|names| entries(names).map(&mut usable).collect())
            .collect()
    }

    /// The scheme whose secret fills `argument`, if that is a credential.
    fn secret_for(
        &mut self,
        shapes: &mut Shapes<'a>,
        operation: &Operation<'a>,
        argument: &Argument<'a>,
        chosen: &[usize],
    ) -> Option<usize> {
        let (name, place) = (&argument.wire_name, argument.place);
        let is_its_own = |index: &&usize| matches!(self.schemes[**index].kind, Kind::Key(..));
        if let Some(index) = self.by_slot.get(&place.key(name)).filter(is_its_own) {
            return Some(*index);
        }
        let shape = shapes.get(argument.schema.id);
        let description = argument
            .schema
            .notes
            .description
            .or(shape.notes.description);
        let candidate = Candidate {
            name,
            place,
            description: description.unwrap_or_default(),
            path: operation.path,
            has_scheme: !chosen.is_empty(),
        };
        let is_text = shape.is("string") || shape.types.is_empty();
        let credential = is_text.then(|| candidate.credential())??;
        let message = format!("`{name}` is taken for a credential, and comes from a secret");
        self.say_once(argument.source.unwrap_or(operation.value), message);
        let is_same = |index: &&usize| match self.schemes[**index].kind {
            Kind::Basic | Kind::Client { .. } => false,
            Kind::Key(..) if credential == Credential::Key => true,
            _ => credential == Credential::Token,
        };
        let plain = credential::plain_name(name);
        let known = chosen
            .iter()
            .find(is_same)
            .or(self.by_parameter.get(&plain));
        known.copied().or_else(|| {
            let index = self.add(&plain, Kind::Key(place, text::visible(name)), description);
            self.by_parameter.insert(plain, index);
            Some(index)
        })
    }

    fn unusable(&mut self, name: &str, at: &'a Value) {
        let message = format!(
            "the security scheme `{name}` is undefined or of a kind that a spec cannot send, and is left out"
        );
        self.say_once(at, message);
    }

    fn say_once(&mut self, at: &'a Value, message: String) {
        if self.said.insert(message.clone()) {
            self.remarks.push(Remark::new(at, message));
        }
    }
}
