//! Starts the built server, and checks that it serves what the spec says.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::Project;
use crate::children::{self, Watched};
use crate::client::{self, Client, Endpoint, Remote, Route};
use crate::diagnostic::{Diagnostic, Result};
use crate::search::{self, Offer};
use crate::secrets::Redactor;
use crate::spec::{Discovery, Spec};

const REBUILD: &str = "rebuild everything with `bob-mcp sync --force`";
const START_TIMEOUT: Duration = Duration::from_secs(60);
/// What both runtimes log before their address.
const READY: &str = " is listening on ";

/// What a server that has the spec's tools showed.
pub struct Served {
    pub startup: Duration,
    pub offer: Offer,
}

/// Fails unless the server has the spec's tools, in its list or behind its search.
pub fn tools(endpoint: &Endpoint, spec: &Spec) -> Result<Served> {
    let mut client = Client::connect(endpoint, START_TIMEOUT)?;
    let tools = client.list_tools()?;
    let offer = tools.offer();
    if offer.listed != Offer::of(spec).listed
        && (offer.catalog.is_some() || search::discovery(spec) == Discovery::Search)
    {
        let fault =
            Diagnostic::error("the server's tool list is not as the spec's `discovery` has it");
        return Err(fault.help(REBUILD).into());
    }
    let served = tools.real();
    let differs = |index: &usize| {
        !spec
            .tools
            .get(*index)
            .zip(served.get(*index))
            .is_some_and(|(tool, served)| is_same(&tool.definition(), served))
    };
    match (0..spec.tools.len().max(served.len())).find(differs) {
        None => Ok(Served {
            startup: client.startup,
            offer,
        }),
        Some(index) => {
            let name = spec
                .tools
                .get(index)
                .map(|tool| tool.name.as_str())
                .or(served.get(index).and_then(|tool| tool["name"].as_str()));
            let fault = Diagnostic::error(format!(
                "the server's tool `{}` is not as the spec has it",
                name.unwrap_or_default()
            ));
            Err(fault.help(REBUILD).into())
        }
    }
}

/// Equal as JSON in JavaScript, where `1.0` is `1` and large integers are rounded.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}

/// Checks that a request without a token gets 401, and that one with `token` is served.
pub fn over_http(
    project: &Project,
    spec: &Spec,
    node: Option<&Path>,
    token: Option<&str>,
    secrets: &Redactor,
) -> Result<()> {
    let server = HttpServer::start(project, node, secrets)?;
    let endpoint = |token: Option<&str>| {
        let header = token.map(|token| ("Authorization".to_owned(), format!("Bearer {token}")));
        let remote = Remote {
            url: server.url.clone(),
            headers: Vec::from_iter(header),
        };
        Endpoint {
            route: Route::Http(remote),
            secrets: secrets.clone(),
        }
    };
    if !Client::is_unauthorized(&endpoint(None), START_TIMEOUT)? {
        let fault = Diagnostic::error("the server answers over HTTP without a token");
        return Err(fault.help(REBUILD).into());
    }
    if token.is_some() {
        tools(&endpoint(token), spec)?;
    }
    Ok(())
}

/// The built server, listening on a free loopback port until this is dropped.
struct HttpServer {
    child: Child,
    _watched: Watched,
    url: String,
}

impl HttpServer {
    fn start(project: &Project, node: Option<&Path>, secrets: &Redactor) -> Result<Self> {
        let artifact = project.artifact();
        let mut command = Command::new(node.unwrap_or(&artifact));
        command
            .args(node.map(|_| artifact.with_file_name("http.js")))
            .env_clear()
            .envs(client::bare_environment())
            .envs([("HOST", "127.0.0.1"), ("PORT", "0")]);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let (child, _watched) = children::spawn(&mut command)
            .map_err(|error| Diagnostic::io("start", &artifact, &error))?;
        let mut server = Self {
            child,
            _watched,
            url: String::new(),
        };
        let (sender, lines) = mpsc::channel();
        if let Some(stderr) = server.child.stderr.take() {
            // Reads to the end, so that the server never writes to a closed pipe.
            let read = BufReader::new(stderr).lines().map_while(Result::ok);
            thread::spawn(move || read.for_each(|line| drop(sender.send(line))));
        }
        let mut printed = Vec::new();
        while let Ok(line) = lines.recv_timeout(START_TIMEOUT) {
            if let Some((_, url)) = line.split_once(READY) {
                url.clone_into(&mut server.url);
                return Ok(server);
            }
            printed.push(line);
        }
        let fault = Diagnostic::error("the server did not start over HTTP");
        Err(fault.help(secrets.log(&printed.join("\n"))).into())
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
