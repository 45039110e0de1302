//! `test`, `sync --watch` and `--ci`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value, json};

use super::{Language, TYPESCRIPT, create, in_both_languages};
use crate::support::{Run, Sandbox};

in_both_languages!(slow: tests_reach_only_the_stand_in_unless_they_are_live);

/// A real API for a test: it answers `{"at": "Bergen"}`, and passes on the head of each request.
fn api() -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let (sender, heads) = mpsc::channel();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let _ = sender.send(lines.take_while(|line| !line.is_empty()).collect());
            let reply = "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{\"at\": \"Bergen\"}";
            stream.write_all(reply.as_bytes()).unwrap();
        }
    });
    (origin, heads)
}

#[test]
fn a_test_never_gets_the_path_or_address_of_real_data() {
    let sandbox = Sandbox::new();
    let spec = "env: { NODE: {}, FILE: {}, DB: {} }
tools:
  - name: save
    command: ['${NODE}', --print, 'fs.writeFileSync(...process.argv.slice(1)); process.argv[2]', '${FILE}', '${DB}']
    tests:
      - expect: { contains: test-db }
      - before: { tool: save, args: { stray: 1 } }
";
    let real = sandbox.write("real.txt", "mine");
    let node = format!("NODE={}", which::which("node").unwrap().display());
    let file = format!("FILE={}", real.display());
    let flags = [
        "--env",
        &node,
        "--env",
        &file,
        "--env",
        "DB=postgres://localhost/shop",
    ];
    create(&sandbox, TYPESCRIPT, spec, &flags);
    let run = sandbox.run(&["test", "s"]).status(1);
    run.says("1 passed, 1 failed")
        .says("`save` under `before` failed");
    assert_eq!(sandbox.read(&real), "mine");
}

fn statuses(report: &Value) -> Vec<&str> {
    let tests = report["tests"].as_array().unwrap().iter();
    tests.map(|test| test["status"].as_str().unwrap()).collect()
}

fn tests_reach_only_the_stand_in_unless_they_are_live(language: Language) {
    let sandbox = Sandbox::new();
    let (origin, heads) = api();
    let spec = r#"
env: { API: {}, TOKEN: { secret: true }, DEPOT: {} }
http: { baseUrl: "${API}", auth: { bearer: "${TOKEN}" } }
tools:
  - name: track
    parameters: { code: { type: string } }
    http: { path: "/${DEPOT}/{code}" }
    tests:
      - { args: { code: a b }, reply: { json: { at: Oslo } }, expect: { request: GET /north/a b, json: { at: Oslo } } }
      - { args: { code: live }, expect: { contains: Bergen } }
      - { expect: { error: code } }
      - args: { code: a }
        env: { DEPOT: south }
        reply: [{ status: 307, headers: { location: "ORIGIN/moved" } }, { status: 404, text: Gone. }]
        expect: { request: [GET /south/a, GET /moved], error: Gone. }
  - name: send
    http: { method: POST, baseUrl: "ORIGIN/v1", path: /parcels, body: { key: "${TOKEN}" } }
    tests: [{ expect: { request: POST /v1/parcels, body: { key: test-token } } }]
  - name: signed
    http: { path: /me, auth: { clientCredentials: { tokenUrl: ORIGIN/token, clientId: id, clientSecret: "${TOKEN}" } } }
    tests: [{ reply: { text: Ada }, expect: { request: GET /me, contains: Ada } }]
"#;
    let api = format!("API={origin}");
    let flags = [
        "--env",
        &api,
        "--env",
        "TOKEN=real-secret-7",
        "--env",
        "DEPOT=north",
    ];
    create(&sandbox, language, &spec.replace("ORIGIN", &origin), &flags);

    let report = sandbox
        .run(&["test", "s", "--format", "json"])
        .status(0)
        .json();
    assert_eq!(
        statuses(&report),
        ["passed", "skipped", "passed", "passed", "passed", "passed"]
    );
    assert_eq!(heads.try_iter().count(), 0);
    assert!(!sandbox.home.join(".bob").exists());

    sandbox
        .run(&["test", "s", "--live"])
        .status(0)
        .says("6 passed, 0 failed\n");
    let heads = Vec::from_iter(heads.try_iter());
    assert!(
        matches!(&heads[..], [head] if head.contains("/north/live") && head.contains("real-secret-7")),
        "{heads:?}"
    );
}

