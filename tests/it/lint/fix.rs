//! `lint --fix`, and the edits that reports suggest.

use crate::support::Sandbox;

#[track_caller]
fn assert_fixed(file: &str, before: &str, after: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(file, before);
    sandbox
        .run(&["lint", file, "--fix", "--fail-on", "never"])
        .status(0);
    assert_eq!(sandbox.read(file), after);
    sandbox
        .run(&["lint", file, "--fix", "--fail-on", "never"])
        .says("0 findings");
    assert_eq!(sandbox.read(file), after);
}

const YAML: &str = "# Ours
tools:
  - name: post_alert   # keep
    description: Posts an alert to the #ops\u{200b} channel.
    parameters:
      level: { type: string, description: \"How\\u202e loud.\", enum: [low, high, low] }
      sound:
        type: string
        description: >-
          Which\u{2060} sound
          to play.
        enum:
          - bell # the usual one
          - bell
          - horn
          - horn
  - name: ping_pager
    description: Rings the pager once.
    inputSchema:
      type: object # no arguments
";
const YAML_FIXED: &str = "# Ours
tools:
  - name: post_alert   # keep
    description: \"Posts an alert to the #ops channel.\"
    parameters:
      level: { type: string, description: \"How loud.\", enum: [low, high] }
      sound:
        type: string
        description: >-
          Which sound
          to play.
        enum:
          - bell # the usual one
          - horn
  - name: ping_pager
    description: Rings the pager once.
    inputSchema:
      type: object # no arguments
      properties: {}
";

#[test]
fn yaml_keeps_its_comments_and_layout() {
    assert_fixed("t.yaml", YAML, YAML_FIXED);
}

#[test]
fn a_byte_order_mark_and_crlf_stay() {
    let [before, after] =
        [YAML, YAML_FIXED].map(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_fixed("t.yaml", &before, &after);
}

#[test]
fn json_keeps_its_comments_and_layout() {
    let tool = |rest: &str| {
        format!(
            "[{{ \"name\": \"ping\", // keep\n  \"inputSchema\": {{\n    \"type\": \"object\"{rest}\n  }} }}]"
        )
    };
    assert_fixed("t.json", &tool(""), &tool(",\n    \"properties\": {}"));
}

#[test]
fn toml_keeps_its_comments_and_layout() {
    let tool = |rest: &str| {
        format!("[[tools]]\nname = \"ping\" # keep\n[tools.inputSchema]\ntype = \"object\"\n{rest}")
    };
    assert_fixed("t.toml", &tool(""), &tool("properties = {}\n"));
}

#[test]
fn a_name_or_a_value_is_never_changed() {
    let text =
        "- name: ping\u{200b}\n  parameters: { a: { type: string, default: \"x\u{202e}\" } }\n";
    assert_fixed("t.yaml", text, text);
}

#[test]
fn an_edit_that_would_change_another_value_is_not_made() {
    let text = "- name: ping\n  description: &a Rings\u{202e} it.\n  parameters: { a: { type: string, default: *a } }\n";
    assert_fixed("t.yaml", text, text);
}

#[test]
fn a_suggested_edit_is_in_json_and_sarif_and_cures_its_finding() {
    let sandbox = Sandbox::new();
    let text = "- name: ring_pager\n  description: Rings a pager. Call list_pager first.\n- name: list_pagers\n  description: Lists who is on call.\n";
    sandbox.write("t.yaml", text);
    sandbox.run(&["lint", "t.yaml", "--fix"]);
    assert_eq!(sandbox.read("t.yaml"), text);
    let report = sandbox.run(&["lint", "t.yaml", "--format", "json"]).json();
    let expected = serde_json::json!({ "safe": false, "line": 2, "column": 36, "endLine": 2, "endColumn": 46, "text": "list_pagers" });
    assert_eq!(report["findings"][0]["fix"], expected);
    let log = sandbox.run(&["lint", "t.yaml", "--format", "sarif"]).json();
    let replacement =
        &log["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert_eq!(replacement["deletedRegion"]["startColumn"], 36);
    assert_eq!(replacement["insertedContent"]["text"], "list_pagers");
}
