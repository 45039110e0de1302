//! Runs every command and spec in the documentation and in the skill.

use std::env;
use std::path::Path;

use crate::project::{files_below, in_repository};
use crate::support::{Run, Sandbox};

/// Commands that run these very tests, or the benchmarks.
const RUN_ELSEWHERE: [&str; 3] = ["cargo test", "benches/", "BOB_MCP_CORPUS="];

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("\n```").skip(1).step_by(2);
    fenced
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// Saves each spec as `NAME.yaml`, then runs the commands in order. Gives how many blocks it ran.
fn run_page(sandbox: &Sandbox, page: &str) -> usize {
    let git = [
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.com",
        "commit",
        "--allow-empty",
        "-m",
        "Start",
    ];
    Run::of(
        sandbox
            .program("git")
            .args(["init", "--initial-branch=main"]),
    )
    .status(0);
    Run::of(sandbox.program("git").args(git)).status(0);

    let specs: Vec<_> = blocks(page, "yaml")
        .into_iter()
        .filter_map(|spec| Some((spec.lines().next()?.strip_prefix("name: ")?, spec)))
        .collect();
    for (name, spec) in &specs {
        let file = format!("{name}.yaml");
        sandbox.write(&file, format!("{spec}\n"));
        sandbox.write(format!("specs/{name}/mcp-tools.yaml"), spec);
        let level = if page.contains("\nwarning[") {
            "error"
        } else {
            "warning"
        };
        // Having no tools to lint is a failure.
        let status = if spec.contains("\ntools:") { 0 } else { 2 };
        sandbox
            .run(&["lint", &file, "--fail-on", level])
            .status(status);
        sandbox
            .run(&["new", "--spec", &file, "--dry-run"])
            .status(0);
    }

    let binary = Path::new(env!("CARGO_BIN_EXE_bob-mcp"))
        .parent()
        .unwrap()
        .to_owned();
    let path = env::join_paths(
        [binary]
            .into_iter()
            .chain(env::split_paths(&env::var_os("PATH").unwrap())),
    )
    .unwrap();
    let scripts = blocks(page, "sh");
    for script in &scripts {
        let lines = script
            .lines()
            .filter(|line| !RUN_ELSEWHERE.iter().any(|start| line.starts_with(start)));
        let script = lines
            .collect::<Vec<_>>()
            .join("\n")
            .replace("cargo run --", "bob-mcp");
        let mut bash = sandbox.program("bash");
        Run::of(
            bash.env("PATH", &path)
                .env("GITHUB_API", "http://127.0.0.1:9")
                .args(["-exc", &script]),
        )
        .status(0);
    }
    specs.len() + scripts.len()
}

#[test]
fn every_page_works() {
    let mut pages = files_below(Path::new(&in_repository("docs")));
    // The rule reference shows faulty specs on purpose, and the linter's tests run them.
    pages.retain(|page| !page.ends_with("rules.md"));
    pages.push(in_repository("README.md").into());
    let mut count = 0;
    for page in pages {
        let sandbox = Sandbox::new();
        let text = sandbox.read(&page).replace("\r\n", "\n");
        count += run_page(&sandbox, &text);
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
        {
            assert!(
                link.contains("://") || page.parent().unwrap().join(link).exists(),
                "{link} in {page:?}"
            );
        }
    }
    assert!(count >= 15, "only {count} blocks were found");
}

#[test]
fn the_installed_skill_works_and_an_edited_one_is_kept() {
    let sandbox = Sandbox::new();
    let path = sandbox.home.join(".bob/skills/bob-mcp/SKILL.md");
    sandbox.run(&["skill"]).status(0);
    let skill = sandbox.read(&path);
    assert!(skill.starts_with("---\nname: bob-mcp\ndescription: "));
    assert_eq!(run_page(&sandbox, &skill), 5);
    sandbox.write(
        "api.yaml",
        sandbox.read(in_repository("tests/fixtures/orders.openapi.yaml")),
    );
    sandbox.run(&["import", "api.yaml", "--list"]).status(0);
    sandbox
        .call("gists", "list_user_gists", &serde_json::json!({}))
        .status(1)
        .says("\"username\" is required");

    sandbox.run(&["skill"]).status(0);
    sandbox.write(&path, format!("{skill}Mine.\n"));
    sandbox.run(&["skill"]).status(2).says("edited by hand");
    sandbox.run(&["skill", "--force"]).status(0);
    assert_eq!(sandbox.read(&path), skill);
}

#[test]
fn every_file_asks_for_the_same_toolchains() {
    let node = r"(?:Node\.js |node:|\bnode|node-version: |OLDEST_NODE(?:: u32)? = |node.: .>=|types/node.: .)(\d\d)\b";
    let rust = r"(?:Rust |rust:|rust-version = .)(1\.\d+)";
    let mut files = files_below(Path::new(&in_repository("templates")));
    files.retain(|file| !file.ends_with("package-lock.json"));
    files.extend(
        ["README.md", "Cargo.toml", "src/toolchain/npm.rs"].map(|it| in_repository(it).into()),
    );
    for pattern in [node, rust].map(|it| regex::Regex::new(it).unwrap()) {
        let mut found = std::collections::BTreeMap::<String, Vec<_>>::new();
        for file in &files {
            for version in pattern.captures_iter(&std::fs::read_to_string(file).unwrap()) {
                found.entry(version[1].to_owned()).or_default().push(file);
            }
        }
        assert_eq!(found.len(), 1, "{found:#?}");
        assert!(found.values().flatten().count() > 4, "{found:#?}");
    }
}
