//! What a `discriminator` says of a schema's subtypes.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::Value;

use super::{Gathered, Shapes};
use crate::import::api::{Identity, entries, items, text_at};
use crate::import::schema::{Shape, Use};

impl<'a> Shapes<'a> {
    /// Gives a parent that has a discriminator the properties of its subtypes, all optional.
    pub(super) fn add_subtypes(
        &mut self,
        parent: &'a Value,
        inherited: &Gathered<'a>,
        shape: &mut Shape<'a>,
    ) {
        let Some(key) = discriminator(parent) else {
            return;
        };
        let mut subtypes = self.labels(parent);
        let mut pending = vec![parent];
        let mut seen = HashSet::new();
        while let Some(schema) = pending.pop() {
            for &(name, heir) in self
                .heirs()
                .get(&Identity::from(schema))
                .into_iter()
                .flatten()
            {
                subtypes.entry(heir).or_insert((name, heir));
                pending.extend(seen.insert(Identity::from(heir)).then_some(heir));
            }
        }
        let mut added: IndexMap<&str, (Vec<&str>, Vec<Use>)> = IndexMap::new();
        for &(label, subtype) in subtypes.values() {
            let mut own = Gathered {
                seen: inherited.seen.clone(),
                ..Gathered::default()
            };
            self.gather(subtype, 0, &mut own);
            for (name, property) in self.properties(&own.schemas) {
                if !shape.properties.contains_key(name) {
                    let (labels, choices) = added.entry(name).or_default();
                    labels.push(label);
                    choices.push(property);
                }
            }
        }
        for (name, (labels, choices)) in added {
            let property = self.either(choices).noting(applies_when(key, &labels));
            shape.properties.insert(name, property);
        }
        if let Some(property) = shape
            .properties
            .get_mut(key)
            .filter(|_| !subtypes.is_empty())
        {
            let labels: Vec<&str> = subtypes.values().map(|(label, _)| *label).collect();
            property
                .notes
                .sentences
                .push(format!("Subtypes: {}.", labels.join(", ")));
        }
    }

    /// The schemas in a discriminator's mapping, each with the value that chooses it.
    pub(super) fn labels(&self, owner: &'a Value) -> IndexMap<Identity, (&'a str, &'a Value)> {
        let named = self.api.components("schemas", "definitions");
        entries(&owner["discriminator"]["mapping"])
            .filter_map(|(label, target)| {
                let subtype = named
                    .get(target.as_str()?)
                    .or_else(|| self.api.target(target).ok())?;
                Some((Identity::from(subtype), (label, subtype)))
            })
            .collect()
    }

    fn heirs(&mut self) -> &HashMap<Identity, Vec<(&'a str, &'a Value)>> {
        let api = self.api;
        self.heirs.get_or_insert_with(|| {
            let mut heirs: HashMap<Identity, Vec<_>> = HashMap::new();
            for (name, heir) in entries(api.components("schemas", "definitions")) {
                let heir = api.resolve(heir).unwrap_or(heir);
                for parent in items(&heir["allOf"])
                    .iter()
                    .filter_map(|part| api.resolve(part).ok())
                {
                    let label = text_at(heir, "x-ms-discriminator-value").unwrap_or(name);
                    heirs.entry(parent).or_default().push((label, heir));
                }
            }
            heirs
        })
    }
}

pub fn discriminator(schema: &Value) -> Option<&str> {
    text_at(schema, "discriminator").or(text_at(&schema["discriminator"], "propertyName"))
}

pub fn applies_when(key: &str, labels: &[&str]) -> String {
    format!("For {key} {}.", labels.join(", "))
}
