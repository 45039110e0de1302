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
    assert!(
        secrets
            .map(|variable| &variable.name)
            .eq(["ZOO_TOKEN", "ZOO_API_KEY"])
    );
}

const CHOICE: &str = "paths: { /a: { get: { security: [{ key: [] }, { login: [] }, { oauth: [] }, { cert: [] }] } } }";

#[test]
fn of_several_schemes_one_is_chosen_and_a_header_comes_before_the_query() {
    let best = Imported::new("3.1.0", &format!("{SCHEMES}{CHOICE}"), &[]);
    assert_eq!(best.written()["http"]["auth"], yaml("bearer: ${ZOO_TOKEN}"));
    best.says("oauth; `--auth NAME` chooses from key, login");
    best.says("`cert` is undefined or of a kind");
}

#[test]
fn basic_authentication_may_have_no_password() {
    let chosen = Imported::new("3.1.0", &format!("{SCHEMES}{CHOICE}"), &["--auth", "login"]);
    assert_eq!(
        chosen.written()["http"]["auth"],
        yaml("basic: { username: '${ZOO_USERNAME}', password: '${ZOO_PASSWORD}' }")
    );
    assert_eq!(chosen.written()["env"]["ZOO_PASSWORD"]["required"], false);
}

#[test]
fn with_no_scheme_the_summary_says_how_to_add_one() {
    let paths = "paths: { /a: { get: {} } }";
    Imported::new("3.1.0", paths, &[]).says("add one with `--auth bearer`");
    let added = Imported::new("3.1.0", paths, &["--auth", "header:X-Key"]);
    assert_eq!(
        added.written()["http"]["auth"],
        yaml("headers: { X-Key: '${ZOO_API_KEY}' }")
    );
}

#[test]
fn a_token_parameter_comes_from_the_secret_unless_it_is_data() {
    let paths = "
security: [{ oauth: [] }]
paths:
  /a: { get: { parameters: [{ name: token, in: header, required: true, description: Authentication token. }] } }
  /b: { get: { parameters: [{ name: token, in: query, description: The cursor of the next page. }] } }";
    let imported = Imported::new("3.1.0", &format!("{SCHEMES}{paths}"), &[]);
    assert!(imported.tool(0)["parameters"].is_null());
    assert_eq!(
        imported.written()["http"]["auth"],
        yaml("{ bearer: '${ZOO_TOKEN}', headers: { token: '${ZOO_TOKEN}' } }")
    );
    assert!(imported.tool(1)["parameters"]["token"].is_object());
}

#[test]
fn a_client_credentials_scheme_gets_its_own_tokens() {
    let paths = "paths: { /a: { get: { security: [{ app: [read] }] } } }";
    for (version, schemes) in [
        (
            "2.0",
            "host: zoo.example\nsecurityDefinitions: { app: { type: oauth2, flow: application, tokenUrl: 'https://zoo.example/token' } }",
        ),
        (
            "3.0.3",
            "servers: [{ url: 'https://zoo.example/v1' }]\ncomponents: { securitySchemes: { app: { type: oauth2, flows: { clientCredentials: { tokenUrl: /token } } } } }",
        ),
    ] {
        let imported = Imported::new(version, &format!("{schemes}\n{paths}"), &[]);
        let expected = "{ tokenUrl: '${ZOO_TOKEN_URL}', clientId: '${ZOO_CLIENT_ID}', clientSecret: '${ZOO_CLIENT_SECRET}', scopes: [read] }";
        assert_eq!(
            imported.written()["http"]["auth"]["clientCredentials"],
            yaml(expected)
        );
        let env = &imported.written()["env"];
        assert_eq!(env["ZOO_TOKEN_URL"]["default"], "https://zoo.example/token");
        assert_eq!(env["ZOO_CLIENT_SECRET"]["secret"], true);
    }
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
