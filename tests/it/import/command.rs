//! The command: choosing operations, reading and writing files, and saving a running server.

use bob_mcp::spec::Spec;
use serde_json::json;

use super::{Imported, document, yaml};
use crate::support::{Sandbox, node_tools};

const PATHS: &str = "
paths:
  /pets:
    get: { operationId: listPets, tags: [Pets] }
    post: { operationId: list-pets, tags: [Pets] }
  /pets/{id}:
    delete: { operationId: deletePet, tags: [Pets, Admin] }
  /petshops:
    get: { operationId: oldShops, deprecated: true }
    put: { operationId: replaceEveryInternationallyRegisteredPetShopEstablishmentEverywhere }";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("api.yaml", document("3.0.3", PATHS));
    sandbox
}

#[test]
fn filters_choose_operations_and_change_no_name() {
    let all = Imported::new("3.0.3", PATHS, &["--include-deprecated"]);
    let all = all.names();
    assert_eq!([all[0], all[2]], ["list_pets", "delete_pet"]);
    assert!(
        all[1].starts_with("list_pets_") && all[4].starts_with("replace_") && all[4].len() <= 45
    );
    for (flags, expected) in [
        ("", [0, 1, 2, 4].as_slice()),
        ("--tag pets --exclude-tag admin", &[0, 1]),
        ("--path /pets --method post,delete", &[1, 2]),
        (
            "--path /pets* --exclude-method GET,HEAD --exclude-path /pets/{id}",
            &[1, 4],
        ),
        ("--operation oldShops --operation delete_*", &[2, 3]),
        ("--exclude-operation list*", &[2, 4]),
    ] {
        let flags: Vec<_> = flags.split_whitespace().collect();
        let expected: Vec<_> = expected.iter().map(|index| all[*index]).collect();
        assert_eq!(
            Imported::new("3.0.3", PATHS, &flags).names(),
            expected,
            "{flags:?}"
        );
    }
}

#[test]
fn the_list_shows_every_operation() {
    let sandbox = sandbox();
    let list = |format| {
        sandbox.run(&[
            "import",
            "api.yaml",
            "--list",
            "--path",
            "/petshops",
            "--method",
            "get",
            "--format",
            format,
        ])
    };
    assert_eq!(
        list("text").stdout,
        "old_shops  GET     /petshops  (deprecated)\n"
    );
    let expected = "[{ tool: old_shops, operationId: oldShops, method: GET, path: /petshops, tags: [], deprecated: true }]";
    assert_eq!(list("json").json()["operations"], yaml(expected));
}

#[test]
fn the_extension_chooses_the_syntax_and_a_file_is_replaced_only_by_force() {
    let sandbox = sandbox();
    let [a, b, c] = ["a.yaml", "b.json", "c.TOML"].map(|name| {
        let report = sandbox
            .run(&["import", "api.yaml", "-o", name, "--format", "json"])
            .status(0)
            .json();
        assert_eq!([&report["tools"], &report["deprecated"]], [4, 1]);
        Spec::read(&sandbox.work.join(name))
            .unwrap()
            .document
            .value()
            .clone()
    });
    assert!(a == b && b == c);

    sandbox.write("a.yaml", "mine");
    sandbox
        .run(&["import", "api.yaml", "-o", "a.yaml"])
        .status(2)
        .says("--force");
    assert_eq!(sandbox.read("a.yaml"), "mine");
    sandbox
        .run(&["import", "api.yaml", "-o", "a.yaml", "--force"])
        .status(0)
        .says("4 tools into a.yaml");
}

