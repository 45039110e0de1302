//! Starting a project from a document, and keeping it in step.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::{fs, thread};

use super::{DOCUMENT, linked, replace};
use crate::project::{files_below, in_repository};
use crate::support::{Run, Sandbox};

const NEW: [&str; 4] = ["new", "--dir", ".", "--no-build"];

fn new(sandbox: &Sandbox, spec: &str) -> Run {
    sandbox.run(&[&NEW[..], &["--spec", spec]].concat())
}

fn sync(sandbox: &Sandbox, flags: &[&str]) -> Run {
    sandbox.run(&[&["sync", "zoo", "--no-build"], flags].concat())
}

fn manifest(sandbox: &Sandbox, project: &str) -> String {
    let files = files_below(&sandbox.work.join(project));
    sandbox.read(
        files
            .iter()
            .find(|file| file.ends_with("server.json"))
            .unwrap(),
    )
}

/// Serves a folder's files on loopback, and gives its URL.
fn serve_folder(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split([' ', '?']).nth(1).unwrap();
            let (status, body) = match fs::read_to_string(folder.join(&path[1..])) {
                Ok(body) => ("200 OK", body),
                Err(_) => ("404 Not Found", String::new()),
            };
            write!(
                stream,
                "HTTP/1.1 {status}\r\nconnection: close\r\n\r\n{body}"
            )
            .unwrap();
        }
    });
    url
}

/// Adds an operation that deletes and a parameter, and removes an operation.
fn release_version_two(sandbox: &Sandbox, file: &str) {
    let delete =
        "delete: { operationId: fireKeepers, summary: Ends the contracts of all keepers. } #";
    replace(sandbox, file, "get: { operationId: listKeepers", delete);
    replace(
        sandbox,
        file,
        "- { name: kind",
        "- { name: age, in: query }\n        - { name: kind",
    );
}

#[test]
fn a_document_becomes_a_project_in_one_command() {
    let sandbox = Sandbox::new();
    sandbox.write("api.yaml", DOCUMENT);
    new(&sandbox, "api.yaml").status(0).says("3 tools");
    assert_eq!(
        sandbox.read("zoo/mcp-tools.yaml"),
        "name: zoo\nopenapi:\n  file: api.yaml\n  from: \"../api.yaml\"\n  include: all\n"
    );
    assert_eq!(sandbox.read("zoo/api.yaml"), DOCUMENT);
    sandbox.run(&["sync", "zoo", "--check"]).status(0);
}

#[test]
fn sync_lists_what_a_new_document_changes_and_leaves_the_spec_alone() {
    let sandbox = linked(
        "include: all",
        "tools: [{ operation: listPets, name: pets }] # Mine",
    );
    new(&sandbox, "mcp-tools.yaml").status(0);
    release_version_two(&sandbox, "zoo/api.yaml");
    sandbox
        .run(&["sync", "zoo", "--check"])
        .status(1)
        .says("Added fire_keepers (deletes)");
    sync(&sandbox, &[])
        .status(0)
        .says("Added fire_keepers (deletes)\n")
        .says("Removed list_keepers\n")
        .says("Changed pets\n");
    assert_eq!(
        sandbox.read("zoo/mcp-tools.yaml"),
        sandbox.read("mcp-tools.yaml")
    );
    assert!(!sync(&sandbox, &[]).status(0).stderr.contains("Changed"));
}

#[test]
fn a_tool_keeps_its_name_when_a_rival_comes() {
    let sandbox = linked("include: all", "");
    new(&sandbox, "mcp-tools.yaml").status(0);
    let rival = "paths:\n  /p: { delete: { operationId: list_pets, summary: Empties every cage in the zoo. } }";
    replace(&sandbox, "zoo/api.yaml", "paths:", rival);
    let report = sync(&sandbox, &["--format", "json"]).status(0).json();
    let changes = &report["toolChanges"];
    assert!(
        changes["added"][0]["name"]
            .as_str()
            .unwrap()
            .starts_with("list_pets_"),
        "{changes}"
    );
    assert_eq!(changes["changed"], serde_json::json!([]));
    sandbox.run(&["sync", "zoo", "--check"]).status(0);
}

