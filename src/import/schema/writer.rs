//! Spells out the schemas of one tool: to a depth, with what repeats in `$defs`.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::reach::{self, Reach};
use super::{Direction, Id, Notes, Others, Shape, Shapes, Use, keywords};
use crate::import::names::{self, Taken};
use crate::import::text;
use crate::secrets::credentials;

/// An enum with more values than this is worth sharing.
const LONGEST_REPEATED_ENUM: usize = 8;
/// In bytes of JSON. A longer example or default costs more context than it saves.
const LONGEST_SAMPLE: usize = 200;

/// A field inside an argument keeps the sentences that start within this many bytes.
const BRIEF_DESCRIPTION: usize = 80;

/// The last words in the names of integers that stay small, whatever their format.
const COUNTS: [&str; 12] = [
    "count", "days", "limit", "minutes", "page", "results", "seconds", "size", "skip", "take",
    "timeout", "top",
];

type Object = Map<String, Value>;

/// How much of a schema is worth the context that it costs.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Detail {
    /// An object that lies inside this many others, on every way to it, is left open.
    /// With none given, large tools are written less deep than small ones.
    pub depth: Option<usize>,
    /// False to keep only the opening of what is said of a field inside an argument.
    pub full_descriptions: bool,
}

pub struct Writer<'s, 'a> {
    shapes: &'s mut Shapes<'a>,
    direction: Direction,
    reach: HashMap<Id, Reach>,
    names: Taken,
    /// Shapes that are referred to and not yet written.
    pending: VecDeque<(String, Id)>,
    /// True when an object was left open for lying too deep.
    pub has_cut: bool,
    /// True when a description lost its later sentences.
    pub has_shortened: bool,
    full_descriptions: bool,
    /// True below the roots.
    is_nested: bool,
}

impl<'s, 'a> Writer<'s, 'a> {
    /// Plans for the shapes that `roots` lead to.
    pub fn new(
        shapes: &'s mut Shapes<'a>,
        direction: Direction,
        roots: impl Iterator<Item = Id>,
        detail: Detail,
    ) -> Self {
        let roots: Vec<Id> = roots.collect();
        let reach = reach::plan(shapes, direction, &roots, detail.depth);
        Self {
            shapes,
            direction,
            reach,
            names: Taken::default(),
            pending: VecDeque::new(),
            has_cut: false,
            has_shortened: false,
            full_descriptions: detail.full_descriptions,
            is_nested: false,
        }
    }

    /// The schema of one of the roots, or of a shape below them. `hint` names it if it must be shared.
    pub fn schema(&mut self, used: &Use<'a>, hint: &str) -> Object {
        let shape = self.shapes.get(used.id);
        let Some(name) = self.definition(used.id, hint) else {
            return self.inline(used, hint);
        };
        let mut schema = Object::new();
        let reference = format!("#/$defs/{name}");
        if used.notes.nullable && !shape.notes.nullable {
            schema.insert(
                "anyOf".into(),
                json!([{ "$ref": reference }, { "type": "null" }]),
            );
        } else {
            schema.insert("$ref".into(), reference.into());
        }
        schema.extend(self.description(&used.notes, &shape));
        schema
    }

    /// The schema of a root, with its `type` in plain sight: some clients send any other as text.
    pub fn argument(&mut self, used: &Use<'a>, name: &str) -> Object {
        let schema = self.schema(used, name);
        let shape = self.shapes.get(used.id);
        let mut is_nullable = used.notes.nullable;
        let mut types = IndexSet::new();
        let (mut pending, mut seen) = (vec![shape], HashSet::new());
        while let Some(shape) = pending.pop() {
            is_nullable |= shape.notes.nullable;
            if shape.wide_format.is_some()
                || shape.types.is_empty() && shape.alternatives.is_empty()
            {
                return schema;
            }
            types.extend(shape.types.iter().copied());
            for branch in shape.alternatives.iter().filter(|_| shape.types.is_empty()) {
                is_nullable |= branch.notes.nullable;
                pending.extend(seen.insert(branch.id).then(|| self.shapes.get(branch.id)));
            }
        }
        // A choice among several types is plainer as it stands.
        if schema.contains_key("type") || types.len() > 1 && !schema.contains_key("$ref") {
            return schema;
        }
        let items = types
            .contains("array")
            .then(|| ("items".to_owned(), json!({})));
        types.extend(is_nullable.then_some("null"));
        let types = type_keyword(types.into_iter().collect());
        types.into_iter().chain(items).chain(schema).collect()
    }

