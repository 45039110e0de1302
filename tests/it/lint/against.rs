//! `lint --against`.

use std::fs;

use bob_mcp::lint::{self, Config, Earlier};
use serde_json::{Value, json};

use super::{SOUND, VAGUE, commit, faults, git, read, spec_of};
use crate::support::Sandbox;

const BARE: &str = "
  - name: close_invoice
    description: Marks an unpaid invoice as settled.
    parameters:
      - { name: number, type: string }
      - { name: note, type: string, required: false }
";

fn repository(files: &[(&str, String)]) -> Sandbox {
    let sandbox = Sandbox::new();
    git(&sandbox, &["init", "--quiet"]);
    for (name, text) in files {
        sandbox.write(name, text);
    }
    commit(&sandbox);
    sandbox
}

fn new_faults(sandbox: &Sandbox, paths: &[&str]) -> Vec<String> {
    faults(&sandbox.run(&[&["lint", "--against", "main", "--format", "json"], paths].concat()))
}

/// The messages of what is new between two specs.
fn changes(before: &str, after: &str) -> Vec<String> {
    let earlier = Earlier {
        spec: read("a.yaml", before),
        successor: Some(0),
        is_gone: false,
        is_missed: false,
    };
    let checked =
        lint::check_since(&[(&read("a.yaml", after), &Config::default())], &[earlier]).remove(0);
    let is_change = |rule| matches!(rule, Some("breaking-change" | "reach-changed"));
    checked
        .findings
        .into_iter()
        .filter(|finding| is_change(finding.rule))
        .map(|finding| finding.message)
        .collect()
}

#[test]
fn old_findings_stay_old_however_things_move() {
    let sandbox = repository(&[("a/mcp-tools.yaml", spec_of(&[VAGUE, BARE, SOUND]))]);
    let none: [&str; 0] = [];
    sandbox.write(
        "a/mcp-tools.yaml",
        format!("# moved\n\n{}", spec_of(&[SOUND, BARE, VAGUE])),
    );
    assert_eq!(new_faults(&sandbox, &[]), none);

    sandbox.write("a/mcp-tools.yaml", spec_of(&[SOUND]));
    sandbox.write("b/mcp-tools.yaml", spec_of(&[BARE, VAGUE]));
    assert_eq!(new_faults(&sandbox, &[]), none);
    assert_eq!(new_faults(&sandbox, &["b"]), none);

    let spec = read("a.yaml", &spec_of(&[BARE, SOUND, VAGUE]));
    ["a", "b"]
        .iter()
        .for_each(|folder| fs::remove_dir_all(sandbox.work.join(folder)).unwrap());
    sandbox.write(
        "c/saved.json",
        spec.tools
            .iter()
            .map(|tool| tool.definition())
            .collect::<Value>()
            .to_string(),
    );
    assert_eq!(new_faults(&sandbox, &["c/saved.json"]), none);
}

#[test]
fn a_new_fault_shows_beside_an_old_one_of_its_rule() {
    let sandbox = repository(&[("mcp-tools.yaml", spec_of(&[VAGUE, BARE]))]);
    sandbox.write(
        "mcp-tools.yaml",
        spec_of(&[
            VAGUE,
            &BARE.replace("number,", "number, description: Which invoice,"),
        ]),
    );
    assert_eq!(new_faults(&sandbox, &[]).len(), 0);
    sandbox.write(
        "mcp-tools.yaml",
        spec_of(&[
            VAGUE,
            BARE,
            "\n      - { name: since, type: string, default: a }\n",
        ]),
    );
    assert_eq!(
        new_faults(&sandbox, &[]),
        ["param-undescribed close_invoice"]
    );
    sandbox.write("mcp-tools.yaml", spec_of(&[VAGUE, BARE]));
    sandbox.write("copy/mcp-tools.yaml", spec_of(&[VAGUE]));
    assert_eq!(
        new_faults(&sandbox, &[]),
        ["description-vague list_invoices"]
    );
}

