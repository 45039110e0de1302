//! Plays pull requests with the Action's own script. Local folders stand in for GitHub.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use super::{SOUND, VAGUE, commit, document, git, spec_of};
use crate::support::{REPOSITORY, Run, Sandbox};

pub const BINARY: &str = env!("CARGO_BIN_EXE_bob-mcp");
const ASSET: &str = "bob-mcp-x86_64-unknown-linux-gnu.tar.gz";

pub fn repository_file(name: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(name)).unwrap()
}

/// The step of `action.yml`, with its expressions filled in from `context` and the inputs' defaults.
pub fn step(sandbox: &Sandbox, context: &[(&str, &str)]) -> Command {
    let action = document("action.yml", &repository_file("action.yml"))
        .value()
        .clone();
    let step = &action["runs"]["steps"][0];
    let mut command = sandbox.program("bash");
    command.args(["-c", step["run"].as_str().unwrap()]);
    for (variable, expression) in step["env"].as_object().unwrap() {
        let name = expression
            .as_str()
            .unwrap()
            .trim_matches(['$', '{', '}', ' ']);
        let default = name
            .strip_prefix("inputs.")
            .map(|input| action["inputs"][input]["default"].as_str().unwrap());
        let given = context
            .iter()
            .find(|(key, _)| *key == name)
            .map(|(_, value)| *value);
        command.env(variable, given.or(default).unwrap_or_default());
    }
    command.envs([
        ("GITHUB_ACTION_PATH", REPOSITORY),
        ("RUNNER_OS", "Linux"),
        ("RUNNER_ARCH", "X64"),
    ]);
    command
        .env("RUNNER_TEMP", &sandbox.home)
        .env("GITHUB_STEP_SUMMARY", sandbox.home.join("summary.md"));
    command.env(
        "GITHUB_SERVER_URL",
        url::Url::from_file_path(&sandbox.home).unwrap().as_str(),
    );
    command
}

