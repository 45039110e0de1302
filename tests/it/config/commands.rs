//! `list`, `add`, `remove`, `enable`, `disable` and `set`.

use super::*;

#[test]
fn every_command_follows_the_table_of_global_files() {
    let rows: [(&[&str], &[&str], u32); 7] = [
        (&[CURRENT], &[CURRENT], 90_000),
        (&[CURRENT, LEGACY], &[CURRENT], 90_000),
        (&[LEGACY], &[LEGACY], 90),
        (&[], &[CURRENT, DOCUMENTED], 90_000),
        (&[DOCUMENTED], &[CURRENT, DOCUMENTED], 90_000),
        (&[CURRENT, DOCUMENTED], &[CURRENT, DOCUMENTED], 90_000),
        (&[LEGACY, DOCUMENTED], &[LEGACY, DOCUMENTED], 90),
    ];
    for (on_disk, written, timeout) in rows {
        let sandbox = Sandbox::new();
        for file in on_disk {
            sandbox.write(sandbox.home.join(file), config(json!({})));
        }
        let edit = |line: &str, field: &str, expected: Value| {
            let output = run(&sandbox, line).status(0);
            for file in [CURRENT, LEGACY, DOCUMENTED] {
                let path = sandbox.home.join(file);
                let is_written = written.contains(&file);
                assert_eq!(
                    path.exists(),
                    is_written || on_disk.contains(&file),
                    "{file}"
                );
                let named = output.stderr.replace('\\', "/").contains(file);
                assert_eq!(named, is_written, "{line} with {on_disk:?}: {output:?}");
                if is_written {
                    assert_eq!(servers_in(&path)["s"][field], expected, "{line} in {file}");
                } else if path.exists() {
                    assert_eq!(sandbox.read(path), config(json!({})));
                }
            }
            output
        };
        edit(
            "add s -- no-such-program",
            "command",
            json!("no-such-program"),
        );
        let unit = if timeout == 90 {
            "90 seconds"
        } else {
            "90000 milliseconds"
        };
        edit("set s --timeout 90", "timeout", json!(timeout)).says(unit);
        edit("disable s", "disabled", json!(true));
        edit("enable s", "disabled", json!(false));

        let read = sandbox.home.join(written[0]);
        let is_read = |file: &Value| Path::new(file.as_str().unwrap()) == read;
        let listed = run(&sandbox, "list --format json").status(0).json();
        assert_eq!(listed["servers"].as_array().unwrap().len(), 1);
        assert!(is_read(&listed["servers"][0]["file"]));
        assert_eq!(listed["servers"][0]["timeoutSeconds"], 90.0);
        let report = run(&sandbox, "doctor --format json").status(1).json();
        assert_eq!(rules(&report), ["command-missing"]);
        assert!(is_read(&report["findings"][0]["file"]));
        run(&sandbox, "call s tool")
            .status(2)
            .says("`no-such-program` was not found");

        edit("remove s", "command", Value::Null);
    }
}

#[test]
fn an_empty_settings_folder_gets_only_the_current_file() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.home.join(".bob/settings")).unwrap();
    run(&sandbox, "add s -- sh").status(0);
    assert_eq!(files_in(&sandbox.home), [CURRENT]);
}

#[test]
fn edits_go_to_the_entry_in_effect() {
    let sandbox = Sandbox::new();
    let global = global(&sandbox, json!({ "s": { "command": "a" } }));
    let project = sandbox.write(PROJECT, config(json!({ "s": { "command": "b" } })));
    let listed = run(&sandbox, "list --format json").status(0).json();
    assert_eq!(
        Path::new(listed["servers"][0]["shadows"].as_str().unwrap()),
        global
    );
    assert_eq!(listed["servers"][1]["state"], "shadowed");

    let below = sandbox.write("src/deep/file", "").with_file_name("");
    Run::of(
        sandbox
            .command(&["disable", "s", "x", "y"])
            .current_dir(below),
    )
    .status(0);
    run(&sandbox, "enable s x").status(0);
    run(
        &sandbox,
        "set s --scope global --always-allow p --always-allow q",
    )
    .status(0);
    run(&sandbox, "set s --scope global --no-always-allow p").status(0);
    assert_eq!(
        servers_in(&project)["s"],
        json!({ "command": "b", "disabledTools": ["y"] })
    );
    assert_eq!(
        servers_in(&global)["s"],
        json!({ "command": "a", "alwaysAllow": ["q"] })
    );
    run(&sandbox, "list")
        .says("auto-approved: q")
        .says("disabled tools: y")
        .says("shadowed by");

    run(&sandbox, "remove s")
        .status(0)
        .says("the global `s` is now in effect");
    assert_eq!(servers_in(&project), json!({}));
    assert_eq!(servers_in(&global)["s"]["command"], "a");
}

