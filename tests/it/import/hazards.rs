//! What real documents hold that a plain translation gets wrong.

use super::{Imported, yaml};

/// A document with one operation, `METHOD /a`.
fn operation(method: &str, fields: &str, flags: &[&str]) -> Imported {
    let paths = format!("paths:\n  /a:\n    {method}: {fields}");
    Imported::new("3.1.0", &paths, flags)
}

fn with_body(media_type: &str, media: &str) -> Imported {
    let fields = format!("{{ requestBody: {{ content: {{ {media_type}: {media} }} }} }}");
    operation("post", &fields, &[])
}

#[test]
fn a_path_value_spans_segments_only_where_the_document_says_so() {
    for (fields, path) in [
        ("allowReserved: true", "/a/{+x}"),
        ("x-multi-segment: true", "/a/{+x}"),
        (
            "schema: { type: string, pattern: '^shelves/[^/]+$' }",
            "/a/{+x}",
        ),
        ("schema: { type: string, pattern: '^[^/]+$' }", "/a/{x}"),
        (
            "schema: { type: string, pattern: '^https://.+$' }",
            "/a/{x}",
        ),
    ] {
        let paths = format!(
            "paths: {{ '/a/{{x}}': {{ get: {{ parameters: [{{ name: x, in: path, {fields} }}] }} }} }}"
        );
        let imported = Imported::new("3.1.0", &paths, &[]);
        assert_eq!(imported.tool(0)["http"]["path"], path, "{fields}");
    }
}

#[test]
fn only_a_required_parameter_sends_its_default() {
    let fields = "{ parameters: [
      { name: api-version, in: query, required: true, schema: { type: string, default: v2 } },
      { name: sort, in: query, schema: { type: string, default: age } }] }";
    let imported = operation("get", fields, &[]);
    let parameters = &imported.tool(0)["parameters"];
    assert_eq!(parameters["api-version"]["default"], "v2");
    assert!(parameters["sort"]["default"].is_null() && imported.accepts("{}"));
}

#[test]
fn a_64_bit_id_may_be_given_as_digits_and_a_count_may_not() {
    let schema = "{ schema: { properties: {
      id: { type: integer, format: int64 }, per_page: { type: integer, format: int64 } } } }";
    let imported = with_body("application/json", schema);
    assert!(imported.accepts("id: '9007199254740993'") && imported.accepts("id: 7"));
    assert!(!imported.accepts("id: seven") && !imported.accepts("per_page: '7'"));
}

#[test]
fn an_argument_that_is_a_reference_shows_its_type() {
    let rest = "
paths: { /a: { post: { requestBody: { content: { application/json: { schema: { properties: {
  parent: { $ref: '#/x-page' }, after: { $ref: '#/x-page' } } } } } } } } }
x-page: { type: object, properties: { id: { type: string } } }";
    let imported = Imported::new("3.1.0", rest, &[]);
    let parent = &imported.tool(0)["parameters"]["parent"];
    assert!(parent["$ref"].is_string() && parent["type"] == "object");
}

#[test]
fn a_part_keeps_the_deep_object_style() {
    let media = "{ schema: { properties: { link: { type: object } } }, encoding: { link: { style: deepObject } } }";
    assert_eq!(
        with_body("multipart/form-data", media).tool(0)["http"]["multipart"],
        yaml("link: { value: '{link}', style: deepObject }")
    );
}

#[test]
fn required_fields_make_an_unmarked_body_required() {
    let media = "{ schema: { required: [title], properties: { title: { type: string } } } }";
    let imported = with_body("application/json", media);
    assert!(imported.accepts("title: x") && !imported.accepts("{}"));
}

#[test]
fn an_output_schema_checks_no_format() {
    let fields = "{ responses: { '200': { content: { application/json: { schema: {
      properties: { seen: { type: string, format: date-time } } } } } } } }";
    let imported = operation("get", fields, &["--output-schemas"]);
    assert_eq!(
        imported.tool(0)["outputSchema"]["properties"],
        yaml("seen: { type: string }")
    );
}

#[test]
fn entities_are_decoded_and_hidden_characters_removed() {
    let imported = operation(
        "get",
        "{ summary: \"Lists every caf&eacute; in Ly\\u2060on.\" }",
        &[],
    );
    assert_eq!(imported.tool(0)["description"], "Lists every café in Lyon.");
}

#[test]
fn a_long_name_loses_whole_words() {
    let id = "get_retention_policy_assignments_id_file_versions_under_retention";
    let imported = operation("get", &format!("{{ operationId: {id} }}"), &[]);
    assert_eq!(
        imported.names(),
        ["get_assignments_file_versions_under_retention"]
    );
}

#[test]
fn tags_stay_on_the_tool() {
    let imported = operation("get", "{ tags: [pets, admin] }", &[]);
    assert_eq!(imported.spec.tools[0].tags, ["pets", "admin"]);
}

#[test]
fn what_cannot_be_used_draws_a_warning_with_its_line() {
    for (fields, warning) in [
        ("paramters: []", "`paramters` is not known here"),
        ("callbacks: { done: {} }", "callbacks are left out"),
        (
            "parameters: [{ name: Host, in: header }]",
            "the request sets `Host` itself",
        ),
        (
            "parameters: [{ name: a, in: query, schema: { not: {} } }]",
            "this `not` is left out",
        ),
        (
            "requestBody: { description: Data. }",
            "this body has no `content`",
        ),
    ] {
        let imported = operation("post", &format!("{{ {fields} }}"), &[]);
        imported.says("api.yaml:5:");
        imported.says(warning);
    }
}
