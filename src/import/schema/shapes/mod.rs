//! Reads schemas into shapes, each once and only when it is needed.

mod subtypes;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value;

use super::unused::{self, UNCHECKED, not_checked};
use super::{Direction, Id, Notes, Others, Shape, Use, keywords};
use crate::import::api::{Api, Identity, MOST_HOPS, Remark, Version, entries, items, reference_in};
use subtypes::{applies_when, discriminator};

/// The keywords that make a schema more than a note on another.
const SUBSTANCE: &[&str] = &[
    "$ref",
    "additionalProperties",
    "allOf",
    "anyOf",
    "const",
    "contentMediaType",
    "discriminator",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "items",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "oneOf",
    "pattern",
    "properties",
    "required",
    "type",
];

/// Each level may be written as a `$ref` and two `anyOf`s, and a spec allows 64 of those in a row.
const MOST_LEVELS: usize = 20;

pub struct Shapes<'a> {
    api: &'a Api,
    /// Each shape, and the name that it has in the document, if any.
    slots: Vec<(Slot<'a>, Option<&'a str>)>,
    ids: HashMap<Vec<Identity>, Id>,
    /// The named schemas that extend each schema through `allOf`.
    heirs: Option<HashMap<Identity, Vec<(&'a str, &'a Value)>>>,
    /// How many shapes are being read, one inside the other.
    nesting: usize,
    pub remarks: Vec<Remark<'a>>,
}

