//! Pull requests on hand-written servers, played through the Action's script with only a `command`.
#![cfg(target_os = "linux")]

use std::path::Path;

use super::action::{BINARY, repository_file, step};
use super::{commit, faults, git};
use crate::support::{Run, Sandbox, node_tools, scratch};

struct Server<'a> {
    file: &'a str,
    text: &'a str,
    command: &'a str,
    /// A tool whose description is "TODO", like that of an old one.
    new_tool: &'a str,
    /// Changes the default of `size`, and not its text.
    new_default: [&'a str; 2],
}

const TYPESCRIPT: Server<'_> = Server {
    file: "server.mjs",
    text: include_str!("servers/server.mjs"),
    command: "node server.mjs",
    new_tool: "server.registerTool(\"wash_van\", { description: \"TODO\" }, reply);",
    new_default: ["default(5)", "default(9)"],
};

fn repository(server: &Server<'_>) -> Sandbox {
    let sandbox = Sandbox::new();
    git(&sandbox, &["init", "--quiet"]);
    sandbox.write(server.file, server.text);
    sandbox.write(".gitignore", "node_modules\n");
    std::os::unix::fs::symlink(
        node_tools().join("node_modules"),
        sandbox.work.join("node_modules"),
    )
    .unwrap();
    sandbox
}

/// The Action's exit status, and each annotation as "FILE:LINE RULE".
fn annotations(sandbox: &Sandbox, context: &[(&str, &str)]) -> (i32, Vec<String>) {
    let run = Run::of(&mut step(
        sandbox,
        &[context, &[("inputs.binary", BINARY)]].concat(),
    ));
    assert!(run.status <= 1, "{run:?}");
    let annotation = |line: &str| {
        let properties = line
            .strip_prefix("::")?
            .split_once(' ')?
            .1
            .split("::")
            .next()?;
        let get = |name: &str| {
            properties
                .split(',')
                .find_map(|it| it.strip_prefix(name))
                .unwrap_or("?")
        };
        Some(format!(
            "{}:{} {}",
            get("file="),
            get("line="),
            get("title=")
        ))
    };
    let mut all: Vec<String> = run.stdout.lines().filter_map(annotation).collect();
    all.sort();
    (run.status, all)
}

fn play_pull_request(sandbox: &Sandbox, server: &Server<'_>) {
    let base = commit(sandbox);
    let at = |line: usize, rule: &str| format!("{}:{} {rule}", server.file, line + 1);
    let rules = [
        "description-placeholder",
        "param-undescribed",
        "default-conflict",
        "unknown-tool",
    ];
    let marked = |rule: &str| {
        at(
            server
                .text
                .lines()
                .position(|line| line.ends_with(rule))
                .unwrap(),
            rule,
        )
    };
    let mut old = rules.map(marked);
    old.sort();
    assert_eq!(
        annotations(sandbox, &[("inputs.command", server.command)]),
        (1, old.to_vec())
    );

    let pull_request = |text: &str| {
        sandbox.write(server.file, text);
        let head = commit(sandbox);
        annotations(
            sandbox,
            &[
                ("inputs.command", server.command),
                ("github.event.pull_request.base.sha", &base),
                ("github.event.pull_request.head.sha", &head),
            ],
        )
    };
    let harmless = format!(
        "\n\n{}",
        server.text.replace("and destination", "and last stop")
    );
    assert_eq!(pull_request(&harmless), (0, Vec::new()));

    let more = server
        .text
        .lines()
        .find(|line| line.ends_with("More tools"))
        .unwrap();
    let worse = harmless
        .replace(more, server.new_tool)
        .replace(server.new_default[0], server.new_default[1]);
    let last_with = |text: &str| worse[..worse.rfind(text).unwrap()].matches('\n').count();
    let mut new = [
        at(last_with("TODO"), "description-placeholder"),
        at(last_with("Defaults to 5"), "default-conflict"),
    ];
    new.sort();
    assert_eq!(pull_request(&worse), (1, new.to_vec()));
}

#[test]
fn a_typescript_sdk_server_hears_only_of_its_new_faults() {
    play_pull_request(&repository(&TYPESCRIPT), &TYPESCRIPT);
}

#[test]
#[ignore = "installs FastMCP: cargo test --test it lint::hand_written -- --ignored"]
fn a_fastmcp_server_hears_only_of_its_new_faults() {
    let packages = scratch("fastmcp");
    let run = |program: &Path, args: &[&str]| {
        Run::of(std::process::Command::new(program).args(args)).status(0)
    };
    if !packages.join("bin/fastmcp").exists() {
        run(
            Path::new("python3"),
            &["-m", "venv", packages.to_str().unwrap()],
        );
        run(
            &packages.join("bin/pip"),
            &["install", "--quiet", "fastmcp==4.2.12"],
        );
    }
    let server = Server {
        file: "server.py",
        text: include_str!("servers/server.py"),
        command: &format!("'{}/bin/python' server.py", packages.display()),
        new_tool: "@mcp.tool\ndef wash_van() -> str:\n    \"\"\"TODO\"\"\"\n    return \"done\"\n",
        new_default: ["default=5", "default=9"],
    };
    play_pull_request(&repository(&server), &server);
}

