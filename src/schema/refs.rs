//! Follows `$ref`s and unions. Every function here terminates, even on a recursive schema.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::{list, text, types, walk};

/// The most `$ref`s and combinators that may apply to one value in a chain.
pub const LONGEST_CHAIN: usize = 64;
const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

/// What a `$ref` names within `root`, by JSON Pointer or anchor. Nothing is ever fetched.
pub fn resolve<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    let own_id = root.get("$id").and_then(Value::as_str).unwrap_or_default();
    let fragment = reference
        .strip_prefix(own_id)
        .unwrap_or(reference)
        .strip_prefix('#')?;
    let fragment = percent_encoding::percent_decode_str(fragment)
        .decode_utf8()
        .ok()?;
    if fragment.is_empty() || fragment.starts_with('/') {
        return root.pointer(&fragment);
    }
    let mut anchored = None;
    walk(root, &mut |_, schema| {
        if schema["$anchor"] == *fragment || schema["$id"] == reference {
            anchored = Some(schema);
        }
    });
    anchored
}

fn target<'a>(root: &'a Value, node: &Value) -> Option<&'a Value> {
    resolve(root, text(node, "$ref")?)
}

/// A schema and all that applies with it through `$ref` and `allOf`.
pub fn object_parts<'a>(node: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    closure(root, node, &["allOf"])
}

/// A schema and all that may apply with it, through `$ref` and any combinator.
pub fn reachable<'a>(root: &'a Value, node: &'a Value) -> Vec<&'a Value> {
    closure(root, node, &COMBINATORS)
}

fn closure<'a>(root: &'a Value, node: &'a Value, keywords: &[&str]) -> Vec<&'a Value> {
    let (mut found, mut next) = (vec![node], 0);
    let mut seen = HashSet::from_iter([std::ptr::from_ref(node)]);
    while let Some(&part) = found.get(next) {
        let listed = keywords.iter().flat_map(|keyword| list(part, keyword));
        let inner = target(root, part).into_iter().chain(listed);
        found.extend(inner.filter(|inner| seen.insert(std::ptr::from_ref(*inner))));
        next += 1;
    }
    found
}

/// The schema that holds a value's constraints: behind references, and behind a union whose only
/// other alternative is `null`.
pub fn unwrap<'a>(root: &'a Value, node: &'a Value) -> &'a Value {
    let inner = |node: &&'a Value| {
        let arms = COMBINATORS.iter().flat_map(|keyword| list(node, keyword));
        let mut arms = arms.filter(|arm| arm["type"] != "null");
        target(root, node).or_else(|| {
            let only = arms.next().filter(|_| node.get("type").is_none());
            only.filter(|_| arms.next().is_none())
        })
    };
    let chain = std::iter::successors(Some(node), inner);
    chain.take(LONGEST_CHAIN).last().unwrap_or(node)
}

/// The types that a schema names, through references and combinators. `None` is every type.
pub fn accepted_types<'a>(root: &'a Value, node: &'a Value) -> Option<Vec<&'a str>> {
    if node.get("type").is_some() {
        return Some(types(node).collect());
    }
    let parts = reachable(root, node);
    let names: Vec<&str> = parts.iter().flat_map(|part| types(part)).collect();
    let has_open_arm = parts.iter().any(|part| {
        let mut arms = alternatives(part).into_iter().flatten();
        part.get("type").is_none()
            && arms.any(|arm| {
                unwrap(root, arm)
                    .as_object()
                    .is_none_or(|map| map.is_empty())
            })
    });
    (!names.is_empty() && !has_open_arm).then_some(names)
}

