//! How to reach a server, with every variable filled in.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::secrets::Redactor;
use crate::spec::{INHERITED_ON_UNIX, INHERITED_ON_WINDOWS};

#[derive(Clone)]
pub struct Endpoint {
    pub route: Route,
    /// Values to keep out of every message, should the server echo them.
    pub secrets: Redactor,
}

#[derive(Clone)]
pub enum Route {
    Stdio(Process),
    Http(Remote),
    /// The deprecated HTTP+SSE transport.
    Sse(Remote),
}

#[derive(Clone)]
pub struct Process {
    pub command: OsString,
    pub args: Vec<OsString>,
    pub cwd: PathBuf,
    /// The whole environment. A later pair wins.
    pub env: Vec<(OsString, OsString)>,
}

impl Process {
    /// A program and its arguments, with only the environment that Bob gives.
    pub fn bare(words: Vec<PathBuf>, cwd: &Path) -> Self {
        let mut words = words.into_iter().map(OsString::from);
        Self {
            command: words.next().unwrap_or_default(),
            args: words.collect(),
            cwd: cwd.to_owned(),
            env: bare_environment(),
        }
    }
}

#[derive(Clone)]
pub struct Remote {
    pub url: String,
    pub headers: Vec<(String, String)>,
}

/// All that a child of Bob inherits.
pub fn bare_environment() -> Vec<(OsString, OsString)> {
    let names = if cfg!(windows) {
        INHERITED_ON_WINDOWS
    } else {
        INHERITED_ON_UNIX
    };
    names
        .split_whitespace()
        .filter_map(|name| Some((name.into(), env::var_os(name)?)))
        .collect()
}