#[test]
fn removed_tools_break_but_those_that_main_gained_since_do_not() {
    let sandbox = repository(&[
        ("a/mcp-tools.yaml", spec_of(&[SOUND, VAGUE])),
        ("b/mcp-tools.yaml", spec_of(&[BARE])),
    ]);
    git(&sandbox, &["branch", "work"]);
    sandbox.write(
        "a/mcp-tools.yaml",
        spec_of(&[SOUND, VAGUE, &BARE.replace("close_", "void_")]),
    );
    commit(&sandbox);
    git(&sandbox, &["checkout", "--quiet", "work"]);
    sandbox.write("a/mcp-tools.yaml", spec_of(&[SOUND]));
    fs::remove_dir_all(sandbox.work.join("b")).unwrap();
    let mut found = new_faults(&sandbox, &[]);
    found.sort();
    assert_eq!(
        found,
        [
            "breaking-change close_invoice",
            "breaking-change list_invoices"
        ]
    );
    assert_eq!(
        new_faults(&sandbox, &["a"]),
        ["breaking-change list_invoices"]
    );

    sandbox.write(
        "bob-mcp.toml",
        "[[lint.ignore]]\nrule = \"breaking-change\"\nreason = \"Version 2.\"",
    );
    assert_eq!(new_faults(&sandbox, &[]).len(), 0);
}

#[test]
fn an_ignore_is_reported_by_the_change_that_makes_it_unused() {
    let settings = "[[lint.ignore]]\nrule = \"description-vague\"\nreason = \"Old.\"\n[[lint.ignore]]\nrule = \"name-vague\"\nreason = \"Stale.\"";
    let sandbox = repository(&[
        ("mcp-tools.yaml", spec_of(&[VAGUE])),
        ("bob-mcp.toml", settings.to_owned()),
    ]);
    assert_eq!(new_faults(&sandbox, &[]).len(), 0);
    sandbox.write(
        "mcp-tools.yaml",
        spec_of(&[&VAGUE.replace("Gets data", "Lists unpaid invoices.")]),
    );
    assert_eq!(new_faults(&sandbox, &[]), ["unused-ignore -"]);
}

#[test]
fn narrowing_breaks_and_widening_does_not() {
    let spec = |schema: &Value| {
        let definitions = json!({ "Tree": { "type": "object", "properties": { "next": { "$ref": "#/$defs/Tree" } } }, "Text": { "type": "string" } });
        json!([{ "name": "t", "inputSchema": { "properties": { "p": schema }, "$defs": definitions } }]).to_string()
    };
    let pairs = json!([
        [{ "type": "number" }, { "type": "integer" }],
        [{ "anyOf": [{ "type": "string" }, { "type": "null" }] }, { "$ref": "#/$defs/Text" }],
        [{}, { "type": "string" }],
        [{ "enum": ["a", "b"] }, { "enum": ["a"] }],
        [{ "type": "string" }, { "type": "string", "enum": ["a"] }],
        [{ "maximum": 9 }, { "maximum": 5 }],
        [{}, { "minLength": 1 }],
        [{}, { "pattern": "^a" }],
        [{ "items": { "enum": [1, 2] } }, { "items": { "enum": [1] } }],
        [{ "properties": { "a": {} } }, { "properties": { "a": {} }, "required": ["a"] }],
    ]);
    for pair in pairs.as_array().unwrap() {
        let [wide, narrow] = [spec(&pair[0]), spec(&pair[1])];
        assert_eq!(changes(&wide, &narrow).len(), 1, "{pair}");
        assert_eq!(changes(&narrow, &wide).len(), 0, "{pair}");
    }
    let tree = spec(&json!({ "$ref": "#/$defs/Tree" }));
    assert_eq!(changes(&tree, &tree).len(), 0);
    assert_eq!(
        changes(&tree, &tree.replace("\"p\"", "\"q\"")),
        ["the parameter `p` was removed or renamed"]
    );
}

#[test]
fn a_change_of_reach_is_named() {
    let spec = r#"
env:
  KEY: { secret: true }
  API: { default: "https://a.example" }
http: { baseUrl: "${API}" }
tools:
  - { name: web, http: { path: /x, headers: { X-Key: "${KEY}" } } }
  - { name: local, command: [git, log] }
"#;
    for (old, new, message) in [
        (
            "a.example",
            "b.example",
            "`web` now reaches `https://b.example`, where it reached `https://a.example`",
        ),
        (
            "headers",
            "query",
            "`web` now sends the secret `KEY` in the query parameter `x-key`",
        ),
        (
            "log]",
            "push]",
            "`local` now reaches `git push`, where it reached `git log`",
        ),
    ] {
        assert_eq!(changes(spec, &spec.replace(old, new)), [message]);
    }
    assert_eq!(changes(spec, &spec.replace("/x", "/y")).len(), 0);
}

