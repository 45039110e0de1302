//! `pack`. Each package is used after its project has been deleted.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::files_below;
use crate::support::{Run, Sandbox};

const SPEC: &str = r#"
title: Depot
version: 1.2.3
discovery: search
description: >-
  Looks after a depot, and says so at such a length that the registry, which allows a description
  of one hundred characters, would refuse it.
env:
  TOKEN: { secret: true, description: Key to the depot. }
  TOWN: { default: Oslo }
  NOTE: { required: false }
tools:
  - name: where
    description: Names the town of the depot.
    command: { run: [node, scripts/where.mjs, "${TOWN}", "${NOTE}"], env: { TOKEN: "${TOKEN}" } }
    tests: [{ expect: { contains: in Oslo } }]
"#;
const SECRET: &str = "hunter-2-secret";

fn depot(sandbox: &Sandbox, language: super::Language) {
    super::create(
        sandbox,
        language,
        SPEC,
        &["--env", &format!("TOKEN={SECRET}")],
    );
    sandbox.write(
        "s/scripts/where.mjs",
        "console.log('in', ...process.argv.slice(2))",
    );
}

fn starter(sandbox: &Sandbox) {
    sandbox
        .run(&["new", "s", "--dir", ".", "--no-build"])
        .status(0);
}

fn json_file(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(path)).unwrap()
}

fn edit_package(sandbox: &Sandbox, edit: impl FnOnce(&mut Value)) {
    let mut package = json_file(sandbox, "s/package.json");
    edit(&mut package);
    sandbox.write("s/package.json", package.to_string());
}

fn pack(sandbox: &Sandbox) -> Run {
    sandbox.run(&["pack", "s", "-o", "out", "--format", "json"])
}

fn pack_and_delete(sandbox: &Sandbox) -> Value {
    let packed = pack(sandbox).status(0).json();
    fs::remove_dir_all(sandbox.work.join("s")).unwrap();
    packed
}

/// Registers the tarball as `shared`, the way that `pack` suggests.
fn add_tarball(sandbox: &Sandbox, packed: &Value, env: &[&str]) {
    let mut add = sandbox.command(&["add", "shared", "--force"]);
    // npx starts with a client's bare environment, and needs this machine's npm settings.
    let settings = sandbox.program("npm");
    for (name, value) in settings
        .get_envs()
        .filter(|(name, _)| name.to_string_lossy().starts_with("npm_"))
    {
        add.arg("--env")
            .arg(format!("{}={}", name.display(), value.unwrap().display()));
    }
    let npx = [
        "--",
        "npx",
        "--yes",
        "--prefer-offline",
        "--package",
        packed["tarball"].as_str().unwrap(),
        "mcp-s",
    ];
    Run::of(add.args(env).args(npx)).status(0);
}

fn call_bundle(
    sandbox: &Sandbox,
    packed: &Value,
    settings: &str,
    tool: &str,
    args: &str,
) -> String {
    let folder = sandbox.work.join("unpacked").display().to_string();
    let words = [
        packed["bundle"].as_str().unwrap(),
        &folder,
        settings,
        tool,
        args,
    ];
    sandbox
        .node_script("bundle.mjs", &words)
        .status(0)
        .stdout
        .trim()
        .to_owned()
}

#[track_caller]
fn assert_nothing_holds(folder: &Path, texts: &[&str]) {
    for path in files_below(folder) {
        let content = String::from_utf8_lossy_owned(fs::read(&path).unwrap());
        for text in texts {
            assert!(!content.contains(text), "{text} in {path:?}");
        }
    }
}

/// `.ci/run` names the registry's own schema.
fn registry_file(sandbox: &Sandbox) -> Value {
    let file = json_file(sandbox, "out/server.json");
    if let Ok(path) = std::env::var("BOB_MCP_REGISTRY_SCHEMA") {
        jsonschema::validate(&json_file(sandbox, &path), &file).unwrap();
    }
    file
}

#[test]
fn the_tarball_and_the_bundle_answer_and_hold_nothing_of_this_machine() {
    let sandbox = Sandbox::new();
    depot(&sandbox, super::TYPESCRIPT);
    edit_package(&sandbox, |package| {
        package["repository"] = "github:owner/depot".into();
        package["files"] = json!(["data"]);
    });
    sandbox.write("s/data/towns.txt", "Oslo");
    sandbox.write("s/data/.env.backup", SECRET);
    sandbox.write("s/dist/chunk-OLDBUILD.js", SECRET);
    sandbox
        .run(&["pack", "s"])
        .status(0)
        .says("bob-mcp add s --env TOKEN=VALUE -- npx");
    let packed = pack_and_delete(&sandbox);

    add_tarball(&sandbox, &packed, &[]);
    let unset = sandbox
        .run(&["call", "shared", "where"])
        .status(1)
        .says("TOKEN is not set")
        .says("entry");
    assert!(!unset.stdout.contains("node_modules"), "{unset:?}");
    add_tarball(&sandbox, &packed, &["--env", "TOKEN=${env:PATH}"]);
    assert_eq!(
        sandbox.run(&["call", "shared", "where"]).status(0).stdout,
        "in Oslo\n"
    );
    sandbox
        .call("shared", "search_tools", &json!({ "query": "depot" }))
        .status(0)
        .says("where");
    let settings = r#"{"TOKEN": "t0ken-of-mine", "TOWN": "Bergen"}"#;
    assert_eq!(
        call_bundle(&sandbox, &packed, settings, "where", "{}"),
        "in Bergen"
    );

    assert_eq!(sandbox.read("unpacked/data/towns.txt"), "Oslo");
    assert_nothing_holds(
        &sandbox.work.join("unpacked"),
        &[SECRET, "my work", "my home"],
    );
    let token = &json_file(&sandbox, "unpacked/manifest.json")["user_config"]["TOKEN"];
    assert_eq!([&token["sensitive"], &token["required"]], [true, true]);
    let registry = registry_file(&sandbox);
    assert_eq!(registry["name"], "io.github.owner/s");
    assert_eq!(
        json_file(&sandbox, "unpacked/package.json")["mcpName"],
        registry["name"]
    );
    assert_eq!(
        registry["packages"][0]["environmentVariables"][0],
        json!({ "name": "TOKEN", "description": "Key to the depot.", "isRequired": true, "isSecret": true })
    );
}

