//! Lays the user's edits over what was imported. Maps merge by key, and the spec wins.

use indexmap::IndexMap;
use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::document::{Content, Node, Part};
use crate::import::argument::Input;
use crate::spec::Reader;

type Entries<'a> = IndexMap<String, Part<'a>>;

/// Settings of the spec's own `http` that replace what the document says of single operations too.
pub const OVERRIDING: [&str; 2] = ["baseUrl", "auth"];

/// Merges one key of the spec or of a tool.
pub fn key<'a>(reader: &mut Reader, base: &mut Entries<'a>, key: &str, edit: Node<'a>) {
    let is_data = matches!(key, "default" | "const");
    if edit.value().is_null() && !is_data && base.shift_remove(key).is_some() {
        return;
    }
    // Two ways to sign in do not add up to one.
    let merges = !is_data && key != "auth";
    let Some(inner) = base
        .get_mut(key)
        .filter(|_| merges)
        .and_then(|it| open(it, edit))
    else {
        return drop(base.insert(key.to_owned(), Part::written(edit)));
    };
    for (name, child) in edit.entries() {
        match key {
            "headers" => inner.retain(|own, _| own == name || !own.eq_ignore_ascii_case(name)),
            "env" if child.value().is_null() && inner.contains_key(name) => continue,
            "properties" if !inner.contains_key(name) => {
                let known = inner.keys().map(String::as_str);
                reader.report(no_such("the object has no field", name, child, known));
            }
            _ => {}
        }
        match inner.get_mut(name) {
            // These keys are names, and may be the same words as keywords.
            Some(named)
                if matches!(key, "env" | "properties" | "$defs") && child.value().is_object() =>
            {
                map(reader, named, child)
            }
            _ => self::key(reader, inner, name, child),
        }
    }
}

/// Merges a tool's `parameters`. The hidden ones have gone already. `had` tells which
/// parameters the tool had at the last `sync`.
pub fn parameters<'a>(
    reader: &mut Reader,
    tool: &mut Entries<'a>,
    edits: Node<'a>,
    inputs: &[Input],
    had: impl Fn(&str) -> bool,
) {
    if !edits.value().is_object() {
        return reader.mismatch(edits, "a map");
    }
    let mut parameters = tool.get_mut("parameters").and_then(|it| open(it, edits));
    for (name, edit) in edits.entries() {
        let Some(input) = inputs.iter().find(|input| input.name == name) else {
            let known = inputs.iter().map(|input| input.name.as_str());
            // The lock does not have the parameters that the spec hides.
            let known = known.filter(|other| edits.get(other).is_none());
            let known = successors(name, known, &had);
            reader.report(no_such("the operation has no parameter", name, edit, known));
            continue;
        };
        let schema = parameters.as_mut().and_then(|all| all.get_mut(name));
        match (edit.value(), schema) {
            (Value::Bool(false), _) if input.is_kept => reader.error(
                edit,
                format!("the API requires `{name}`, so it cannot be left out"),
                format!("give it a value instead, as in `fixed: {{ {name}: ... }}`"),
            ),
            (Value::Bool(false), _) => {}
            (Value::Object(_), Some(schema)) => parameter(reader, schema, edit),
            _ => reader.error(
                edit,
                "an edit to a parameter is a map, or `false` to hide it",
                "write it as in `{ description: ... }`",
            ),
        }
    }
}

/// `required` and `optional` say the same, and the first may also list an object's own fields.
fn parameter<'a>(reader: &mut Reader, schema: &mut Part<'a>, edit: Node<'a>) {
    let Some(keywords) = open(schema, edit) else {
        return;
    };
    let flag = |part: &Part| match &part.content {
        Content::Scalar(Value::Bool(flag), _) => Some(*flag),
        _ => None,
    };
    // Only the key that can stand beside a list is kept.
    let mut is_optional = None;
    if let Some(required) = keywords.get("required").and_then(flag) {
        keywords.shift_remove("required");
        is_optional = Some((!required, edit));
    }
    for (keyword, value) in edit.entries() {
        match (keyword, value.value()) {
            ("required", Value::Bool(required)) => is_optional = Some((!required, value)),
            ("optional", Value::Bool(optional)) => is_optional = Some((*optional, value)),
            _ => key(reader, keywords, keyword, value),
        }
    }
    if let Some((is_optional, at)) = is_optional {
        keywords.insert("optional".into(), Part::derived(is_optional.into(), at));
    }
}

fn map<'a>(reader: &mut Reader, base: &mut Part<'a>, edit: Node<'a>) {
    match open(base, edit) {
        Some(entries) => edit
            .entries()
            .for_each(|(name, child)| key(reader, entries, name, child)),
        None => *base = Part::written(edit),
    }
}

/// The entries of `base`, if it and the `edit` are both maps. It is then shown at the edit.
fn open<'p, 'a>(base: &'p mut Part<'a>, edit: Node<'a>) -> Option<&'p mut Entries<'a>> {
    if !edit.value().is_object() || base.entries().is_none() {
        return None;
    }
    base.move_to(edit);
    base.entries()
}

fn no_such<'k>(
    what: &str,
    name: &str,
    at: Node,
    known: impl Iterator<Item = &'k str>,
) -> Diagnostic {
    let fault = Diagnostic::error(format!("{what} `{name}`")).at(at.key_location());
    fault.help(nearest(name, known))
}

/// What `name` may mean. If it has left the API, that is none of the names that stood beside it.
pub fn successors<'k>(
    name: &str,
    known: impl Iterator<Item = &'k str>,
    had: impl Fn(&str) -> bool,
) -> impl Iterator<Item = &'k str> {
    let has_left = had(name);
    known.filter(move |other| !(has_left && had(other)))
}

/// Help for an edit that matches nothing. A renamed thing may be far from its old name, so the
/// nearest is named however far it is.
pub fn nearest<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> String {
    let name = name.to_lowercase();
    let likeness = |other: &&str| {
        let other = other.to_lowercase();
        strsim::sorensen_dice(&name, &other) + strsim::normalized_damerau_levenshtein(&name, &other)
    };
    let scored = known.map(|other| (likeness(&other), other));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, near)) => {
            format!("remove this edit if that has left the API. Or did you mean `{near}`?")
        }
        None => "remove this edit".to_owned(),
    }
}

/// True if a text in `part` holds `placeholder`.
pub fn mentions(part: &Part, placeholder: &str) -> bool {
    match &part.content {
        Content::Scalar(value, _) => value.as_str().is_some_and(|it| it.contains(placeholder)),
        Content::List(items) => items.iter().any(|item| mentions(item, placeholder)),
        Content::Map(entries) => entries.values().any(|entry| mentions(entry, placeholder)),
    }
}
