//! The `auth` of a request: credentials in fields, or a token that has to be asked for.

use super::fields::{Fields, address};
use super::reader::Reader;
use crate::document::Node;
use crate::spec::{Body, Field, FieldValue, Http, Piece, Template};

pub const KEYS: &[&str] = &[
    "bearer",
    "basic",
    "headers",
    "query",
    "cookies",
    "clientCredentials",
    "ibmIam",
];
pub const CLIENT_KEYS: &[&str] = &["tokenUrl", "clientId", "clientSecret", "scopes", "audience"];
pub const IAM_KEYS: &[&str] = &["apiKey", "tokenUrl"];

const IAM_URL: &str = "https://iam.cloud.ibm.com/identity/token";
const IAM_GRANT: &str = "urn:ibm:params:oauth:grant-type:apikey";

pub fn read(reader: &mut Reader, node: Node<'_>) -> Fields {
    if node.value() == "none" || !reader.map(node, KEYS) {
        return Fields::default();
    }
    let mut fields = Fields::read(reader, node, &[]);
    let mut kinds = ["bearer", "basic", "clientCredentials", "ibmIam"]
        .into_iter()
        .filter_map(|key| Some((key, node.get(key)?)));
    let Some((kind, settings)) = kinds.next() else {
        return fields;
    };
    if let Some((other, extra)) = kinds.next() {
        reader.error(
            extra,
            format!("`{other}` and `{kind}` use the same header"),
            "keep one of them",
        );
    }
    match kind {
        "bearer" => {
            let token = reader.template(settings, &[]).unwrap_or_default();
            let header = [vec![Piece::Text("Bearer ".to_owned())], token.0].concat();
            fields
                .headers
                .push(Field::new("Authorization", Template(header)));
        }
        "basic" if reader.map(settings, &["username", "password"]) => {
            let username = required(reader, settings, "username");
            let password = reader
                .template_at(settings, "password", &[])
                .unwrap_or_default();
            fields.headers.push(basic(username, password));
        }
        "clientCredentials" if reader.map(settings, CLIENT_KEYS) => {
            fields.token = client_credentials(reader, settings)
        }
        "ibmIam" if reader.map(settings, IAM_KEYS) => {
            let url = token_url(reader, settings).unwrap_or_else(|| Template::text(IAM_URL));
            let key = Field::new("apikey", required(reader, settings, "apiKey"));
            fields.token = vec![token_request(
                url,
                vec![Field::new("grant_type", Template::text(IAM_GRANT)), key],
            )];
        }
        _ => {}
    }
    fields
}

/// Issuers differ in where they want the client's secret: in the header, or in the form.
fn client_credentials(reader: &mut Reader, node: Node<'_>) -> Vec<Http> {
    reader.required(node, "tokenUrl");
    let url = token_url(reader, node).unwrap_or_default();
    let [id, secret] = ["clientId", "clientSecret"].map(|key| required(reader, node, key));
    let mut form = vec![Field::new(
        "grant_type",
        Template::text("client_credentials"),
    )];
    let scopes = reader
        .items(node.get("scopes"))
        .filter_map(|scope| reader.template(scope, &[]));
    let scopes: Vec<Vec<Piece>> = scopes.map(|scope| scope.0).collect();
    form.extend(
        (!scopes.is_empty())
            .then(|| Field::new("scope", Template(scopes.join(&Piece::Text(" ".into()))))),
    );
    form.extend(
        reader
            .template_at(node, "audience", &[])
            .map(|audience| Field::new("audience", audience)),
    );
    let mut in_header = token_request(url.clone(), form.clone());
    in_header.headers.push(basic(id.clone(), secret.clone()));
    form.extend([
        Field::new("client_id", id),
        Field::new("client_secret", secret),
    ]);
    vec![in_header, token_request(url, form)]
}

fn token_url(reader: &mut Reader, parent: Node<'_>) -> Option<Template> {
    address(reader, "tokenUrl", parent.get("tokenUrl")?, &[])
}

fn token_request(url: Template, form: Vec<Field>) -> Http {
    Http {
        method: "POST".to_owned(),
        base_url: url,
        headers: vec![Field::new("Accept", Template::text("application/json"))],
        body: Some(Body::Form(form)),
        ..Http::default()
    }
}

fn basic(username: Template, password: Template) -> Field {
    Field {
        value: FieldValue::Basic { username, password },
        ..Field::new("Authorization", Template::default())
    }
}

fn required(reader: &mut Reader, parent: Node<'_>, key: &str) -> Template {
    reader.required(parent, key);
    reader.template_at(parent, key, &[]).unwrap_or_default()
}
