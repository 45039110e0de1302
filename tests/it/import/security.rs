//! Servers and security schemes become variables.

use super::{Imported, yaml};

const SCHEMES: &str = "
components:
  securitySchemes:
    login: { type: http, scheme: basic }
    oauth: { type: oauth2 }
    key: { type: apiKey, in: query, name: key }
    cert: { type: mutualTLS }
";

#[test]
fn shared_credentials_stand_at_the_top_and_the_model_is_never_asked_for_one() {
    let paths = "
security: [{ oauth: [] }]
paths:
  /a: { get: {}, put: { parameters: [{ name: authorization, in: header }] } }
  /b: { get: { security: [] }, put: { security: [{ login: [], key: [] }], parameters: [{ name: key, in: query }] } }";
    let imported = Imported::new("3.1.0", &format!("{SCHEMES}{paths}"), &[]);
    assert_eq!(
        imported.written()["http"]["auth"],
        yaml("bearer: ${ZOO_TOKEN}")
    );
    assert_eq!(imported.tool(2)["http"]["auth"], "none");
    let both = "{ basic: { username: '${ZOO_USERNAME}', password: '${ZOO_PASSWORD}' }, query: { key: '${ZOO_API_KEY}' } }";
    assert_eq!(imported.tool(3)["http"]["auth"], yaml(both));
    assert!((0..4).all(|tool| imported.tool(tool)["parameters"].is_null()));
    let secrets = imported
        .spec
        .env
        .iter()
        .filter(|variable| variable.secret && variable.required);
    assert!(secrets.map(|variable| &variable.name).eq([
        "ZOO_TOKEN",
        "ZOO_PASSWORD",
        "ZOO_API_KEY"
    ]));
}

#[test]
fn alternatives_are_optional_until_one_is_chosen() {
    let rest = format!(
        "{SCHEMES}paths: {{ /a: {{ get: {{ security: [{{ login: [] }}, {{ oauth: [] }}, {{ key: [] }}, {{ cert: [] }}] }} }} }}"
    );
    let all = Imported::new("3.1.0", &rest, &[]);
    assert_eq!(
        all.written()["http"]["auth"],
        yaml("{ bearer: '${ZOO_TOKEN}', query: { key: '${ZOO_API_KEY}' } }")
    );
    assert!(
        all.spec
            .env
            .iter()
            .all(|variable| !(variable.secret && variable.required))
    );
    all.says("`--auth login` chooses it");
    all.says("`cert` is undefined or of a kind");

    let chosen = Imported::new("3.1.0", &rest, &["--auth", "login"]);
    assert!(
        chosen.written()["http"]["auth"]
            .as_object()
            .unwrap()
            .keys()
            .eq(["basic"])
    );
    assert!(chosen.spec.env.iter().all(|variable| variable.required));
}

#[test]
fn an_authorization_parameter_becomes_a_secret() {
    let paths = "paths: { /a: { get: { parameters: [{ name: Authorization, in: header, required: true }] } } }";
    let imported = Imported::new("3.0.3", paths, &[]);
    assert_eq!(
        imported.written()["http"]["auth"],
        yaml("headers: { Authorization: '${ZOO_API_KEY}' }")
    );
    assert_eq!(imported.written()["env"]["ZOO_API_KEY"]["secret"], true);
}

#[test]
fn every_server_is_a_variable_and_the_flag_replaces_them_all() {
    let rest = "
servers: [{ url: 'https://{region}.zoo.example/v1/', variables: { region: { default: eu } } }]
paths:
  /a: { get: {}, put: {}, post: { servers: [{ url: 'https://upload.zoo.example' }] } }";
    let own = Imported::new("3.0.3", rest, &[]);
    let defaults: Vec<_> = own
        .spec
        .env
        .iter()
        .map(|variable| variable.default.as_deref().unwrap())
        .collect();
    assert_eq!(
        defaults,
        ["https://eu.zoo.example/v1", "https://upload.zoo.example"]
    );
    assert_eq!(own.tool(2)["http"]["baseUrl"], "${ZOO_BASE_URL_2}");

    let replaced = Imported::new("3.0.3", rest, &["--base-url", "http://127.0.0.1:9"]);
    assert!(!replaced.run.stdout.contains("zoo.example"));
    assert_eq!(replaced.written()["http"]["baseUrl"], "${ZOO_BASE_URL}");
    assert_eq!(
        replaced.written()["env"]["ZOO_BASE_URL"]["default"],
        "http://127.0.0.1:9"
    );
    replaced.says("will not start with /v1");
}

#[test]
fn a_relative_server_leaves_the_address_to_the_user() {
    let imported = Imported::new(
        "3.0.3",
        "servers: [{ url: /v2 }]\npaths: { /a: { get: {} } }",
        &[],
    );
    assert_eq!(
        imported.written()["env"],
        yaml("ZOO_BASE_URL: { description: 'Address of the API, as in https://host/v2.' }")
    );
}
