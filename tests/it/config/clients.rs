//! Every client's config: entries in its own terms, and every other byte kept.

use bob_mcp::diagnostic::Source;
use bob_mcp::document::Document;
use bob_mcp::hosts::{self, Format, Host, Launch, Machine, Scope, Selection, Template, Transport};
use bob_mcp::ops::Silent;
use bob_mcp::ops::config::{self as jobs, Request};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::support::REPOSITORY;

/// A realistic file with a server called `notes`.
fn fixture(host: &Host) -> String {
    let extension = if host.format == Format::Toml {
        "toml"
    } else {
        "json"
    };
    let text = fs::read_to_string(format!(
        "{REPOSITORY}/tests/fixtures/clients/{}.{extension}",
        host.id
    ));
    text.unwrap().replace("\r\n", "\n")
}

fn machine(sandbox: &Sandbox) -> Machine {
    Machine::new(&sandbox.home, &sandbox.work)
}

fn global_file(sandbox: &Sandbox, client: &str) -> PathBuf {
    let host = hosts::named(client).unwrap();
    host.files(&machine(sandbox), Scope::Global)
        .unwrap()
        .written
        .remove(0)
}

fn with_fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    for host in hosts::ALL {
        sandbox.write(global_file(&sandbox, host.id), fixture(host));
    }
    sandbox
}

fn entry_in(path: &Path, client: &str, name: &str) -> Value {
    Document::read(path).unwrap().value()[hosts::named(client).unwrap().key][name].clone()
}

fn global_entry(sandbox: &Sandbox, client: &str, name: &str) -> Value {
    entry_in(&global_file(sandbox, client), client, name)
}

/// The fixture, and what the same file looks like before it has any server.
fn shapes(host: &Host) -> Vec<String> {
    let text = fixture(host);
    let mut shapes = vec![String::new()];
    if host.format == Format::Toml {
        let others = [
            "# Only a note.\n",
            "a = 1\n\n[b]\nc.d = 2 # e\n\n\n",
            "[mcp_servers]\n",
            "mcp_servers = { a = { command = 'x' } }\n",
            "mcp_servers.a.command = 'x'\nb = 1\n",
        ];
        shapes.extend(others.map(str::to_owned));
    } else {
        let full = Document::from_source(Source::new("f.json", &text))
            .unwrap()
            .value()
            .clone();
        let [mut empty, mut absent] = [full.clone(), full.clone()];
        empty[host.key] = json!({});
        absent.as_object_mut().unwrap().shift_remove(host.key);
        shapes.extend(
            [full, empty, absent]
                .iter()
                .flat_map(|it| [format!("{it:#}\n"), it.to_string()]),
        );
        shapes.extend(["{}\n".to_owned(), "{\n}\n".to_owned()]);
    }
    shapes.push(text);
    shapes
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn add_then_remove_gives_back_the_same_bytes_in_every_client(
        host in prop::sample::select(hosts::ALL.to_vec()),
        shape in any::<prop::sample::Index>(),
        (crlf, tabs, bom, unended) in any::<(bool, bool, bool, bool)>(),
        name in "x[a-z .\"'\\[é_-]{0,8}",
        args in prop::collection::vec("[a-z \"'#\\\\\n\té=\\]]{0,8}", 0..3),
    ) {
        let mut text = shape.get(&shapes(host)).clone();
        for (is_on, from, to) in [(crlf, "\n", "\r\n"), (tabs, "  ", "\t")] {
            text = if is_on { text.replace(from, to) } else { text };
        }
        let text = [if bom { "\u{feff}" } else { "" }, if unended { text.trim_end() } else { &text }].concat();
        let sandbox = Sandbox::new();
        let path = sandbox.write(global_file(&sandbox, host.id), &text);
        let launch = Launch {
            args: args.iter().map(Template::literal).collect(),
            values: vec![("LOG".to_owned(), Template::literal("warn"))],
            ..Launch::new(Transport::Stdio, Template::literal("sh"))
        };
        let request = Request { name, selection: Selection::default().only(host), dry_run: false };
        let machine = machine(&sandbox);

        jobs::add(&machine, &request, &jobs::Source::Given(launch), false, &Silent).unwrap();
        let added = request.selection.find(&machine, &request.name).unwrap();
        prop_assert_eq!(&added.entry.words()[1..], args);
        jobs::remove(&machine, &request, &Silent).unwrap();
        prop_assert_eq!(sandbox.read(path), text);
    }
}

