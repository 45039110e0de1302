//! The commands that manage, audit and call the servers in Bob's config.

#[cfg(unix)]
mod call;
mod clients;
mod commands;
#[cfg(unix)]
mod connect;
mod doctor;
mod editor;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const CURRENT: &str = ".bob/settings/mcp.json";
const LEGACY: &str = ".bob/settings/mcp_settings.json";
const DOCUMENTED: &str = ".bob/mcp.json";
const PROJECT: &str = ".bob/mcp.json";

/// Runs a command line whose words hold no spaces.
fn run(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.run(&line.split(' ').collect::<Vec<_>>())
}

fn config(servers: Value) -> String {
    format!("{:#}\n", json!({ "mcpServers": servers }))
}

/// Installs Bob 2 with these servers.
fn global(sandbox: &Sandbox, servers: Value) -> PathBuf {
    sandbox.write(sandbox.home.join(CURRENT), config(servers))
}

fn servers_in(path: &Path) -> Value {
    let mut config: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    config["mcpServers"].take()
}

/// The rule of each finding in a JSON report.
fn rules(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|it| it["rule"].as_str().unwrap()).collect()
}

/// Every file below a folder, by its path from there.
fn files_in(folder: &Path) -> Vec<String> {
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build();
    let mut files: Vec<_> = (walk.flatten().filter(|it| !it.path().is_dir()))
        .map(|it| {
            it.path()
                .strip_prefix(folder)
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/")
        })
        .collect();
    files.sort();
    files
}

#[track_caller]
fn assert_hides(run: &Run, secret: &str) {
    assert!(
        !run.stdout.contains(secret) && !run.stderr.contains(secret),
        "{secret} in {run:#?}"
    );
}
