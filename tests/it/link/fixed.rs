//! `fixed`, as it is read. The behaviour suite has what a server does with it.

use serde_json::json;

use super::read;
use crate::support::Sandbox;

fn plain(shared: &str, own: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let spec = format!(
        "env: {{ OWNER: {{}} }}
fixed: {{ {shared} }}
tools:
  - name: list_repos
    description: Lists the repositories of one account.
    fixed: {{ {own} }}
    parameters: {{ owner: {{ type: string }}, limit: {{ type: integer, maximum: 50 }} }}"
    );
    sandbox.write("mcp-tools.yaml", spec);
    sandbox
}

#[test]
fn a_fixed_parameter_leaves_the_schema() {
    let spec = read(&plain("owner: '${OWNER}'", "limit: 5"));
    let closed = json!({ "type": "object", "properties": {}, "additionalProperties": false });
    assert_eq!(spec.tools[0].definition()["inputSchema"], closed);
    assert_eq!(spec.tools[0].env_names(), ["OWNER"]);
}

#[test]
fn a_tools_own_value_wins_and_null_undoes_the_servers() {
    let spec = read(&plain("owner: a, limit: 5", "owner: 007, limit: null"));
    let [only] = &spec.tools[0].fixed[..] else {
        panic!("{spec:?}")
    };
    assert_eq!((only.value.as_text(), only.is_json), (Some("007"), false));
    assert_eq!(spec.tools[0].input_schema["required"], json!(["limit"]));
}

#[test]
fn a_mistake_is_an_error_at_its_line() {
    for (shared, own, line, text) in [
        ("ownr: a", "", 2, "did you mean `owner`?"),
        ("", "limits: 1", 6, "did you mean `limit`?"),
        ("limit: 51", "", 2, "which its `maximum` refuses"),
        ("limit: many", "", 2, "which its `type` refuses"),
        ("owner: '${OWNR}'", "", 2, "did you mean `${OWNER}`?"),
        ("owner: '{limit}'", "", 2, "not an argument here"),
    ] {
        let run = plain(shared, own).run(&["lint"]).status(2);
        run.says(&format!("mcp-tools.yaml:{line}:")).says(text);
    }
}
