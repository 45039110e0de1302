//! Derives types from schemas. A schema that fits no type becomes a plain JSON value.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::reading::{allowed_values, alternatives, description, object_parts, says_type, tag};
use super::{Declaration, Field, Rest, Shape, Type};
use crate::generate::names::Scope;
use crate::schema;

/// Anything nested deeper is a JSON value.
const MAX_DEPTH: usize = 48;

/// Where a schema stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    root: &'a Value,
    /// The words that name a type declared here, and the type that it is part of.
    words: &'a str,
    parent: &'a str,
    depth: usize,
    /// True where the runtime fills in defaults, so that a field which has one is always there.
    fills_defaults: bool,
    /// True for a union's alternative, whose struct must not swallow another's properties.
    is_alternative: bool,
}

type Key = (*const Value, bool, bool);

struct Builder {
    names: Scope,
    declarations: Vec<Declaration>,
    known: HashMap<Key, Type>,
}

/// `Args`, `Output` if there is a schema for it, and every type that they name.
pub fn declare(input: &Value, output: Option<&Value>) -> Vec<Declaration> {
    let mut builder = Builder {
        names: Scope::of_types(),
        declarations: Vec::new(),
        known: HashMap::new(),
    };
    for (name, root) in [("Args", Some(input)), ("Output", output)] {
        let Some(root) = root else { continue };
        let site = Site {
            root,
            words: name,
            parent: "",
            depth: 0,
            fills_defaults: name == "Args",
            is_alternative: false,
        };
        let position = builder.declarations.len();
        let kind = builder.type_of(root, site);
        if kind != Type::Named(name.to_owned()) {
            builder.declarations.insert(
                position,
                Declaration {
                    name: name.to_owned(),
                    doc: String::new(),
                    shape: Shape::Alias(kind),
                },
            );
        }
    }
    builder.declarations
}

impl<'a> Site<'a> {
    fn key(self, node: &Value) -> Key {
        (node, self.fills_defaults, self.is_alternative)
    }

    fn deeper(self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self
        }
    }

    fn child(self, words: &'a str, parent: &'a str) -> Self {
        Self {
            words,
            parent,
            is_alternative: false,
            ..self.deeper()
        }
    }
}

impl Builder {
    fn type_of(&mut self, node: &Value, site: Site<'_>) -> Type {
        if let Some(known) = self.known.get(&site.key(node)) {
            return known.clone();
        }
        if !node.is_object() || site.depth > MAX_DEPTH {
            return Type::Any;
        }
        // Until it has a name, a schema that holds itself can only be a JSON value.
        self.known.insert(site.key(node), Type::Any);
        let kind = self.derive(node, site);
        self.known.insert(site.key(node), kind.clone());
        kind
    }

    fn derive(&mut self, node: &Value, site: Site<'_>) -> Type {
        let is_open_to_objects = schema::types(node).next().is_none()
            || schema::types(node).any(|name| name == "object");
        let has_properties = is_open_to_objects && node["properties"].is_object();
        let parts = node["allOf"].as_array().map_or(&[][..], Vec::as_slice);
        if let Some(values) = allowed_values(node) {
            return self.enumeration(node, &values, site);
        }
        if !has_properties {
            if let Some(reference) = node["$ref"].as_str() {
                let words = reference
                    .rsplit('/')
                    .next()
                    .filter(|_| reference.matches('/').count() == 2);
                let target = schema::resolve(site.root, reference).unwrap_or(&Value::Null);
                return self.type_of(
                    target,
                    Site {
                        words: words.unwrap_or(site.words),
                        ..site.deeper()
                    },
                );
            }
            if let Some(forms) = alternatives(node).filter(|forms| forms.iter().all(says_type)) {
                return self.either(node, forms, site);
            }
            if let [only] = parts
                .iter()
                .filter(|part| says_type(part))
                .collect::<Vec<_>>()[..]
            {
                return self.type_of(only, site.deeper());
            }
        }
        let mut names: Vec<&str> = schema::types(node).filter(|name| *name != "null").collect();
        if names.is_empty()
            && !object_parts(node, site.root)
                .iter()
                .all(|part| part["properties"].is_null())
        {
            names.push("object");
        }
        let kind = match names[..] {
            [] => Type::Any,
            [name] => self.of_kind(name, node, site),
            _ => self.union(node, site, |builder, site| {
                names
                    .iter()
                    .map(|name| builder.of_kind(name, node, site))
                    .collect()
            }),
        };
        if schema::types(node).any(|name| name == "null") {
            kind.nullable()
        } else {
            kind
        }
    }

