//! A linked spec against a real Gitea on loopback.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::project::{Language, RUST, TYPESCRIPT, in_repository};
use crate::support::{Run, Sandbox};

struct Gitea {
    url: String,
    token: String,
    process: Child,
    _folder: TempDir,
}

impl Gitea {
    /// With one account, `ada`.
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let address = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap();
        let settings = format!(
            "[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {}\nROOT_URL = http://{address}/\n\
             DISABLE_SSH = true\nOFFLINE_MODE = true\n[database]\nDB_TYPE = sqlite3\n\
             [security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n",
            address.port()
        );
        let config = folder.path().join("app.ini");
        fs::write(&config, settings).unwrap();
        let gitea = |args: &str| {
            let mut command = Command::new(env::var_os("GITEA").expect("set GITEA to the program"));
            command.current_dir(&folder).env("HOME", folder.path());
            command
                .arg("--work-path")
                .arg(folder.path())
                .arg("--config")
                .arg(&config);
            command.args(args.split(' '));
            #[cfg(unix)]
            leave_root(&mut command, &[folder.path(), &config]);
            command
        };
        let run = |args| Run::of(&mut gitea(args)).status(0).stdout;
        run("migrate");
        run(
            "admin user create --username ada --email ada@example.com --random-password --must-change-password=false",
        );
        let token = run("admin user generate-access-token --username ada --scopes all --raw");
        let process = gitea("web").stdout(Stdio::null()).spawn().unwrap();
        let started = Self {
            url: format!("http://{address}"),
            token: token.lines().last().unwrap().to_owned(),
            process,
            _folder: folder,
        };
        let is_up = |_| {
            thread::sleep(Duration::from_millis(200));
            TcpStream::connect(address).is_ok()
        };
        assert!((0..300).any(is_up), "Gitea did not start");
        started
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Gitea does not run as root, so in a container it runs as `nobody`, who then owns its `files`.
#[cfg(unix)]
fn leave_root(command: &mut Command, files: &[&std::path::Path]) {
    use std::os::unix::{fs::chown, process::CommandExt};
    const NOBODY: u32 = 65534;
    if files
        .iter()
        .all(|file| chown(file, Some(NOBODY), Some(NOBODY)).is_ok())
    {
        command.uid(NOBODY).gid(NOBODY).env("USER", "nobody");
    }
}

#[test]
#[ignore = "needs Gitea: see docs/linked.md"]
fn typescript() {
    a_curated_server_works_and_survives_the_next_document(TYPESCRIPT);
}

#[test]
#[ignore = "needs Gitea: see docs/linked.md"]
fn rust() {
    a_curated_server_works_and_survives_the_next_document(RUST);
}

fn a_curated_server_works_and_survives_the_next_document(language: Language) {
    let (gitea, sandbox) = (Gitea::start(), Sandbox::new());
    let spec = sandbox
        .read(in_repository("tests/fixtures/forge.yaml"))
        .replace("GITEA", &gitea.url);
    assert!(spec.lines().count() < 60);
    sandbox.write("forge.yaml", &spec);
    let address = format!("FORGE_BASE_URL={}/api/v1", gitea.url);
    let key = format!("FORGE_API_KEY=token {}", gitea.token);
    let variables = ["--env", "OWNER=ada", "--env", &address, "--env", &key];
    let new = ["new", "--spec", "forge.yaml", "--lang", language.name];
    sandbox
        .run(&[&new[..], &variables].concat())
        .status(0)
        .says("15 tools");

    let call = |tool, arguments: Value| sandbox.call("forge", tool, &arguments);
    let repo = call("create_repo", json!({ "name": "notes", "auto_init": true }));
    repo.status(0).says(r#"{"full_name":"ada/notes"}"#);
    for title in ["One", "Two", "Three"] {
        call("create_issue", json!({ "repo": "notes", "title": title })).status(0);
    }
    let file = json!({ "repo": "notes", "filepath": "docs/deep/a b.txt" });
    let mut upload = file.clone();
    upload["content"] = "TmVzdGVkLgo=".into();
    call("create_file", upload).status(0);
    let edits_hold = || {
        call("list_issues", json!({ "repo": "notes", "limit": 2 }))
            .status(0)
            .says(r#"[{"number":3,"user":{"login":"ada"},"title":"Three"},{"number":2,"#)
            .says("page=2");
        call(
            "list_issues",
            json!({ "repo": "notes", "limit": 2, "page": 2 }),
        )
        .status(0)
        .says(r#"[{"number":1,"user":{"login":"ada"},"title":"One"}]"#);
        call("read_file", file.clone()).status(0).says("Nested.");
        for refused in ["owner", "milestones"] {
            call("list_issues", json!({ "repo": "notes", refused: "x" }))
                .status(1)
                .says(refused);
        }
    };
    edits_hold();

    let project = sandbox.project("forge");
    let mut document: Value =
        serde_json::from_str(&sandbox.read(project.join("gitea.json"))).unwrap();
    let paths = &mut document["paths"];
    let parameters = paths["/repos/{owner}/{repo}/issues"]["get"]["parameters"].as_array_mut();
    parameters
        .unwrap()
        .push(json!({ "name": "locked", "in": "query", "type": "boolean" }));
    paths["/repos/{owner}/{repo}/languages"] = json!({ "delete": { "operationId": "resetLanguages", "summary": "Recounts a repository's languages." } });
    sandbox.write(project.join("gitea.json"), document.to_string());
    let sync = ["sync", project.to_str().unwrap()];
    sandbox.run(&[&sync[..], &["--check"]].concat()).status(1);
    sandbox
        .run(&sync)
        .status(0)
        .says("Added reset_languages (deletes)\n")
        .says("Removed repo_get_languages\n")
        .says("Changed list_issues\n");
    assert_eq!(sandbox.read(project.join("mcp-tools.yaml")), spec);
    edits_hold();
    call("list_issues", json!({ "repo": "notes", "locked": false })).status(0);
}
