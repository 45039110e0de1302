//! What a project that serves HTTP needs: its address, its token, and the proof that it answers.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use heck::ToShoutySnakeCase;
use url::Url;

use super::env_file::EnvFile;
use super::{Project, build};
use crate::bob::{self, Entry};
use crate::client::{Remote, is_loopback};
use crate::diagnostic::{Diagnostic, Result};
use crate::generate::seal;
use crate::secrets::Redactor;
use crate::spec::Spec;

pub const TOKEN: &str = "MCP_AUTH_TOKEN";
const ISSUER: &str = "MCP_OAUTH_ISSUER";
/// What both runtimes log before their address.
const READY: &str = " is listening on ";

/// How the server tells its callers from strangers.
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
    let remote = Remote {
        url: text.to_owned(),
        headers: Vec::new(),
    };
    let url = remote.parse_url()?;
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
        env.set(TOKEN, &seal::hex(&bytes));
    }
    let direct = url.filter(|url| url.scheme() == "http" && is_loopback(url));
    if let Some(port) = direct.and_then(Url::port)
        && !stored.contains_key("PORT")
    {
        env.set("PORT", &port.to_string());
    }
    Ok(())
}

/// The variable in Bob's environment that holds this server's token.
pub fn token_variable(server: &str) -> String {
    // A shell cannot export a name that starts with a digit.
    let lead = if server.starts_with(|c: char| c.is_ascii_digit()) {
        "_"
    } else {
        ""
    };
    format!("{lead}{}_MCP_TOKEN", server.to_shouty_snake_case())
}

/// The `Authorization` header of a hosted server's entry.
pub fn authorization(server: &str) -> String {
    format!("Bearer ${{env:{}}}", token_variable(server))
}

/// With OAuth there is no header, which would stop Bob from signing in.
pub fn entry(server: &str, url: &str, auth: Auth) -> Entry {
    let header = (auth == Auth::Token).then(|| ("Authorization".to_owned(), authorization(server)));
    Entry::http(url, header.as_slice())
}

/// The built server, listening on a free loopback port until this is dropped.
pub struct Trial {
    child: Child,
    pub url: String,
}

impl Trial {
    pub fn start(
        project: &Project,
        node: Option<&Path>,
        timeout: Duration,
        secrets: &Redactor,
    ) -> Result<Self> {
        let artifact = project.folder.join(build::artifact(project));
        let mut command = Command::new(node.unwrap_or(&artifact));
        command
            .args(node.map(|_| artifact.with_file_name("http.js")))
            .env_clear()
            .envs(bob::bare_environment())
            .envs([("HOST", "127.0.0.1"), ("PORT", "0")]);
        let child = (command.stdin(Stdio::null()).stdout(Stdio::null()))
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| Diagnostic::io("start", &artifact, &error))?;
        let mut trial = Self {
            child,
            url: String::new(),
        };
        let (sender, lines) = mpsc::channel();
        if let Some(stderr) = trial.child.stderr.take() {
            // Reads to the end, so that the server never writes to a closed pipe.
            let read = BufReader::new(stderr).lines().map_while(Result::ok);
            thread::spawn(move || read.for_each(|line| drop(sender.send(line))));
        }
        let mut printed = Vec::new();
        while let Ok(line) = lines.recv_timeout(timeout) {
            if let Some((_, url)) = line.split_once(READY) {
                url.clone_into(&mut trial.url);
                return Ok(trial);
            }
            printed.push(line);
        }
        let fault = Diagnostic::error("the server did not start over HTTP");
        Err(fault.help(secrets.log(&printed.join("\n"))).into())
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