fn write_script(sandbox: &Sandbox, path: &Path, body: &str) {
    sandbox.write(path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_pull_request_hears_only_of_its_own_faults() {
    let sandbox = Sandbox::new();
    git(&sandbox, &["init", "--quiet"]);
    sandbox.write("server/mcp-tools.yaml", spec_of(&[VAGUE, SOUND]));
    let base = commit(&sandbox);
    git(&sandbox, &["checkout", "--quiet", "-b", "work"]);
    let worse = SOUND
        .replace("examples:", "maxLength: 8, examples:")
        .replace(
            "Requires a valid authentication token.",
            "Call find_user if need be.",
        );
    sandbox.write("server/mcp-tools.yaml", spec_of(&[&worse, VAGUE]));
    let head = commit(&sandbox);
    git(&sandbox, &["checkout", "--quiet", "main"]);
    sandbox.write(
        "server/other/mcp-tools.yaml",
        spec_of(&[&VAGUE.replace("invoices", "refunds")]),
    );
    commit(&sandbox);
    git(&sandbox, &["checkout", "--quiet", "-b", "merge"]);
    git(&sandbox, &["merge", "--quiet", "--no-edit", "work"]);
    git(
        &sandbox,
        &["config", "uploadpack.allowAnySHA1InWant", "true"],
    );

    // actions/checkout gives the trial merge, or on request the branch itself.
    for branch in ["merge", "work"] {
        let clone = sandbox.home.join(branch);
        git(
            &sandbox,
            &[
                "clone",
                "--quiet",
                "--no-local",
                "--depth=1",
                "--branch",
                branch,
                ".",
                clone.to_str().unwrap(),
            ],
        );
        let context = [
            ("inputs.binary", BINARY),
            ("inputs.sarif-file", "out/lint.sarif"),
            ("github.event.pull_request.base.sha", &base),
            ("github.event.pull_request.head.sha", &head),
        ];
        let log = Run::of(step(&sandbox, &context).current_dir(clone.join("server")))
            .status(1)
            .stdout;
        let annotations: Vec<&str> = log
            .lines()
            .filter_map(|line| line.strip_prefix("::")?.split("::").next())
            .collect();
        assert_eq!(
            annotations,
            [
                "error file=server/mcp-tools.yaml,line=8,col=69,endColumn=78,title=breaking-change",
                "warning file=server/mcp-tools.yaml,line=6,col=12,endColumn=21,title=unknown-tool",
            ]
        );
        assert!(
            sandbox
                .read(clone.join("server/out/lint.sarif"))
                .contains("\"ruleId\": \"description-vague\"")
        );
    }
    let summary = sandbox.read(sandbox.home.join("summary.md"));
    let row = summary
        .lines()
        .find(|line| line.starts_with("| `get_user_profile`"))
        .unwrap();
    assert!(
        row.split(" | ").nth(2).unwrap().parse::<i32>().unwrap() < 0,
        "{summary}"
    );
    assert!(summary.contains("tokens of context (+1)"), "{summary}");
}

#[test]
fn a_release_is_preferred_checked_and_otherwise_built() {
    let sandbox = Sandbox::new();
    sandbox.write("mcp-tools.yaml", spec_of(&[SOUND]));
    let stand_in = sandbox.home.join("staged/bob-mcp");
    write_script(&sandbox, &stand_in, &format!("exec '{BINARY}' \"$@\""));
    // A real build takes minutes. The last argument of `cargo install` is its `--root`.
    let install = format!(
        "echo \"building $PWD\"; for root; do :; done; mkdir -p \"$root/bin\"; cp '{}' \"$root/bin\"",
        stand_in.display()
    );
    write_script(&sandbox, &sandbox.home.join("bin/cargo"), &install);
    let path = format!(
        "{}:{}",
        sandbox.home.join("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let context = [
        ("github.action_repository", "owner/bob-mcp"),
        ("github.action_ref", "v1"),
    ];
    let run = || Run::of(step(&sandbox, &context).env("PATH", &path));
    run()
        .status(0)
        .says(&format!("building {REPOSITORY}"))
        .says("no findings");

    let release = sandbox.home.join("owner/bob-mcp/releases/download/v1");
    fs::create_dir_all(&release).unwrap();
    let pack = crate::project::in_repository("scripts/package-release.sh");
    Run::of(
        sandbox
            .program("bash")
            .args([&pack, "x86_64-unknown-linux-gnu"])
            .arg(sandbox.home.join("staged"))
            .arg(".")
            .current_dir(&release),
    )
    .status(0);
    assert!(
        !run()
            .status(0)
            .says("no findings")
            .stdout
            .contains("building")
    );

    sandbox.write(release.join(ASSET), "something else");
    run().status(2).says("does not match its checksum");
}

#[test]
fn the_documented_workflows_pass_actionlint() {
    let Ok(actionlint) = which::which("actionlint") else {
        assert!(std::env::var_os("CI").is_none(), "CI needs actionlint");
        return;
    };
    let sandbox = Sandbox::new();
    git(&sandbox, &["init", "--quiet"]);
    sandbox.write("action.yml", repository_file("action.yml"));
    let page = repository_file("docs/pull-requests.md");
    let workflows: Vec<&str> = page
        .split("```yaml\n")
        .filter(|block| block.starts_with("on:"))
        .filter_map(|block| block.split("```").next())
        .collect();
    assert_eq!(workflows.len(), 3);
    for (index, workflow) in workflows.iter().enumerate() {
        sandbox.write(format!(".github/workflows/{index}.yml"), workflow);
        // As a local action, its inputs are checked too.
        sandbox.write(
            format!(".github/workflows/local-{index}.yml"),
            workflow.replace("OWNER/bob-mcp@v0.2.0", "./"),
        );
    }
    Run::of(&mut sandbox.program(actionlint)).status(0);
}
