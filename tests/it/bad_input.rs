//! Files as people save them give the clean file's result, or a message that names the cause.

use serde_json::json;

use crate::project::{Language, in_both_languages, in_repository};
use crate::support::Sandbox;

in_both_languages!(a_server_reads_its_env_file_however_it_was_saved);

/// The text as Windows' tools save it.
fn saved_forms(text: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [marked.into(), utf16, text.trim_end().into()]
}

#[test]
fn a_spec_gives_the_same_server_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let manifest = |name: &str, bytes: &[u8]| {
        sandbox.write(name, bytes);
        sandbox
            .run(&["new", "--spec", name, "--dir", ".", "--no-build", "--force"])
            .status(0);
        sandbox.read("gists/src/generated/server.json")
    };
    let clean = sandbox.read(in_repository("examples/gists/mcp-tools.yaml"));
    let expected = manifest("a.yaml", clean.as_bytes());
    for (name, bytes) in ["zażółć 1.YAML", "b.yml", "c"]
        .into_iter()
        .zip(saved_forms(&clean))
    {
        assert_eq!(manifest(name, &bytes), expected, "{name}");
    }
}

#[test]
fn a_projects_own_files_do_not_drift_by_being_saved() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&["new", "s", "--dir", ".", "--lang", "rust", "--no-build"])
        .status(0);
    for file in ["s/bob-mcp.toml", "s/Cargo.toml", "s/mcp-tools.yaml"] {
        for bytes in saved_forms(&sandbox.read(file)) {
            sandbox.write(file, bytes);
            sandbox.run(&["sync", "s", "--check"]).status(0);
        }
    }
}

#[test]
fn what_would_be_misread_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    let chain: String = (0..70)
        .map(|n| format!("d{n}: {{ $ref: '#/$defs/d{}' }}, ", n + 1))
        .collect();
    for (fields, cause) in [
        ("description: !include a.md", "the YAML tag `!include`"),
        (
            "http: { method: POST, body: { zip: 01234 } }",
            "would be read as the number 1234",
        ),
        (
            "http: { auth: { bearer: $TOKEN } }",
            "did you mean `${TOKEN}`?",
        ),
        (
            "parameters: { id: {} }, http: { path: '/a/:id' }",
            "did you mean `{id}`?",
        ),
        (
            "parameters: { id: {} }, http: { path: '/a/{ id }' }",
            "did you mean `{id}`?",
        ),
        (
            "parameters: { id: { required: true, optional: true } }",
            "disagree",
        ),
        (
            &format!("$defs: {{ {chain} d70: {{}} }}"),
            "a chain of over 64",
        ),
        (
            &format!("parameters: {{ a: {{ enum: [{}] }} }}", "a,".repeat(50_000)),
            "more than 50000 values",
        ),
    ] {
        let spec = format!(
            "env: {{ TOKEN: }}\nhttp: {{ baseUrl: 'http://127.0.0.1:9' }}\ntools: [{{ name: t, {fields} }}]"
        );
        sandbox.write("a.yaml", spec);
        sandbox
            .run(&["new", "a", "--spec", "a.yaml", "--no-lint"])
            .status(2)
            .says("a.yaml:3:")
            .says(cause);
    }
    sandbox.write("a.toml", format!("a = [{}]", "{},".repeat(400_000)));
    sandbox
        .run(&["lint", "a.toml"])
        .status(2)
        .says("too many values for TOML");
    sandbox.write(
        "a.yaml",
        "name: a\nkey: ghp_Zx81kQp0Lm3nVb7Yt2Rs9Wc4Ue6Hd5Jf0AgB: x\n",
    );
    assert!(
        !sandbox
            .run(&["new", "--spec", "a.yaml"])
            .status(2)
            .stderr
            .contains("ghp_Zx")
    );
    assert!(!sandbox.home.join(".bob").exists());
}

#[test]
fn import_keeps_the_spelling_of_unquoted_text() {
    let sandbox = Sandbox::new();
    let document = "openapi: 3.0.0\ninfo: { title: Café, version: 1.10 }\npaths:\n  /a:\n    get:\n      parameters:\n        \
        - { name: 007, in: query, required: yes, schema: { type: string, enum: [1.10, 007, NO] } }\n";
    sandbox.write("a.YAML", document);
    let spec = sandbox
        .run(&["import", "a.YAML", "--format", "json"])
        .status(0)
        .json();
    assert_eq!(
        (&spec["name"], &spec["version"]),
        (&json!("cafe"), &json!("1.10"))
    );
    assert_eq!(
        spec["tools"][0]["parameters"],
        json!({ "007": { "type": "string", "enum": ["1.10", "007", "NO"] } })
    );
}

fn a_server_reads_its_env_file_however_it_was_saved(language: Language) {
    let sandbox = Sandbox::new();
    let spec = "name: s\nenv: { WORD: }\ntools: [{ name: say, command: [git, rev-parse, --sq-quote, '${WORD}'] }]";
    sandbox.write("a.yaml", spec);
    sandbox
        .run(&[
            "new",
            "--spec",
            "a.yaml",
            "--dir",
            ".",
            "--no-lint",
            "--lang",
            language.name,
        ])
        .status(0);
    let say = |bytes: &[u8]| {
        sandbox.write("s/.env", bytes);
        sandbox.call("s", "say", &json!({}))
    };
    let [marked, utf16, unended] = saved_forms("# note\nexport WORD = \"a #b\" # why\n");
    for bytes in [&marked[..], &unended, b"# caf\xe9\rWORD='a #b'\r"] {
        say(bytes).status(0).says("'a #b'");
    }
    say(b"WORD=\"a\"b\n").status(0).says("'\"a\"b'");
    say(&utf16).status(1).says("UTF-16");
    sandbox.run(&["sync", "s", "--no-lint"]).status(0);
    sandbox
        .call("s", "say", &json!({}))
        .status(0)
        .says("'a #b'");

    let unclosed = "WORD=\"a\nOTHER=\"b\"\n";
    sandbox.write("s/.env", unclosed);
    sandbox
        .run(&["sync", "s", "--no-lint", "--env", "WORD=c"])
        .status(2)
        .says(".env:1:1");
    assert_eq!(sandbox.read("s/.env"), unclosed);
}
