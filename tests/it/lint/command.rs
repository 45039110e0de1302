//! What `lint` reads, and its settings.

use serde_json::json;

use super::{SOUND, VAGUE, faults, spec_of};
use crate::support::{REPOSITORY, Sandbox};

const JSON: [&str; 3] = ["lint", "--format", "json"];

#[test]
fn a_vague_description_fails_and_a_sound_one_passes() {
    let sandbox = Sandbox::new();
    sandbox.write("mcp-tools.yaml", spec_of(&[SOUND]));
    sandbox
        .run(&["lint", "--fail-on", "note"])
        .status(0)
        .says("no findings in 1 tool");
    sandbox.write("mcp-tools.yaml", spec_of(&[VAGUE, SOUND]));
    let report = sandbox.run(&JSON).status(1).json();
    let mut finding = report["findings"][0].clone();
    assert!(finding["help"].take().is_string());
    assert_eq!(
        finding,
        json!({
            "rule": "description-vague", "severity": "error", "message": "\"Gets data\" could describe any tool", "help": null,
            "file": "mcp-tools.yaml", "line": 4, "column": 18, "tool": "list_invoices", "pointer": "/tools/0/description",
        })
    );
    assert_eq!(report["tools"][0]["score"], 0);
    sandbox
        .run(&["lint", "--fail-on", "never"])
        .status(0)
        .says("    0  list_invoices     action, result, use");
}

#[test]
fn a_finding_points_at_its_words_in_every_syntax() {
    let sandbox = Sandbox::new();
    let text = "Rows to read, up to 500.";
    for (name, spec) in [
        (
            "a.yaml",
            format!(
                "tools:\r\n- name: t\r\n  parameters:\r\n  - name: o\r\n    properties:\r\n      n: {{ maximum: 9, description: \"{text}\" }}\r\n"
            ),
        ),
        (
            "a.json",
            format!(
                "\u{feff}[{{\"name\": \"ż\", \"inputSchema\": {{\"properties\": {{\"n\": {{\"maximum\": 9, \"description\": \"{text}\"}}}}}}}}]"
            ),
        ),
        (
            "a.toml",
            format!(
                "[[tools]]\nname = \"t\"\n[tools.parameters.n]\nmaximum = 9\ndescription = \"\"\"\n{text}\"\"\"\n"
            ),
        ),
    ] {
        sandbox.write(name, &spec);
        let report = sandbox.run(&["lint", name, "--format", "json"]).json();
        let finding = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|finding| finding["rule"] == "range-conflict")
            .unwrap();
        let [line, column] =
            ["line", "column"].map(|key| finding[key].as_u64().unwrap() as usize - 1);
        let marked: String = spec
            .trim_start_matches('\u{feff}')
            .lines()
            .nth(line)
            .unwrap()
            .chars()
            .skip(column)
            .collect();
        assert!(marked.starts_with("up to 500"), "{name}: {marked}");
    }
}

#[test]
fn only_a_comment_that_cuts_a_sentence_is_reported() {
    let sandbox = Sandbox::new();
    for (description, is_cut) in [
        ("Closes issue #42 of the tracker.", true),
        ("Counts the # of open issues", true),
        ("Closes an issue. See #12 for why.", true),
        ("Closes an issue. # ask Ana first", false),
        ("Closes an issue  # keep short", false),
        ("Compiles C# sources.", false),
        (">-\n      Closes issue #42.", false),
    ] {
        let run = sandbox.run_with_input(
            &["lint", "-", "--format", "json"],
            format!("tools:\n  - name: t\n    description: {description}\n"),
        );
        assert_eq!(
            faults(&run).contains(&"description-cut-by-comment t".to_owned()),
            is_cut,
            "{description}"
        );
    }
}

