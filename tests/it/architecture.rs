//! Holds the source to the layers of docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

use crate::project::{files_below, in_repository};

/// A module's path below the crate, such as `["hosts", "edit"]`.
type Module = Vec<String>;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// The top-level modules of each layer, from the manual's diagram.
fn layers() -> Vec<Vec<String>> {
    let page = fs::read_to_string(in_repository("docs/architecture.md")).unwrap();
    let diagram = page.split("```").nth(1).unwrap().lines().skip(1);
    diagram
        .map(|row| row.split_whitespace().skip(1).map(str::to_owned).collect())
        .collect()
}

/// Each file's code, without comments, string literals and unit tests.
fn sources() -> BTreeMap<Module, String> {
    let root = in_repository("src");
    let noise = Regex::new(r##"//.*|'\\?"'|r#"(?s:.*?)"#|\br"[^"]*"|"(?s:[^"\\]|\\.)*""##).unwrap();
    let mut files = files_below(Path::new(&root));
    files.retain(|it| {
        it.extension().is_some_and(|it| it == "rs")
            && !it.ends_with("tests.rs")
            && !it.ends_with("main.rs")
    });
    let source = |file: &Path| {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let names = path.iter().map(|name| name.to_str().unwrap().to_owned());
        let text = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        (
            names
                .filter(|name| name != "mod" && name != "lib")
                .collect(),
            noise.replace_all(code, "").into_owned(),
        )
    };
    files.iter().map(|file| source(file)).collect()
}

/// The paths in a `use` tree: `a::{b, c::d}` has `a::b` and `a::c::d`.
fn paths_in(tree: &str) -> Vec<Module> {
    let (mut paths, mut prefixes, mut path) = (Vec::new(), Vec::<Module>::new(), Vec::new());
    for piece in tree.split_inclusive(['{', '}', ',', ';']) {
        let names = piece
            .trim_end_matches(['{', '}', ',', ';'])
            .split(" as ")
            .next()
            .unwrap();
        path.extend(
            names
                .split("::")
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(str::to_owned),
        );
        if piece.ends_with('{') {
            prefixes.push(path.clone());
            continue;
        }
        paths.extend((!names.trim().is_empty()).then(|| path.clone()));
        if piece.ends_with('}') {
            prefixes.pop();
        }
        path = prefixes.last().cloned().unwrap_or_default();
    }
    paths
}

/// Which file imports which. A name that a parent re-exports counts as the file that defines it.
fn imports() -> Graph {
    let sources = sources();
    let mention = Regex::new(r"\buse ([^;]+)|\b((?:crate|super)(?:::\w+)+)").unwrap();
    let paths = |code| {
        (mention.captures_iter(code))
            .flat_map(|it| paths_in(it.extract::<1>().1[0]))
            .collect()
    };
    let paths: BTreeMap<&Module, Vec<Module>> = sources
        .iter()
        .map(|(module, code)| (module, paths(code.as_str())))
        .collect();
    let targets = |from: &Module| {
        paths[from]
            .iter()
            .map(|path| resolve(&paths, from, path))
            .filter(|to| to != from && !to.is_empty())
            .collect()
    };
    sources
        .keys()
        .map(|module| (module.clone(), targets(module)))
        .collect()
}

fn resolve(paths: &BTreeMap<&Module, Vec<Module>>, from: &Module, path: &[String]) -> Module {
    let mut at = from.clone();
    for name in path {
        let child = [&at[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            _ if paths.contains_key(&child) => at = child,
            _ if at == *from => break,
            _ => {
                let exported = paths[&at].iter().find(|it| it.last() == Some(name));
                return exported.map_or(at.clone(), |path| resolve(paths, &at, path));
            }
        }
    }
    at
}

/// Each edge that lies on a circle.
fn circles(graph: &Graph) -> Vec<String> {
    let reaches = |from: &Module, goal: &Module| {
        let (mut seen, mut queue) = (BTreeSet::new(), vec![from]);
        while let Some(next) = queue.pop() {
            queue.extend(graph[next].iter().filter(|&it| seen.insert(it)));
        }
        seen.contains(goal)
    };
    let edges = graph
        .iter()
        .flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)));
    edges
        .filter(|(from, to)| reaches(to, from))
        .map(|(from, to)| arrow(from, to))
        .collect()
}

fn arrow(from: &Module, to: &Module) -> String {
    format!("{} -> {}", from.join("::"), to.join("::"))
}

#[test]
fn a_module_imports_only_from_its_own_layer_and_those_above() {
    let (layers, mut imports) = (layers(), imports());
    imports.remove(&Vec::new());
    let layer = |module: &Module| {
        let found = layers.iter().position(|row| row.contains(&module[0]));
        found.unwrap_or_else(|| panic!("docs/architecture.md lacks `{}`", module[0]))
    };
    let edges = imports
        .iter()
        .flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)));
    assert!(edges.clone().count() > 500);
    let wrong = edges.filter(|(from, to)| layer(from) < layer(to));
    assert_eq!(
        Vec::from_iter(wrong.map(|(from, to)| arrow(from, to))),
        [""; 0]
    );
}

#[test]
fn no_files_import_each_other_in_a_circle_apart_from_parents_and_children() {
    let mut graph = imports();
    for (from, targets) in &mut graph {
        targets.retain(|to| !to.starts_with(from) && !from.starts_with(to));
    }
    assert_eq!(circles(&graph), [""; 0]);
}

#[test]
fn no_top_level_modules_import_each_other_in_a_circle() {
    let mut graph = Graph::new();
    for (from, targets) in imports().iter().filter(|(from, _)| !from.is_empty()) {
        let others = targets.iter().filter(|to| to[0] != from[0]);
        graph
            .entry(from[..1].into())
            .or_default()
            .extend(others.map(|to| to[..1].into()));
    }
    assert_eq!(circles(&graph), [""; 0]);
}

#[test]
fn only_the_command_line_prints_or_prompts() {
    let terminal =
        Regex::new(r"\be?print(ln)?!|\binquire::|\b(io|anstream)::(stdout|stderr)\(").unwrap();
    for (module, code) in sources()
        .iter()
        .filter(|(it, _)| it.first().is_some_and(|top| top != "cli"))
    {
        assert!(!terminal.is_match(code), "{module:?}");
        assert!(module[0] != "ops" || !code.contains("clap"), "{module:?}");
    }
}
