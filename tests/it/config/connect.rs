//! `call`, `doctor --connect` and the other users of a running server.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use bob_mcp::client::Client;
use bob_mcp::hosts::{BOB, Entry};

use super::*;
use crate::support::{REPOSITORY, node_tools};

fn script(name: &str) -> String {
    format!("{REPOSITORY}/tests/it/config/{name}")
}

fn fixture(mode: &str) -> Value {
    json!({ "command": "node", "args": [script("server.mjs"), mode], "env": { "API_KEY": "hunter22" } })
}

/// The fixture with a child of its own, and the file that gets both process IDs.
fn watched_fixture(sandbox: &Sandbox, mode: &str) -> (Value, PathBuf) {
    let pids = sandbox.work.join(mode);
    let mut entry = fixture(mode);
    entry["args"].as_array_mut().unwrap().push(json!(pids));
    (entry, pids)
}

/// Starts a fixture that serves HTTP until its stdin closes, and gives its origin.
fn listen(name: &str, args: &[&str]) -> (Child, String) {
    node_tools();
    let mut command = Command::new("node");
    command.arg(script(name)).args(args);
    let mut server = (command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()).unwrap();
    let port = BufReader::new(server.stdout.take().unwrap()).lines().next();
    (
        server,
        format!("http://127.0.0.1:{}", port.unwrap().unwrap()),
    )
}

#[track_caller]
fn eventually(what: &str, condition: impl Fn() -> bool) {
    let holds = (0..1000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        condition()
    });
    assert!(holds, "{what}");
}

#[track_caller]
fn assert_ended(pids: &Path) {
    for pid in fs::read_to_string(pids).unwrap().split(' ') {
        eventually("a process is left", || {
            let state = Run::of(Command::new("ps").args(["-o", "stat=", "-p", pid])).stdout;
            state.trim().is_empty() || state.trim().starts_with('Z')
        });
    }
    fs::remove_file(pids).unwrap();
}

#[test]
fn the_official_servers_can_be_called_probed_and_linted() {
    let sandbox = Sandbox::new();
    let official = |name: &str| {
        node_tools().join(format!(
            "node_modules/@modelcontextprotocol/server-{name}/dist/index.js"
        ))
    };
    let note = sandbox.write("note.txt", "a note\n");
    let servers = json!({
        "files": {
            "command": "node",
            "args": [official("filesystem"), "${workspaceFolder}"],
            "alwaysAllow": ["read_text_file", "write_file", "raed_file"],
        },
        "memory": { "command": "node", "args": [official("memory")] },
    });
    global(&sandbox, servers);
    let args = json!({ "path": note }).to_string();
    let output = sandbox.run(&["call", "files", "read_text_file", "--args", &args]);
    assert_eq!(output.status(0).stdout, "a note\n");

    let mut report = run(&sandbox, "doctor --connect --format json")
        .status(0)
        .json();
    report["findings"]
        .as_array_mut()
        .unwrap()
        .retain(|it| it["rule"] != "command-fragile");
    assert_eq!(rules(&report), ["approval-destructive", "tool-stale"]);
    let memory = &report["servers"][1];
    assert_eq!(
        (&memory["name"], &memory["tools"]),
        (&json!("memory"), &json!(9))
    );
    for figure in ["startupMs", "tokens", "score"] {
        assert!(memory[figure].as_u64() > Some(0), "{memory}");
    }
    let linted = run(&sandbox, "lint --server memory --format json").json();
    assert_eq!(linted["tools"].as_array().unwrap().len(), 9);
}