#[test]
fn add_writes_each_transport() {
    let sandbox = Sandbox::new();
    let path = global(&sandbox, json!({}));
    for line in [
        "add local --env A=b=c --env PASSED -- sh --flag",
        "add http --url https://example.com/mcp --header X-Team:a:b",
        "add sse --url https://example.com/sse --sse",
        "add script -- node ./server.js",
        "add script --scope project -- node tools/server.js",
    ] {
        run(&sandbox, line).status(0);
    }
    let cwd = servers_in(&path)["script"]["cwd"].clone();
    assert_eq!(
        fs::canonicalize(cwd.as_str().unwrap()).unwrap(),
        sandbox.work.canonicalize().unwrap()
    );
    let expected = json!({
        "local": { "command": "sh", "args": ["--flag"], "env": { "A": "b=c", "PASSED": "${env:PASSED}" } },
        "http": { "type": "streamable-http", "url": "https://example.com/mcp", "headers": { "X-Team": "a:b" } },
        "sse": { "type": "sse", "url": "https://example.com/sse" },
        "script": { "command": "node", "args": ["./server.js"], "cwd": cwd },
    });
    assert_eq!(servers_in(&path), expected);
    assert_eq!(
        servers_in(&sandbox.work.join(PROJECT))["script"]["cwd"],
        "${workspaceFolder}"
    );
}

#[test]
fn bad_requests_change_nothing() {
    let sandbox = Sandbox::new();
    let servers = json!({
        "memory": { "command": "a", "disabledTools": ["read_graph"] },
        "odd": { "command": "a", "alwaysAllow": "all" },
    });
    let path = global(&sandbox, servers.clone());
    sandbox.write(
        sandbox.home.join(LEGACY),
        config(json!({ "stranded": { "command": "a" } })),
    );
    for (line, says) in [
        ("add memory -- b", "--force"),
        ("add x --url example.com", "URL is not valid"),
        (
            "add x --url https://example.com --header nonsense",
            "Name: value",
        ),
        ("add x --env =1 -- a", "KEY=VALUE"),
        ("remove memroy", "did you mean `memory`?"),
        ("remove stranded", "--config"),
        ("disable memory --scope project", "project config"),
        ("enable memory read_grpah", "did you mean `read_graph`?"),
        ("set odd --always-allow x", "a list of strings"),
        ("set memory --timeout 0", "1..=3600"),
        ("set memory", "--always-allow"),
        ("list --config missing.json", "missing.json"),
    ] {
        run(&sandbox, line).status(2).says(says);
    }
    let mut at_home = sandbox.command(&["add", "x", "--scope", "project", "--", "a"]);
    Run::of(at_home.current_dir(&sandbox.home))
        .status(2)
        .says("not a project");
    assert_eq!(sandbox.read(&path), config(servers));
    run(&sandbox, "add memory --force -- b").status(0);
    assert_eq!(
        servers_in(&path)["memory"],
        json!({ "command": "b", "args": [] })
    );
}

/// Each way to put SECRET into an entry, and the form that replaces it.
const CARRIERS: [(&[&str], &str); 9] = [
    (
        &["--env", "DB_PASSWORD=SECRET", "--", "sh"],
        "`${env:DB_PASSWORD}`",
    ),
    (
        &["--env", "DB=postgres://me:SECRET@db/x", "--", "sh"],
        "postgres://me:${env:PASSWORD}@db/x",
    ),
    (&["--", "sh", "--api-key", "SECRET"], "`${env:API_KEY}`"),
    (&["--", "sh", "--token=SECRET"], "--token=${env:TOKEN}"),
    (
        &["--", "sh", "-c", "serve --token SECRET -v"],
        "serve --token ${env:TOKEN} -v",
    ),
    (
        &["--", "docker", "-e", "apiKey=SECRET"],
        "apiKey=${env:API_KEY}",
    ),
    (
        &["--", "npx", "--header", "Authorization: Bearer SECRET"],
        "Bearer ${env:API_TOKEN}",
    ),
    (
        &[
            "--url",
            "https://example.com",
            "--header",
            "X-Api-Key: SECRET",
        ],
        "`${env:X_API_KEY}`",
    ),
    (
        &["--url", "https://example.com/?token=SECRET&v=1"],
        "?token=${env:TOKEN}&",
    ),
];

