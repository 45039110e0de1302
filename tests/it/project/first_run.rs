//! `new`, from an empty home folder to a server that answers.

use std::fs;

use serde_json::{Value, json};

use super::{Language, RUST, TYPESCRIPT, files_below, in_both_languages, in_repository};
use crate::support::{Run, Sandbox};

in_both_languages!(
    the_starter_answers_every_official_client,
    awkward_names_and_text_build_and_serve,
    output_is_deterministic,
    a_workspace_around_it_does_no_harm
);

fn the_starter_answers_every_official_client(language: Language) {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["new", "hello", "--lang", language.name])
        .status(0)
        .says("is registered")
        .says("edit this copy");
    let config = sandbox.global_config();
    assert_eq!(
        sandbox.read(&config),
        sandbox.read(sandbox.home.join(".bob/mcp.json"))
    );
    assert!(!sandbox.read(&config).contains("alwaysAllow"));

    let seen = sandbox
        .node_script(
            "clients.mjs",
            &[
                config.to_str().unwrap(),
                "hello",
                "greet",
                r#"{"name":"Ada"}"#,
            ],
        )
        .status(0)
        .json();
    let texts: Vec<_> = seen
        .as_array()
        .unwrap()
        .iter()
        .map(|client| &client["text"])
        .collect();
    assert_eq!(texts, ["Hello, Ada!"; 4]);
    sandbox.assert_well_made(&sandbox.project("hello"), language);

    let files = files_below(&sandbox.project("hello").join("src"));
    assert!(!files.iter().any(|file| file.ends_with("command.ts")
        || file.ends_with("command.rs")
        || file.parent().unwrap().ends_with("http")));
    sandbox
        .run(&["new", "hello"])
        .status(2)
        .says("bob-mcp sync");
}

fn awkward_names_and_text_build_and_serve(language: Language) {
    let sandbox = Sandbox::new();
    let spec = in_repository("tests/fixtures/awkward-tools.json");
    // Its name is also a crate's that the server depends on.
    sandbox
        .run(&[
            "new",
            "serde",
            "--spec",
            &spec,
            "--lang",
            language.name,
            "--no-lint",
        ])
        .status(0);
    sandbox.assert_well_made(&sandbox.project("serde"), language);

    // Each reaches its handler, so the arguments fit both the schema and the generated types.
    let shapes = json!({
        "reaction": "\"'\\\n\u{1b}", "look": "a-b1", "linked": { "next": { "next": null } }, "json": { "a": [1, "b"] },
        "shape": { "kind": "circle" }, "merged": { "more": true }, "tuple": ["a", 1], "holes": [5.0, null], "me": { "mixed": true },
    });
    let names = json!({ "self": "a", "2fa": "b", "__proto__": "c", "userId": "d", "user_id": "e", "zażółć": "f", "": "g", "other": 1 });
    for (tool, args, stem) in [
        ("shapes", shapes, "shapes"),
        ("names", names, "names"),
        ("Con", json!({}), "con_tool_2"),
        ("getUser", json!({}), "get_user_2"),
    ] {
        sandbox
            .call("serde", tool, &args)
            .status(1)
            .says(&format!("src/tools/{stem}.{}", language.extension));
    }
}

fn output_is_deterministic(language: Language) {
    let contents = |sandbox: Sandbox| {
        let spec = in_repository("examples/gists/mcp-tools.yaml");
        sandbox
            .run(&[
                "new",
                "--spec",
                &spec,
                "--lang",
                language.name,
                "--no-build",
            ])
            .status(0);
        assert!(!sandbox.global_config().exists());
        files_below(&sandbox.project("gists"))
            .iter()
            .map(|file| sandbox.read(file))
            .collect::<Vec<_>>()
    };
    assert_eq!(contents(Sandbox::new()), contents(Sandbox::new()));
}

fn a_workspace_around_it_does_no_harm(language: Language) {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[workspace]\nmembers = []\n");
    sandbox.write(
        "package.json",
        r#"{ "name": "outer", "workspaces": ["servers/*"] }"#,
    );
    sandbox
        .run(&["new", "inner", "--dir", "servers", "--lang", language.name])
        .status(0);
    assert_eq!(fs::read_dir(&sandbox.work).unwrap().count(), 3);
}

#[test]
fn copies_of_a_rust_project_never_share_a_binary() {
    let sandbox = Sandbox::new();
    let greeting = |folder: &str| {
        sandbox.run(&["sync", folder, "--force"]).status(0);
        sandbox
            .call("twin", "greet", &json!({ "name": "A" }))
            .status(0)
            .stdout
    };
    sandbox
        .run(&[
            "new",
            "twin",
            "--dir",
            "a",
            "--lang",
            RUST.name,
            "--no-build",
        ])
        .status(0);
    for file in files_below(&sandbox.work.join("a")) {
        let copy = sandbox
            .work
            .join("b")
            .join(file.strip_prefix(sandbox.work.join("a")).unwrap());
        sandbox.write(copy, sandbox.read(&file).replace("\"Hello\"", "\"Howdy\""));
    }
    assert_eq!(
        [greeting("a/twin"), greeting("b/twin"), greeting("a/twin")],
        ["Hello, A!\n", "Howdy, A!\n", "Hello, A!\n"]
    );

    sandbox.write(
        "a/twin/src/tools/greet.rs",
        sandbox
            .read("a/twin/src/tools/greet.rs")
            .replace("    Ok(", "    undefined();\n    Ok("),
    );
    sandbox
        .run(&["sync", "a/twin"])
        .status(2)
        .says("cannot find function `undefined`")
        .says("greet.rs");
}