#[test]
fn a_server_starts_with_bobs_environment_and_folder() {
    let sandbox = Sandbox::new();
    let mut entry = fixture("plain");
    entry["env"] = json!({ "A": "${env:GIVEN}/${env:UNSET}/${GIVEN}", "B": "${workspaceFolder}" });
    global(&sandbox, json!({ "s": entry }));
    let mut call = sandbox.command(&["call", "s", "inspect", "--args", r#"{"id": 9007}"#]);
    let seen = Run::of(call.env("GIVEN", "${env:HOME}")).status(0).json();
    assert_eq!(seen["args"], json!({ "id": 9007 }));
    assert_eq!(seen["cwd"], "/");
    assert_eq!(seen["env"]["A"], "${env:HOME}//${GIVEN}");
    assert_eq!(
        seen["env"]["B"],
        json!(sandbox.work.canonicalize().unwrap())
    );
    assert_eq!(seen["env"]["HOME"], json!(sandbox.home));
    assert_eq!(seen["env"].get("GIVEN"), None);
}

#[test]
fn a_failed_call_says_why_and_keeps_secrets() {
    let sandbox = Sandbox::new();
    global(&sandbox, json!({ "s": fixture("plain") }));
    let failed = run(&sandbox, "call s fail").status(1).says("*** is wrong");
    assert_hides(&failed.says("a line for the log"), "hunter22");
    assert_eq!(
        run(&sandbox, "call s fail --format json").status(1).json()["isError"],
        true
    );
    run(&sandbox, "call s crash")
        .status(1)
        .says("exited with status 9");
    run(&sandbox, "call s insepct")
        .status(2)
        .says("did you mean `inspect`?");
    run(&sandbox, "call s inspect --args [1]")
        .status(2)
        .says("not a JSON object");
    run(&sandbox, "call s inspect --args {a}")
        .status(2)
        .says("--args:1:2");
}

#[test]
fn tools_arrive_paged_and_exactly_as_sent() {
    let list = |mode| {
        let endpoint = Entry::new(BOB, &fixture(mode))
            .endpoint(Path::new("/"))
            .unwrap();
        Client::connect(&endpoint, Duration::from_secs(60))
            .unwrap()
            .list_tools()
            .map(|tools| tools.listed)
    };
    let schema = json!({ "type": "object" });
    let expected = json!([
        { "name": "inspect", "inputSchema": schema, "x-vendor": { "kept": true } },
        { "name": "fail", "inputSchema": schema },
        { "name": "crash", "inputSchema": schema, "description": "Cut short \u{fffd}" },
        { "name": "drop_table", "inputSchema": schema },
        { "name": 7, "inputSchema": false },
    ]);
    assert_eq!(json!(list("broken").unwrap()), expected);
    assert!(
        list("endless")
            .unwrap_err()
            .to_string()
            .contains("never ends")
    );
}

#[test]
fn servers_that_hang_exit_or_chatter_are_survived_and_ended() {
    let cases = [
        ("hangs", "2", 2, "did not answer `initialize` within 2 s"),
        ("exits", "30", 2, "the key *** was refused"),
        ("noisy", "30", 0, ""),
    ];
    std::thread::scope(|scope| {
        for (mode, timeout, status, says) in cases {
            scope.spawn(move || {
                let sandbox = Sandbox::new();
                let (entry, pids) = watched_fixture(&sandbox, mode);
                global(&sandbox, json!({ "s": entry }));
                let attempt = |line: &str| {
                    let output = run(&sandbox, &format!("{line} --timeout {timeout}")).says(says);
                    assert_hides(&output, "hunter22");
                    assert_ended(&pids);
                    output
                };
                attempt("call s fail").status(status.max(1));
                assert_eq!(attempt("lint --server s").status == 2, status == 2);
                let report = attempt("doctor --connect").status(status.min(1));
                report.says(if status == 0 {
                    "stdout-noise"
                } else {
                    "connect-failed"
                });
            });
        }
    });
}

#[test]
fn an_interrupt_ends_the_server_too() {
    let sandbox = Sandbox::new();
    let (entry, pids) = watched_fixture(&sandbox, "hangs");
    global(&sandbox, json!({ "s": entry }));
    let mut call = sandbox.command(&["call", "s", "inspect"]).spawn().unwrap();
    eventually("the server starts", || {
        fs::read(&pids).is_ok_and(|it| !it.is_empty())
    });
    Run::of(Command::new("kill").args(["-INT", &call.id().to_string()])).status(0);
    assert_eq!(call.wait().unwrap().code(), None);
    assert_ended(&pids);
}

#[test]
fn a_projects_server_needs_consent_and_a_disabled_one_is_not_probed() {
    let sandbox = Sandbox::new();
    let (entry, pids) = watched_fixture(&sandbox, "plain");
    let off = json!({ "command": "missing", "disabled": true });
    sandbox.write(PROJECT, config(json!({ "s": entry, "off": off })));
    for line in [
        "call s inspect",
        "call s inspect --config .bob/mcp.json",
        "lint --server s",
    ] {
        let output = run(&sandbox, line).status(2).says("server.mjs plain");
        assert_hides(&output.says("--scope project"), "hunter22");
    }
    run(&sandbox, "doctor --connect").says("connect-skipped");
    run(&sandbox, "doctor --scope project");
    assert!(!pids.exists());

    run(&sandbox, "set s --always-allow drop_table").status(0);
    let report = run(&sandbox, "doctor --connect --scope project --format json").json();
    assert_eq!(report["servers"].as_array().unwrap().len(), 1);
    assert!(rules(&report).contains(&"approval-destructive"));
    assert_ended(&pids);
}

#[test]
fn http_and_sse_servers_are_reached_with_their_headers() {
    let (mut server, origin) = listen("remote.mjs", &[]);

    let sandbox = Sandbox::new();
    let call = |path: &str, token: &str| {
        let kind = if path == "sse" {
            "sse"
        } else {
            "streamable-http"
        };
        let headers = json!({ "Authorization": "Bearer ${env:WORD}" });
        let entry = json!({ "type": kind, "url": format!("{origin}/{path}"), "headers": headers });
        global(&sandbox, json!({ "s": entry }));
        Run::of(sandbox.command(&["call", "s", "hello"]).env("WORD", token))
    };
    for path in ["mcp", "json", "sse"] {
        assert_eq!(
            call(path, "open-sesame").status(0).stdout,
            "hello over HTTP\n"
        );
    }
    assert_hides(
        &call("mcp", "wrong-word").status(2).says("401"),
        "wrong-word",
    );
    call("away", "open-sesame").status(2).says("307");
    call("page", "open-sesame")
        .status(2)
        .says("does not answer as an MCP server");
    let url = format!("{origin}/mcp");
    let lint = [
        "lint",
        "--format",
        "json",
        "--url",
        &url,
        "--header",
        "Authorization: Bearer open-sesame",
    ];
    assert_eq!(sandbox.run(&lint).json()["tools"][0]["name"], "hello");

    drop(server.stdin.take());
    server.wait().unwrap();
    call("mcp", "open-sesame")
        .status(2)
        .says("could not reach the server");
}

#[test]
fn an_empty_cursor_leads_to_the_next_page() {
    let sandbox = Sandbox::new();
    global(&sandbox, json!({ "s": fixture("empty-cursor") }));
    let report = run(&sandbox, "doctor --connect --format json").json();
    assert_eq!(report["servers"][0]["tools"], 4);
}

#[test]
fn a_server_with_no_handshake_is_called_and_bobs_limit_is_named() {
    let sandbox = Sandbox::new();
    run(&sandbox, "new sdk --dir . --no-register").status(0);
    let sdk = sandbox.work.join("sdk");
    let (mut server, origin) = listen("modern.mjs", &["http", sdk.to_str().unwrap()]);
    for entry in [
        json!({ "command": "node", "args": [script("modern.mjs"), "stdio", sdk] }),
        json!({ "type": "streamable-http", "url": format!("{origin}/mcp") }),
    ] {
        global(&sandbox, json!({ "s": entry }));
        let called = run(&sandbox, "call s hello").status(0);
        assert_eq!(
            called.says("which Bob needs").stdout,
            "hello with no handshake\n"
        );
    }
    drop(server.stdin.take());
    server.wait().unwrap();
}

#[test]
fn import_masks_an_entrys_values_whatever_their_names() {
    let sandbox = Sandbox::new();
    let mut entry = fixture("boasts");
    entry["env"] = json!({ "TENANT": "blue-heron-7" });
    global(&sandbox, json!({ "s": entry }));
    let imported = run(&sandbox, "import --server s").status(0);
    assert_hides(&imported.says("Uses ***."), "blue-heron-7");
}

#[test]
fn a_secret_that_a_failing_server_labels_is_masked_in_every_report() {
    let sandbox = Sandbox::new();
    global(&sandbox, json!({ "s": fixture("exits") }));
    for line in [
        "call s inspect",
        "doctor --connect",
        "doctor --connect --format sarif",
    ] {
        assert_hides(&run(&sandbox, line).says("GH_TOKEN_RO=***"), "from-a-vault");
    }
}