    /// Like [`Self::schema`], but never a reference.
    pub fn inline(&mut self, used: &Use<'a>, hint: &str) -> Object {
        let shape = self.shapes.get(used.id);
        let notes = used.notes.clone().or(&shape.notes);
        let mut schema = Object::new();
        let mut types = shape.types.clone();
        let is_request = self.direction == Direction::Request;
        let wide_format = shape.wide_format.filter(|_| is_request && !is_count(hint));
        if wide_format.is_some() {
            types = vec!["integer", "string"];
        }
        if notes.nullable && !types.is_empty() && !shape.is("null") {
            types.push("null");
        }
        schema.extend(type_keyword(types));
        schema.extend(self.description(&notes, &shape));
        if let Some(format) = wide_format {
            schema.insert("format".into(), format.into());
            schema.insert("pattern".into(), "^-?[0-9]+$".into());
        }
        // A reply that strays from a format or a limit is still the API's answer.
        let is_kept = |keyword: &str| is_request || matches!(keyword, "enum" | "contentEncoding");
        schema.extend(
            shape
                .keywords
                .clone()
                .into_iter()
                .filter(|(keyword, _)| is_kept(keyword)),
        );
        match schema.get_mut("enum") {
            Some(Value::Array(values)) => values.extend(notes.nullable.then_some(Value::Null)),
            _ => schema.extend(example(&notes, &shape)),
        }
        if notes.deprecated {
            schema.insert("deprecated".into(), true.into());
        }

        let is_cut = self.reach[&used.id].is_cut;
        self.has_cut |= is_cut;
        let was_nested = std::mem::replace(&mut self.is_nested, true);
        if shape.types.contains(&"array") {
            let items = shape.items.as_ref().filter(|_| !is_cut);
            let items = items.map(|items| self.schema(items, hint));
            schema.insert("items".into(), items.unwrap_or_default().into());
        }
        if !is_cut {
            if shape.types.is_empty() || shape.types.contains(&"object") {
                self.write_properties(&shape, hint, &mut schema);
            }
            self.write_alternatives(&shape, notes.nullable, hint, &mut schema);
        }
        self.is_nested = was_nested;
        schema
    }

    /// The `$defs` that the schemas written so far refer to.
    pub fn definitions(&mut self) -> Object {
        let mut definitions = Object::new();
        self.is_nested = true;
        while let Some((name, id)) = self.pending.pop_front() {
            let notes = Notes::default();
            let schema = self.inline(&Use { id, notes }, &name);
            definitions.insert(name, schema.into());
        }
        definitions
    }

    /// The name in `$defs` of a shape that belongs there.
    fn definition(&mut self, id: Id, hint: &str) -> Option<String> {
        let reach = &self.reach[&id];
        if reach.uses == 1 || reach.is_cut || self.is_small(id, 2) {
            return None;
        }
        let reach = self.reach.get_mut(&id)?;
        let name = reach.definition.get_or_insert_with(|| {
            let written = self.shapes.name(id).unwrap_or(hint);
            let name = self
                .names
                .claim_numbered(&names::portable(unqualified(written)));
            self.pending.push_back((name.clone(), id));
            name
        });
        Some(name.clone())
    }

    /// True for a shape that is easier to read again than to look up.
    fn is_small(&mut self, id: Id, levels: usize) -> bool {
        let shape = self.shapes.get(id);
        shape.properties.is_empty()
            && shape.value_count() <= LONGEST_REPEATED_ENUM
            && shape.alternatives.len() <= 2
            && shape
                .parts()
                .all(|part| levels > 0 && self.is_small(part.id, levels - 1))
    }