#[test]
fn a_credential_is_never_shown_and_never_enters_a_shared_file() {
    const SECRET: &str = "correct-horse";
    for (carrier, mended) in CARRIERS {
        let sandbox = Sandbox::new();
        let add = |options: &[&str], secret: &str| {
            let mut command = sandbox.command(&[&["add", "s"], options].concat());
            Run::of(command.args(carrier.iter().map(|arg| arg.replace("SECRET", secret))))
        };
        let outputs = [
            add(&["--scope", "project"], SECRET).status(2).says(mended),
            add(&["--config", PROJECT], SECRET).status(2),
            add(&["--dry-run"], SECRET)
                .status(0)
                .says("+\"s\": {")
                .says("***"),
        ];
        assert!(files_in(&sandbox.work).is_empty() && files_in(&sandbox.home).is_empty());
        let added = add(&[], SECRET).status(0);
        let shown = ["list", "list --format json", "remove s --dry-run", "doctor"];
        let shown = shown.map(|line| run(&sandbox, line));
        for output in outputs.iter().chain(&shown).chain([&added]) {
            assert_hides(output, SECRET);
        }
        assert!(sandbox.read(sandbox.home.join(CURRENT)).contains(SECRET));
        add(&["--scope", "project"], "${env:MINE}").status(0);
        assert!(sandbox.read(PROJECT).contains("${env:MINE}"));
    }
}

#[test]
fn list_masks_what_no_name_gives_away_and_tames_control_characters() {
    let sandbox = Sandbox::new();
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let servers = json!({
        "a\u{1b}[2J": { "command": "x", "args": [token], "env": { "PLAIN": "unnamed-one", "PIN": 987654 } },
        "b": {
            "url": "https://example.com/s/Zm9vYmFyMTIzNDU2Nzg5MA/mcp?k=unnamed-two",
            "oauth": { "clientSecret": "nested-one" },
        },
    });
    global(&sandbox, servers);
    for line in ["list", "list --format json"] {
        let output = run(&sandbox, line).status(0).says("example.com/s/");
        for secret in [&token, "unnamed", "987654", "Zm9v", "nested-one", "\u{1b}"] {
            assert_hides(&output, secret);
        }
    }
}

#[test]
fn bob_shell_2_gets_the_new_file_with_the_old_files_servers() {
    let sandbox = Sandbox::new();
    let old = config(json!({ "old": { "command": "sh", "timeout": 300 } }));
    let legacy = sandbox.write(sandbox.home.join(LEGACY), &old);
    sandbox.write(sandbox.home.join(".bob/settings/settings.json"), "{}");
    run(&sandbox, "add new -- sh").status(0).says("Copied");
    let expected = json!({ "old": { "command": "sh", "timeout": 300_000 }, "new": { "command": "sh", "args": [] } });
    assert_eq!(servers_in(&sandbox.home.join(CURRENT)), expected);
    assert_eq!(sandbox.read(legacy), old);
}

#[test]
fn a_repositorys_root_wins_over_a_nearer_bob_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "");
    sandbox.write("app/.bob/rules.md", "");
    let mut add = sandbox.command(&["add", "s", "--scope", "project", "--", "sh"]);
    Run::of(add.current_dir(sandbox.work.join("app"))).status(0);
    assert_eq!(
        servers_in(&sandbox.work.join(PROJECT))["s"]["command"],
        "sh"
    );
}

#[test]
fn the_inventory_has_the_servers_of_plugins() {
    let sandbox = Sandbox::new();
    for (base, name) in [(&sandbox.home, "mine"), (&sandbox.work, "ours")] {
        let entry = json!({ name: { "type": "http", "url": "https://example.com" } });
        sandbox.write(base.join(".bob/plugins/p/mcp.json"), config(entry));
    }
    let listed = run(&sandbox, "list --format json").json();
    let servers = listed["servers"].as_array().unwrap().iter();
    let seen: Vec<_> = servers
        .map(|it| json!([it["name"], it["state"], it["transport"]]))
        .collect();
    assert_eq!(
        seen,
        ["ours", "mine"].map(|name| json!([name, "enabled", "streamable-http"]))
    );
    assert_eq!(
        run(&sandbox, "doctor --format json").json()["findings"],
        json!([])
    );
}

#[test]
fn another_clients_file_is_refused_unless_that_client_is_named() {
    let sandbox = Sandbox::new();
    for (file, text, client) in [
        ("odd.json", r#"{"servers": {}}"#, "vscode"),
        (".mcp.json", "{}", "claude-code"),
    ] {
        sandbox.write(file, text);
        for line in [
            format!("add s --config {file} -- sh"),
            format!("new s --config {file}"),
        ] {
            run(&sandbox, &line)
                .status(2)
                .says(&format!("--client {client}"));
        }
        assert_eq!(sandbox.read(file), text);
        run(
            &sandbox,
            &format!("add s --config {file} --client {client} -- sh"),
        )
        .status(0);
    }
    assert!(!sandbox.read("odd.json").contains("mcpServers"));
}
