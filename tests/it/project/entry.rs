//! A project's entry: what `sync` keeps, moves and warns of.

use std::path::Path;

use serde_json::{Value, json};

use super::sync::{edit, entry};
use crate::support::{Run, Sandbox};

const SHARED: &str = ".bob/mcp.json";
const SPEC: &str = "s/mcp-tools.yaml";

/// The starter in `s`, registered in Bob 2's global config, with these fields added.
fn registered(fields: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.global_config(), "{}");
    sandbox.run(&["new", "s", "--dir", "."]).status(0);
    change(&sandbox, sandbox.global_config(), |entry| {
        entry
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
    });
    sandbox
}

fn change(sandbox: &Sandbox, config: impl AsRef<Path>, change: impl FnOnce(&mut Value)) {
    let mut entry = entry(sandbox, &config);
    change(&mut entry);
    sandbox.write(config, json!({ "mcpServers": { "s": entry } }).to_string());
}

fn sync(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&["sync", "s"], flags].concat())
}

fn global(sandbox: &Sandbox) -> Value {
    entry(sandbox, sandbox.global_config())
}

#[test]
fn settings_move_to_the_project_and_approvals_and_secrets_do_not() {
    let sandbox = registered(json!({
        "disabled": true, "disabledTools": ["greet"], "timeout": 120000, "alwaysAllow": ["greet"],
        "env": { "LOG": "debug", "API_TOKEN": "hunter22" },
    }));
    let moved = sync(&sandbox, &["--scope", "project"]).status(0);
    assert!(!format!("{moved:?}").contains("hunter22"));
    moved.says("lacks alwaysAllow, env.API_TOKEN");
    let expected = json!({
        "command": "node", "args": ["${workspaceFolder}/s/dist/stdio.js"], "env": { "LOG": "debug" },
        "disabled": true, "disabledTools": ["greet"], "timeout": 120000,
    });
    assert_eq!(
        (entry(&sandbox, SHARED), global(&sandbox)),
        (expected, Value::Null)
    );
    assert_eq!(sandbox.read("s/.env"), "API_TOKEN=hunter22\n");
    assert!(
        sandbox
            .read("s/.bob-mcp/bob-global-entry.json")
            .contains("alwaysAllow")
    );
}

#[test]
fn a_move_that_failed_halfway_is_finished_by_the_next_sync() {
    let sandbox = registered(json!({ "disabledTools": ["greet"] }));
    edit(&sandbox, "s/src/tools/greet.ts", "export", "broken export");
    sync(&sandbox, &["--scope", "project"]).status(2);
    edit(&sandbox, "s/src/tools/greet.ts", "broken export", "export");
    sync(&sandbox, &[]).status(0);
    assert_eq!(entry(&sandbox, SHARED)["disabledTools"], json!(["greet"]));
    assert_eq!(global(&sandbox), Value::Null);
}

#[cfg(unix)]
#[test]
fn a_wrapped_command_is_kept_when_the_project_moves() {
    let sandbox = registered(json!({}));
    change(&sandbox, sandbox.global_config(), |entry| {
        entry["args"] = json!([
            "VAULT=1",
            entry["command"],
            "--no-warnings",
            entry["args"][0]
        ]);
        entry["command"] = "env".into();
    });
    let wrapped = global(&sandbox);
    sync(&sandbox, &[]).status(0);
    assert_eq!(global(&sandbox), wrapped);

    std::fs::rename(sandbox.work.join("s"), sandbox.work.join("t")).unwrap();
    sandbox.run(&["sync", "t", "--scope", "project"]).status(0);
    let args = [
        "VAULT=1",
        "node",
        "--no-warnings",
        "${workspaceFolder}/t/dist/stdio.js",
    ];
    assert_eq!(
        entry(&sandbox, SHARED),
        json!({ "command": "env", "args": args })
    );
}

#[cfg(unix)]
#[test]
fn a_command_inside_a_shell_line_is_kept() {
    let sandbox = registered(json!({}));
    change(&sandbox, sandbox.global_config(), |entry| {
        let line = format!("exec node '{}'", entry["args"][0].as_str().unwrap());
        (entry["command"], entry["args"]) = (json!("sh"), json!(["-c", line]));
    });
    let wrapped = global(&sandbox);
    sync(&sandbox, &[]).status(0);
    assert_eq!(global(&sandbox), wrapped);
}

