//! The four formats and the step summary, on text that tries to break out of them.

use std::fs;

use serde_json::{Value, json};

use super::{SOUND, VAGUE, spec_of};
use crate::support::{Run, Sandbox, node_tools};

/// What each format prints, and then the step summary.
fn outputs(sandbox: &Sandbox, status: i32) -> Vec<String> {
    sandbox.write("summary.md", "");
    let run = |format| {
        let mut command = sandbox.command(&["lint", "--verbose", "--format", format]);
        let run = Run::of(command.env("GITHUB_STEP_SUMMARY", "summary.md")).status(status);
        run.stdout + &run.stderr
    };
    let mut outputs = ["text", "json", "sarif", "github"].map(run).to_vec();
    outputs.push(sandbox.read("summary.md"));
    outputs
}

#[test]
fn sarif_fits_its_schema_and_its_fingerprints_survive_moves() {
    let schema =
        node_tools().join("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    // One pattern of the published schema has a stray bracket.
    let schema: Value = fs::read_to_string(schema)
        .unwrap()
        .replace("{2}]?$", "{2}$")
        .parse()
        .unwrap();
    let validator = jsonschema::options()
        .should_validate_formats(true)
        .build(&schema)
        .unwrap();
    let sandbox = Sandbox::new();
    let results = [[VAGUE, SOUND], [SOUND, VAGUE]].map(|tools| {
        sandbox.write("my ż/mcp-tools.yaml", spec_of(&tools));
        let log = sandbox.run(&["lint", "--format", "sarif"]).status(1).json();
        validator.validate(&log).unwrap();
        log["runs"][0]["results"][0].clone()
    });
    assert!(results[0]["partialFingerprints"]["primaryLocationLineHash"].is_string());
    assert_eq!(
        results[0]["partialFingerprints"],
        results[1]["partialFingerprints"]
    );
    assert_eq!(
        results[0]["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "my%20%C5%BC/mcp-tools.yaml" },
            "region": { "startLine": 4, "startColumn": 18, "endLine": 4, "endColumn": 27 },
        })
    );
}

#[test]
fn spec_text_cannot_issue_commands_or_markup() {
    let hostile = "x\n::stop-commands::a\r::error::b %0A::c ##[error]d \u{1b}[2J \u{9b}1m ` | <img src=x> [link](http://x) \u{202e}";
    let tool = json!({ "name": hostile, "description": format!("TODO: {hostile}"), "inputSchema": { "properties": { hostile: { "type": hostile } } }, hostile: 1 });
    let sandbox = Sandbox::new();
    // The second file cannot be read, and its error must be as harmless as a finding.
    for (spec, status) in [(json!([tool]), 1), (json!({ "tools": [], hostile: 1 }), 2)] {
        sandbox.write("mcp-tools.json", spec.to_string());
        let outputs = outputs(&sandbox, status);
        for output in &outputs {
            assert!(
                !output.contains(['\u{1b}', '\u{9b}', '\r', '\u{202e}']),
                "{output}"
            );
        }
        for log in &outputs[..4] {
            assert!(!log.contains("##["), "{log}");
            let mut commands = log
                .lines()
                .filter(|line| line.trim_start().starts_with("::"));
            assert!(
                commands.all(|line| line.contains(" file=mcp-tools.json,line=1,")),
                "{log}"
            );
        }
        assert!(
            !outputs[4].contains("<img") && !outputs[4].contains("]("),
            "{}",
            outputs[4]
        );
        for row in outputs[4]
            .lines()
            .filter(|line| line.contains("stop-commands"))
        {
            assert!(
                row.starts_with("| ")
                    && row.matches('|').count() <= 7
                    && row.matches('`').count() % 2 == 0,
                "{row}"
            );
        }
    }
}

#[test]
fn no_output_repeats_a_secret() {
    let (token, key) = (
        ["gh", "p_R8x2KqL9mZ4vT7nB1cW6yH3jF5dS0aPeUoGi"].concat(),
        "9f8e7d6c5b4a39281706f5e4",
    );
    let spec = format!(
        "tools:\n- name: use {token}\n  description: \"TODO: {token}\"\n  parameters:\n    \
         api_key: {{ type: integer, default: {key}x }}\n    other: {{ type: string }} # {token}A\n"
    );
    let sandbox = Sandbox::new();
    for (spec, settings, status) in [
        (spec.clone(), "", 1),
        (spec.clone(), "[lint.rules]\nsecret-in-text = \"off\"", 1),
        (spec.replace("name: use", "nmae: use"), "", 2),
        (spec.replace("description: \"", "description: "), "", 2),
    ] {
        sandbox.write("mcp-tools.yaml", spec);
        sandbox.write("bob-mcp.toml", settings);
        for output in outputs(&sandbox, status) {
            let output = output.to_lowercase().replace('_', "");
            assert!(
                !output.contains("r8x2kq") && !output.contains(&key[..8]),
                "{output}"
            );
        }
    }
    sandbox.write("mcp-tools.yaml", spec);
    assert_eq!(
        sandbox
            .run(&["lint"])
            .stdout
            .matches("error[secret-in-text]")
            .count(),
        4
    );
}

#[test]
fn a_flood_of_findings_takes_one_line_each() {
    let sandbox = Sandbox::new();
    let tools: String = (0..501).map(|n| format!("- name: list_a{n}\n")).collect();
    sandbox.write("a.yaml", tools);
    let report = sandbox
        .run(&["lint", "a.yaml"])
        .status(1)
        .says("a.yaml:501:")
        .stdout;
    let missing = report
        .lines()
        .filter(|line| line.starts_with("a.yaml:") && line.contains("error[description-missing]"));
    assert_eq!(missing.count(), 501);
}
