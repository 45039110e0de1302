//! Updates a project's entry without losing what the user has changed in it.

use std::path::Path;

use serde_json::{Map, Value};

use super::build::STDIO_FLAG;
use crate::diagnostic::{Diagnostic, Result};
use crate::document::pointer_keys;
use crate::hosts::{Entry, Field, ToolList, secrets};
use crate::secrets::setting;
use crate::spec::Spec;

/// What must not go from a user's own config into a shared one.
pub struct Private {
    /// The entry as it was.
    pub entry: Entry,
    /// The fields that were taken out, such as `alwaysAllow` or `env.TOKEN`.
    pub fields: Vec<String>,
    /// The variables among them, with their values.
    pub variables: Vec<(String, String)>,
}

/// A three-way merge: bob-mcp once wrote `written`, and would now write `fresh`. `artifact` is the
/// word of the entry that names the built server, if that is known.
pub fn update(entry: &mut Entry, written: &Entry, fresh: &Entry, artifact: Option<&str>) {
    if entry.url().is_some() != fresh.url().is_some() {
        let launch_keys: Vec<_> = entry.host.launch_keys().collect();
        entry
            .fields
            .retain(|key, _| !launch_keys.contains(&key.as_str()));
        entry.fields.extend(fresh.fields.clone());
        return;
    }
    if let Some(url) = fresh.url() {
        entry.set(entry.host.url_keys[0], url.into());
    } else {
        let words = update_words(&entry.words(), &written.words(), &fresh.words(), artifact);
        if words != entry.words() {
            entry.set_words(&words);
        }
    }
    update_fields(
        &mut entry.fields,
        &without_words(written),
        &without_words(fresh),
    );
}

/// Adds to an entry whatever another one has that it lacks. What either switches off stays off.
pub fn absorb(entry: &mut Entry, other: &Entry) {
    update_fields(&mut entry.fields, &Map::new(), &without_words(other));
    entry.inherit_rules(other);
    if let Some((key, off)) = entry.host.switch.filter(|_| other.is_disabled()) {
        entry.set(key, off.into());
    }
}

fn without_words(entry: &Entry) -> Map<String, Value> {
    let mut fields = entry.fields.clone();
    fields.retain(|key, _| key != "command" && key != "args");
    fields
}

fn update_fields(
    current: &mut Map<String, Value>,
    written: &Map<String, Value>,
    fresh: &Map<String, Value>,
) {
    for key in fresh
        .keys()
        .chain(written.keys().filter(|key| !fresh.contains_key(*key)))
    {
        let (old, new) = (written.get(key), fresh.get(key));
        match (current.get_mut(key), new) {
            (Some(value), None) if Some(&*value) == old => drop(current.shift_remove(key)),
            (Some(value), Some(new)) if Some(&*value) == old => *value = new.clone(),
            (Some(Value::Object(fields)), _) => {
                let [old, new] =
                    [old, new].map(|it| it.and_then(Value::as_object).cloned().unwrap_or_default());
                update_fields(fields, &old, &new);
            }
            (Some(Value::Array(items)), _) => {
                let [old, mut new] =
                    [old, new].map(|it| it.and_then(Value::as_array).cloned().unwrap_or_default());
                items.retain(|item| new.contains(item) || !old.contains(item));
                new.retain(|item| !items.contains(item));
                items.append(&mut new);
            }
            (None, Some(new)) => drop(current.insert(key.clone(), new.clone())),
            _ => {}
        }
    }
}

/// The paths that bob-mcp wrote are brought up to date inside whatever the user wrapped them in.
fn update_words(
    current: &[&str],
    written: &[&str],
    fresh: &[&str],
    artifact: Option<&str>,
) -> Vec<String> {
    let ((old_node, old), (node, new)) = (node_and_artifact(written), node_and_artifact(fresh));
    let is_as_written = current.iter().any(|word| word.contains(old));
    let old = artifact.filter(|_| !is_as_written).unwrap_or(old);
    if old.ends_with(".js") != new.ends_with(".js") {
        // The project has changed its language.
        return fresh.iter().map(|&word| word.to_owned()).collect();
    }
    let is_old_node = |word: &str| {
        let path = Path::new(word);
        Some(word) == old_node
            || path.is_absolute() && path.with_extension("").ends_with("node") && !path.exists()
    };
    let flag = fresh.contains(&STDIO_FLAG).then_some(STDIO_FLAG);
    let mut words = Vec::new();
    for (index, &word) in current.iter().enumerate() {
        match node {
            Some(node) if is_old_node(word) => words.push(node.to_owned()),
            None if word == old => words.extend([new].into_iter().chain(flag).map(str::to_owned)),
            None if word == STDIO_FLAG && current[..index].contains(&old) => {}
            _ => words.push(word.replace(old, new)),
        }
    }
    words
}

fn node_and_artifact<'a>(words: &[&'a str]) -> (Option<&'a str>, &'a str) {
    match *words {
        [node, script] if script != STDIO_FLAG => (Some(node), script),
        _ => (None, words.first().copied().unwrap_or_default()),
    }
}

/// Takes the approvals and the secrets out of an entry. `None` if it has neither.
pub fn take_private(entry: &mut Entry, spec: &Spec) -> Result<Option<Private>> {
    let (host, original) = (entry.host, entry.clone());
    let mut pointers: Vec<String> = (host.all_approval_keys())
        .filter(|key| original.fields.contains_key(*key))
        .filter(|&key| {
            Some(key) != host.approved_tools_key || !original.tools(ToolList::Approved).is_empty()
        })
        .map(|key| format!("/{key}"))
        .collect();
    let literals = secrets::literals(&original);
    let mut variables = Vec::new();
    for found in original.texts() {
        let literal = literals.iter().find(|it| it.pointer == found.pointer);
        let is_value = matches!(found.field, Field::Env | Field::Header);
        let is_declared = spec.env.iter().any(|it| it.secret && it.name == found.name);
        let is_random =
            setting::random_words(found.text).next().is_some() && !setting::is_path(found.text);
        let is_written_out = is_value && host.notation.parse(found.text).is_literal();
        match literal {
            Some(literal) if !is_value && found.field != Field::Other => {
                let message =
                    "the entry's command holds a credential, and the project's config is shared";
                return Err(Diagnostic::error(message).help(&literal.advice).into());
            }
            None if !(is_written_out && (is_declared || is_random)) => continue,
            _ if found.field == Field::Env => {
                variables.push((found.name.to_owned(), found.text.to_owned()))
            }
            _ => {}
        }
        pointers.push(found.pointer);
    }

    let mut value = Value::Object(std::mem::take(&mut entry.fields));
    pointers
        .iter()
        .rev()
        .for_each(|pointer| remove(&mut value, pointer));
    *entry = Entry::new(host, &value);
    let fields: Vec<_> = pointers
        .iter()
        .map(|it| Vec::from_iter(pointer_keys(it)).join("."))
        .collect();
    Ok((!fields.is_empty()).then_some(Private {
        entry: original,
        fields,
        variables,
    }))
}

/// Also removes an object that this leaves empty.
fn remove(root: &mut Value, pointer: &str) {
    let (Some((parent, _)), Some(key)) = (pointer.rsplit_once('/'), pointer_keys(pointer).last())
    else {
        return;
    };
    match root.pointer_mut(parent) {
        Some(Value::Object(fields)) if fields.len() > 1 || !fields.contains_key(&*key) => {
            drop(fields.shift_remove(&*key))
        }
        _ => remove(root, parent),
    }
}
