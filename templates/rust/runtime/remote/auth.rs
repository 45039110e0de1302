//! Who may call: whoever holds the shared token, or a token from the OAuth issuer.

use std::collections::BTreeSet;
use std::sync::Arc;

use hyper::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use hyper::{HeaderMap, StatusCode};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, Validation};
use reqwest::Url;
use ring::digest::{Digest, SHA256, digest};
use serde_json::{Value, json};
use subtle::ConstantTimeEq;

use super::keys::Keys;
use super::refusal::Refusal;
use crate::context::Caller;
use crate::manifest::{Manifest, Scope, Tool};
use crate::settings::Settings;

pub const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

const ALGORITHMS: [Algorithm; 9] = {
    use Algorithm::{ES256, ES384, EdDSA, PS256, PS384, PS512, RS256, RS384, RS512};
    [
        RS256, RS384, RS512, PS256, PS384, PS512, ES256, ES384, EdDSA,
    ]
};
/// The issuer's clock may be ahead of ours. Expiry gets no such grace.
const EARLY_SECONDS: u64 = 30;
const INVALID: &str = "The token is not valid.";

pub enum Guard {
    /// Digests are equally long, so comparing them does not give the token's length away.
    Token(Digest),
    OAuth {
        keys: Arc<Keys>,
        audience: String,
    },
}

impl Guard {
    pub fn token(token: &str) -> Self {
        Self::Token(digest(&SHA256, token.as_bytes()))
    }

    pub fn oauth(issuer: String, audience: String, settings: &Settings) -> Self {
        Self::OAuth {
            keys: Arc::new(Keys::new(issuer, settings.clone())),
            audience,
        }
    }

    /// Refuses unless the `Authorization` header is good. `resource` is the server's URL.
    pub async fn admit(
        &self,
        headers: &HeaderMap,
        resource: &Url,
    ) -> Result<Option<Caller>, Refusal> {
        match self {
            Self::Token(expected) => {
                let given = digest(&SHA256, bearer(headers, None)?.as_bytes());
                let is_same: bool = given.as_ref().ct_eq(expected.as_ref()).into();
                is_same
                    .then_some(None)
                    .ok_or_else(|| invalid(INVALID, None))
            }
            Self::OAuth { keys, audience } => {
                let token = bearer(headers, Some(resource))?;
                let claims = verify(token, keys, audience, resource).await?;
                Ok(Some(to_caller(claims)))
            }
        }
    }

    /// RFC 9728: tells a client where to sign in.
    pub fn metadata(&self, manifest: &Manifest, resource: &Url) -> Option<Value> {
        let Self::OAuth { keys, .. } = self else {
            return None;
        };
        let mut metadata = json!({
            "resource": resource.as_str(),
            "resource_name": manifest.name(),
            "authorization_servers": [keys.issuer],
            "bearer_methods_supported": ["header"],
        });
        let scopes: BTreeSet<_> = manifest
            .tools
            .iter()
            .flat_map(|tool| &tool.scopes)
            .map(|scope| &scope.name)
            .collect();
        if !scopes.is_empty() {
            metadata["scopes_supported"] = json!(scopes);
        }
        Some(metadata)
    }
}

pub fn check_scopes(caller: &Caller, tool: &Tool, resource: &Url) -> Result<(), Refusal> {
    let is_held = |scope: &Scope| {
        scope
            .claims
            .iter()
            .any(|claim| caller.scopes.contains(claim))
    };
    if tool.scopes.iter().all(is_held) {
        return Ok(());
    }
    let names: Vec<&str> = tool
        .scopes
        .iter()
        .map(|scope| scope.name.as_str())
        .collect();
    let scope = names.join(" ");
    let message = format!("This tool needs a token with: {scope}");
    let fields = format!(r#"error="insufficient_scope", scope="{scope}", "#);
    Err(challenge(
        StatusCode::FORBIDDEN,
        &message,
        &fields,
        Some(resource),
    ))
}

async fn verify(
    token: &str,
    keys: &Arc<Keys>,
    audience: &str,
    resource: &Url,
) -> Result<Value, Refusal> {
    let refuse = |message| invalid(message, Some(resource));
    let header = jsonwebtoken::decode_header(token)
        .ok()
        .filter(|header| ALGORITHMS.contains(&header.alg) && header.crit.is_none())
        .ok_or_else(|| refuse(INVALID))?;
    let key = keys.find(&header).await?.ok_or_else(|| refuse(INVALID))?;
    let mut validation = Validation::new(header.alg);
    validation.set_required_spec_claims(&["exp", "iss", "aud"]);
    validation.set_issuer(&[&keys.issuer]);
    validation.set_audience(&[audience]);
    validation.validate_nbf = true;
    validation.leeway = EARLY_SECONDS;
    validation.reject_tokens_expiring_in_less_than = EARLY_SECONDS + 1;
    match jsonwebtoken::decode(token, &key, &validation) {
        Ok(data) => Ok(data.claims),
        Err(error) => Err(refuse(match error.kind() {
            ErrorKind::ExpiredSignature => "The token has expired.",
            ErrorKind::InvalidAudience => "The token is for another audience.",
            ErrorKind::InvalidIssuer => "The token is from another issuer.",
            _ => INVALID,
        })),
    }
}

/// Issuers differ in what they call the client and the scopes.
fn to_caller(claims: Value) -> Caller {
    let text = |name: &str| claims[name].as_str().map(str::to_owned);
    let scopes = match claims.get("scope").unwrap_or(&claims["scp"]) {
        Value::Array(items) => items.as_slice(),
        single => std::slice::from_ref(single),
    };
    let scopes = scopes
        .iter()
        .filter_map(Value::as_str)
        .flat_map(str::split_whitespace);
    Caller {
        subject: text("sub"),
        client_id: text("client_id").or_else(|| text("azp")),
        scopes: scopes.map(str::to_owned).collect(),
        claims,
    }
}

fn bearer<'a>(headers: &'a HeaderMap, resource: Option<&Url>) -> Result<&'a str, Refusal> {
    let header = headers
        .get(AUTHORIZATION)
        .and_then(|value| value.to_str().ok());
    match header.and_then(|value| value.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim()),
        _ => Err(challenge(
            StatusCode::UNAUTHORIZED,
            "A bearer token is required.",
            "",
            resource,
        )),
    }
}

fn invalid(message: &str, resource: Option<&Url>) -> Refusal {
    let fields = format!(r#"error="invalid_token", error_description="{message}", "#);
    challenge(StatusCode::UNAUTHORIZED, message, &fields, resource)
}

fn challenge(status: StatusCode, message: &str, fields: &str, resource: Option<&Url>) -> Refusal {
    let place = match resource {
        Some(url) => {
            let origin = url.origin().ascii_serialization();
            let path = url.path().trim_end_matches('/');
            format!(r#"resource_metadata="{origin}{METADATA_PATH}{path}""#)
        }
        None => r#"realm="mcp""#.into(),
    };
    Refusal::new(status, message).with(WWW_AUTHENTICATE, &format!("Bearer {fields}{place}"))
}