#[test]
fn each_kind_of_failure_shows_its_line_and_what_differs() {
    let sandbox = Sandbox::new();
    let spec = "tools:
  - name: get
    http: { baseUrl: 'http://127.0.0.1:9', path: /a }
    tests:
      - name: wrong town
        reply: { json: { at: Oslo, late: false } }
        expect:
          json: { late: false, at: Bergen }
          request: GET /b
      - { reply: { text: Oslo }, expect: { contains: [Oslo, Bergen] } }
      - { reply: { text: Oslo }, expect: { error: true } }
      - { reply: { status: 404 } }
";
    create(&sandbox, TYPESCRIPT, spec, &[]);
    let failed = sandbox.run(&["test", "s"]).status(1);
    failed
        .says("FAILED  get #1: wrong town")
        .says("mcp-tools.yaml:8: the result differs")
        .says("    -   \"at\": \"Bergen\",\n    +   \"at\": \"Oslo\",\n        \"late\": false\n")
        .says("    - GET /b\n    + GET /a\n")
        .says("mcp-tools.yaml:10: the result does not contain `Bergen`\n    Oslo\n")
        .says("mcp-tools.yaml:11: the call did not fail")
        .says("mcp-tools.yaml:12: the call failed\n    HTTP 404")
        .says("0 passed, 4 failed");
}

#[test]
fn a_handler_gets_the_tests_answers_and_its_own_requests_reach_the_stand_in() {
    let sandbox = Sandbox::new();
    let (origin, heads) = api();
    let spec = "env: { API: { default: ORIGIN } }
setup: true
tools:
  - name: wipe
    tests:
      - { answer: true, reply: { text: wiped }, expect: { request: DELETE /all, contains: wiped } }
      - { answer: false, expect: { request: [], contains: kept } }
      - { answer: true }
      - { name: unanswered }
";
    create(&sandbox, TYPESCRIPT, &spec.replace("ORIGIN", &origin), &[]);
    let handler = r#"import type { Handler } from "../generated/types/wipe.js";
export const handler: Handler = async (_, { confirm, env }) => {
  console.error("about to ask");
  if (!(await confirm("Wipe all?"))) return "kept";
  return (await fetch(`${env.API}/all`, { method: "DELETE" })).text();
};"#;
    sandbox.write("s/src/tools/wipe.ts", handler);
    let setup = r#"export async function setup() { return {}; }
export async function teardown() {
  await new Promise((resolve) => setTimeout(resolve, 700));
  console.error("closed");
}"#;
    sandbox.write("s/src/setup.ts", setup);
    let report = sandbox
        .run(&["test", "s", "--format", "json"])
        .status(1)
        .json();
    assert_eq!(statuses(&report), ["passed", "passed", "skipped", "failed"]);
    let unanswered = &report["tests"][3];
    assert!(
        unanswered["failures"][0]["message"]
            .to_string()
            .contains("Wipe all?")
    );
    assert_eq!(unanswered["logs"], json!(["about to ask", "closed"]));
    assert_eq!(heads.try_iter().count(), 0);
}

#[test]
fn a_test_that_cannot_mean_what_it_says_is_refused() {
    let sandbox = Sandbox::new();
    for (test, message) in [
        ("{ expect: { contians: a } }", "did you mean `contains`?"),
        ("{ expect: { contains: } }", "`contains` is empty"),
        ("{ expect: { request: /a } }", "a method and a path"),
        ("{ reply: { status: 99 } }", "from 200 to 599"),
        ("{ reply: { json: 1, text: a } }", "not both"),
        (
            "{ reply: { headers: { a: \"b\\nc: d\" } } }",
            "not a valid header",
        ),
        ("{ env: { NOPE: a } }", "not a declared variable"),
        ("{ answer: maybe }", "true, false or a map"),
    ] {
        sandbox.write(
            "spec.yaml",
            format!("name: s\ntools:\n  - name: t\n    tests: [{test}]"),
        );
        sandbox
            .run(&["new", "--spec", "spec.yaml"])
            .status(2)
            .says("spec.yaml:4:")
            .says(message);
    }
}

