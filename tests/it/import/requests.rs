//! Parameters and bodies become arguments that map back to the wire.

use super::{Imported, yaml};

fn argument_names(imported: &Imported, tool: usize) -> Vec<&str> {
    let parameters = imported.tool(tool)["parameters"].as_object().unwrap();
    parameters.keys().map(String::as_str).collect()
}

#[test]
fn clashing_and_unportable_names_stay_distinct() {
    let imported = Imported::new(
        "3.0.3",
        "
paths:
  /a/{id}:
    parameters: [{ name: id, in: path }, { name: id, in: query, description: Replaced. }]
    put:
      parameters:
        - { name: id, in: query }
        - { name: $top, in: query }
        - { name: top, in: header }
        - { name: 'page[size]', in: cookie }
        - { name: Content-Type, in: header }
      requestBody:
        content: { application/json: { schema: { properties: { id: {}, 名前: {}, plain: {} } } } }",
        &[],
    );
    assert_eq!(
        argument_names(&imported, 0),
        [
            "id",
            "query_id",
            "query_top",
            "top",
            "body_id",
            "field",
            "plain"
        ]
    );
    assert_eq!(imported.tool(0)["parameters"]["field"]["title"], "名前");
    let expected = "
method: PUT
path: /a/{id}
query: { id: '{query_id}', $top: '{query_top}' }
headers: { top: '{top}' }
body: { id: '{body_id}', 名前: '{field}' }";
    assert_eq!(imported.tool(0)["http"], yaml(expected));
    imported.says("`page[size]` cannot be the name of a cookie");
}

#[test]
fn styles_and_odd_paths_are_spelt_as_the_document_says() {
    let imported = Imported::new(
        "3.1.0",
        "
paths:
  /a{m}/${undeclared}?beta=true&q={term}&n={n}#unique:
    get:
      parameters:
        - { name: m, in: path, style: matrix, schema: { type: integer } }
        - { name: term, in: path }
        - { name: plain, in: query, schema: { type: array } }
        - { name: csv, in: query, explode: false, schema: { type: array } }
        - { name: deep, in: query, style: deepObject, schema: { type: object } }
        - { name: doc, in: query, content: { application/json: { schema: { type: object } } } }",
        &[],
    );
    let expected = "
method: GET
path: /a;m={m}/%24{undeclared}
query:
  beta: 'true'
  csv: { value: '{csv}', explode: false }
  deep: { value: '{deep}', style: deepObject }
  doc: { value: '{doc}', style: json }";
    assert_eq!(imported.tool(0)["http"], yaml(expected));
    assert_eq!(
        argument_names(&imported, 0),
        ["m", "undeclared", "plain", "csv", "deep", "doc", "q", "n"]
    );
}

#[test]
fn swagger_parameters_bodies_and_files_are_kept() {
    let imported = Imported::new("2.0", "
host: zoo.example
basePath: /v1
schemes: [http, https]
parameters:
  ids: { name: ids, in: query, type: array, items: { type: integer }, required: true }
paths:
  /a:
    delete:
      parameters:
        - $ref: '#/parameters/ids'
        - { name: it, in: body, required: true, schema: { properties: { why: { type: string } } } }
    post:
      parameters:
        - { name: photo, in: formData, type: file, required: true }
        - { name: note, in: formData, type: string }
    put:
      parameters: [{ name: tags, in: formData, type: array, collectionFormat: pipes, items: { type: string } }]", &[]);
    assert_eq!(
        imported.written()["env"]["ZOO_BASE_URL"]["default"],
        "https://zoo.example/v1"
    );
    assert!(imported.accepts("{ ids: [1], why: x }") && !imported.accepts("why: x"));
    for (tool, key, expected) in [
        (0, "query", "ids: { value: '{ids}', explode: false }"),
        (0, "body", "why: '{why}'"),
        (
            1,
            "multipart",
            "photo: { value: '{photo}', encoding: base64, filename: '{photo_filename}' }",
        ),
        (2, "form", "tags: { value: '{tags}', style: pipeDelimited }"),
    ] {
        assert_eq!(imported.tool(tool)["http"][key], yaml(expected));
    }
}

#[test]
fn each_kind_of_body_is_sent_in_its_media_type() {
    for (content, expected) in [
        (
            "application/xml: {}, application/json: { schema: { type: array } }",
            "body: '{body}'",
        ),
        (
            "application/json: { schema: { properties: { a: {} } } }",
            "body: {}",
        ),
        (
            "application/json-patch+json: {}, application/merge-patch+json: {}",
            "{ body: '{body}', contentType: application/merge-patch+json }",
        ),
        (
            "application/x-www-form-urlencoded: { schema: { properties: { a: { type: object } } } }",
            "form: { a: { value: '{a}', style: json } }",
        ),
        ("text/csv: {}", "{ raw: '{body}', contentType: text/csv }"),
        (
            "image/png: {}",
            "{ raw: { value: '{body}', encoding: base64 }, contentType: image/png }",
        ),
    ] {
        let paths = format!(
            "paths: {{ /a: {{ post: {{ requestBody: {{ required: true, content: {{ {content} }} }} }} }} }}"
        );
        let mut http = Imported::new("3.0.3", &paths, &[]).tool(0)["http"].clone();
        http.as_object_mut()
            .unwrap()
            .retain(|key, _| key != "method" && key != "path");
        assert_eq!(http, yaml(expected), "{content}");
    }
}

#[test]
fn an_optional_body_may_be_left_out() {
    let paths = "paths: { /a: { post: { requestBody: { required: false, content: { application/json: { schema: { required: [a], properties: { a: {} } } } } } } } }";
    let imported = Imported::new("3.0.3", paths, &[]);
    assert!(imported.accepts("{}") && imported.accepts("a: 1"));
    assert!(imported.tool(0)["http"]["body"].is_null());
}

#[test]
fn an_operation_that_cannot_be_expressed_is_skipped_with_its_place() {
    let imported = Imported::new(
        "3.0.3",
        "
paths:
  /a:
    trace: {}
    get: { requestBody: { required: true, content: { application/json: {} } } }
    put: { parameters: [{ $ref: 'https://example.com/p.yaml' }] }
    patch: { parameters: [7] }
    post: {}
  /b: { $ref: '#/paths/~1b' }",
        &[],
    );
    assert_eq!(imported.names(), ["post_a"]);
    for text in [
        "skipped TRACE /a: a tool cannot use this method\n--> api.yaml:6:5",
        "skipped GET /a: a tool cannot send a body with GET\n--> api.yaml:7:12",
        "nothing is fetched",
        "skipped PATCH /a",
        "skipped /b: its `$ref`s go round",
        "Skipped 5 operations",
    ] {
        imported.says(text);
    }
}

#[test]
fn words_and_annotations_come_from_the_document() {
    let imported = Imported::new(
        "3.0.3",
        "
paths:
  /pets/{id}:
    get:
      summary: Find a pet
      description: <p>Needs the <code>pets</code> scope.</p>
      responses: { '404': { description: Gone. }, '200': { description: The pet and its keeper. } }
    delete: { responses: { '204': { description: No Content } } }",
        &[],
    );
    assert_eq!(
        imported.tool(0)["description"],
        "Find a pet. Needs the `pets` scope. Returns: The pet and its keeper."
    );
    assert_eq!(imported.tool(0)["annotations"], yaml("readOnlyHint: true"));
    assert_eq!(imported.tool(1)["description"], "DELETE /pets/{id}");
    assert_eq!(imported.tool(1)["annotations"]["destructiveHint"], true);
    imported.says("Needs words delete_pets_by_id\n");
}
