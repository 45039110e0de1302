//! The variables that a server gets for one test.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;

use url::Url;

use crate::project::registration::NETWORK_VARIABLES;
use crate::secrets::is_secret_name;
use crate::spec::{Action, EnvVar, Piece, Spec, Template, Tool};

pub type Variables = BTreeMap<String, String>;

/// Makes a runtime leave `.env` unread, and send every request of its own to this origin.
const TEST_API: &str = "MCP_TEST_API";

/// What a client's entry would pass. The server reads its `.env` by itself.
pub fn live(spec: &Spec) -> Variables {
    let declared = spec
        .env
        .iter()
        .map(|it| (it.name.as_str(), it.name.as_str()));
    (declared.chain(NETWORK_VARIABLES))
        .filter_map(|(name, source)| Some((name.to_owned(), env::var(source).ok()?)))
        .collect()
}

/// No real secret or data, and no address but the stand-in's `origin`. `stored` is the project's `.env`.
pub fn offline(spec: &Spec, tool: &Tool, stored: &Variables, origin: &str) -> Variables {
    let mut variables = Variables::new();
    variables.extend(
        stored
            .get_key_value("MCP_PATH")
            .map(|(name, it)| (name.clone(), it.clone())),
    );
    for variable in &spec.env {
        let value = offline_value(variable, tool, stored, origin);
        variables.extend(value.map(|value| (variable.name.clone(), value)));
    }
    variables.insert(TEST_API.into(), origin.into());
    // Catches the requests of programs and libraries that follow the proxy settings.
    for (name, value) in [
        ("HTTP_PROXY", origin),
        ("HTTPS_PROXY", origin),
        ("NO_PROXY", "127.0.0.1,localhost"),
    ] {
        variables.extend([name.to_owned(), name.to_lowercase()].map(|name| (name, value.into())));
    }
    variables
}

fn offline_value(
    variable: &EnvVar,
    tool: &Tool,
    stored: &Variables,
    origin: &str,
) -> Option<String> {
    let name = &variable.name;
    let value = (env::var(name).ok().filter(|value| !value.is_empty()))
        .or_else(|| stored.get(name).cloned())
        .or_else(|| variable.default.clone());
    let url = value.as_deref().and_then(|value| Url::parse(value).ok());
    let is_web = url
        .as_ref()
        .is_some_and(|url| matches!(url.scheme(), "http" | "https"));
    let starts =
        |address: &Template| matches!(address.0.first(), Some(Piece::Env(first)) if first == name);
    let is_api = match &tool.action {
        Some(Action::Http(http)) => http
            .token
            .iter()
            .chain([&**http])
            .any(|it| starts(&it.base_url)),
        // Code may call any address that it is given.
        _ => is_web || value.is_none() && name.to_uppercase().ends_with("URL"),
    };
    let is_other_service = !is_web && url.is_some_and(|url| !url.cannot_be_a_base());
    let is_data = value.as_deref().is_some_and(may_hold_data);
    let is_secret = variable.secret || is_secret_name(name) && value != variable.default;
    if is_api {
        Some(origin.to_owned())
    } else if is_secret || is_other_service || is_data || value.is_none() && variable.required {
        Some(format!("test-{}", name.to_lowercase().replace('_', "-")))
    } else {
        value
    }
}

/// True for a file or folder of this machine, or a new one there. A program is none, nor is `/v1`.
fn may_hold_data(value: &str) -> bool {
    let path = Path::new(value);
    let mut places = path
        .ancestors()
        .take(2)
        .filter(|place| place.parent().is_some());
    let is_here = value.starts_with('~') || path.has_root() && places.any(Path::exists);
    is_here && which::which(value).is_err()
}
