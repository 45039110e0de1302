//! Finds the position in the document that each value of an imported tool comes from.

use std::collections::HashMap;

use serde_json::Value;

use crate::document::{Content, Node, Part};
use crate::import::api::{Api, Identity, entries, items, reference_in};
use crate::import::argument::Input;
use crate::import::{Operation, text};

/// The most schemas that are searched for the keywords of one value.
const MOST_SOURCES: usize = 200;
/// A description is known by this many bytes from its start, since import may change its end.
const OPENING: usize = 40;

pub struct Tracer<'a> {
    api: &'a Api,
    nodes: foldhash::HashMap<Identity, Node<'a>>,
    /// For each entry of the current tool's `$defs`, what its first use was made from.
    definitions: HashMap<String, Vec<&'a Value>>,
}

impl<'a> Tracer<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self {
            api,
            nodes: api
                .nodes()
                .map(|node| (Identity::from(node.value()), node))
                .collect(),
            definitions: HashMap::new(),
        }
    }

    /// A key of the spec other than `tools`.
    pub fn setting(&self, key: &str, value: Value) -> Part<'a> {
        let root = self.api.root();
        let info = &root["info"];
        let sources = match key {
            "env" | "http" => vec![&root["servers"], &root["host"], &root["basePath"]],
            "description" => vec![&info["summary"], &info["description"]],
            _ => vec![&info[key], &info["title"]],
        };
        let at = self.nodes_of(sources).next();
        Part::derived(value, at.unwrap_or(self.nodes[&Identity::from(root)]))
    }

    pub fn tool(
        &mut self,
        tool: Value,
        operation: &Operation<'a>,
        inputs: &[Input<'a>],
    ) -> Part<'a> {
        self.definitions.clear();
        let (own, at) = (
            operation.value,
            self.nodes[&Identity::from(operation.value)],
        );
        let responses = operation.successes(self.api, &mut Vec::new());
        let mut body = vec![&own["requestBody"]];
        for owner in [own, operation.path_item] {
            let parameters = items(&owner["parameters"]).iter();
            let parameters = parameters.filter_map(|it| self.api.resolve(it).ok());
            body.extend(parameters.filter(|parameter| parameter["in"] == "body"));
        }
        let body = self.with_applied(body);
        let extension = &own["x-speakeasy-mcp"];
        map(tool, at, |key, value| match key {
            "name" => self.first(value, vec![&extension["name"], &own["operationId"]], at),
            "tags" => self.first(value, vec![&own["tags"]], at),
            "description" => {
                let owners = [extension, own, operation.path_item].into_iter();
                let texts = owners.flat_map(|owner| [&owner["summary"], &owner["description"]]);
                let mut places: Vec<_> = self.nodes_of(texts.collect()).collect();
                let first = if places.is_empty() {
                    at
                } else {
                    places.remove(0)
                };
                places.extend(
                    self.nodes_of(
                        responses
                            .iter()
                            .take(1)
                            .map(|it| &it["description"])
                            .collect(),
                    ),
                );
                Part::new(Content::Scalar(value, places), first)
            }
            "parameters" => map(value, at, |name, schema| {
                let input = inputs.iter().find(|input| input.name == name);
                let sources = match input.and_then(|input| input.source) {
                    Some(parameter) => vec![parameter],
                    None => {
                        let wire_name = input.map_or(name, |input| &input.wire_name);
                        let fields = below(&body, |schema| &schema["properties"][wire_name]);
                        if fields.is_empty() {
                            body.clone()
                        } else {
                            fields
                        }
                    }
                };
                self.schema(schema, sources, at)
            }),
            "$defs" => self.definitions(value, at),
            "outputSchema" => self.schema(value, responses.clone(), at),
            _ => Part::derived(value, at),
        })
    }

    /// `sources` are what the schema was made from, and `fallback` stands in where there is none.
    fn schema(&mut self, schema: Value, sources: Vec<&'a Value>, fallback: Node<'a>) -> Part<'a> {
        let sources = self.with_applied(sources);
        let at = self.nodes_of(sources.clone()).next().unwrap_or(fallback);
        map(schema, at, |keyword, value| match (keyword, value) {
            ("properties", properties) => map(properties, at, |name, inner| {
                self.schema(inner, below(&sources, |it| &it["properties"][name]), at)
            }),
            ("items" | "additionalProperties", inner) => {
                self.schema(inner, below(&sources, |it| &it[keyword]), at)
            }
            ("anyOf", Value::Array(branches)) => {
                let branch = |branch| self.schema(branch, sources.clone(), at);
                Part::new(
                    Content::List(branches.into_iter().map(branch).collect()),
                    at,
                )
            }
            ("$defs", definitions) => self.definitions(definitions, at),
            ("$ref", Value::String(reference)) => {
                let name = reference.rsplit('/').next().unwrap_or_default();
                self.definitions
                    .entry(name.to_owned())
                    .or_insert_with(|| sources.clone());
                Part::derived(reference.into(), at)
            }
            ("description", Value::String(written)) => {
                let mut texts = below(&sources, |it| &it["description"]);
                let is_it = |text: &&Value| {
                    let text = text::plain(text.as_str().unwrap_or_default());
                    written.starts_with(&text[..text.floor_char_boundary(OPENING)])
                };
                if texts.len() > 1
                    && let Some(index) = texts.iter().position(is_it)
                {
                    texts.swap(0, index);
                }
                // Import adds a sentence on the default.
                texts.extend(below(&sources, |it| &it["default"]));
                self.first(written.into(), texts, at)
            }
            ("examples", value) => {
                let keys = ["example", "examples", "x-example"].into_iter();
                self.first(
                    value,
                    keys.flat_map(|key| below(&sources, |it| &it[key]))
                        .collect(),
                    at,
                )
            }
            (_, value) => self.first(value, below(&sources, |it| &it[keyword]), at),
        })
    }

    fn definitions(&mut self, definitions: Value, at: Node<'a>) -> Part<'a> {
        map(definitions, at, |name, schema| {
            let mut sources = self.definitions.get(name).cloned().unwrap_or_default();
            // What is said beside a `$ref` stays with that use.
            if let Some(last) = sources.iter().position(|it| reference_in(it).is_some()) {
                sources.rotate_left(last + 1);
            }
            self.schema(schema, sources, at)
        })
    }

    /// `sources`, then whatever else describes the same value: the targets of their references,
    /// their branches, and the schema of a parameter or body.
    fn with_applied(&self, mut sources: Vec<&'a Value>) -> Vec<&'a Value> {
        sources.retain(|source| source.is_object());
        let mut next = 0;
        while let Some(&source) = sources.get(next).filter(|_| sources.len() < MOST_SOURCES) {
            next += 1;
            let target = reference_in(source).and_then(|it| self.api.target(it).ok());
            let media = entries(&source["content"]).map(|(_, media)| media);
            let branches = ["allOf", "oneOf", "anyOf"].map(|key| items(&source[key]));
            let inner = target.into_iter().chain(source.get("schema")).chain(media);
            for inner in inner
                .chain(branches.into_iter().flatten())
                .take(MOST_SOURCES)
            {
                if !sources.iter().any(|known| std::ptr::eq(*known, inner)) {
                    sources.push(inner);
                }
            }
        }
        sources
    }

    fn first(&self, value: Value, sources: Vec<&'a Value>, fallback: Node<'a>) -> Part<'a> {
        Part::derived(value, self.nodes_of(sources).next().unwrap_or(fallback))
    }

    /// The places of those of `values` that the document holds.
    fn nodes_of(&self, values: Vec<&'a Value>) -> impl Iterator<Item = Node<'a>> {
        let present = values.into_iter().filter(|value| !value.is_null());
        present.filter_map(|value| self.nodes.get(&Identity::from(value)).copied())
    }
}

fn below<'a>(sources: &[&'a Value], child: impl Fn(&'a Value) -> &'a Value) -> Vec<&'a Value> {
    let children = sources.iter().map(|source| child(source));
    children.filter(|child| !child.is_null()).collect()
}

/// A map whose entries `place` finds places for. Any other value stands `at` that one place.
fn map<'a>(value: Value, at: Node<'a>, mut place: impl FnMut(&str, Value) -> Part<'a>) -> Part<'a> {
    let Value::Object(entries) = value else {
        return Part::derived(value, at);
    };
    let entries = entries.into_iter().map(|(key, value)| {
        let part = place(&key, value);
        (key, part)
    });
    Part::new(Content::Map(entries.collect()), at)
}
