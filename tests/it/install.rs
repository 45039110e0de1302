//! The npm launcher and the pre-commit hook, with stand-ins for the slow builds.
//! `scripts/test-install.sh` installs the real binary in each way.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::project::in_repository;
use crate::support::{Run, Sandbox};

fn write_script(sandbox: &Sandbox, path: impl AsRef<Path>, body: &str) {
    let path = sandbox.write(path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn the_launcher_passes_on_arguments_and_the_status_or_names_the_missing_package() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bob-mcp.js",
        sandbox.read(in_repository("scripts/npm/bob-mcp.js")),
    );
    let node = |args: &[&str]| Run::of(sandbox.program("node").args(args));
    let package = node(&["--print", "`bob-mcp-${process.platform}-${process.arch}`"]).stdout;
    let launch = || node(&["bob-mcp.js", "a b"]);
    launch().status(2).says(package.trim());

    let binary = format!("node_modules/{}/bob-mcp", package.trim());
    write_script(&sandbox, binary, r#"echo "[$1]"; exit 1"#);
    launch().status(1).says("[a b]");
}

#[test]
fn the_pre_commit_hook_builds_once_and_from_the_lock_file() {
    let sandbox = Sandbox::new();
    let hook = sandbox.read(in_repository("scripts/pre-commit.sh"));
    let hook = sandbox.write(sandbox.home.join("clone/scripts/pre-commit.sh"), hook);
    let install = format!(
        "echo \"cargo $*\"; mkdir -p target/hook/bin; ln -s '{}' target/hook/bin",
        env!("CARGO_BIN_EXE_bob-mcp")
    );
    write_script(&sandbox, sandbox.home.join("bin/cargo"), &install);
    sandbox.write("mcp-tools.yaml", "tools: [{ name: a }]");
    let path = format!(
        "{}:{}",
        sandbox.home.join("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let run = || {
        Run::of(
            sandbox
                .program("bash")
                .arg(&hook)
                .arg("mcp-tools.yaml")
                .env("PATH", &path),
        )
        .says("description-missing")
    };
    run().says("--locked");
    assert!(!run().stdout.contains("cargo install"));
}