#[test]
fn what_is_refused_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "vague.yaml",
        "name: a\ntools:\n  - name: get_user\n    description: Gets data\n",
    );
    sandbox
        .run(&["new", "--spec", "vague.yaml"])
        .status(1)
        .says("description-vague")
        .says("vague.yaml:4:18");
    sandbox.write(
        "letters.yaml",
        "name: a\ntools: [{ name: get_user, description: x y z }]\n",
    );
    sandbox
        .run(&["new", "--spec", "letters.yaml"])
        .status(1)
        .says("description-vague");
    sandbox.write(
        "twice.json",
        r#"[{"name": "a", "inputSchema": {}}, {"name": "a", "inputSchema": {"$ref": "x"}}]"#,
    );
    sandbox
        .run(&["new", "a", "--spec", "twice.json", "--no-lint"])
        .status(2)
        .says("name-duplicate")
        .says("ref-unresolved");
    for name in ["../x", "a b", "con", ".", "-"] {
        sandbox
            .run(&["new", "--", name])
            .status(2)
            .says("cannot be a server's name");
    }
    sandbox
        .run(&["new", "a", "--env", "NOPE=hunter22"])
        .status(2)
        .says("`NOPE` is not a variable");
    assert!(
        !sandbox
            .run(&["new", "a", "--env", "ghp_hunter22"])
            .status(2)
            .stderr
            .contains("hunter22")
    );
    sandbox
        .run(&["new", "a", "--dry-run"])
        .status(0)
        .says("create src/tools/greet.ts")
        .says("+\"a\": {");
    assert_eq!(files_below(&sandbox.home), Vec::<std::path::PathBuf>::new());
}

#[test]
fn a_broken_config_or_anothers_entry_stops_it_at_once() {
    let sandbox = Sandbox::new();
    let config = sandbox.write(
        sandbox.global_config(),
        "{\n  \"mcpServers\": {\n    \"a\" {}\n",
    );
    sandbox.run(&["new", "hello"]).status(2).says("mcp.json:3:");
    let theirs = "{\r\n\t// mine\r\n\t\"mcpServers\": {\r\n\t\t\"hello\": { \"command\": \"x\", \"alwaysAllow\": [\"greet\"] }\r\n\t}\r\n}\r\n";
    sandbox.write(&config, theirs);
    sandbox.run(&["new", "hello"]).status(2).says("--force");
    assert_eq!(
        (files_below(&sandbox.home), sandbox.read(&config)),
        (vec![config.clone()], theirs.to_owned())
    );

    sandbox.run(&["new", "hello", "--force"]).status(0);
    let written = sandbox.read(&config);
    assert!(
        written.starts_with("{\r\n\t// mine\r\n")
            && written.contains("stdio.js")
            && !written.contains("alwaysAllow"),
        "{written}"
    );
}

#[test]
fn a_missing_toolchain_names_the_command_that_resumes() {
    for (language, tool) in [(TYPESCRIPT, "node"), (RUST, "cargo")] {
        let sandbox = Sandbox::new();
        let run = Run::of(
            sandbox
                .command(&["new", "hello", "--lang", language.name])
                .env("PATH", &sandbox.work),
        );
        run.status(2)
            .says(&format!("{tool} was not found"))
            .says("bob-mcp sync");
        assert!(!sandbox.global_config().exists());
        sandbox.run(&["new", "hello", "--no-build"]).status(0);
        assert!(
            sandbox
                .project("hello")
                .join(format!("src/tools/greet.{}", language.extension))
                .exists()
        );
    }
}

#[test]
fn a_spec_from_standard_input_is_kept_byte_for_byte() {
    let sandbox = Sandbox::new();
    let spec = "\u{feff}name = \"t\"\r\n[[tools]]\r\nname = \"a\"\r\n";
    let summary = sandbox
        .run_with_input(
            &[
                "new",
                "--spec",
                "-",
                "--no-lint",
                "--no-build",
                "--format",
                "json",
            ],
            spec,
        )
        .status(0)
        .json();
    assert_eq!(
        sandbox.read(sandbox.project("t").join("mcp-tools.toml")),
        spec
    );
    assert_eq!(
        (&summary["unwritten"], &summary["registered"]),
        (&json!(["src/tools/a.ts"]), &Value::Bool(false))
    );
}

#[test]
fn settings_cannot_let_through_a_spec_that_would_not_work() {
    let tool = json!({ "name": "list_orders", "description": "Lists unpaid orders." });
    for settings in [
        "[lint.rules]\nname-duplicate = \"off\"\n",
        "[[lint.ignore]]\nrule = \"name-duplicate\"\nreason = \"Known.\"\n",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("bob-mcp.toml", settings);
        sandbox.write("twice.json", json!([tool, tool]).to_string());
        sandbox.run(&["lint", "twice.json"]).status(0);
        sandbox
            .run(&["new", "a", "--spec", "twice.json", "--dry-run"])
            .status(2)
            .says("name-duplicate");
    }
}