    fn of_kind(&mut self, name: &str, node: &Value, site: Site<'_>) -> Type {
        let item = format!("{} item", site.words);
        match name {
            "string" => Type::String,
            "integer" => Type::Integer,
            "number" => Type::Number,
            "boolean" => Type::Boolean,
            "array" if node.get("prefixItems").is_some() => Type::Array(Type::Any.held()),
            "array" => Type::Array(
                self.type_of(&node["items"], site.child(&item, site.parent))
                    .held(),
            ),
            "object" => self.object(node, site),
            _ => Type::Any,
        }
    }

    fn object(&mut self, node: &Value, site: Site<'_>) -> Type {
        let parts = object_parts(node, site.root);
        let mut properties: Vec<(&str, &Value)> = parts
            .iter()
            .flat_map(|part| schema::properties(part))
            .collect();
        let mut seen = HashSet::new();
        properties.retain(|(key, _)| seen.insert(*key));
        let has_more = |part: &&Value| {
            let extra = &part["additionalProperties"];
            let has_patterns = part["patternProperties"]
                .as_object()
                .is_some_and(|patterns| patterns.keys().any(|pattern| pattern != "^__proto__$"));
            extra.is_object() || extra == true || has_patterns || alternatives(part).is_some()
        };
        let is_open = parts.iter().any(has_more);
        let is_closed = !is_open && node["additionalProperties"] == false;
        let takes_nothing = is_closed
            || (site.depth == 0
                && site.fills_defaults
                && !is_open
                && node["properties"].is_object());
        if properties.is_empty() && !takes_nothing {
            let words = format!("{} value", site.words);
            let values = if node.get("patternProperties").is_some() {
                &Value::Null
            } else {
                &node["additionalProperties"]
            };
            return Type::Map(
                self.type_of(
                    values,
                    Site {
                        fills_defaults: false,
                        ..site.child(&words, site.parent)
                    },
                )
                .held(),
            );
        }

        self.named(node, site, |builder, name| {
            let mut scope = Scope::default();
            let identifiers =
                scope.fields(&properties.iter().map(|(key, _)| *key).collect::<Vec<_>>());
            let fields =
                properties
                    .iter()
                    .zip(identifiers)
                    .map(|(&(key, property), identifier)| {
                        let default = &property["default"];
                        // The runtime does not fill in the defaults inside a default.
                        let fills_defaults =
                            site.fills_defaults && !default.is_object() && !default.is_array();
                        let is_present = parts.iter().any(|part| schema::is_required(part, key))
                            || (site.fills_defaults && !default.is_null());
                        Field {
                            key: key.to_owned(),
                            identifier,
                            doc: description(property),
                            kind: builder.type_of(
                                property,
                                Site {
                                    fills_defaults,
                                    ..site.child(key, name)
                                },
                            ),
                            is_optional: !is_present,
                        }
                    });
            let fields = fields.collect();
            let rest = match (is_open, is_closed, site.is_alternative) {
                (true, _, _) | (_, false, true) => Rest::Kept(scope.fields(&["extra"]).concat()),
                (_, true, true) => Rest::Refused,
                _ => Rest::Ignored,
            };
            Shape::Struct { fields, rest }
        })
    }