/// The forms that a value may take, one for each way through the unions. A form is the schemas that
/// all apply to it. Past [`LONGEST_CHAIN`] unions, the rest are not opened.
pub fn forms<'a>(root: &'a Value, node: &'a Value) -> Vec<Vec<&'a Value>> {
    // Each form, with how many of its parts have had their unions opened.
    let mut pending = vec![(object_parts(node, root), 0)];
    let (mut done, mut opened) = (Vec::new(), 0);
    while let Some((parts, next)) = pending.pop() {
        let mut unions = parts.iter().enumerate().skip(next);
        match unions.find_map(|(at, part)| Some((at, alternatives(part)?))) {
            Some((at, arms)) if opened < LONGEST_CHAIN => {
                opened += 1;
                let with = |arm| ([parts.clone(), object_parts(arm, root)].concat(), at + 1);
                pending.extend(arms.iter().rev().map(with));
            }
            _ => done.push(parts),
        }
    }
    done
}

/// The closed list of values that a schema allows, if it has one.
pub fn allowed_values(node: &Value) -> Option<Vec<&Value>> {
    let listed = node["enum"]
        .as_array()
        .map(|values| values.iter().collect());
    listed
        .or_else(|| node.get("const").map(|value| vec![value]))
        .or_else(|| {
            let lists = alternatives(node)?.iter().map(|form| {
                if form["type"] == "null" {
                    Some(vec![&Value::Null])
                } else {
                    allowed_values(form)
                }
            });
            Some(lists.collect::<Option<Vec<_>>>()?.concat())
        })
}

pub fn alternatives(node: &Value) -> Option<&[Value]> {
    node.get("anyOf")
        .or(node.get("oneOf"))?
        .as_array()
        .map(Vec::as_slice)
}

/// A fault over which a validator would never finish, with the schema whose `$ref` is to blame.
pub enum Endless<'a> {
    Loop(&'a Value),
    /// The start of a chain that is longer than [`LONGEST_CHAIN`].
    TooLong(&'a Value),
}

/// The references that come back to themselves without moving into the value. Recursion through
/// `properties` or `items` is sound.
pub fn endless_references(root: &Value) -> Vec<Endless<'_>> {
    let (mut chains, mut found) = (Chains::default(), Vec::new());
    walk(root, &mut |_, node| {
        if node.get("$ref").is_some() {
            found.extend(chains.length(root, node, [node, node], 0).err());
        }
    });
    found
}

#[derive(Default)]
struct Chains {
    /// The longest chain from each schema, or `None` while it is being followed.
    lengths: HashMap<*const Value, Option<usize>>,
}

impl Chains {
    fn length<'a>(
        &mut self,
        root: &'a Value,
        node: &'a Value,
        [start, referrer]: [&'a Value; 2],
        depth: usize,
    ) -> Result<usize, Endless<'a>> {
        let key = std::ptr::from_ref(node);
        match self.lengths.get(&key).copied() {
            Some(None) => return Err(Endless::Loop(referrer)),
            known if depth + known.flatten().unwrap_or(0) > LONGEST_CHAIN => {
                return Err(Endless::TooLong(start));
            }
            Some(Some(length)) => return Ok(length),
            None => self.lengths.insert(key, None),
        };
        let target = target(root, node);
        let steps = target.map(|target| (target, node)).into_iter();
        let mut steps = steps.chain(applied_in_place(node).map(|inner| (inner, referrer)));
        let longest = steps.try_fold(0, |longest: usize, (next, referrer)| {
            Ok(longest.max(self.length(root, next, [start, referrer], depth + 1)? + 1))
        });
        // A faulty chain counts as none from here on, so that it is reported once.
        let length = longest.as_ref().map_or(0, |length| *length);
        self.lengths.insert(key, Some(length));
        longest
    }
}

fn applied_in_place(node: &Value) -> impl Iterator<Item = &Value> {
    let listed = COMBINATORS.map(|keyword| list(node, keyword));
    let single = ["not", "if", "then", "else"].map(|keyword| node.get(keyword));
    let named = ["dependentSchemas", "dependencies"].map(|key| node.get(key)?.as_object());
    let named = named.into_iter().flatten().flat_map(|map| map.values());
    let listed = listed.into_iter().flatten();
    listed.chain(single.into_iter().flatten()).chain(named)
}
