//! Which operations become tools, and how edits merge into them.

use bob_mcp::import::link;
use bob_mcp::schema;
use serde_json::{Value, json};

use super::{linked, names, read, replace};

#[test]
fn without_include_only_the_named_operations_are_tools() {
    let tools = "tools:
  - { name: own, description: Tells the time at the zoo. }
  - operation: get /keepers
  - { operation: addPet, name: register }";
    assert_eq!(
        names(&read(&linked("", tools))),
        ["register", "list_keepers", "own"]
    );
}

#[test]
fn a_named_operation_is_included_whatever_the_filters_say() {
    let filters = "include: { tag: pets }, exclude: { method: [POST] }";
    let spec = read(&linked(filters, "tools: [{ operation: listKeepers }]"));
    assert_eq!(names(&spec), ["list_pets", "list_keepers"]);
}

#[test]
fn maps_merge_by_key_and_the_spec_wins() {
    let spec = read(&linked(
        "",
        "tools:
  - operation: listPets
    annotations: { openWorldHint: false }
    parameters: { kind: { description: Mine., required: true } }
    http: { fields: [name] }",
    ));
    let tool = spec.tools[0].definition();
    assert_eq!(
        tool["annotations"],
        json!({ "readOnlyHint": true, "openWorldHint": false })
    );
    assert_eq!(
        tool["inputSchema"]["properties"]["kind"],
        json!({ "type": "string", "description": "Mine." })
    );
    assert_eq!(tool["inputSchema"]["required"], json!(["zoo", "kind"]));
    let http = &spec.document.value()["tools"][0]["http"];
    assert!(http["path"] == "/zoos/{zoo}/pets" && http["fields"] == json!(["name"]));
}

#[test]
fn an_object_that_becomes_required_keeps_its_own_required_fields() {
    let spec = read(&linked(
        "",
        "tools:
  - operation: addPet
    parameters: { collar: { required: true, properties: { colour: { enum: [red] } } } }",
    ));
    let schema = &spec.tools[0].input_schema;
    let collar = &schema["properties"]["collar"];
    assert!(schema::is_required(schema, "collar") && schema::is_required(collar, "colour"));
    assert_eq!(
        collar["properties"]["colour"]["description"],
        "Shade of the leather."
    );
}

#[test]
fn a_hidden_parameter_leaves_the_schema_and_the_request() {
    let spec = read(&linked(
        "",
        "tools: [{ operation: listPets, parameters: { X-Trace: false } }]",
    ));
    assert!(!spec.document.value().to_string().contains("X-Trace"));
}

#[test]
fn one_operation_can_be_two_tools() {
    let tools = "tools: [{ operation: listPets, name: a }, { operation: listPets, name: b }]";
    assert_eq!(names(&read(&linked("", tools))), ["a", "b"]);
}

#[test]
fn the_specs_own_sign_in_replaces_the_imported_one_and_its_variable() {
    let rest = "env: { KEY: { secret: true } }\nhttp: { auth: { headers: { X-Key: '${KEY}' } } }";
    let spec = read(&linked("include: all", rest));
    assert_eq!(spec.tools[0].env_names(), ["KEY", "ZOO_BASE_URL"]);
    assert!(
        spec.env
            .iter()
            .map(|it| &it.name)
            .eq(["ZOO_BASE_URL", "KEY"])
    );
}

#[test]
fn the_owners_marks_are_honoured() {
    let sandbox = linked("include: all", "");
    replace(&sandbox, "api.yaml", "operationId: addPet", "x-mcp: false");
    replace(
        &sandbox,
        "api.yaml",
        "tags: [staff]",
        "x-speakeasy-mcp: { disabled: true }",
    );
    let own = "x-speakeasy-mcp: { name: find-pets, description: Finds pets by species. }";
    replace(&sandbox, "api.yaml", "operationId: listPets", own);
    let spec = read(&sandbox);
    assert_eq!(names(&spec), ["find-pets"]);
    assert_eq!(
        spec.tools[0].description.as_deref(),
        Some("Finds pets by species.")
    );
    sandbox
        .run(&["import", "api.yaml"])
        .status(0)
        .says("2 operations that `x-mcp`");
}

#[test]
fn a_mistake_is_an_error_at_its_line_with_the_next_step() {
    let edit = |fields: &str| ("", format!("tools:\n  - {{ {fields} }}"), 4);
    let setting = |keys| (keys, String::new(), 2);
    for ((openapi, rest, line), help) in [
        (edit("operation: petsList"), "did you mean `listPets`?"),
        (
            edit("operation: GET /keeper"),
            "did you mean `GET /keepers`?",
        ),
        (
            edit("operation: listPets, parameters: { kinds: {} }"),
            "did you mean `kind`?",
        ),
        (
            edit("operation: listPets, parameters: { kinds: false }"),
            "did you mean `kind`?",
        ),
        (
            edit("operation: listPets, parameters: { zoo: false }"),
            "`fixed: { zoo: ... }`",
        ),
        (
            edit("operation: listPets, parameters: { kind: text }"),
            "or `false` to hide it",
        ),
        (
            edit("operation: addPet, parameters: { collar: { properties: { color: {} } } }"),
            "`colour`?",
        ),
        (
            edit("operation: listPets, descripton: x"),
            "did you mean `description`?",
        ),
        (setting("include: { tag: [pet] }"), "did you mean `pets`?"),
        (setting("include: { tag: [] }"), "`include: all`"),
        (setting("include: pets"), "expected one of: all"),
        (setting("includes: all"), "did you mean `include`?"),
        (
            setting("include: all, auth: oauth"),
            "no usable security scheme",
        ),
        (
            setting("from: 'https://me:pw@127.0.0.1/a'"),
            "holds a credential",
        ),
        (setting(""), "no operation becomes a tool"),
    ] {
        let run = linked(openapi, &rest).run(&["lint"]);
        run.status(2)
            .says(&format!("mcp-tools.yaml:{line}:"))
            .says(help);
    }
}

#[test]
fn a_file_name_in_place_of_the_map_is_explained() {
    let sandbox = linked("", "");
    sandbox.write("mcp-tools.yaml", "name: zoo\nopenapi: api.yaml");
    let run = sandbox.run(&["new", "--spec", "mcp-tools.yaml"]);
    run.status(2).says("`openapi: { file: openapi.yaml");
}

#[test]
fn import_writes_the_plain_spec_that_a_linked_one_stands_for() {
    let sandbox = linked(
        "",
        "version: 1.10\ntools: [{ operation: addPet, name: register }]",
    );
    sandbox
        .run(&["import", "mcp-tools.yaml", "-o", "plain.json"])
        .status(0);
    let plain = bob_mcp::spec::Spec::read(&sandbox.work.join("plain.json")).unwrap();
    assert_eq!(
        plain.tools[0].definition(),
        read(&sandbox).tools[0].definition()
    );
    assert_eq!(plain.version.as_deref(), Some("1.10"));
}

#[test]
fn the_editor_schema_knows_a_linked_spec() {
    let editor: Value = serde_json::from_str(bob_mcp::spec::JSON_SCHEMA).unwrap();
    let keys = schema::properties(&editor["$defs"]["openapi"]).map(|(key, _)| key);
    assert_eq!(keys.collect::<Vec<_>>(), link::KEYS);
    let spec = json!({
        "openapi": { "file": "a.json", "include": "all", "exclude": { "tag": ["a"] } },
        "tools": [{ "operation": "a", "parameters": { "b": false, "c": { "description": "C." } } }],
    });
    jsonschema::validate(&editor, &spec).unwrap();
}