#[test]
fn a_native_dependency_works_from_both_packages() {
    let sandbox = Sandbox::new();
    starter(&sandbox);
    edit_package(&sandbox, |package| {
        package["dependencies"]["@node-rs/crc32"] = "^1.10.6".into()
    });
    let handler = r#"import { crc32 } from "@node-rs/crc32";
export const handler = async ({ name }: { name: string }) => `${crc32(name)}`;"#;
    sandbox.write("s/src/tools/greet.ts", handler);
    let packed = pack_and_delete(&sandbox);

    assert!(!packed["bundle"].as_str().unwrap().ends_with("0.1.0.mcpb"));
    add_tarball(&sandbox, &packed, &[]);
    assert_eq!(
        sandbox
            .call("shared", "greet", &json!({ "name": "a" }))
            .stdout,
        "3904355907\n"
    );
    assert_eq!(
        call_bundle(&sandbox, &packed, "{}", "greet", r#"{"name": "a"}"#),
        "3904355907"
    );
}

#[test]
fn what_would_leak_or_break_elsewhere_stops_the_packing() {
    let sandbox = Sandbox::new();
    depot(&sandbox, super::TYPESCRIPT);
    let refuses = |script: &str, message: &str| {
        sandbox.write(
            "s/scripts/where.mjs",
            format!("{script}\nconsole.log('in Oslo')"),
        );
        let refused = pack(&sandbox).status(2).says(message);
        assert!(!refused.stderr.contains(SECRET) && !sandbox.work.join("out").exists());
    };
    refuses(
        &format!("// {SECRET}"),
        "scripts/where.mjs holds the value of TOKEN",
    );
    refuses(
        &format!("// {}", sandbox.home.join("x").display()),
        "holds a path of this machine",
    );
    sandbox.write("s/scripts/helper.mjs", "");
    refuses(
        "import './helper.mjs'",
        "passes in the project, but not in the tarball",
    );
    sandbox.write(
        "mine/package.json",
        r#"{"name": "mine", "version": "1.0.0"}"#,
    );
    edit_package(&sandbox, |package| {
        package["dependencies"]["mine"] = "file:../mine".into()
    });
    refuses("", "mine exists only on this machine");
}

#[test]
fn packing_again_gives_the_same_bytes_and_spares_a_registry_file_of_the_users() {
    let sandbox = Sandbox::new();
    starter(&sandbox);
    let bytes = || {
        pack(&sandbox).status(0);
        Vec::from_iter(
            files_below(&sandbox.work.join("out"))
                .iter()
                .map(|path| fs::read(path).unwrap()),
        )
    };
    let first = bytes();
    assert!(first.len() == 3 && first == bytes());
    assert_eq!(registry_file(&sandbox)["name"], "com.example/s");

    sandbox.write("out/server.json", "{}");
    pack(&sandbox).status(2).says("was not written by bob-mcp");
    assert_eq!(sandbox.read("out/server.json"), "{}");
}

#[test]
#[ignore = "an optimised Rust build takes minutes"]
fn a_rust_server_packs_for_this_platform() {
    let sandbox = Sandbox::new();
    depot(&sandbox, super::RUST);
    let packed = pack_and_delete(&sandbox);

    assert_eq!(
        call_bundle(
            &sandbox,
            &packed,
            r#"{"TOKEN": "t0ken-of-mine"}"#,
            "where",
            "{}"
        ),
        "in Oslo"
    );
    let home = std::env::home_dir()
        .unwrap()
        .join(".cargo")
        .display()
        .to_string();
    assert_nothing_holds(
        &sandbox.work.join("unpacked"),
        &[SECRET, "my work", &home, crate::support::REPOSITORY],
    );
    assert_eq!(
        registry_file(&sandbox)["packages"][0]["registryType"],
        "mcpb"
    );
}

#[test]
fn the_packed_readme_and_command_follow_the_spec() {
    let sandbox = Sandbox::new();
    starter(&sandbox);
    let spec = "env: { PASSWORD: { secret: true, required: false }, SITE: { default: live }, ZONE: { default: UTC } }
tools: [{ name: today, description: Gives the date of this machine's clock., command: [date] }]";
    sandbox.write("s/mcp-tools.yaml", spec);
    sandbox.write(
        "s/.env",
        format!("PASSWORD={SECRET}\nSITE=staging\nZONE=UTC\n"),
    );
    fs::remove_file(sandbox.work.join("s/src/tools/greet.ts")).unwrap();
    let readme = sandbox.read("s/README.md") + "Our own words.\n";
    sandbox.write("s/README.md", &readme);

    let packed = sandbox.run(&["pack", "s", "-o", "out"]).status(0);
    packed.says("add s --env PASSWORD=VALUE --env SITE=VALUE -- npx");
    let unpack = ["-xzOf", "out/mcp-s-0.1.0.tgz", "package/README.md"];
    let copy = Run::of(sandbox.program("tar").args(unpack)).status(0);
    let copy = (copy.says("- `today`").says("Our own words.")).says("npx --yes --package");
    assert!(!copy.stdout.contains("- `greet`"));
    assert_eq!(sandbox.read("s/README.md"), readme);
}