#[test]
#[ignore = "builds rmcp: cargo test --test it lint::hand_written -- --ignored"]
fn an_rmcp_server_hears_only_of_its_new_faults() {
    let server = Server {
        file: "src/main.rs",
        text: include_str!("servers/main.rs"),
        command: &format!(
            "cargo run --quiet --locked --target-dir '{}'",
            scratch("rmcp").display()
        ),
        new_tool: "    /// TODO\n    #[tool]\n    fn wash_van(&self) -> String {\n        String::new()\n    }",
        new_default: ["\" = 5", "\" = 9"],
    };
    let sandbox = repository(&server);
    sandbox.write(
        "Cargo.toml",
        repository_file("benches/remote/quick-start-rust/Cargo.toml.in"),
    );
    sandbox.write(
        "Cargo.lock",
        repository_file("benches/remote/quick-start-rust/Cargo.lock"),
    );
    play_pull_request(&sandbox, &server);
}

fn lint(sandbox: &Sandbox, options: &[&str]) -> Run {
    sandbox.run(
        &[
            &["lint", "--format", "json"],
            options,
            &["--", "node", "server.mjs"],
        ]
        .concat(),
    )
}

/// What is new after one uncommitted change to the TypeScript server.
fn new_faults(from: &str, to: &str) -> Vec<String> {
    let sandbox = repository(&TYPESCRIPT);
    let text = TYPESCRIPT
        .text
        .replace("call fetch_route", "call count_vans");
    sandbox.write("server.mjs", &text);
    commit(&sandbox);
    assert!(text.contains(from));
    sandbox.write("server.mjs", text.replace(from, to));
    faults(&lint(&sandbox, &["--against", "HEAD"]))
}

#[test]
fn renaming_a_tool_makes_an_unchanged_mention_of_it_new() {
    let found = new_faults(
        "\"count_vans\", { description: \"TODO\"",
        "\"tally\", { description: \"Counts the parked vans.\"",
    );
    assert_eq!(found, ["unknown-tool list_trips"]);
}

#[test]
fn a_new_undescribed_parameter_is_new_beside_an_old_one() {
    assert_eq!(
        new_faults("  size:", "  since: z.string(),\n  size:"),
        ["param-undescribed list_trips"]
    );
}

#[test]
fn reformatting_makes_nothing_new() {
    assert!(
        new_faults(
            "{ description: \"TODO\" }",
            "\n  {\n    description: 'TODO',\n  }"
        )
        .is_empty()
    );
}

#[test]
fn a_snapshot_must_be_current_and_shows_breaking_changes() {
    let sandbox = repository(&TYPESCRIPT);
    assert!(
        faults(&lint(&sandbox, &["--snapshot", "tools.json"]))
            .contains(&"snapshot-outdated -".to_owned())
    );
    lint(&sandbox, &["--snapshot", "tools.json", "--update"]);
    let base = commit(&sandbox);
    sandbox.write(
        "server.mjs",
        TYPESCRIPT.text.replace(".default(5)", ".max(8).default(5)"),
    );
    let against = ["--snapshot", "tools.json", "--against", "HEAD"];
    assert_eq!(
        faults(&lint(&sandbox, &against).status(1)),
        ["breaking-change list_trips", "snapshot-outdated -"]
    );

    lint(&sandbox, &[&against[..], &["--update"]].concat());
    let context = [
        ("inputs.command", "node server.mjs"),
        ("inputs.snapshot", "tools.json"),
        ("inputs.against", &base),
    ];
    assert_eq!(
        annotations(&sandbox, &context),
        (1, vec!["server.mjs:19 breaking-change".to_owned()])
    );
}

#[test]
fn update_never_overwrites_another_kind_of_file() {
    let sandbox = repository(&TYPESCRIPT);
    sandbox.write("settings.json", "{\"port\": 1}");
    lint(&sandbox, &["--snapshot", "settings.json", "--update"])
        .status(2)
        .says("not a saved tool list");
    assert_eq!(sandbox.read("settings.json"), "{\"port\": 1}");
}

#[test]
fn a_source_file_as_input_gets_the_command_to_use() {
    let sandbox = Sandbox::new();
    sandbox.write("server.py", "print(1)");
    sandbox
        .run(&["lint", "server.py"])
        .status(2)
        .says("bob-mcp lint -- python server.py");
}

#[test]
fn go_strings_and_struct_tags_are_found() {
    use bob_mcp::lint::{Code, Config, check, place_in_source};
    let go = r#"package main

type TripArgs struct {
	Limit int    `json:"limit" jsonschema:"Most trips to return."`
	Kind  string `json:"kind,omitempty"`
}

func tools() {
	add(mcp.NewTool("count_vans",
		mcp.WithDescription("Counts the parked vans. "+
			"Call fetch_route first."),
		mcp.WithString("mode", mcp.Required()),
	))
	addTyped[TripArgs](&mcp.Tool{Name: "list_trips", Description: `Lists today's trips.`})
}
"#;
    let tools = r#"
- name: count_vans
  description: Counts the parked vans. Call fetch_route first.
  inputSchema: { properties: { mode: { type: string } } }
- name: list_trips
  description: Lists today's trips.
  inputSchema: { properties: { kind: { type: string } } }
"#;
    let list: serde_json::Value = super::document("t.yaml", tools).value().clone();
    let spec = super::read(
        "<server>",
        &format!("{:#}", serde_json::json!({ "tools": list })),
    );
    let mut checked = check(&spec, &Config::default());
    let code = Code::new(vec![bob_mcp::diagnostic::Source::new("main.go", go)]);
    place_in_source(&spec, &mut checked, &code, None);
    let lines = checked
        .findings
        .iter()
        .map(|it| (it.rule.unwrap(), it.location.as_ref().unwrap().start().line));
    assert_eq!(
        lines.collect::<Vec<_>>(),
        [
            ("unknown-tool", 11),
            ("param-undescribed", 12),
            ("param-undescribed", 5)
        ]
    );
}