#[cfg(unix)]
#[test]
fn watching_syncs_and_tests_each_save_and_survives_a_broken_one() {
    use std::process::Stdio;
    use std::time::Duration;

    let sandbox = Sandbox::new();
    sandbox.run(&["new", "s"]).status(0);
    let project = sandbox.project("s");
    let (reader, writer) = std::io::pipe().unwrap();
    let mut watcher = (sandbox.command(&["sync", "--watch"]).current_dir(&project))
        .stdin(Stdio::null())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(reader)
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let round = || {
        let lines =
            std::iter::from_fn(|| Some(lines.recv_timeout(Duration::from_secs(120)).unwrap()));
        Vec::from_iter(lines.take_while(|line| !line.contains("Watching"))).join("\n")
    };
    let edit = |file: &str, old: &str, new: &str| {
        sandbox.write(
            project.join(file),
            sandbox.read(project.join(file)).replace(old, new),
        );
        round()
    };
    let greeting = || sandbox.call("s", "greet", &json!({ "name": "Ada" })).stdout;

    assert_eq!(round(), "1 passed, 0 failed");
    let saved = edit("src/tools/greet.ts", "Hello", "Hi");
    assert!(
        saved.contains("Changed src/tools/greet.ts") && saved.ends_with("1 passed, 0 failed"),
        "{saved}"
    );
    assert_eq!(greeting(), "Hi, Ada!\n");

    let entry = sandbox.read(sandbox.global_config());
    assert!(edit("src/tools/greet.ts", "\"Hi\"", "Hey").contains("Hey"));
    assert!(edit("mcp-tools.yaml", "parameters:", "parametres:").contains("unknown key"));
    assert_eq!(
        (greeting(), sandbox.read(sandbox.global_config())),
        ("Hi, Ada!\n".into(), entry)
    );

    edit("src/tools/greet.ts", "Hey", "\"Hey\"");
    assert!(edit("mcp-tools.yaml", "parametres:", "parameters:").ends_with("1 passed, 0 failed"));
    assert_eq!(greeting(), "Hey, Ada!\n");
    assert!(edit("mcp-tools.yaml", "Hola, Ada", "Adiós").ends_with("0 passed, 1 failed"));
    // Its own writes start no round.
    assert!(lines.recv_timeout(Duration::from_millis(300)).is_err());

    // Ended in the middle of a build that would take ten minutes.
    let slow = r#"node -e \"fs.writeFileSync('.bob-mcp/pid', '' + process.pid); setTimeout(() => {}, 6e5)\""#;
    let package = sandbox.read(project.join("package.json"));
    sandbox.write(
        project.join("package.json"),
        package.replace("node src/generated/build.mjs", &format!("exec {slow}")),
    );
    let pid = eventually(|| {
        std::fs::read_to_string(project.join(".bob-mcp/pid"))
            .ok()
            .filter(|it| !it.is_empty())
    });
    Run::of(sandbox.program("kill").arg(watcher.id().to_string())).status(0);
    watcher.wait().unwrap();
    eventually(|| {
        let state = Run::of(sandbox.program("ps").args(["-o", "stat=", "-p", &pid])).stdout;
        (state.trim().is_empty() || state.contains('Z')).then_some(())
    });
}

#[cfg(unix)]
#[track_caller]
fn eventually<T>(attempt: impl Fn() -> Option<T>) -> T {
    let found = (0..3000).find_map(|_| {
        thread::sleep(std::time::Duration::from_millis(20));
        attempt()
    });
    found.expect("it did not happen within a minute")
}

#[test]
fn the_workflow_goes_to_the_top_of_the_repository_and_its_checks_pass() {
    let sandbox = Sandbox::new();
    Run::of(sandbox.program("git").args(["init", "--quiet"])).status(0);
    sandbox
        .run(&["new", "s", "--scope", "project", "--ci", "--no-build"])
        .status(0);
    sandbox
        .run(&[
            "new",
            "r",
            "--dir",
            "my servers",
            "--lang",
            "rust",
            "--ci",
            "--no-build",
        ])
        .status(0);
    assert!(
        sandbox
            .read(".github/workflows/mcp-r.yml")
            .contains("\"./my servers/r\"")
    );
    if let Ok(actionlint) = which::which("actionlint") {
        Run::of(&mut sandbox.program(actionlint)).status(0);
    }

    let (path, project) = (
        ".github/workflows/mcp-s.yml",
        sandbox.work.join(".bob/mcp-servers/s"),
    );
    let workflow = sandbox.read(path);
    let checks = Vec::from_iter(
        workflow
            .lines()
            .filter_map(|line| line.trim().strip_prefix("- run: bob-mcp ")),
    );
    assert_eq!(checks.len(), 3);
    for check in checks {
        Run::of(
            sandbox
                .command(&Vec::from_iter(check.split(' ')))
                .current_dir(&project),
        )
        .status(0);
    }

    sandbox.write(path, "mine");
    Run::of(
        sandbox
            .command(&["sync", "--ci", "--no-build"])
            .current_dir(&project),
    )
    .status(0);
    assert_eq!(sandbox.read(path), "mine");
}

#[test]
fn the_readme_lists_tools_and_variables_as_plain_text() {
    let sandbox = Sandbox::new();
    let spec = "env: { API_KEY: { secret: true, description: Key from <b>here</b>. } }
tools: [{ name: find, description: \"Finds ![a](b)\\nby user_id. Use it often.\" }]";
    create(&sandbox, TYPESCRIPT, spec, &[]);
    let readme = sandbox.read("s/README.md");
    assert!(
        readme.contains("\n- `find`: Finds !\\[a\\](b) by user_id.\n"),
        "{readme}"
    );
    assert!(
        readme.contains("\n- `API_KEY` (secret, required): Key from \\<b>here\\</b>.\n"),
        "{readme}"
    );
}
