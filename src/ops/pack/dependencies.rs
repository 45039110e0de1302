//! The user's own npm dependencies, which the build leaves outside its bundle.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value};

use super::archive::Files;
use super::contents;
use crate::diagnostic::{Diagnostic, Result};
use crate::document::Document;
use crate::files::forward_slashes;
use crate::project::Project;

const LOCAL: [&str; 8] = [
    "file:",
    "git+file:",
    "link:",
    "workspace:",
    ".",
    "/",
    "~/",
    "portal:",
];

#[derive(Default)]
pub struct Dependencies {
    /// For the npm package, which installs them where it runs: the versions that are in use here.
    pub versions: Map<String, Value>,
    /// For the bundle, which installs nothing: they and all that they need, as installed here.
    pub files: Files,
    pub is_native: bool,
}

impl Dependencies {
    pub fn gather(project: &Project, package: &Document) -> Result<Self> {
        let mut found = Self::default();
        let mut pending = Vec::new();
        let listed = package
            .root()
            .get("dependencies")
            .into_iter()
            .flat_map(|it| it.entries());
        for (name, node) in listed {
            if (project.settings.managed).contains_key(&format!("dependencies/{name}")) {
                continue;
            }
            let wanted = node.value().as_str().unwrap_or_default();
            let folder = format!("node_modules/{name}");
            if LOCAL.iter().any(|start| wanted.starts_with(start))
                || project.folder.join(&folder).is_symlink()
            {
                let help = "publish it, or list it under `devDependencies`, from where the build bundles its code";
                let fault =
                    Diagnostic::error(format!("the dependency {name} exists only on this machine"));
                return Err(fault.at(node.location()).help(help).into());
            }
            // An alias or a URL stays as it is.
            let version = match wanted.contains([':', '/']) {
                true => wanted.into(),
                false => read_package(&project.folder, &folder)?.value()["version"].clone(),
            };
            found.versions.insert(name.to_owned(), version);
            pending.push(folder);
        }
        let mut seen = BTreeSet::new();
        while let Some(folder) = pending.pop() {
            if seen.insert(folder.clone()) {
                pending.extend(found.add(&project.folder, &folder)?);
            }
        }
        Ok(found)
    }

    /// Adds one installed package, and gives the folders of those that it needs.
    fn add(&mut self, project: &Path, folder: &str) -> Result<Vec<String>> {
        for path in contents::paths_below(&project.join(folder), is_needed_to_run)? {
            self.is_native |= path.ends_with(".node");
            let path = format!("{folder}/{path}");
            let file = contents::read(&project.join(&path))?;
            self.files.insert(path, file);
        }
        let package = read_package(project, folder)?;
        let package = package.value();
        self.is_native |= package.get("os").or(package.get("cpu")).is_some();
        let names = ["dependencies", "optionalDependencies", "peerDependencies"]
            .iter()
            .filter_map(|key| package[key].as_object())
            .flat_map(Map::keys);
        // As Node.js looks for them. One that is not installed is optional, or for another platform.
        let resolve = |name: &String| {
            let mut places =
                (Path::new(folder).ancestors()).map(|above| above.join("node_modules").join(name));
            places.find(|place| project.join(place).is_dir())
        };
        Ok(names
            .filter_map(resolve)
            .map(|place| forward_slashes(&place))
            .collect())
    }
}

fn read_package(project: &Path, folder: &str) -> Result<Document> {
    Document::read(&project.join(folder).join("package.json"))
}

/// False for nested packages, and for what node-gyp leaves beside an addon that it compiled.
fn is_needed_to_run(path: &str) -> bool {
    let leftovers = [
        ".mk",
        "Makefile",
        ".gypi",
        "/.deps",
        "/obj",
        "/obj.target",
        ".a",
        ".pdb",
        "/node_gyp_bins",
    ];
    path != "node_modules"
        && !(path.starts_with("build/") && leftovers.iter().any(|end| path.ends_with(end)))
}