#[test]
fn a_global_entry_that_a_move_left_behind_is_found_without_a_record() {
    let sandbox = registered(json!({ "disabledTools": ["greet"] }));
    edit(&sandbox, "s/bob-mcp.toml", "\"global\"", "\"project\"");
    std::fs::remove_file(sandbox.work.join("s/.bob-mcp/state.json")).unwrap();
    sync(&sandbox, &[]).status(0);
    assert_eq!(entry(&sandbox, SHARED)["disabledTools"], json!(["greet"]));
    assert_eq!(global(&sandbox), Value::Null);
}

#[test]
fn a_renamed_disabled_tool_is_reported_with_the_command_that_disables_it() {
    let sandbox = registered(json!({ "disabledTools": ["greet"] }));
    edit(&sandbox, SPEC, "- name: greet", "- name: welcome");
    let command = "disable s welcome --scope global";
    sync(&sandbox, &[])
        .status(0)
        .says(&format!("`bob-mcp {command}`"));
    sandbox.run(&Vec::from_iter(command.split(' '))).status(0);
    assert_eq!(
        global(&sandbox)["disabledTools"],
        json!(["greet", "welcome"])
    );
}

#[test]
fn a_new_name_in_the_spec_is_reported_with_the_command_that_renames() {
    let sandbox = registered(json!({ "alwaysAllow": ["greet"] }));
    edit(&sandbox, SPEC, "\nname: s", "\nname: t");
    sync(&sandbox, &[]).status(0).says("--name t`");
    assert!(
        !sync(&sandbox, &["--name", "t"])
            .status(0)
            .stderr
            .contains("warning")
    );
    let listed = sandbox.run(&["list", "--format", "json"]).json();
    let [server] = listed["servers"].as_array().unwrap().as_slice() else {
        panic!("{listed}")
    };
    assert_eq!(
        (&server["name"], &server["alwaysAllow"]),
        (&json!("t"), &json!(["greet"]))
    );
}

#[test]
fn a_slow_tool_gets_a_timeout_that_is_long_enough_in_each_unit() {
    let sandbox = Sandbox::new();
    let bob_1 = sandbox.write(sandbox.home.join(".bob/settings/mcp_settings.json"), "{}");
    sandbox.write("spec.yaml", "name: s\ntimeout: 300\ntools: [{ name: a }]\n");
    let new = "new --spec spec.yaml --no-lint --client bob --client opencode --client cursor";
    (sandbox.run(&Vec::from_iter(new.split(' '))).status(0))
        .says("600 seconds, the unit of Bob 1")
        .says("600000 milliseconds, the unit of opencode")
        .says("Cursor has no timeout");
    assert_eq!(entry(&sandbox, bob_1)["timeout"], 600);
}

#[test]
fn a_server_in_a_nested_bob_folder_stays_there() {
    let sandbox = Sandbox::new();
    let nested = sandbox.write("app/file", "").with_file_name("");
    let run = |args: &[&str]| Run::of(sandbox.command(args).current_dir(&nested)).status(0);
    run(&["new", "s", "--scope", "project"]);
    let config = sandbox.read("app/.bob/mcp.json");
    sandbox.write(".git/HEAD", "");
    run(&["sync", ".bob/mcp-servers/s"]);
    run(&["call", "s", "--scope", "project"]).says("greet");
    assert_eq!(sandbox.read("app/.bob/mcp.json"), config);
    assert!(!sandbox.work.join(".bob").exists());
}

#[test]
fn a_project_that_has_only_the_first_versions_state_keeps_its_config_file() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["new", "s", "--dir", ".", "--config", "mine.json"])
        .status(0);
    change(&sandbox, "mine.json", |entry| {
        entry["env"]["GONE"] = "${env:GONE}".into()
    });
    let state = json!({ "config": sandbox.work.join("mine.json"), "passedVariables": ["GONE", "BOB_MCP_BUILD"] });
    sandbox.write("s/.bob-mcp/state.json", state.to_string());
    sync(&sandbox, &[]).status(0);
    let env = entry(&sandbox, "mine.json")["env"].take();
    assert_eq!(
        Vec::from_iter(env.as_object().unwrap().keys()),
        ["BOB_MCP_BUILD"]
    );
    assert!(!sandbox.global_config().exists());
}