#[test]
fn a_missing_ref_says_what_to_fetch() {
    let sandbox = repository(&[("mcp-tools.yaml", spec_of(&[SOUND]))]);
    sandbox
        .run(&["lint", "--against", "mian"])
        .status(2)
        .says("git does not know `mian`");
    sandbox
        .run(&["lint", "--against=--output=x"])
        .status(2)
        .says("git does not know");
    git(&sandbox, &["checkout", "--quiet", "-b", "work"]);
    sandbox.write("other", "");
    commit(&sandbox);
    git(
        &sandbox,
        &["clone", "--quiet", "--no-local", "--depth=1", ".", "clone"],
    );
    let lint = || sandbox.run(&["lint", "clone", "--against", "origin/main"]);
    let advice = lint().status(2).says("shallow clone").stderr;
    let fetch: Vec<&str> = advice
        .split("`git ")
        .nth(1)
        .unwrap()
        .split('`')
        .next()
        .unwrap()
        .split(' ')
        .collect();
    git(&sandbox, &[&["-C", "clone"], &fetch[..]].concat());
    lint().status(0);
}

/// The levels of the `breaking-change` findings when a parameter's schema changes.
fn breaks(
    before: serde_json::Value,
    after: serde_json::Value,
) -> Vec<bob_mcp::diagnostic::Severity> {
    use bob_mcp::lint::{Config, Earlier, check_since};
    let spec = |schema| {
        let definitions = serde_json::json!({ "Small": { "type": "integer", "maximum": 5 } });
        let schema = serde_json::json!({ "type": "object", "properties": { "a": schema }, "$defs": definitions });
        super::read(
            "t.json",
            &serde_json::json!([{ "name": "t", "inputSchema": schema }]).to_string(),
        )
    };
    let earlier = Earlier {
        spec: spec(before),
        successor: Some(0),
        is_gone: false,
        is_missed: false,
    };
    let findings = check_since(&[(&spec(after), &Config::default())], &[earlier])
        .remove(0)
        .findings;
    findings
        .iter()
        .filter(|it| it.rule == Some("breaking-change"))
        .map(|it| it.severity)
        .collect()
}

#[test]
fn another_spelling_of_the_same_values_breaks_nothing() {
    let pairs = serde_json::json!([
        [{ "type": "integer", "exclusiveMinimum": 0 }, { "type": "integer", "minimum": 1 }],
        [{ "type": "integer", "exclusiveMaximum": 6 }, { "$ref": "#/$defs/Small" }],
        [{ "type": "integer" }, { "type": "integer", "multipleOf": 1, "maximum": 9_007_199_254_740_991_u64 }],
        [{ "enum": ["a", "b"] }, { "type": "string", "oneOf": [{ "const": "a" }, { "const": "b" }] }],
        [{ "enum": [1, 2] }, { "type": "integer", "minimum": 1, "maximum": 2, "enum": [2, 1] }],
        [{ "type": ["string", "null"] }, { "anyOf": [{ "type": "null" }, { "type": "string" }] }],
        [{ "type": "string", "nullable": true }, { "type": ["string", "null"] }],
        [{ "type": "object", "properties": { "x": {}, "y": {} } }, { "allOf": [{ "type": "object", "properties": { "x": {} } }, { "properties": { "y": {} } }] }],
    ]);
    for pair in pairs.as_array().unwrap() {
        assert_eq!(breaks(pair[0].clone(), pair[1].clone()), [], "{pair}");
        assert_eq!(breaks(pair[1].clone(), pair[0].clone()), [], "back: {pair}");
    }
}

#[test]
fn a_narrower_schema_breaks_however_it_is_spelt() {
    let pairs = serde_json::json!([
        [{ "type": "number", "minimum": 0 }, { "type": "number", "exclusiveMinimum": 0 }],
        [{ "type": "number", "exclusiveMinimum": 0 }, { "type": "number", "minimum": 1 }],
        [{ "type": "integer" }, { "$ref": "#/$defs/Small" }],
        [{ "oneOf": [{ "const": "a" }, { "const": "b" }] }, { "enum": ["a"] }],
        [{ "anyOf": [{ "type": "string" }, { "type": "integer" }] }, { "anyOf": [{ "type": "string", "maxLength": 3 }, { "type": "integer" }] }],
    ]);
    for pair in pairs.as_array().unwrap() {
        assert_eq!(
            breaks(pair[0].clone(), pair[1].clone()),
            [bob_mcp::diagnostic::Severity::Error],
            "{pair}"
        );
    }
}

#[test]
fn an_enum_that_the_text_already_stated_is_only_a_note() {
    let before = serde_json::json!({ "type": "string", "description": "One of van or bus." });
    let after = serde_json::json!({ "type": "string", "enum": ["van", "bus"] });
    assert_eq!(breaks(before, after), [bob_mcp::diagnostic::Severity::Note]);
}
