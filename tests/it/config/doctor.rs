//! `doctor`, without starting anything.

use std::collections::BTreeMap;

use super::*;
use crate::support::{REPOSITORY, corpus};

fn findings_for(entry: Value, scope: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("tools/server.js", "");
    let path = if scope == "project" {
        PROJECT.into()
    } else {
        sandbox.home.join(CURRENT)
    };
    sandbox.write(path, config(json!({ "s": entry })));
    run(&sandbox, "doctor --format json").json()
}

#[test]
fn each_fault_is_found_at_its_place_with_a_remedy() {
    let http = "streamable-http";
    #[rustfmt::skip]
    let cases = [
        ("entry-invalid", "", json!({ "args": [] })),
        ("entry-invalid", "", json!("node")),
        ("entry-invalid", "/args", json!({ "command": "node", "args": "x" })),
        ("entry-invalid", "/url", json!({ "type": http, "url": "localhost:3000" })),
        ("dialect-foreign", "/type", json!({ "type": "remote", "url": "https://example.com" })),
        ("dialect-foreign", "/autoApprove", json!({ "command": "node", "autoApprove": [] })),
        ("dialect-foreign", "/alwaysAlow", json!({ "command": "node", "alwaysAlow": [] })),
        ("type-missing", "/url", json!({ "url": "https://example.com" })),
        ("sse-deprecated", "/type", json!({ "type": "sse", "url": "https://example.com" })),
        ("timeout-unit", "/timeout", json!({ "command": "node", "timeout": 60 })),
        ("timeout-unit", "/timeout", json!({ "command": "node", "timeout": 60000 })),
        ("variable-unexpanded", "/env/A_TOKEN", json!({ "command": "node", "env": { "A_TOKEN": "${A}" } })),
        ("secret-committed", "/env/A_TOKEN", json!({ "command": "node", "env": { "A_TOKEN": "s3cr3t" } })),
        ("secret-committed", "/env/PASSWORD", json!({ "command": "node", "env": { "PASSWORD": "$up3r!" } })),
        ("secret-committed", "/env/SECRET", json!({ "command": "node", "env": { "SECRET": "/k7MDENGbPxRfiCY2bq/z" } })),
        ("http-plaintext", "/url", json!({ "type": http, "url": "http://example.com", "headers": { "Authorization": "Bearer ${env:T}" } })),
        ("tls-disabled", "/env/NODE_TLS_REJECT_UNAUTHORIZED", json!({ "command": "node", "env": { "NODE_TLS_REJECT_UNAUTHORIZED": "0" } })),
        ("path-personal", "/args/0", json!({ "command": "node", "args": ["--root=/Users/ada/data"] })),
        ("path-personal", "/env/DATA", json!({ "command": "node", "env": { "DATA": "D:\\work" } })),
        ("path-relative", "/args/0", json!({ "command": "node", "args": ["tools/server.js"] })),
        ("command-missing", "/command", json!({ "command": "/opt/.nvm/v18/bin/node" })),
        ("command-missing", "/args/0", json!({ "command": "node", "args": ["${workspaceFolder}/gone.js"] })),
        ("command-missing", "/cwd", json!({ "command": "node", "cwd": "${workspaceFolder}/gone" })),
    ];
    for (rule, within, entry) in cases {
        let report = findings_for(entry.clone(), "project");
        assert_eq!(rules(&report), [rule], "{entry}");
        let finding = &report["findings"][0];
        assert_eq!(finding["pointer"], format!("/mcpServers/s{within}"));
        assert_eq!(
            Path::new(finding["file"].as_str().unwrap()),
            Path::new(PROJECT)
        );
        assert!(
            finding["line"].as_u64() >= Some(3) && finding["help"].is_string(),
            "{finding}"
        );
    }
}

#[test]
fn sound_entries_get_no_finding() {
    let env = json!({
        "API_KEY": "${env:UNSET_KEY}", "TOKEN": "<your token>", "TOKEN_FILE": "/etc/token",
        "PROJECT_KEY": "WEB", "MAX_TOKEN": "4096", "USE_AUTH": "true", "SSL_VERIFY": "true",
    });
    #[rustfmt::skip]
    let cases = [
        ("project", json!({ "command": "node", "args": ["${workspaceFolder}/tools/server.js"], "env": env })),
        ("project", json!({ "command": "node", "args": ["tools/server.js"], "cwd": "${workspaceFolder}" })),
        ("project", json!({ "command": "node", "args": ["--directory", "${workspaceFolder}", "main.py"] })),
        ("project", json!({ "command": "npx", "args": ["-y", "chart.js", "--auth", "oauth"] })),
        ("project", json!({ "command": "npx", "args": ["Authorization:${AUTH}"], "env": { "AUTH": "${env:A}" } })),
        ("project", json!({ "command": "not-installed", "disabled": true, "groups": ["x"], "description": "${x}" })),
        ("project", json!({ "type": "streamable-http", "url": "http://intranet.example.com/mcp" })),
        ("global", json!({ "type": "streamable-http", "url": "http://localhost:1", "headers": { "X-Token": "s3cr3t" }, "timeout": 60000 })),
    ];
    for (scope, entry) in cases {
        assert_eq!(
            findings_for(entry.clone(), scope)["findings"],
            json!([]),
            "{entry}"
        );
    }
}

