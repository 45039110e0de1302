use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;
use crate::diagnostic::Source;

fn read(text: &str) -> Result<Spec> {
    Spec::from_document(Document::from_source(Source::new("s.yaml", text))?)
}

#[test]
fn parameters_become_a_closed_object() {
    let spec = read(
        "tools:
  - name: t
    parameters:
      - { name: a, type: string, enum: [NO, 1.10, 007] }
      - { name: b, type: [integer, null], default: 3 }
      - { name: c, type: object, required: [x], optional: true }
      - { name: d, required: false }",
    )
    .unwrap();
    let tool = &spec.tools[0];
    let properties = json!({
        "a": { "type": "string", "enum": ["NO", "1.10", "007"] },
        "b": { "type": ["integer", "null"], "default": 3 },
        "c": { "type": "object", "required": ["x"] },
        "d": {},
    });
    assert_eq!(
        *tool.input_schema,
        json!({ "type": "object", "properties": properties, "required": ["a"], "additionalProperties": false })
    );
    assert_eq!(
        spec.document
            .locate(&tool.input_pointer("/properties/b/default"))
            .text(),
        "3"
    );
}

#[test]
fn every_shape_of_reply_is_a_spec() {
    let tools = r#"[{"name": "t", "annotations": null, "inputSchema": {"properties": {"a": true}}, "own": 1}]"#;
    for text in [
        tools.to_owned(),
        format!(r#"{{"tools": {tools}}}"#),
        format!(r#"{{"jsonrpc": "2.0", "id": 1, "result": {{"tools": {tools}, "ttlMs": 0}}}}"#),
    ] {
        let spec = read(&text).unwrap();
        let tool = &spec.tools[0];
        assert_eq!(
            tool.definition(),
            json!({ "name": "t", "inputSchema": { "type": "object", "properties": { "a": {} } } })
        );
        assert_eq!(
            spec.document
                .locate(&format!("{}/name", tool.pointer))
                .text(),
            "\"t\""
        );
        assert_eq!(spec.warnings[0].message, "unknown key `own`");
    }
}

#[test]
fn one_run_reports_every_fault() {
    let error = read(
        "name: ../x
env: { TOKEN: { secret: true } }
tools:
  - name: t
    descripton: x
    parameters:
      user: { type: string, maximun: 1, description: One, or two }
      v: { enum: [1.10] }
    http: { baseUrl: 'http://a/${TOKN}', path: '/{usr}', method: POST, body: { a: {user} } }",
    )
    .unwrap_err();
    let helps: Vec<_> = error
        .0
        .iter()
        .map(|fault| fault.help.as_deref().unwrap())
        .collect();
    let expected = [
        "use up to 48",
        "`description`?",
        "`maximum`?",
        "a comma ends",
        "in quotes",
        "`${TOKEN}`?",
        "`{user}`?",
        "a brace",
    ];
    assert_eq!(helps.len(), expected.len(), "{error}");
    for (help, expected) in helps.iter().zip(expected) {
        assert!(help.contains(expected), "{help}");
    }
}

#[test]
fn what_would_leak_or_do_nothing_is_refused() {
    let env =
        "env: { KEY: { secret: true }, OWN: { header: X-Own } }\nhttp: { baseUrl: 'http://a' }";
    for (rest, expected) in [
        (
            "tools: [{ name: t, http: { baseUrl: '${OWN}' } }]",
            "cannot choose where a request goes",
        ),
        (
            "tools: [{ name: t, http: { auth: { ibmIam: { apiKey: '${KEY}', tokenUrl: '${OWN}' } } } }]",
            "cannot choose where",
        ),
        (
            "tools: [{ name: t, command: ['${OWN}'] }]",
            "cannot choose the program",
        ),
        (
            "tools: [{ name: t, http: { auth: { bearer: a, ibmIam: { apiKey: b } } } }]",
            "use the same header",
        ),
        (
            "tools: [{ name: t, http: { replyHeaders: [Set-Cookie] } }]",
            "cannot be shown",
        ),
        (
            "tools: [{ name: t, parameters: { id: {} }, http: { graphql: '{ me {id} }' } }]",
            "no variable `$id`",
        ),
        (
            "resources: [{ name: r, uriTemplate: 'a://b{?q}' }]",
            "not a URI template",
        ),
        (
            "tools: [{ name: t }]\nresources: [{ name: t, uriTemplate: 'a://{b}' }]",
            "also the name of a tool",
        ),
    ] {
        let error = read(&format!("{env}\n{rest}")).unwrap_err().to_string();
        assert!(error.contains(expected), "{rest}: {error}");
    }
    let error = read("env: { A: { header: authorization } }\ntools: []").unwrap_err();
    assert!(error.to_string().contains("never passed on"));
}

#[test]
fn a_graphql_selection_that_reads_as_a_placeholder_draws_a_warning() {
    let warnings = |query: &str| {
        let request =
            format!("{{ baseUrl: 'http://a', method: POST, body: {{ query: '{query}' }} }}");
        read(&format!(
            "tools: [{{ name: t, parameters: {{ name: {{}} }}, http: {request} }}]"
        ))
        .unwrap()
        .warnings
        .len()
    };
    assert_eq!(
        [
            "query { me {name} }",
            "{ me { name } }",
            "{name}",
            "label:{name}"
        ]
        .map(warnings),
        [1, 0, 0, 0]
    );
}

#[test]
fn braces_count_only_around_a_name() {
    let as_json = |piece| match piece {
        Piece::Arg(name) => json!({ "arg": name }),
        Piece::Env(name) => json!({ "env": name }),
        Piece::Text(text) => json!(text),
    };
    let parse = |text| {
        Value::from_iter(
            Template::parse(text, |name| name == "$a b")
                .0
                .into_iter()
                .map(as_json),
        )
    };
    assert_eq!(
        parse("{a}${B}{$a b}"),
        json!([{ "arg": "a" }, { "env": "B" }, { "arg": "$a b" }])
    );
    assert_eq!(
        parse(r#"{} { a } {"k":{"n":{v}}}"#),
        json!([r#"{} { a } {"k":{"n":"#, { "arg": "v" }, "}}"])
    );
    assert_eq!(
        parse("{{a}} ${{B}} {{{end}}} {{.Name}} x{2}"),
        json!(["{a} ${B} {{end}} {{.Name}} x{2}"])
    );
}

#[test]
fn the_json_schema_has_the_keys_that_the_reader_knows() {
    let schema: Value = serde_json::from_str(JSON_SCHEMA).unwrap();
    jsonschema::meta::validate(&schema).unwrap();
    for (definition, keys) in read::KEYS {
        let documented: Vec<_> = crate::schema::properties(&schema["$defs"][definition])
            .map(|(key, _)| key)
            .collect();
        assert_eq!(&documented, keys, "{definition}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Config::default() })]

    #[test]
    fn escaped_text_stays_text(text in "[{}$aż .]{0,12}") {
        let template = Template::parse(&Template::escape(&text), |_| false);
        prop_assert_eq!(template.as_text(), Some(text.as_str()));
    }
}
