//! Schemas become plain JSON Schema that accepts whatever the API does.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::{Imported, yaml};

/// One operation whose body is the schema `Body`.
fn with_schemas(version: &str, schemas: &str, flags: &[&str]) -> Imported {
    let rest = format!(
        "paths:
  /a:
    post:
      requestBody: {{ required: true, content: {{ application/json: {{ schema: {{ $ref: '#/components/schemas/Body' }} }} }} }}
      responses: {{ '200': {{ content: {{ application/json: {{ schema: {{ $ref: '#/components/schemas/Body' }} }} }} }} }}
components:
  schemas:{}",
        schemas.replace('\n', "\n    ")
    );
    Imported::new(version, &rest, flags)
}

#[test]
fn openapi_30_keywords_are_translated() {
    let imported = with_schemas("3.0.3", "
Base:
  required: [id, size]
  properties:
    id: { type: string, readOnly: true }
    size: { type: integer, format: int32, minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false }
Body:
  allOf:
    - $ref: '#/components/schemas/Base'
    - properties:
        size: { maximum: 5, example: 3, x-internal: true }
        mood: { type: string, enum: [calm, 1], nullable: true, default: calm }
        tags: { type: array, xml: { wrapped: true } }
        secret: { type: string, writeOnly: true }", &["--output-schemas"]);
    let expected = r#"
size: { type: integer, exclusiveMinimum: 0, maximum: 5, examples: [3] }
mood: { type: [string, "null"], description: The API's default is "calm"., enum: [calm, "1", null], required: false }
tags: { type: array, items: {}, required: false }
secret: { type: string, required: false }"#;
    assert_eq!(imported.tool(0)["parameters"], yaml(expected));
    let results = imported.tool(0)["outputSchema"]["properties"].as_object();
    assert!(results.unwrap().keys().eq(["id", "size", "mood", "tags"]));
}

#[test]
fn only_what_repeats_is_defined_and_cycles_still_validate() {
    let imported = with_schemas("3.0.3", "
Unused: { type: object }
Once: { properties: { a: { type: string } } }
Node: { properties: { n: { type: integer }, next: { nullable: true, allOf: [{ $ref: '#/components/schemas/Node' }] } } }
Body: { properties: { once: { $ref: '#/components/schemas/Once' }, head: { $ref: '#/components/schemas/Node' } } }", &[]);
    assert!(
        imported.tool(0)["$defs"]
            .as_object()
            .unwrap()
            .keys()
            .eq(["Node"])
    );
    assert!(imported.tool(0)["outputSchema"].is_null());
    assert!(imported.accepts("head: { next: { next: { next: { n: 1, next: null } } } }"));
    assert!(!imported.accepts("head: { next: { next: { next: { n: x } } } }"));
}

#[test]
fn deep_objects_are_left_open_and_the_summary_says_so() {
    let schemas = "
Body: { properties: { a: { properties: { b: { required: [c], additionalProperties: false, properties: { c: { type: integer } } } } } } }";
    let shallow = with_schemas("3.1.0", schemas, &["--depth", "1"]);
    assert_eq!(
        shallow.tool(0)["parameters"]["a"]["properties"]["b"],
        json!({ "type": "object" })
    );
    shallow.says("deepest objects of 1 tool");
    assert!(!with_schemas("3.1.0", schemas, &[]).accepts("a: { b: { c: x } }"));
}

#[test]
fn a_choice_of_bodies_is_one_argument_and_may_list_its_own_subtypes() {
    let imported = with_schemas("3.0.3", "
Body:
  oneOf: [{ $ref: '#/components/schemas/Cat' }, { $ref: '#/components/schemas/Dog' }]
Cat: { allOf: [{ $ref: '#/components/schemas/Body' }, { required: [purr], properties: { purr: { type: boolean } } }] }
Dog: { allOf: [{ $ref: '#/components/schemas/Body' }, { required: [bark], properties: { bark: { type: boolean } } }] }", &[]);
    assert_eq!(imported.tool(0)["http"]["body"], "{body}");
    assert!(imported.accepts("body: { bark: true }"));
    assert!(!imported.accepts("body: { bark: 3 }"));
}

#[test]
fn a_parent_with_a_discriminator_takes_its_subtypes_fields() {
    let imported = with_schemas("3.0.3", "
Body: { required: [kind], properties: { kind: { type: string } }, discriminator: { propertyName: kind, mapping: { cat: Cat } } }
Cat: { allOf: [{ $ref: '#/components/schemas/Body' }, { properties: { noise: { type: boolean } } }] }
Dog: { allOf: [{ $ref: '#/components/schemas/Body' }, { properties: { noise: { type: string } } }] }", &[]);
    assert_eq!(
        imported.tool(0)["parameters"]["noise"]["description"],
        "For kind cat, Dog."
    );
    assert!(
        imported.accepts("{ kind: cat, noise: true }")
            && imported.accepts("{ kind: Dog, noise: woof }")
    );
}

#[test]
fn a_body_that_invites_other_fields_keeps_them() {
    let schemas =
        "\nBody: { properties: { a: { type: string } }, additionalProperties: { type: integer } }";
    assert!(with_schemas("3.0.3", schemas, &[]).accepts("body: { a: x, b: 1 }"));
}

#[test]
fn what_cannot_be_kept_is_loosened_with_a_warning() {
    let imported = with_schemas(
        "3.0.3",
        "
Body:
  properties:
    a: { $ref: '#/components/schemas/Gone' }
    b: { type: string, pattern: '(?i)^x++$' }
    c: { $ref: '#/components/schemas/Loop' }
Loop: { anyOf: [{ $ref: '#/components/schemas/Loop' }, { type: string }] }",
        &[],
    );
    assert!(imported.accepts("{ a: [1], b: y, c: z }"));
    imported.says("`#/components/schemas/Gone` names nothing");
    imported.says("api.yaml:12:");
    imported.says("pattern is not ECMAScript");
}

#[test]
fn nested_descriptions_keep_their_opening_unless_asked() {
    let opening =
        "This first sentence is long enough, e.g. This one, to fill all the room that there is.";
    let schemas = format!(
        "\nBody: {{ properties: {{ a: {{ properties: {{ b: {{ description: '{opening} More.' }} }} }} }} }}"
    );
    let text = |flags| {
        with_schemas("3.1.0", &schemas, flags).tool(0)["parameters"]["a"]["properties"]["b"]["description"].clone()
    };
    assert_eq!(text(&[]), opening);
    assert_eq!(text(&["--full-descriptions"]), format!("{opening} More."));
}

fn schema() -> impl Strategy<Value = Value> {
    let leaves = yaml("[{}, {type: string}, {type: 'null'}, {type: [integer, 'null'], minimum: 1}, {type: number, maximum: 1},
        {enum: [a, 1, null]}, {const: a}, {minLength: 2}, {required: [a]}, {type: object}, {not: {type: string}}]");
    prop::sample::select(leaves.as_array().unwrap().clone()).prop_recursive(3, 16, 3, |inner| {
        let combinator = prop::sample::select(["allOf", "anyOf", "oneOf"].as_slice());
        prop_oneof![
            (combinator, prop::collection::vec(inner.clone(), 1..4)).prop_map(|(key, parts)| json!({ key: parts })),
            inner.clone().prop_map(|items| json!({ "type": "array", "items": items })),
            ("[ab]", inner.clone(), inner).prop_map(|(name, own, others)| {
                json!({ "type": "object", "properties": { name: own }, "additionalProperties": others })
            }),
        ]
    })
}

#[test]
fn a_simplified_schema_accepts_whatever_the_original_does() {
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(1),
        ..Config::default()
    });
    let originals: Vec<Value> = (0..1500)
        .map(|_| schema().new_tree(&mut runner).unwrap().current())
        .collect();
    let operation = |(index, schema)| {
        let content =
            json!({ "application/json": { "schema": { "properties": { "x": schema } } } });
        (
            format!("/{index}"),
            json!({ "post": { "requestBody": { "content": content } } }),
        )
    };
    let paths: Value = originals.iter().enumerate().map(operation).collect();
    let imported = Imported::new("3.1.0", &format!("paths: {paths}"), &["--depth", "2"]);

    let scalars = yaml("[null, 0, 1, 0.5, 2, a, bb, true, [], {}]");
    let values: Vec<Value> = scalars
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| {
            [
                it.clone(),
                json!([it]),
                json!({ "a": it }),
                json!({ "a": "a", "b": it }),
                json!({ "b": { "a": it } }),
            ]
        })
        .collect();
    let mut refusals = 0;
    for (original, tool) in originals.iter().zip(&imported.spec.tools) {
        let [before, after] =
            [original, &tool.input_schema].map(|schema| jsonschema::validator_for(schema).unwrap());
        for value in values
            .iter()
            .filter(|value| !after.is_valid(&json!({ "x": value })))
        {
            assert!(
                !before.is_valid(value),
                "{original} takes {value}, and {} does not",
                *tool.input_schema
            );
            refusals += 1;
        }
    }
    assert!(
        refusals > originals.len() * values.len() / 3,
        "the schemas check too little"
    );
}

#[test]
fn long_and_branching_chains_of_references_end() {
    for link in [
        "allOf: [NEXT, NEXT]",
        "anyOf: [NEXT, NEXT, {type: string}]",
        "items: NEXT",
        "properties: {a: NEXT, b: NEXT}",
        "additionalProperties: NEXT",
    ] {
        let schema = |index| {
            let next = format!("{{$ref: '#/components/schemas/S{}'}}", (index + 1) % 1000);
            format!("\nS{index}: {{ {} }}", link.replace("NEXT", &next))
        };
        let chain: String = (0..1000).map(schema).collect();
        let imported = with_schemas(
            "3.1.0",
            &format!("\nBody: {{ $ref: '#/components/schemas/S0' }}{chain}"),
            &[],
        );
        assert!(imported.run.stdout.len() < 20_000, "{link}");
    }
}

#[test]
fn a_chain_of_references_too_long_to_follow_draws_a_warning() {
    let link = |index: usize| {
        format!(
            "    S{index}: {{ $ref: '#/components/schemas/S{}' }}\n",
            index + 1
        )
    };
    let chain: String = (0..200).map(link).collect();
    let imported = Imported::new(
        "3.0.3",
        &format!(
            "paths:
  /pets:
    post:
      summary: Adds a pet.
      requestBody: {{ content: {{ application/json: {{ schema: {{ $ref: '#/components/schemas/S0' }} }} }} }}
components:
  schemas:
{chain}    S200: {{ type: string }}
"
        ),
        &[],
    );
    let said = imported.run.stderr;
    assert!(said.contains("so any value is accepted there"), "{said}");
}

#[test]
fn a_summary_that_a_comment_cuts_draws_a_warning() {
    let paths = "paths:
  /alerts:
    get:
      summary: Lists alerts in the #incidents channel
      description: Newest first. # reviewed
";
    let said = Imported::new("3.0.3", paths, &[]).run.stderr;
    assert!(
        said.contains("\"#incidents channel\" as a comment"),
        "{said}"
    );
    assert!(
        said.contains("api.yaml:6:36") && !said.contains("reviewed"),
        "{said}"
    );
}
