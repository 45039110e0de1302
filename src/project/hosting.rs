//! What a project that serves HTTP needs: its address and its token.

use heck::ToShoutySnakeCase;
use url::Url;

use super::env_file::EnvFile;
use crate::client::{self, is_loopback};
use crate::diagnostic::{Diagnostic, Result};
use crate::hosts::{Launch, Part, Template, Transport};
use crate::spec::Spec;
use crate::text::hex;

pub const TOKEN: &str = "MCP_AUTH_TOKEN";
const ISSUER: &str = "MCP_OAUTH_ISSUER";

/// How the server authenticates its callers.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Auth {
    Token,
    OAuth,
}

impl Auth {
    pub fn of(spec: &Spec, env: &EnvFile) -> Self {
        if spec.oauth.is_some() || env.values().contains_key(ISSUER) {
            Self::OAuth
        } else {
            Self::Token
        }
    }
}

/// Checks where a server is said to be hosted. No message repeats it: it may hold a secret.
pub fn parse_url(text: &str) -> Result<Url> {
    let url = client::parse_url(text)?;
    let has_login = !url.username().is_empty() || url.password().is_some();
    if has_login || url.query().or(url.fragment()).is_some() {
        let fault = Diagnostic::error("the URL holds a login, a query or a fragment");
        return Err(fault
            .help("give only the address, such as https://example.com/mcp")
            .into());
    }
    Ok(url)
}

pub fn url_warnings(url: &Url) -> Vec<Diagnostic> {
    let in_clear = (url.scheme() == "http" && !is_loopback(url)).then(|| {
        Diagnostic::warning("Bob would send its token to this URL unencrypted")
            .help("put the server behind a proxy that serves https")
    });
    let elsewhere = (!url.path().ends_with("/mcp")).then(|| {
        Diagnostic::warning("the URL does not end in /mcp, where the server answers")
            .help("add it, unless a proxy rewrites the path")
    });
    in_clear.into_iter().chain(elsewhere).collect()
}

/// Stores what the server needs in order to start, and to answer at a `url` on this machine.
pub fn prepare(env: &mut EnvFile, auth: Auth, url: Option<&Url>) -> Result<()> {
    let stored = env.values();
    if auth == Auth::Token && !stored.contains_key(TOKEN) {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes)
            .map_err(|error| Diagnostic::error(format!("could not make a token: {error}")))?;
        env.set(TOKEN, &hex(&bytes));
    }
    let direct = url.filter(|url| url.scheme() == "http" && is_loopback(url));
    if let Some(port) = direct.and_then(Url::port)
        && !stored.contains_key("PORT")
    {
        env.set("PORT", &port.to_string());
    }
    Ok(())
}

/// The variable in the client's environment that holds this server's token.
pub fn token_variable(server: &str) -> String {
    // A shell cannot export a name that starts with a digit.
    let lead = if server.starts_with(|c: char| c.is_ascii_digit()) {
        "_"
    } else {
        ""
    };
    format!("{lead}{}_MCP_TOKEN", server.to_shouty_snake_case())
}

/// Each caller sends their own value of a variable that names a header. With OAuth there is no
/// `Authorization` header, which would stop the client from signing in.
pub fn launch(server: &str, spec: &Spec, url: &str, auth: Auth) -> Launch {
    let token = Template(vec![
        Part::Literal("Bearer ".into()),
        Part::env(&token_variable(server)),
    ]);
    let token = (auth == Auth::Token).then(|| ("Authorization".to_owned(), token));
    let own = spec.env.iter().filter_map(|variable| {
        Some((
            variable.header.clone()?,
            Template(vec![Part::optional_env(&variable.name)]),
        ))
    });
    Launch {
        values: token.into_iter().chain(own).collect(),
        ..Launch::new(Transport::StreamableHttp, Template::literal(url))
    }
}