#[test]
fn faults_of_whole_files_are_findings_too() {
    let sandbox = Sandbox::new();
    let stray = config(json!({ "stray": { "command": "node" } }));
    sandbox.write(PROJECT, "{\n\"servers\": {},\n}");
    sandbox.write(".bob/settings/mcp.json", &stray);
    sandbox.write(sandbox.home.join(CURRENT), "{\n oops");
    sandbox.write(sandbox.home.join(LEGACY), &stray);
    let report = run(&sandbox, "doctor --format json").status(1).json();
    let expected = [
        "config-invalid",
        "dialect-foreign",
        "json-nonstandard",
        "file-unread",
        "file-unread",
    ];
    assert_eq!(rules(&report), expected);
    assert_eq!(report["findings"][0]["line"], 2);
    run(&sandbox, "doctor --scope project")
        .status(0)
        .says("3 warnings");
    run(&sandbox, "doctor --scope project --fail-on warning").status(1);
}

#[test]
fn every_format_places_a_committed_secret_without_showing_it() {
    let sandbox = Sandbox::new();
    let entry = json!({ "command": "node", "env": { "API_KEY": "hunter22" } });
    sandbox.write(PROJECT, config(json!({ "s": entry })));
    for (format, says) in [
        ("text", "mcp.json:6:9"),
        ("json", "\"line\": 6"),
        ("sarif", "\"uri\": \".bob/mcp.json\""),
        ("github", "::error file=.bob/mcp.json,line=6"),
    ] {
        let output = sandbox
            .run(&["doctor", "--format", format])
            .status(1)
            .says(says);
        assert_hides(&output.says("env:API_KEY"), "hunter22");
    }
}

#[test]
fn the_manual_lists_every_check() {
    let manual = fs::read_to_string(Path::new(REPOSITORY).join("docs/config.md")).unwrap();
    for check in bob_mcp::doctor::checks::ALL {
        let row = format!(
            "| `{}` | {} | {} |",
            check.name, check.severity, check.summary
        );
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs BOB_MCP_CORPUS")]
fn corpus_configs_show_their_known_mistakes() {
    let folder = corpus("configs").expect("BOB_MCP_CORPUS is set");
    let mut found: BTreeMap<String, Vec<u32>> = BTreeMap::new();
    for row in fs::read_to_string(folder.join("SOURCES.tsv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let [name, _, path, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let sandbox = Sandbox::new();
        sandbox.write(path, fs::read(folder.join(name)).unwrap());
        for finding in run(&sandbox, "doctor --format json").json()["findings"]
            .as_array()
            .unwrap()
        {
            let kind = format!("{} {}", finding["severity"], finding["rule"]).replace('"', "");
            let files = found.entry(kind).or_default();
            files.push(name[..2].parse().unwrap());
            files.dedup();
        }
    }
    // This one depends on what is installed.
    found.remove("warning command-missing");
    let expected = json!({
        "warning path-personal": [6, 7, 8, 9, 13, 19, 23, 25, 27, 30],
        "warning path-relative": [5, 10, 14, 18, 21, 24, 29],
        "warning variable-unexpanded": [3, 14, 16, 20],
        "error secret-committed": [7, 22, 30],
        "warning secret-committed": [4, 26],
        "warning timeout-unit": [2, 9, 28],
        "warning type-missing": [17, 22],
        "warning file-unread": [1, 2],
        "warning dialect-foreign": [16],
        "warning json-nonstandard": [21],
        "warning tls-disabled": [7],
        "note name-unsafe": [16],
    });
    assert_eq!(json!(found), expected);
}

#[test]
fn a_generated_project_is_held_to_its_spec() {
    let sandbox = Sandbox::new();
    let spec =
        |tool: &str| format!("name: s\ntools:\n  - {{ name: {tool}, description: Does it. }}\n");
    sandbox.write("spec.yaml", spec("get_user"));
    run(
        &sandbox,
        "new --spec spec.yaml --dir . --no-lint --no-build",
    )
    .status(0);
    run(
        &sandbox,
        "add s --scope project -- node ${workspaceFolder}/s/dist/stdio.js",
    )
    .status(0);
    let report = || run(&sandbox, "doctor --format json").json();
    assert_eq!(rules(&report()), ["command-missing"]);

    for line in ["disable s get_usr", "set s --always-allow get_usr"] {
        run(&sandbox, line)
            .status(2)
            .says("did you mean `get_user`?");
    }
    run(&sandbox, "set s --always-allow get_user").status(0);

    sandbox.write("s/mcp-tools.yaml", spec("get_team"));
    assert_eq!(rules(&report()), ["project-stale", "command-missing"]);
    run(&sandbox, "set s --no-always-allow get_user")
        .status(0)
        .says("Updated");
}

#[test]
fn a_bare_variable_is_a_warning_since_it_may_name_a_stored_secret() {
    let report = findings_for(
        json!({ "command": "sh", "env": { "A": "${KEY}" } }),
        "global",
    );
    let finding = &report["findings"][0];
    assert_eq!(finding["severity"], "warning");
    assert!(
        finding["message"]
            .as_str()
            .unwrap()
            .contains("/manage-secrets")
    );
    assert!(finding["help"].as_str().unwrap().contains("${env:KEY}"));
}

#[test]
fn a_report_names_a_config_file_as_it_was_given() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "team.json",
        config(json!({ "s": { "url": "https://example.com" } })),
    );
    run(&sandbox, "doctor --config team.json --format github").says("file=team.json,");
}