#[test]
fn only_update_fetches_the_document_again() {
    let sandbox = Sandbox::new();
    sandbox.write("site/docs", DOCUMENT.replace("http://127.0.0.1:9", ""));
    let url = serve_folder(sandbox.work.join("site"));
    new(&sandbox, &format!("{url}/docs")).status(0);
    assert!(manifest(&sandbox, "zoo").contains(&format!("{url}/v1")));
    release_version_two(&sandbox, "site/docs");
    sandbox.run(&["sync", "zoo", "--check"]).status(0);
    sync(&sandbox, &["--update"])
        .status(0)
        .says("Removed list_keepers");
    assert_eq!(sandbox.read("zoo/openapi.yaml"), sandbox.read("site/docs"));
}

#[test]
fn an_update_names_new_operations_and_outdated_tests() {
    let tools = "tools: [{ operation: listPets, tests: [{ args: { zoo: z, kind: cat } }] }]";
    let sandbox = linked("from: site/api.yaml", tools);
    sandbox.write("site/api.yaml", DOCUMENT);
    let created = new(&sandbox, "mcp-tools.yaml").status(0);
    assert!(!created.stderr.contains("test-outdated"));
    release_version_two(&sandbox, "site/api.yaml");
    replace(&sandbox, "site/api.yaml", "name: kind", "name: kinds");

    let update = sync(&sandbox, &["--update", "--format", "json"]);
    let update = (update.status(0))
        .says("Left out 1 new operation: `fireKeepers`")
        .says("test-outdated");
    assert_eq!(update.json()["toolChanges"]["leftOut"][0], "fireKeepers");
    sandbox
        .run(&["lint", "zoo"])
        .says("the tool has no parameter `kind`")
        .says("did you mean `kinds`?");
    let again = sync(&sandbox, &["--update"]).status(0);
    assert!(!again.stderr.contains("Left out"));
}

#[test]
fn a_hint_names_neither_a_hidden_parameter_nor_a_write_for_a_read() {
    let document = |search: &str, versions: &str| {
        format!(
            "openapi: 3.0.0
info: {{ title: Zoo, version: '1' }}
servers: [{{ url: 'http://127.0.0.1:9' }}]
paths:
  /pets:
    get:
      operationId: listPets
      parameters: [{{ name: {search}, in: query }}, {{ name: search_form, in: query }}]
  /versions: {{ {versions} put: {{ operationId: listVersionsSet }} }}"
        )
    };
    let tools = "tools:
  - { operation: listPets, parameters: { search_for: { description: A name. }, search_form: false } }
  - { operation: listVersions }";
    let sandbox = linked("from: site/api.yaml", tools);
    let first = document("search_for", "get: { operationId: listVersions },");
    sandbox.write("api.yaml", &first);
    new(&sandbox, "mcp-tools.yaml").status(0);
    sandbox.write("site/api.yaml", document("query", ""));
    let update = sync(&sandbox, &["--update"]).status(2);
    assert!(!update.says("`query`?").stderr.contains("listVersionsSet"));
}

#[test]
fn what_has_left_the_api_is_not_mistaken_for_what_stood_beside_it() {
    let tools = "tools:
  - { operation: listPets, parameters: { zoo: { description: Code of the zoo to look in. } } }
  - { operation: listKeepers }";
    let sandbox = linked("from: site/api.yaml", tools);
    new(&sandbox, "mcp-tools.yaml").status(0);
    let changed = (DOCUMENT.replace("{zoo}", "{park}"))
        .replace("name: zoo,", "name: park,")
        .replace("listKeepers", "staff");
    sandbox.write("site/api.yaml", changed);
    let update = sync(&sandbox, &["--update"]).status(2);
    assert!(!update.says("`park`?").stderr.contains("`listPets`?"));
}

#[test]
fn an_update_that_fails_changes_nothing() {
    let sandbox = linked("from: site/api.yaml", "tools: [{ operation: listKeepers }]");
    new(&sandbox, "mcp-tools.yaml").status(0);
    sync(&sandbox, &["--update"])
        .status(2)
        .says("could not read");
    sandbox.write("site/api.yaml", DOCUMENT);
    release_version_two(&sandbox, "site/api.yaml");
    sync(&sandbox, &["--update"])
        .status(2)
        .says("no operation `listKeepers`");
    assert_eq!(sandbox.read("zoo/api.yaml"), DOCUMENT);
}

#[test]
fn a_failed_fetch_names_the_status_and_not_the_query() {
    let sandbox = Sandbox::new();
    let url = serve_folder(sandbox.work.clone());
    let run = sandbox.run(&["import", &format!("{url}/a.json?key=hunter22")]);
    assert!(
        !run.status(2)
            .says("404 Not Found")
            .stderr
            .contains("hunter22")
    );
}