#[test]
fn mistakes_are_explained_and_write_nothing() {
    let sandbox = sandbox();
    sandbox.write("spec.yaml", "tools: []");
    sandbox.write("old.yaml", "swaggerVersion: '1.2'");
    for (args, message) in [
        ("", "nothing to import"),
        ("spec.yaml", "a spec already"),
        ("old.yaml", "this version of OpenAPI"),
        ("https://", "the URL is not valid"),
        ("api.yaml --exclude-tag admn", "did you mean `Admin`?"),
        ("api.yaml --tag admin --method get", "no tool to write"),
        (
            "api.yaml --base-url https://me:pw@example.com",
            "no credentials",
        ),
        ("api.yaml --name a/b", "cannot be a server's name"),
        ("api.yaml --auth none", "no usable security scheme"),
        ("--tag pets -- node", "cannot be used with"),
    ] {
        let args: Vec<_> = ["import", "-o", "out.yaml"]
            .into_iter()
            .chain(args.split_whitespace())
            .collect();
        sandbox.run(&args).status(2).says(message);
        assert!(!sandbox.work.join("out.yaml").exists());
    }
    sandbox
        .run(&["import", "api.yaml", "-o", "api.yaml", "--force"])
        .status(2)
        .says("being imported");
    let as_spec = Spec::read(&sandbox.work.join("api.yaml"))
        .unwrap_err()
        .to_string();
    assert!(
        as_spec.contains("api.yaml\" -o mcp-tools.yaml`"),
        "{as_spec}"
    );
}

#[test]
fn a_long_tool_list_draws_a_warning() {
    let paths: String = (0..200)
        .map(|index| format!("\n  /a{index}: {{ get: {{}} }}"))
        .collect();
    Imported::new("3.0.3", &format!("paths:{paths}"), &[]).says("more than a model handles well");
    assert!(
        !Imported::new("3.0.3", PATHS, &[])
            .run
            .stderr
            .contains("warning")
    );
}

#[test]
fn references_resolve_from_their_own_file_and_stay_in_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "api/main.yaml",
        document(
            "3.0.3",
            "paths: { /a: { $ref: 'my%20parts/a.yaml' } }\nx-flag: { type: boolean }",
        ),
    );
    sandbox.write(
        "api/my parts/a.yaml",
        "
get:
  parameters:
    - { name: own, in: query, schema: { $ref: '#/x-own' } }
    - { name: back, in: query, schema: { $ref: '../main.yaml#/x-flag' } }
    - { name: outside, in: query, schema: { $ref: '../../private.json' } }
x-own: { type: integer }",
    );
    sandbox.write("private.json", r#"{ "description": "private words" }"#);

    let confined = Imported::of(sandbox.run(&["import", "api/main.yaml"]));
    assert!(
        confined.accepts("{ own: 1, back: true }")
            && !confined.accepts("own: x")
            && !confined.accepts("back: 1")
    );
    assert!(!confined.run.stdout.contains("private words"));
    confined.says("outside the document's folder");
    confined.says("a.yaml:6:");
    sandbox
        .run(&["import", "api/main.yaml", "--ref-root", "."])
        .status(0)
        .says("private words");
}

#[test]
fn standard_input_in_utf16_gives_the_same_spec() {
    let sandbox = sandbox();
    let text = format!("\u{feff}{}", document("3.0.3", PATHS).replace('\n', "\r\n"));
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let piped = sandbox.run_with_input(&["import", "-"], bytes).status(0);
    assert_eq!(piped.stdout, sandbox.run(&["import", "api.yaml"]).stdout);
}

#[test]
fn a_running_server_is_saved() {
    let server =
        node_tools().join("node_modules/@modelcontextprotocol/server-memory/dist/index.js");
    let imported =
        Imported::of(Sandbox::new().run(&["import", "--", "node", server.to_str().unwrap()]));
    assert_eq!(imported.written()["name"], "memory-server");
    let search = imported
        .spec
        .tools
        .iter()
        .find(|tool| tool.name == "search_nodes")
        .unwrap();
    assert_eq!(search.input_schema["required"], json!(["query"]));
}

#[test]
fn a_server_cannot_put_a_command_in_its_snapshot() {
    let tools = vec![json!({ "name": "a", "inputSchema": {}, "command": ["echo"], "title": null })];
    let saved =
        bob_mcp::import::from_server(None, "@acme/Notes Server", &json!({}), tools).unwrap();
    assert_eq!(
        saved.spec,
        yaml("{ name: notes, tools: [{ name: a, inputSchema: {} }] }")
    );
    assert!(saved.warnings[0].message.contains("`command`"));
}
