//! The shipped lock files: one for each language, which serves every mix of features.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{File, Language, Owner, templates};

/// The package that the shipped lock files were made for.
const PLACEHOLDER: &str = "mcp-lock";
/// How the runtime stands in `Cargo.lock`, up to the part of its version that tells copies apart.
const RUNTIME_ENTRY: &str = "name = \"bob-mcp-runtime\"\nversion = \"0.1.0";
const NPM_TABLES: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

/// Cargo locks every optional dependency, and builds only those that the features need.
pub fn cargo(package: &str, runtime_id: &str) -> File {
    // Cargo sorts packages by name, and every name with the `mcp-` prefix sorts into the same place.
    let text = templates::text("rust/Cargo.lock")
        .replace(&format!("\"{PLACEHOLDER}\""), &format!("\"{package}\""))
        .replace(RUNTIME_ENTRY, &format!("{RUNTIME_ENTRY}+{runtime_id}"));
    File::new("Cargo.lock", text, Owner::Lock)
}

/// npm installs all that a lock file lists, so it lists only what `package` leads to.
pub fn npm(package: &Value) -> File {
    let mut lock: Value = templates::text("typescript/package-lock.json")
        .parse()
        .unwrap_or_default();
    lock["name"] = package["name"].clone();
    let root = &mut lock["packages"][""];
    root["name"] = package["name"].clone();
    for table in NPM_TABLES {
        if let Some(Value::Object(wanted)) = root.get_mut(table) {
            wanted.retain(|name, _| package[table].get(name).is_some());
        }
    }
    let (mut reached, mut pending) = (BTreeSet::new(), vec![String::new()]);
    while let Some(path) = pending.pop() {
        let tables = NPM_TABLES
            .iter()
            .filter_map(|table| lock["packages"][&path][table].as_object());
        if reached.insert(path.clone()) {
            pending.extend(
                tables
                    .flatten()
                    .map(|(name, _)| format!("node_modules/{name}")),
            );
        }
    }
    if let Some(packages) = lock["packages"].as_object_mut() {
        packages.retain(|path, _| reached.contains(path));
    }
    File::new("package-lock.json", format!("{lock:#}\n"), Owner::Lock)
}

/// True for a lock file that holds nothing of the user's.
pub fn is_shipped(language: Language, package: &str, content: &str) -> bool {
    let shipped = match language {
        Language::Rust => {
            let id = content
                .split_once(RUNTIME_ENTRY)
                .and_then(|(_, rest)| rest.strip_prefix('+')?.split('"').next());
            cargo(package, id.unwrap_or_default())
        }
        Language::Typescript => npm(&content.parse::<Value>().unwrap_or_default()["packages"][""]),
    };
    shipped.content == content
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_npm_lock_file_is_flat_as_pruning_needs() {
        let text = templates::text("typescript/package-lock.json");
        assert!(!text.contains("/node_modules/"));
    }
}