#[test]
fn a_document_in_several_files_is_copied_whole() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "site/v1/api.yaml",
        DOCUMENT.replace("'#/components", "'../shared.yaml#/components"),
    );
    sandbox.write("site/shared.yaml", DOCUMENT);
    let import = [
        "import",
        "site/v1/api.yaml",
        "--ref-root",
        "site",
        "--method",
        "post",
    ];
    sandbox
        .run(&[&import[..], &["--link", "-o", "specs/zoo.toml"]].concat())
        .status(0);
    new(&sandbox, "specs/zoo.toml").status(0).says("1 tool");
    replace(&sandbox, "site/shared.yaml", "leather", "strap");
    sync(&sandbox, &["--update"])
        .status(0)
        .says("Changed add_pet");
    fs::remove_file(sandbox.work.join("site/shared.yaml")).unwrap();
    sync(&sandbox, &["--update"]).status(2).says("shared.yaml");
    fs::remove_dir_all(sandbox.work.join("site")).unwrap();
    sandbox.run(&["sync", "zoo", "--check"]).status(0);
    assert!(manifest(&sandbox, "zoo").contains("Shade of the strap."));
}

#[test]
fn import_saves_a_fetched_document_beside_its_linked_spec() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "site/api.yaml",
        DOCUMENT.replace("'#/components", "'parts/pet.yaml#/components"),
    );
    sandbox.write("site/parts/pet.yaml", DOCUMENT);
    let url = format!("{}/api.yaml", serve_folder(sandbox.work.join("site")));
    sandbox
        .run(&["import", &url, "--link", "-o", "zoo.yaml"])
        .status(0);
    assert_eq!(sandbox.read("openapi/parts/pet.yaml"), DOCUMENT);
    assert_eq!(
        sandbox.run(&["import", "zoo.yaml"]).stdout,
        sandbox.run(&["import", &url]).stdout
    );
}

fn assert_same_manifest_as_a_plain_import(file: &str) {
    let sandbox = Sandbox::new();
    sandbox.run(&["import", file, "-o", "plain.yaml"]).status(0);
    for (folder, spec) in [("plain", "plain.yaml"), ("linked", file)] {
        sandbox
            .run(&["new", "--spec", spec, "--dir", folder, "--no-build"])
            .status(0);
    }
    assert!(
        manifest(&sandbox, "plain") == manifest(&sandbox, "linked"),
        "{file}"
    );
}

#[test]
fn a_linked_spec_and_a_plain_import_give_the_same_manifest() {
    assert_same_manifest_as_a_plain_import(&in_repository("tests/fixtures/orders.openapi.yaml"));
}

#[test]
#[ignore = "generates two projects for each document of the corpus"]
fn real_documents_give_the_same_manifest_linked_or_imported() {
    let documents = crate::import::corpus::files_in("openapi");
    assert!(!documents.is_empty(), "set BOB_MCP_CORPUS");
    for path in documents {
        assert_same_manifest_as_a_plain_import(path.to_str().unwrap());
    }
}

#[test]
fn sync_names_the_parameters_whose_change_can_break_a_call() {
    let sandbox = Sandbox::new();
    let document = |parameter: &str| {
        let operation =
            format!("{{ operationId: listPets, parameters: [{{ in: query, {parameter} }}] }}");
        format!(
            "openapi: 3.1.0\ninfo: {{ title: Zoo }}\npaths: {{ /pets: {{ get: {operation} }} }}"
        )
    };
    sandbox.write("api.yaml", document("name: sort"));
    new(&sandbox, "api.yaml").status(0);
    sandbox.write("zoo/api.yaml", document("name: season, required: true"));
    sync(&sandbox, &[])
        .status(0)
        .says("Changed list_pets (needs season; lost sort)");
    sandbox.write("zoo/api.yaml", document("name: quarter"));
    sync(&sandbox, &[])
        .status(0)
        .says("Changed list_pets (lost season; gained quarter)");

    let edit = "tools: [{ name: list_pets, parameters: { month: false } }]";
    let spec = sandbox.read("zoo/mcp-tools.yaml");
    sandbox.write("zoo/mcp-tools.yaml", format!("{spec}\n{edit}\n"));
    sync(&sandbox, &[]).status(2).says("run `sync --update`");
}