    fn enumeration(&mut self, node: &Value, values: &[&Value], site: Site<'_>) -> Type {
        let present: Vec<&Value> = values
            .iter()
            .copied()
            .filter(|value| !value.is_null())
            .collect();
        let all = |is_kind: fn(&Value) -> bool| {
            !present.is_empty() && present.iter().all(|value| is_kind(value))
        };
        let kind = if all(Value::is_string) {
            let mut texts: Vec<&str> = present.iter().filter_map(|value| value.as_str()).collect();
            let (mut scope, mut seen) = (Scope::default(), HashSet::new());
            texts.retain(|text| seen.insert(*text));
            self.named(node, site, |_, _| {
                Shape::Enum(
                    texts
                        .iter()
                        .map(|text| (scope.variant(text), (*text).to_owned()))
                        .collect(),
                )
            })
        } else if all(Value::is_i64) {
            Type::Integer
        } else if all(Value::is_number) {
            Type::Number
        } else if all(Value::is_boolean) {
            Type::Boolean
        } else {
            Type::Any
        };
        if present.len() < values.len() {
            kind.nullable()
        } else {
            kind
        }
    }

    fn either(&mut self, node: &Value, forms: &[Value], site: Site<'_>) -> Type {
        let present: Vec<&Value> = forms.iter().filter(|form| form["type"] != "null").collect();
        let kind = match present[..] {
            [] => Type::Any,
            [only] => self.type_of(only, site.deeper()),
            _ if present.iter().all(|form| form["type"] == "string") => Type::String,
            _ => self.union(node, site, |builder, site| {
                let form = |form: &&Value| {
                    builder.type_of(
                        form,
                        Site {
                            words: tag(form).unwrap_or(site.words),
                            ..site
                        },
                    )
                };
                present.iter().map(form).collect()
            }),
        };
        if present.len() < forms.len() {
            kind.nullable()
        } else {
            kind
        }
    }

    fn union(
        &mut self,
        node: &Value,
        site: Site<'_>,
        forms: impl FnOnce(&mut Self, Site<'_>) -> Vec<Type>,
    ) -> Type {
        let mut admits_null = false;
        let named = self.named(node, site, |builder, name| {
            let words = format!("{} form", site.words);
            let site = Site {
                fills_defaults: false,
                is_alternative: true,
                ..site.child(&words, name)
            };
            let mut kinds: Vec<Type> = Vec::new();
            for kind in forms(builder, site) {
                admits_null |= matches!(kind, Type::Nullable(_));
                let kind = if let Type::Nullable(inner) = kind {
                    *inner
                } else {
                    kind
                };
                if !kinds.contains(&kind) {
                    kinds.push(kind);
                }
            }
            if kinds.contains(&Type::Any) {
                return Shape::Alias(Type::Any);
            }
            // The wider of two types that overlap goes last.
            kinds.sort_by_key(|kind| matches!(kind, Type::String | Type::Number | Type::Map(_)));
            let mut scope = Scope::default();
            Shape::Union(
                kinds
                    .into_iter()
                    .map(|kind| (scope.variant(variant_words(&kind)), kind))
                    .collect(),
            )
        });
        if admits_null { named.nullable() } else { named }
    }

    /// Declares a type. It has its name before its shape, so that it can hold itself.
    fn named(
        &mut self,
        node: &Value,
        site: Site<'_>,
        shape: impl FnOnce(&mut Self, &str) -> Shape,
    ) -> Type {
        let name = if site.depth == 0 {
            site.words.to_owned()
        } else {
            self.names.type_name(site.words, site.parent)
        };
        let recursive = Type::Recursive(name.clone());
        let is_nullable = schema::types(node)
            .chain(
                alternatives(node)
                    .into_iter()
                    .flatten()
                    .flat_map(schema::types),
            )
            .any(|kind| kind == "null");
        self.known.insert(
            site.key(node),
            if is_nullable {
                recursive.nullable()
            } else {
                recursive
            },
        );
        let position = self.declarations.len();
        let shape = shape(self, &name);
        self.declarations.insert(
            position,
            Declaration {
                name: name.clone(),
                doc: description(node),
                shape,
            },
        );
        Type::Named(name)
    }
}

fn variant_words(kind: &Type) -> &str {
    match kind {
        Type::Any | Type::Nullable(_) => "other",
        Type::Boolean => "flag",
        Type::Integer => "integer",
        Type::Number => "number",
        Type::String => "text",
        Type::Array(_) => "list",
        Type::Map(_) => "map",
        Type::Named(name) | Type::Recursive(name) => name,
    }
}
