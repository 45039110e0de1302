//! Real API documents, when `BOB_MCP_CORPUS` names them.

use std::fs;
use std::path::{Path, PathBuf};

use bob_mcp::diagnostic::Source;
use bob_mcp::document::{Document, Syntax};
use bob_mcp::import;
use bob_mcp::spec::{Spec, Tool};
use serde_json::Value;

use super::Imported;
use crate::support::{REPOSITORY, Run, Sandbox, corpus};

/// Nothing is sent there. It only keeps the documents' real hosts out of the servers.
const LOOPBACK: &str = "http://127.0.0.1:9";
/// The tool list that openapi-mcp-generator 4.0.1 makes of OpenAI's document, as compact JSON.
const PEER_OPENAI_BYTES: usize = 2_182_324;

pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let folder = corpus(folder)
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    let paths = folder.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| Syntax::of_path(path).is_some())
        .collect()
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs BOB_MCP_CORPUS")]
fn real_documents_import_whole_and_pass_the_gate() {
    for path in files_in("openapi") {
        let (sandbox, file) = (Sandbox::new(), path.to_str().unwrap());
        let listed = sandbox
            .run(&["import", file, "--list", "--format", "json"])
            .json();
        let operations = listed["operations"].as_array().unwrap().iter();
        let current = operations
            .filter(|operation| operation["deprecated"] == false)
            .count();
        let imported = Imported::of(sandbox.run(&["import", file, "--base-url", LOOPBACK]));
        assert!(imported.spec.tools.len() * 100 >= current * 98, "{file}");
        if path.ends_with("openai.yaml") {
            let bytes: usize = imported
                .spec
                .tools
                .iter()
                .map(|tool| tool.definition().to_string().len())
                .sum();
            assert!(bytes * 2 <= PEER_OPENAI_BYTES, "{bytes}");
        }
    }
}

#[test]
#[ignore = "builds a server for each document"]
fn real_documents_go_through_import_and_new_briefly_and_answer_a_call() {
    let documents = files_in("openapi");
    assert!(!documents.is_empty(), "set BOB_MCP_CORPUS");
    for path in documents {
        let (sandbox, file) = (Sandbox::new(), path.to_str().unwrap());
        let (url, api) = crate::project::examples::serve(&[r#"{"answer":42}"#]);
        let import = sandbox.run(&["import", file, "--base-url", &url, "-o", "spec.yaml"]);
        let spec = Spec::read(&sandbox.work.join("spec.yaml")).unwrap();
        let mut new = sandbox.command(&["new", "--spec", "spec.yaml"]);
        for variable in spec
            .env
            .iter()
            .filter(|variable| variable.default.is_none())
        {
            new.args(["--env", &format!("{}=made-up-value", variable.name)]);
        }
        assert!(
            spec.env
                .iter()
                .all(|variable| !variable.name.ends_with("TOKEN_URL"))
        );
        for run in [import.status(0), Run::of(&mut new).status(0)] {
            let lines = run.stdout.lines().count() + run.stderr.lines().count();
            println!("{file}: {lines} lines");
            assert!(lines < 40, "{run:?}");
        }
        let needs_nothing = |tool: &&Tool| tool.input_schema.get("required").is_none();
        let tool = spec.tools.iter().find(needs_nothing).unwrap();
        let call = sandbox.call(
            spec.name.as_deref().unwrap(),
            &tool.name,
            &serde_json::json!({}),
        );
        call.status(0).says(r#"{"answer":42}"#);
        api.join().unwrap();
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs BOB_MCP_CORPUS")]
fn real_tool_lists_survive_a_snapshot() {
    for path in files_in("tools") {
        let text = fs::read_to_string(&path).unwrap();
        let reply: Value = serde_json::from_str(&text).unwrap();
        let tools = reply["tools"].as_array().unwrap().clone();
        let saved = import::from_server(None, "saved", &Value::Null, tools).unwrap();
        let yaml = import::write(&saved.spec, Syntax::Yaml).unwrap();
        let document = Document::from_source(Source::new("saved.yaml", yaml)).unwrap();
        let spec = Spec::from_document(document).unwrap();
        assert!(*spec.document.value() == saved.spec, "{path:?}");
        assert_eq!(spec.tools.len(), reply["tools"].as_array().unwrap().len());
    }
}

#[test]
#[ignore = "builds a server in each language for each document"]
fn real_documents_build_and_send_valid_requests_in_both_languages() {
    let checker = Path::new(REPOSITORY).join("tests/it/import/wire");
    let npm = which::which("npm").unwrap();
    Run::of(
        Sandbox::new()
            .program(npm)
            .args(["ci", "--ignore-scripts"])
            .current_dir(&checker),
    )
    .status(0);
    let documents = files_in("openapi");
    assert!(!documents.is_empty(), "set BOB_MCP_CORPUS");
    for path in documents {
        let (sandbox, file) = (Sandbox::new(), path.to_str().unwrap());
        sandbox
            .run(&[
                "import",
                file,
                "--name",
                "api",
                "--base-url",
                LOOPBACK,
                "-o",
                "spec.json",
            ])
            .status(0);
        let mut spec: Value = serde_json::from_str(&sandbox.read("spec.json")).unwrap();
        spec["discovery"] = "list".into();
        sandbox.write("spec.json", spec.to_string());
        for language in ["typescript", "rust"] {
            let place = ["--lang", language, "--dir", language];
            sandbox
                .run(&[&["new", "--spec", "spec.json", "--no-register"][..], &place].concat())
                .status(0);
        }
        let rust = format!("rust/api/dist/api{}", std::env::consts::EXE_SUFFIX);
        let mut check = sandbox.program("node");
        check.arg(checker.join("check.js")).args([
            file,
            "spec.json",
            "typescript/api/dist/stdio.js",
            &rust,
        ]);
        let run = Run::of(&mut check);
        println!("{file}\n{}", run.stdout);
        run.status(0);
    }
}