    fn write_properties(&mut self, shape: &Shape<'a>, hint: &str, schema: &mut Object) {
        let mut properties = Object::new();
        for (name, property) in &shape.properties {
            if self.shapes.travels(property, self.direction) {
                properties.insert((*name).into(), self.schema(property, name).into());
            }
        }
        let is_left_out =
            |name: &str| shape.properties.contains_key(name) && !properties.contains_key(name);
        let required: Vec<&str> = shape
            .required
            .iter()
            .copied()
            .filter(|name| !is_left_out(name))
            .collect();
        let is_whole = properties.len() == shape.properties.len() && shape.alternatives.is_empty();
        if !properties.is_empty() {
            schema.insert("properties".into(), properties.into());
        }
        if !required.is_empty() {
            schema.insert("required".into(), required.into());
        }
        let others = match &shape.others {
            // APIs add fields to their responses without warning.
            Others::Refused if is_whole && self.direction == Direction::Request => false.into(),
            Others::Invited(Some(values)) if is_whole => self.schema(values, hint).into(),
            _ => return,
        };
        schema.insert("additionalProperties".into(), others);
    }

    fn write_alternatives(
        &mut self,
        shape: &Shape<'a>,
        nullable: bool,
        hint: &str,
        schema: &mut Object,
    ) {
        let mut branches: Vec<Object> = shape
            .alternatives
            .iter()
            .map(|branch| self.schema(branch, hint))
            .collect();
        if branches.len() > 1 {
            // Cut branches, above all, come out alike but for their words.
            let mut seen = HashSet::new();
            branches.retain(|branch| {
                let meaning = branch
                    .iter()
                    .filter(|(key, _)| !matches!(key.as_str(), "description" | "examples"));
                branch.contains_key("properties")
                    || seen.insert(
                        meaning
                            .map(|(key, value)| (key.clone(), value.clone()))
                            .collect::<Object>(),
                    )
            });
        }
        if nullable && !branches.is_empty() {
            branches.push(Object::from_iter([("type".into(), "null".into())]));
        }
        let only_words = schema.keys().all(|key| key == "description");
        match branches.len() {
            0 => {}
            1 if only_words => {
                let words = std::mem::replace(schema, branches.remove(0));
                schema.extend(words);
            }
            _ => drop(schema.insert("anyOf".into(), branches.into())),
        }
    }

    /// A server fills in a schema's `default` and sends it, which would make a PATCH reset the
    /// fields that it does not name. So the defaults of optional fields are only told.
    fn description(&mut self, notes: &Notes, shape: &Shape) -> Option<(String, Value)> {
        let mut description = text::plain(notes.description.unwrap_or_default());
        if self.is_nested && !self.full_descriptions {
            let length = text::opening(&description, BRIEF_DESCRIPTION).len();
            self.has_shortened |= length < description.len();
            description.truncate(length);
        }
        let default = notes
            .default
            .filter(|_| !notes.sends_default)
            .filter(|_| self.direction == Direction::Request && shape.value_count() != 1);
        let default = default.map(Value::to_string).filter(|default| {
            default.len() <= LONGEST_SAMPLE
                && !matches!(default.as_str(), "\"\"" | "[]" | "{}")
                && !description.to_lowercase().contains("default")
        });
        let default = default.map(|default| format!("The API's default is {default}."));
        for sentence in notes.sentences.iter().chain(&default) {
            description = text::with_sentence(description, sentence);
        }
        (!description.is_empty()).then(|| ("description".into(), description.into()))
    }
}

fn type_keyword(types: Vec<&str>) -> Option<(String, Value)> {
    match types.as_slice() {
        [] => None,
        [only] => Some(("type".into(), (*only).into())),
        _ => Some(("type".into(), types.into())),
    }
}

fn is_count(name: &str) -> bool {
    COUNTS.contains(&names::snake(name).rsplit('_').next().unwrap_or_default())
}

fn example(notes: &Notes, shape: &Shape) -> Option<(String, Value)> {
    // An object's properties have examples of their own.
    let is_telling = shape.properties.is_empty() && !shape.is("boolean") && !shape.is_binary;
    let example = keywords::fit(notes.example.filter(|_| is_telling)?, &shape.types)?;
    let text = example.to_string();
    // TOML cannot write a `null`, and a sample token would be taken for a leaked one.
    let is_fit = text.len() <= LONGEST_SAMPLE
        && !text.contains(crate::text::hidden::is_hidden)
        && !text.contains("null")
        && credentials::find(&text).is_empty();
    is_fit.then(|| ("examples".into(), json!([example])))
}

/// `Pod` for `io.k8s.api.core.v1.Pod` or for `Pod.yaml`.
fn unqualified(name: &str) -> &str {
    let mut words = name.rsplit('.');
    words
        .find(|word| !matches!(*word, "yaml" | "yml" | "json"))
        .unwrap_or(name)
}
