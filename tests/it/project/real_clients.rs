//! Real clients load the entries that bob-mcp wrote. They run with only loopback, and no account.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use super::{Language, RUST, TYPESCRIPT};
use crate::support::{Run, Sandbox, scratch};

const PACKAGES: [&str; 4] = [
    "@anthropic-ai/claude-code@2.1.358",
    "@google/gemini-cli@0.72.0",
    "opencode-ai@1.19.5",
    "@openai/codex@0.177.4",
];
const URL: &str = "http://127.0.0.1:8317/mcp";

/// Starts the server in `$SERVER`, if any, and then the client. Both end with the namespace.
const IN_NAMESPACE: &str = r#"
    ip link set lo up
    if [ -n "$SERVER" ]; then
        : > server.log
        $SERVER 2> server.log &
        until grep -q listening server.log; do sleep 0.1; done
    fi
    "$@"
"#;

#[test]
#[ignore = "downloads four clients, and needs Linux with unshare and ip"]
fn real_clients_connect_to_a_typescript_server() {
    check(TYPESCRIPT);
}

#[test]
#[ignore = "downloads four clients, and needs Linux with unshare and ip"]
fn real_clients_connect_to_a_rust_server() {
    check(RUST);
}

fn check(language: Language) {
    let (sandbox, packages) = (Sandbox::new(), install());
    trust_the_folder(&sandbox);
    let clients = "--client claude-code --client gemini --client opencode --client codex";
    let new = format!(
        "new s --dir . --lang {} --transport http {clients}",
        language.name
    );
    sandbox.run(&Vec::from_iter(new.split(' '))).status(0);
    let server = if language == RUST {
        "s/dist/s"
    } else {
        "node s/dist/http.js"
    };
    let stored = sandbox.read("s/.env");
    let token = stored
        .lines()
        .find_map(|it| it.strip_prefix("MCP_AUTH_TOKEN="))
        .unwrap();

    for (scope, url) in [
        ("global", None),
        ("project", None),
        ("project", Some(URL)),
        ("global", Some(URL)),
    ] {
        let mut sync = vec!["sync", "s", "--scope", scope];
        sync.extend(url.iter().flat_map(|url| ["--url", url]));
        sandbox.run(&sync).status(0);
        let run = |program: &Path, args: &[&str], token: &str| {
            let mut command = isolated(&sandbox);
            command
                .env("SERVER", url.map_or("", |_| server))
                .env("S_MCP_TOKEN", token);
            Run::of(command.arg(program).args(args)).status(0)
        };
        let arch = if cfg!(target_arch = "aarch64") {
            "arm64"
        } else {
            "x64"
        };
        // Each exits with 0 even if a server fails, so only its text tells.
        for (program, args, connected) in [
            (
                format!("@anthropic-ai/claude-code-linux-{arch}/claude"),
                &["mcp", "list"][..],
                " Connected\n",
            ),
            (".bin/gemini".to_owned(), &["mcp", "list"], "- Connected"),
            (
                format!("opencode-linux-{arch}/bin/opencode"),
                &["mcp", "list", "--pure"],
                "✓ s ",
            ),
        ] {
            let program = packages.join(program);
            let listed = run(&program, args, token).says(connected);
            listed.says(url.unwrap_or("s/dist/"));
            if url.is_some() {
                let refused = run(&program, args, "wrong");
                assert!(!(refused.stdout + &refused.stderr).contains(connected));
            }
            println!(
                "{} connected: {}, {scope}, {}",
                program.display(),
                language.name,
                url.unwrap_or("stdio")
            );
        }
        let read = run(
            &packages.join(".bin/codex"),
            &["mcp", "list", "--json"],
            token,
        )
        .json();
        let transport: &Value = &read[0]["transport"];
        match url {
            Some(url) => assert_eq!(
                (&transport["url"], &transport["bearer_token_env_var"]),
                (&json!(url), &json!("S_MCP_TOKEN"))
            ),
            None => assert!(transport.to_string().contains("s/dist/"), "{read}"),
        }
    }
}

/// The folder of the installed packages.
fn install() -> PathBuf {
    let folder = scratch("clients");
    fs::create_dir_all(&folder).unwrap();
    let lock = fs::File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    let mut npm = Command::new("npm");
    npm.args([
        "install",
        "--ignore-scripts",
        "--prefer-offline",
        "--no-audit",
        "--prefix",
    ]);
    Run::of(npm.arg(&folder).args(PACKAGES)).status(0);
    folder.join("node_modules")
}

/// What a user would answer when each client first starts. bob-mcp never writes these.
fn trust_the_folder(sandbox: &Sandbox) {
    Run::of(sandbox.program("git").arg("init")).status(0);
    let folder = sandbox.work.to_str().unwrap();
    let claude = json!({ "hasTrustDialogAccepted": true, "enabledMcpjsonServers": ["s"] });
    let gemini = json!({ "privacy": { "usageStatisticsEnabled": false }, "general": { "enableAutoUpdate": false } });
    for (file, text) in [
        (
            ".claude.json",
            json!({ "projects": { folder: claude } }).to_string(),
        ),
        (
            ".gemini/trustedFolders.json",
            json!({ folder: "TRUST_FOLDER" }).to_string(),
        ),
        (".gemini/settings.json", gemini.to_string()),
        (
            ".codex/config.toml",
            format!("[projects.'{folder}']\ntrust_level = 'trusted'\n"),
        ),
    ] {
        sandbox.write(sandbox.home.join(file), text);
    }
}

fn isolated(sandbox: &Sandbox) -> Command {
    let mut command = Command::new("timeout");
    command.args([
        "--signal=KILL",
        "120",
        "unshare",
        "--map-root-user",
        "--net",
        "--pid",
        "--kill-child",
        "--mount-proc",
    ]);
    command.args(["sh", "-ec", IN_NAMESPACE, "sh"]);
    command.current_dir(&sandbox.work).env_clear();
    command
        .env("HOME", &sandbox.home)
        .env("PATH", env::var_os("PATH").unwrap());
    for switch in [
        "DISABLE_TELEMETRY",
        "DISABLE_AUTOUPDATER",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
        "OPENCODE_DISABLE_AUTOUPDATE",
        "OPENCODE_DISABLE_MODELS_FETCH",
    ] {
        command.env(switch, "1");
    }
    command
}
