//! A running server's tool list as a spec.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::api::text_at;
use super::{Imported, server_name};
use crate::diagnostic::{Diagnostic, Result};
use crate::spec::check_server_name;

/// What the protocol defines. Any other key is left out: in a spec, `command` would run a program.
const TOOL_KEYS: [&str; 8] = [
    "name",
    "title",
    "description",
    "inputSchema",
    "outputSchema",
    "annotations",
    "icons",
    "_meta",
];

/// `greeting` is the server's reply to `initialize`, and `own_name` what it is known by.
pub fn from_server(
    name: Option<&str>,
    own_name: &str,
    greeting: &Value,
    mut tools: Vec<Value>,
) -> Result<Imported> {
    // A package's scope, as in `@acme/notes`, is no part of the name.
    let own_name = own_name.rsplit('/').next().unwrap_or_default();
    let name = name.or(check_server_name(own_name).is_ok().then_some(own_name));
    let mut spec = Map::from_iter([("name".into(), server_name(name, own_name)?.into())]);
    let info = &greeting["serverInfo"];
    for (owner, key) in [
        (info, "title"),
        (info, "version"),
        (info, "description"),
        (greeting, "instructions"),
    ] {
        spec.extend(text_at(owner, key).map(|text| (key.into(), text.into())));
    }

    let mut foreign = BTreeSet::new();
    let mut tokens = 0;
    for tool in tools.iter_mut().filter_map(Value::as_object_mut) {
        // `execution` advertises tasks, which generated servers do not offer.
        tool.retain(|key, value| !value.is_null() && key != "execution");
        tool.retain(|key, _| {
            let is_known = TOOL_KEYS.contains(&key.as_str());
            foreign.extend((!is_known).then(|| key.clone()));
            is_known
        });
        tokens += super::tokens(tool);
    }
    spec.insert("tools".into(), tools.into());

    let foreign = foreign
        .iter()
        .map(|key| format!("`{key}` is not a field of an MCP tool, and is left out"));
    let offered = ["resources", "prompts"]
        .into_iter()
        .filter(|kind| greeting["capabilities"][kind].is_object());
    let offered = offered.map(|kind| format!("the server also offers {kind}, which are not saved"));
    Ok(Imported {
        spec: spec.into(),
        tokens,
        warnings: foreign.chain(offered).map(Diagnostic::warning).collect(),
        ..Imported::default()
    })
}