#[test]
fn a_stdio_entry_is_written_in_each_clients_terms() {
    let usual = |kind: Option<&str>, reference: &str| {
        let mut entry =
            json!({ "type": kind, "command": "sh", "args": ["-v"], "env": { "KEY": reference } });
        entry
            .as_object_mut()
            .unwrap()
            .retain(|_, value| !value.is_null());
        entry
    };
    for (client, expected) in [
        ("claude-code", usual(Some("stdio"), "${KEY}")),
        (
            "codex",
            json!({ "command": "sh", "args": ["-v"], "env_vars": ["KEY"] }),
        ),
        ("cursor", usual(Some("stdio"), "${env:KEY}")),
        ("gemini", usual(None, "${KEY}")),
        (
            "opencode",
            json!({ "type": "local", "command": ["sh", "-v"], "environment": { "KEY": "{env:KEY}" } }),
        ),
        ("vscode", usual(Some("stdio"), "${env:KEY}")),
    ] {
        let sandbox = Sandbox::new();
        let added = run(
            &sandbox,
            &format!("add s --client {client} --env KEY -- sh -v"),
        )
        .status(0);
        assert_hides(&added, "warning");
        assert_eq!(global_entry(&sandbox, client, "s"), expected);
        assert_eq!(files_in(&sandbox.home).len(), 1);
    }
}

#[test]
fn an_http_entry_is_written_in_each_clients_terms() {
    let url = "https://example.com/mcp";
    let headers = |reference: &str| json!({ "Authorization": format!("Bearer {reference}") });
    for (client, expected) in [
        (
            "claude-code",
            json!({ "type": "http", "url": url, "headers": headers("${T}") }),
        ),
        ("codex", json!({ "url": url, "bearer_token_env_var": "T" })),
        (
            "cursor",
            json!({ "url": url, "headers": headers("${env:T}") }),
        ),
        (
            "gemini",
            json!({ "type": "http", "url": url, "headers": headers("${T}") }),
        ),
        (
            "opencode",
            json!({ "type": "remote", "url": url, "headers": headers("{env:T}") }),
        ),
        (
            "vscode",
            json!({ "type": "http", "url": url, "headers": headers("${env:T}") }),
        ),
    ] {
        let sandbox = Sandbox::new();
        let header = "Authorization: Bearer ${env:T}";
        let added = sandbox.run(&[
            "add", "s", "--client", client, "--scope", "project", "--url", url, "--header", header,
        ]);
        assert_hides(&added.status(0), "warning");
        let file = sandbox.work.join(hosts::named(client).unwrap().project[0]);
        assert_eq!(entry_in(&file, client, "s"), expected);
    }
}

#[test]
fn what_a_client_lacks_is_named_and_no_client_is_changed() {
    let sandbox = with_fixtures();
    for (line, says) in [
        (
            "add s --client bob --client claude-desktop --url https://example.com",
            "cannot hold a streamable-http",
        ),
        (
            "add s --client claude-desktop --env KEY -- sh",
            "cannot fill in `${env:KEY}`",
        ),
        (
            "add s --client claude-desktop --scope project -- sh",
            "no config file for a project",
        ),
        (
            "add s --client codex --env A=${env:B} -- sh",
            "under its own name",
        ),
        (
            "add s --client codex --sse --url https://example.com",
            "cannot hold a sse",
        ),
        (
            "add s --client gemini --env PASS=pa$word -- sh",
            "take part of `PASS` for a variable",
        ),
        (
            "add s --client opencode --scope project --env TOKEN=hunter22 -- sh",
            "`{env:TOKEN}`",
        ),
        (
            "disable notes --client bob --client gemini",
            "no field for switching a server off",
        ),
        (
            "disable notes a --client opencode",
            "no field for switching a tool off",
        ),
        (
            "set notes --timeout 60 --client vscode",
            "no field for a timeout",
        ),
        (
            "set notes --always-allow a --client codex",
            "no field for approving a tool",
        ),
        (
            "remove wiki --client cursor --client codex",
            "no server `wiki` in Codex",
        ),
        ("add notes --from bob --force", "onto itself"),
        ("remove notes --client all", "invalid value"),
    ] {
        run(&sandbox, line).status(2).says(says);
    }
    for host in hosts::ALL {
        assert_eq!(sandbox.read(global_file(&sandbox, host.id)), fixture(host));
    }
}