#[test]
fn a_project_remembers_its_clients_until_its_settings_drop_one() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&[
            "new", "s", "--dir", ".", "--scope", "project", "--client", "cursor",
        ])
        .status(0);
    sync(&sandbox, &["--client", "claude-code"])
        .status(0)
        .says("registered in Cursor, Claude Code");
    let relative = json!({ "type": "stdio", "command": "node", "args": ["./s/dist/stdio.js"] });
    assert_eq!(entry(&sandbox, ".mcp.json"), relative);
    assert!(!sandbox.work.join(".bob").exists() && !sandbox.home.join(".bob").exists());

    edit(&sandbox, "s/bob-mcp.toml", "\"cursor\", ", "");
    sync(&sandbox, &[]).status(0);
    assert_eq!(entry(&sandbox, ".cursor/mcp.json"), Value::Null);
    assert_eq!(entry(&sandbox, ".mcp.json"), relative);
}

#[test]
fn an_entry_that_becomes_a_url_leaves_a_copy_of_its_variables() {
    let sandbox = registered(json!({ "env": { "MINE": "kept" } }));
    sync(&sandbox, &["--url", "http://127.0.0.1:9/mcp"])
        .status(0)
        .says("bob-stdio-entry.json");
    assert!(
        sandbox
            .read("s/.bob-mcp/bob-stdio-entry.json")
            .contains("kept")
    );
}

#[test]
fn a_hosted_entry_sends_each_callers_own_value_in_its_header() {
    let sandbox = Sandbox::new();
    let spec =
        "name: s\nenv: { FORGE_TOKEN: { secret: true, header: X-Forge } }\ntools: [{ name: a }]\n";
    sandbox.write("spec.yaml", spec);
    let new = "new --spec spec.yaml --no-lint --url http://127.0.0.1:9/mcp --format json";
    let summary = sandbox
        .run(&Vec::from_iter(new.split(' ')))
        .status(0)
        .says("Set FORGE_TOKEN")
        .json();
    assert_eq!(summary["unsetVariables"], json!([]));
    assert_eq!(global(&sandbox)["headers"]["X-Forge"], "${env:FORGE_TOKEN}");
}

#[test]
fn a_local_client_leaves_the_teams_entry_and_settings_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["new", "s", "--scope", "project"])
        .status(0)
        .says("call s --scope project");
    let shared = || [".bob/mcp.json", ".bob/mcp-servers/s/bob-mcp.toml"].map(|it| sandbox.read(it));
    let before = shared();
    let sync = |flags: &[&str]| {
        sandbox
            .run(&[&["sync", ".bob/mcp-servers/s"], flags].concat())
            .status(0)
    };
    sync(&["--local", "--client", "cursor"]).says("is registered in Cursor (");
    sync(&[]).says("is registered in Cursor (");
    sync(&["--check"]);
    assert_eq!(shared(), before);
    sandbox
        .run(&["call", "s", "--client", "cursor", "--scope", "global"])
        .status(0)
        .says("greet");

    sync(&["--scope", "project"]).says("is registered in Bob (");
    assert_eq!(shared(), before);
    sandbox
        .run(&["list", "--client", "cursor"])
        .says("No servers");
    sandbox
        .run(&["call", "s", "--client", "cursor"])
        .status(2)
        .says("Bob has one: give `--client bob`");

    // A fresh clone has no local state.
    std::fs::remove_dir_all(sandbox.work.join(".bob/mcp-servers/s/.bob-mcp")).unwrap();
    sync(&["--client", "cursor"]).says("is registered in Cursor (");
    assert_eq!(shared(), before);
    sync(&["--scope", "project", "--client", "codex"]).says("which a team shares");
}

#[test]
fn a_colleagues_own_client_changes_no_shared_file() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["new", "s", "--dir", ".", "--no-build"])
        .status(0);
    std::fs::remove_dir_all(sandbox.work.join("s/.bob-mcp")).unwrap();
    let shared = sandbox.read("s/bob-mcp.toml");
    for flags in [&["--client", "cursor"][..], &[]] {
        let sync = [&["sync", "s"], flags].concat();
        sandbox
            .run(&sync)
            .status(0)
            .says("is registered in Cursor (");
    }
    assert_eq!(sandbox.read("s/bob-mcp.toml"), shared);
    assert!(!sandbox.global_config().exists());
}