#[test]
fn specs_are_found_in_hidden_folders_but_not_in_ignored_ones() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["lint"])
        .status(2)
        .says("there is no mcp-tools.yaml");
    for folder in [".bob/mcp-servers/a", "b", "build", "b/node_modules/c"] {
        sandbox.write(format!("{folder}/mcp-tools.yaml"), spec_of(&[SOUND]));
    }
    sandbox.write("mcp-tools.schema.json", "{}");
    sandbox.write(".gitignore", "build/\n");
    let report = sandbox.run(&JSON).status(0).json();
    let files: Vec<String> = report["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["file"].as_str().unwrap().replace('\\', "/"))
        .collect();
    assert_eq!(
        files,
        [".bob/mcp-servers/a/mcp-tools.yaml", "b/mcp-tools.yaml"]
    );
}

#[test]
fn having_nothing_to_lint_is_a_failure() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["lint", "mcp-tols.yaml"])
        .status(2)
        .says("could not read mcp-tols.yaml");
    sandbox
        .run_with_input(&["lint", "-"], "tools: []")
        .status(2)
        .says("there are no tools in <stdin>");
    sandbox
        .run_with_input(&["lint", "-"], "tools: [")
        .status(2)
        .says("<stdin>:");
}

#[test]
fn a_running_server_is_linted_and_a_specs_commands_are_never_run() {
    let sandbox = Sandbox::new();
    let server = format!("{REPOSITORY}/tests/it/lint/server.mjs");
    let run = sandbox
        .run(&["lint", "--format", "json", "--", "node", &server])
        .status(1);
    assert_eq!(faults(&run), ["description-vague on_second_page"]);
    sandbox
        .run(&["add", "paged", "--", "node", &server])
        .status(0);
    sandbox
        .run(&["lint", "--server", "paged"])
        .status(1)
        .says("<paged>:");

    sandbox.write(
        "mcp-tools.yaml",
        spec_of(&[SOUND, "\n    command: [touch, \"ran-{user_id}\"]\n"]),
    );
    sandbox.run(&["lint"]).status(0);
    assert_eq!(sandbox.work.read_dir().unwrap().count(), 1);
}

#[test]
fn the_nearest_settings_move_levels_and_ignore_findings() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bob-mcp.toml",
        "[lint]\nmin-score = 50\n[lint.rules]\ndescription-vague = \"warning\"\n",
    );
    sandbox.write("a/mcp-tools.yaml", spec_of(&[VAGUE, SOUND]));
    assert_eq!(
        faults(&sandbox.run(&JSON).status(1)),
        ["low-score list_invoices", "description-vague list_invoices"]
    );
    sandbox.run(&["lint"]).says("warning[description-vague]");

    let ignore = |tool: &str| {
        format!(
            "[[lint.ignore]]\nrule = \"description-vague\"\ntool = \"{tool}\"\nreason = \"Being rewritten.\"\n"
        )
    };
    sandbox.write("a/bob-mcp.toml", ignore("list_invoices") + &ignore("gone"));
    assert_eq!(
        faults(&sandbox.run(&JSON).status(0)),
        ["unused-ignore gone"]
    );
    // The ignore may be for a spec that this run leaves out.
    sandbox.write("a/b/mcp-tools.yaml", spec_of(&[SOUND]));
    sandbox
        .run(&["lint", "a/mcp-tools.yaml", "--fail-on", "warning"])
        .status(0);
}

#[test]
fn faulty_settings_are_refused_with_their_place() {
    let sandbox = Sandbox::new();
    sandbox.write("mcp-tools.yaml", spec_of(&[SOUND]));
    for (settings, complaint) in [
        (
            "[lint.rules]\ndescription-vage = \"off\"",
            "did you mean `description-vague`?",
        ),
        ("[lint.rules]\nname-vague = \"loud\"", "this is not a level"),
        ("[lint]\nmin_score = 5", "did you mean `min-score`?"),
        ("[lint]\nmin-score = 101", "from 0 to 100"),
        ("[[lint.ignore]]\nrule = \"name-vague\"", "has no `reason`"),
    ] {
        sandbox.write("bob-mcp.toml", settings);
        sandbox
            .run(&["lint"])
            .status(2)
            .says(complaint)
            .says("bob-mcp.toml:");
    }
}