enum Slot<'a> {
    /// Unread: a value satisfies all of these.
    All(Vec<&'a Value>),
    /// Unread: a value satisfies one of these.
    Either(Vec<Use<'a>>),
    Reading,
    Read(Rc<Shape<'a>>),
}

impl<'a> Shapes<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self {
            api,
            slots: Vec::new(),
            ids: HashMap::new(),
            heirs: None,
            nesting: 0,
            remarks: Vec::new(),
        }
    }

    pub fn of(&mut self, schema: &'a Value) -> Use<'a> {
        self.all_of(&[schema])
    }

    /// A shape that the document does not spell out: of one type, or of any.
    pub fn plain(&mut self, name: Option<&'static str>) -> Use<'a> {
        self.add(Slot::Read(Rc::new(Shape {
            types: name.into_iter().collect(),
            ..Shape::default()
        })))
    }

    pub fn either(&mut self, mut choices: Vec<Use<'a>>) -> Use<'a> {
        match choices.len() {
            1 => choices.remove(0),
            _ => self.add(Slot::Either(choices)),
        }
    }

    pub fn get(&mut self, id: Id) -> Rc<Shape<'a>> {
        if let Slot::Read(shape) = &self.slots[id.0].0 {
            return Rc::clone(shape);
        }
        self.nesting += 1;
        let shape = Rc::new(
            match std::mem::replace(&mut self.slots[id.0].0, Slot::Reading) {
                Slot::All(schemas) => self.read(&schemas),
                Slot::Either(choices) => self.read_either(choices),
                Slot::Reading | Slot::Read(_) => Shape::default(),
            },
        );
        self.nesting -= 1;
        self.slots[id.0].0 = Slot::Read(Rc::clone(&shape));
        shape
    }

    pub(super) fn name(&self, id: Id) -> Option<&'a str> {
        self.slots[id.0].1
    }

    /// False for a property that only travels the other way.
    pub fn travels(&mut self, property: &Use<'a>, direction: Direction) -> bool {
        let shape = self.get(property.id);
        [&property.notes, &shape.notes]
            .iter()
            .all(|notes| match direction {
                Direction::Request => !notes.read_only,
                Direction::Response => !notes.write_only,
            })
    }

    fn add(&mut self, slot: Slot<'a>) -> Use<'a> {
        self.slots.push((slot, None));
        Use {
            id: Id(self.slots.len() - 1),
            notes: Notes::default(),
        }
    }

    fn all_of(&mut self, schemas: &[&'a Value]) -> Use<'a> {
        let mut notes = Notes::default();
        let mut cores = IndexMap::new();
        let mut name = None;
        for schema in schemas {
            let (core, own_notes, own_name) = self.unwrap(schema);
            cores.insert(Identity::from(core), core);
            notes = own_notes.or(&notes);
            name = own_name.or(name);
        }
        let id = *self
            .ids
            .entry(cores.keys().copied().collect())
            .or_insert_with(|| {
                self.slots
                    .push((Slot::All(cores.into_values().collect()), name));
                Id(self.slots.len() - 1)
            });
        Use { id, notes }
    }

    /// Looks through the schemas that only annotate another, so that its uses share one shape.
    fn unwrap(&self, mut schema: &'a Value) -> (&'a Value, Notes<'a>, Option<&'a str>) {
        let mut notes = Notes::default();
        let mut name = None;
        for _ in 0..MOST_HOPS {
            let mut substance = entries(schema).filter(|(key, value)| {
                (SUBSTANCE.contains(key) || UNCHECKED.contains(key))
                    && !value.is_boolean()
                    && (*key != "type" || *value != "object")
            });
            let only = substance.next().filter(|_| substance.next().is_none());
            let inner = match (reference_in(schema), only) {
                (Some(reference), _) if only.is_some() || self.ignores_siblings(schema) => {
                    name = reference.as_str().and_then(|text| text.rsplit('/').next());
                    self.api.target(reference).ok()
                }
                (_, Some(("allOf" | "anyOf" | "oneOf", Value::Array(list)))) => {
                    let mut others = list.iter().filter(|branch| !is_null(branch));
                    let only = others.next().filter(|_| others.next().is_none());
                    notes.nullable |= only.is_some() && list.len() > 1;
                    only
                }
                _ => None,
            };
            let Some(inner) = inner else { break };
            notes = notes.or(&Notes::of(schema));
            schema = inner;
        }
        (schema, notes, name)
    }

    /// Before 3.1, what stands beside a `$ref` does not bind. Added properties are surely meant.
    fn ignores_siblings(&self, schema: &Value) -> bool {
        self.api.version != Version::OpenApi31 && schema.get("properties").is_none()
    }

    /// Adds `schema` to `found`, after everything that it takes in by `$ref` and `allOf`.
    fn gather(&mut self, schema: &'a Value, hops: usize, found: &mut Gathered<'a>) {
        if hops > MOST_HOPS {
            let message = format!(
                "over {MOST_HOPS} `$ref`s or `allOf`s lead here, so any value is accepted there"
            );
            self.remarks.push(Remark::new(schema, message));
            found.is_partial = true;
            return;
        }
        if !found.seen.insert(schema) {
            return;
        }
        let reference = reference_in(schema);
        match reference.map(|reference| self.api.target(reference)) {
            Some(Ok(target)) => self.gather(target, hops + 1, found),
            Some(Err(mut fault)) => {
                fault.message.push_str(", so any value is accepted there");
                self.remarks.push(fault);
                found.is_partial = true;
            }
            None => {}
        }
        for part in items(&schema["allOf"]) {
            self.gather(part, hops + 1, found);
        }
        found.notes = Notes::of(schema).or(&found.notes);
        if reference.is_none() || !self.ignores_siblings(schema) {
            unused::report(schema, &mut self.remarks);
            found.schemas.push(schema);
        }
    }

    fn read(&mut self, roots: &[&'a Value]) -> Shape<'a> {
        let mut found = Gathered::default();
        roots
            .iter()
            .for_each(|root| self.gather(root, 0, &mut found));
        let schemas = &found.schemas;
        let all = |key| schemas.iter().filter_map(move |schema| schema.get(key));
        let mut shape = Shape::default();
        keywords::merge(&mut shape, schemas, &mut self.remarks);
        shape.notes = found.notes.clone();
        shape.properties = self.properties(schemas);
        shape.required = all("required")
            .flat_map(items)
            .filter_map(Value::as_str)
            .collect();

        // `items` beside `prefixItems` speaks of the tail alone.
        let item_schemas: Vec<_> = all("items").filter(|items| items.is_object()).collect();
        if !item_schemas.is_empty() && all("prefixItems").next().is_none() {
            shape.items = Some(self.all_of(&item_schemas));
        }
        shape.others = match all("additionalProperties").next_back() {
            _ if found.is_partial || all("patternProperties").next().is_some() => {
                Others::Invited(None)
            }
            Some(Value::Bool(false)) => Others::Refused,
            Some(Value::Bool(true)) => Others::Invited(None),
            Some(schema @ Value::Object(_)) => Others::Invited(Some(self.of(schema))),
            _ => Others::Unstated,
        };
        self.read_alternatives(&found, &mut shape);
        if shape.alternatives.is_empty() {
            roots
                .iter()
                .for_each(|root| self.add_subtypes(root, &found, &mut shape));
        }
        shape
    }

    fn properties(&mut self, schemas: &[&'a Value]) -> IndexMap<&'a str, Use<'a>> {
        let mut named: IndexMap<&str, Vec<&Value>> = IndexMap::new();
        for (name, property) in schemas
            .iter()
            .flat_map(|schema| entries(&schema["properties"]))
        {
            // Extensions stray into `properties`, and `false` forbids the property.
            if property.is_object()
                || property.is_null()
                || (property == true && !name.starts_with("x-"))
            {
                named.entry(name).or_default().push(property);
            } else if property != false && !name.starts_with("x-") {
                let message = format!("`{name}` has no schema, so that field is left out");
                self.remarks.push(Remark::new(property, message));
            }
        }
        let named = named.into_iter();
        named
            .map(|(name, schemas)| (name, self.all_of(&schemas)))
            .collect()
    }

    fn read_alternatives(&mut self, found: &Gathered<'a>, shape: &mut Shape<'a>) {
        let lists = found
            .schemas
            .iter()
            .rev()
            .flat_map(|owner| ["oneOf", "anyOf"].map(|key| (*owner, key, items(&owner[key]))));
        // A subtype often takes in its parent's list, which it satisfies by being on it.
        let is_met = |branch| found.seen.contains(&Identity::from(self.unwrap(branch).0));
        let lists: Vec<_> = lists
            .filter(|(_, _, list)| !list.is_empty() && !list.iter().any(is_met))
            .collect();
        let Some((&(owner, key, list), others)) = lists.split_first() else {
            return;
        };
        let others = others
            .iter()
            .map(|(owner, key, _)| not_checked(key, &owner[key]));
        self.remarks.extend(others);
        let labels = self.labels(owner);
        let mut branches = Vec::new();
        for branch in list.iter().filter(|branch| !is_null(branch)) {
            let label = labels.get(&Identity::from(self.unwrap(branch).0));
            let mut branch = self.of(branch);
            branch.notes.sentences.extend(
                label
                    .zip(discriminator(owner))
                    .map(|((label, _), key)| applies_when(key, &[label])),
            );
            branches.push(branch);
        }
        shape.notes.nullable |= branches.len() < list.len();
        if !self.set_alternatives(shape, branches) {
            self.remarks.push(not_checked(key, &owner[key]));
        }
    }

    fn read_either(&mut self, choices: Vec<Use<'a>>) -> Shape<'a> {
        let mut shape = Shape::default();
        self.set_alternatives(&mut shape, choices);
        shape
    }

    /// False if the shape had to be left open instead.
    fn set_alternatives(&mut self, shape: &mut Shape<'a>, branches: Vec<Use<'a>>) -> bool {
        let mut levels = 0;
        let mut are_typed = !branches.is_empty();
        for branch in &branches {
            // A schema that is its own alternative would send a validator round for ever.
            if matches!(self.slots[branch.id.0].0, Slot::Reading)
                || self.nesting > MOST_HOPS
                || self.get(branch.id).levels >= MOST_LEVELS
            {
                shape.others = Others::Invited(None);
                return false;
            }
            levels = levels.max(self.get(branch.id).levels + 1);
            are_typed &= !self.get(branch.id).types.is_empty();
        }
        // The branches know better: `type: object` is often written above strings.
        if are_typed && shape.properties.is_empty() && shape.value_count() == 0 {
            shape.types.clear();
        }
        (shape.alternatives, shape.levels) = (branches, levels);
        true
    }
}

/// The schemas that a value must satisfy together, the most specific last.
#[derive(Default)]
struct Gathered<'a> {
    schemas: Vec<&'a Value>,
    seen: HashSet<Identity>,
    notes: Notes<'a>,
    /// True when one of them could not be found.
    is_partial: bool,
}

fn is_null(schema: &Value) -> bool {
    schema
        .get("type")
        .is_some_and(|name| name == "null" || name.is_null())
        || items(&schema["enum"]) == [Value::Null]
        || schema.get("const") == Some(&Value::Null)
}