#[test]
fn settings_go_into_toml_beside_its_comments() {
    let sandbox = with_fixtures();
    for line in [
        "disable notes",
        "disable notes drop",
        "set notes --timeout 120",
    ] {
        run(&sandbox, &format!("{line} --client codex")).status(0);
    }
    let anchor = "env_vars = [\"NOTES_TOKEN\"]\n";
    let added =
        format!("{anchor}enabled = false\ndisabled_tools = [\"drop\"]\ntool_timeout_sec = 120\n");
    let codex = hosts::named("codex").unwrap();
    assert_eq!(
        sandbox.read(global_file(&sandbox, "codex")),
        fixture(codex).replace(anchor, &added)
    );
}

#[test]
fn removing_a_toml_entry_keeps_the_comments_above_it() {
    let sandbox = Sandbox::new();
    let kept = "[a]\nb = 1\r\n# c = 2\n";
    let path = sandbox.write(
        global_file(&sandbox, "codex"),
        format!("{kept}[mcp_servers.s]\ncommand = 'x'\n"),
    );
    run(&sandbox, "remove s --client codex").status(0);
    assert_eq!(sandbox.read(path), kept);
}

#[test]
fn one_inventory_has_every_clients_servers_and_outlives_a_broken_file() {
    let sandbox = with_fixtures();
    let clients = |listed: Value| {
        let servers = listed["servers"].as_array().unwrap().iter();
        let notes = servers.filter(|it| it["name"] == "notes" && it["state"] == "enabled");
        notes
            .map(|it| it["client"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let list = || run(&sandbox, "list --client all --format json");
    assert_eq!(
        clients(list().status(0).json()),
        hosts::ALL.map(|host| host.id)
    );
    sandbox.write(global_file(&sandbox, "codex"), "[broken");
    assert_eq!(
        clients(list().status(2).says("config.toml:1").json()).len(),
        7
    );
}

#[test]
fn claude_codes_servers_for_one_folder_are_listed_and_edited_in_place() {
    let sandbox = Sandbox::new();
    let servers = json!({ "mcpServers": { "s": { "command": "sh" } } });
    let here = sandbox.work.to_str().unwrap();
    let state = json!({ "projects": { "/srv/other": servers, here: servers } });
    let path = sandbox.write(global_file(&sandbox, "claude-code"), state.to_string());
    let listed = run(&sandbox, "list --client claude-code --format json").json();
    let seen = [0, 1].map(|index| {
        json!([
            listed["servers"][index]["state"],
            listed["servers"][index]["folder"]
        ])
    });
    assert_eq!(
        seen,
        [json!(["enabled", here]), json!(["elsewhere", "/srv/other"])]
    );
    run(&sandbox, "remove s --client claude-code").status(0);
    let left = json!({ "projects": { "/srv/other": servers, here: { "mcpServers": {} } } });
    assert_eq!(sandbox.read(path), left.to_string());
}

#[test]
fn doctor_finds_nothing_in_sound_files() {
    let report = run(&with_fixtures(), "doctor --client all --format json").json();
    assert_eq!(report["findings"], json!([]));
}

#[test]
fn doctor_judges_an_entry_by_its_own_clients_rules() {
    let url = "https://example.com";
    #[rustfmt::skip]
    let cases = [
        ("claude-code", "variable-unexpanded", "`${A}`", json!({ "command": "sh", "env": { "A": "${env:A}" } })),
        ("claude-code", "variable-unexpanded", "relative path", json!({ "command": "sh", "args": ["${workspaceFolder}/a"] })),
        ("claude-code", "type-missing", "\"http\"", json!({ "url": url })),
        ("claude-desktop", "entry-invalid", "stdio bridge", json!({ "url": url })),
        ("cursor", "variable-unexpanded", "`${env:A}`", json!({ "command": "sh", "env": { "A": "${A}" } })),
        ("gemini", "dialect-foreign", "no effect", json!({ "command": "sh", "disabled": true })),
        ("gemini", "timeout-unit", "--timeout 60 --client gemini", json!({ "command": "sh", "timeout": 60 })),
        ("opencode", "variable-unexpanded", "`{env:A}`", json!({ "type": "local", "command": ["sh", "${env:A}"] })),
        ("opencode", "entry-invalid", "list of strings", json!({ "type": "local", "command": "sh" })),
        ("vscode", "dialect-foreign", "\"http\"", json!({ "type": "streamable-http", "url": url })),
    ];
    for (client, rule, help, entry) in cases {
        let sandbox = Sandbox::new();
        let key = hosts::named(client).unwrap().key;
        sandbox.write(
            global_file(&sandbox, client),
            json!({ key: { "s": entry } }).to_string(),
        );
        let report = run(&sandbox, "doctor --client all --format json").json();
        assert_eq!(rules(&report), [rule], "{client} {entry}");
        assert!(
            report["findings"][0]["help"]
                .as_str()
                .unwrap()
                .contains(help),
            "{report}"
        );
    }
}

#[test]
fn a_server_comes_to_bob_from_every_client_with_its_variables() {
    for host in &hosts::ALL[1..] {
        let sandbox = with_fixtures();
        run(&sandbox, &format!("add notes --force --from {}", host.id)).status(0);
        let entry = global_entry(&sandbox, "bob", "notes");
        assert_eq!(
            (&entry["command"], &entry["args"]),
            (&json!("sh"), &json!(["--stdio"]))
        );
        let expected = (host.id != "claude-desktop").then_some("${env:NOTES_TOKEN}");
        assert_eq!(entry["env"]["NOTES_TOKEN"].as_str(), expected, "{host}");
        assert!(entry.get("alwaysAllow").is_none() && entry.get("trust").is_none());
    }
}

#[test]
fn a_copy_keeps_what_is_switched_off_and_names_what_it_leaves() {
    let sandbox = Sandbox::new();
    let settings = json!({ "command": "sh", "disabled": true, "disabledTools": ["a"], "timeout": 120_000, "alwaysAllow": ["b"] });
    global(&sandbox, json!({ "s": settings }));
    (run(&sandbox, "add s --from bob --client codex --client cursor").status(0))
        .says("not copied to Codex: `alwaysAllow`\n")
        .says("not copied to Cursor: `disabled`, `disabledTools`, `timeout`, `alwaysAllow`");
    let expected = json!({ "command": "sh", "args": [], "enabled": false, "disabled_tools": ["a"], "tool_timeout_sec": 120 });
    assert_eq!(global_entry(&sandbox, "codex", "s"), expected);
}

#[test]
fn a_projects_relative_paths_keep_their_meaning_in_a_copy() {
    let sandbox = Sandbox::new();
    sandbox.write("tools/s.js", "");
    sandbox.write(
        ".mcp.json",
        config(json!({ "s": { "command": "node", "args": ["tools/s.js"] } })),
    );
    run(
        &sandbox,
        "add s --from claude-code --client bob --client cursor --client opencode",
    )
    .status(0);
    let entry = |file: &str, client| entry_in(&sandbox.work.join(file), client, "s");
    assert_eq!(entry(PROJECT, "bob")["cwd"], "${workspaceFolder}");
    assert_eq!(
        entry(".cursor/mcp.json", "cursor")["args"],
        json!(["${workspaceFolder}/tools/s.js"])
    );
    assert_eq!(
        entry("opencode.json", "opencode")["command"],
        json!(["node", "tools/s.js"])
    );
}

#[test]
fn a_variable_moves_a_clients_global_file() {
    let sandbox = Sandbox::new();
    let mut add = sandbox.command(&["add", "s", "--client", "codex", "--", "sh"]);
    Run::of(add.env("CODEX_HOME", sandbox.work.join("codex"))).status(0);
    assert_eq!(
        sandbox.read("codex/config.toml"),
        "[mcp_servers.s]\ncommand = \"sh\"\nargs = []\n"
    );
}

#[test]
fn a_server_that_its_client_has_switched_off_is_listed_so() {
    let sandbox = with_fixtures();
    let here = sandbox.work.to_str().unwrap().replace('\\', "/");
    let state = json!({ "mcpServers": { "notes": { "command": "sh" } }, "projects": { here: { "disabledMcpServers": ["notes"] } } });
    sandbox.write(global_file(&sandbox, "claude-code"), state.to_string());
    let states = sandbox.home.join(".gemini/mcp-server-enablement.json");
    sandbox.write(states, r#"{"notes": {"enabled": false}}"#);
    for client in ["claude-code", "gemini"] {
        let listed = run(&sandbox, &format!("list --client {client} --format json")).json();
        assert_eq!(listed["servers"][0]["state"], "disabled", "{client}");
    }
}

#[test]
fn text_that_a_client_cut_inside_an_emoji_is_kept() {
    let sandbox = Sandbox::new();
    let text =
        r#"{"history": ["cut \ud83d", "\\ud83d", "\ud83d\ude00"], "id": 12345678901234567890123}"#;
    let path = sandbox.write(global_file(&sandbox, "claude-code"), text);
    run(&sandbox, "add s --client claude-code -- sh").status(0);
    run(&sandbox, "remove s --client claude-code").status(0);
    assert_eq!(sandbox.read(path), text);
}
