//! Starts servers as their clients would, and compares their tools with their entries.

use std::collections::HashMap;
use std::time::Duration;

use heck::ToSnakeCase;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::checks::{
    APPROVAL_DESTRUCTIVE, CONNECT_FAILED, DISABLE_IGNORED, LIST_TOO_LARGE, PROTOCOL_NEWER,
    STDOUT_NOISE, TOOL_STALE,
};
use crate::client::{Client, Tools};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::document::{Document, Syntax};
use crate::hosts::{BOB, Host, Scope, Server, ToolList};
use crate::spec::{Spec, limits};
use crate::text::closest;
use crate::{lint, search};

/// Most of a start is spent waiting, but too many at once would time each other out.
const SERVERS_PER_CORE: usize = 4;
const DESTRUCTIVE_VERBS: &[&str] = &[
    "delete",
    "remove",
    "drop",
    "destroy",
    "purge",
    "erase",
    "wipe",
    "truncate",
    "terminate",
];

/// What starting a server showed. What could not be measured is `None`.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    pub name: String,
    pub client: &'static Host,
    pub scope: Scope,
    pub connected: bool,
    pub startup_ms: Option<u128>,
    pub tools: Option<usize>,
    /// An estimate of the context that the enabled tools take.
    pub tokens: Option<usize>,
    /// The mean of the enabled tools' lint scores.
    pub score: Option<usize>,
    #[serde(skip)]
    pub findings: Vec<Diagnostic>,
}

/// Starts the servers in parallel. The caller has the user's consent to each.
pub fn probe(servers: &[&Server], timeout: Duration) -> Vec<Health> {
    // These threads mostly wait, so there are more of them than cores.
    let threads = rayon::current_num_threads().max(4) * SERVERS_PER_CORE;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(servers.len()));
    let pool = pool.build().expect("the system can start threads");
    let examine = |server: &&Server| {
        let mut health = Health::unknown(server);
        if let Err(error) = health.examine(server, timeout) {
            let faults = error.0.into_iter();
            (health.findings).extend(faults.map(|it| failed(server, it)));
        }
        health
    };
    pool.install(|| servers.par_iter().with_max_len(1).map(examine).collect())
}

/// bob-mcp speaks a revision of the protocol that Bob does not.
pub fn protocol_warning(server: &Server, client: &Client) -> Option<Diagnostic> {
    (client.lacks_handshake() && server.entry.host == BOB).then(|| {
        let message = "the server refuses the `initialize` handshake, which Bob needs";
        (PROTOCOL_NEWER.at(server, "", message))
            .help("make it serve revision 2025-11-25 of the protocol too")
    })
}

fn failed(server: &Server, mut fault: Diagnostic) -> Diagnostic {
    let help = "run its command in a terminal to see why, or allow more time with `--timeout`";
    fault.help.get_or_insert_with(|| help.to_owned());
    CONNECT_FAILED.adopt(server, "", fault)
}

impl Health {
    fn unknown(server: &Server) -> Self {
        Self {
            name: server.name.clone(),
            client: server.entry.host,
            scope: server.file.scope,
            connected: false,
            startup_ms: None,
            tools: None,
            tokens: None,
            score: None,
            findings: Vec::new(),
        }
    }

    fn examine(&mut self, server: &Server, timeout: Duration) -> Result<()> {
        let endpoint = super::Inspection::of(server).endpoint()?;
        let mut client = Client::connect(&endpoint, timeout)?;
        self.startup_ms = Some(client.startup.as_millis());
        let served = client.list_tools()?;
        self.connected = true;
        self.tools = Some(served.catalog.as_ref().unwrap_or(&served.listed).len());
        if let Some(line) = client.noise() {
            let message = format!("stdout holds more than the protocol: {line}");
            let finding = STDOUT_NOISE.at(server, "", message);
            (self.findings).push(finding.help("make the server log to stderr"));
        }
        self.findings.extend(protocol_warning(server, &client));
        drop(client);
        self.findings.extend(check_size(server, &served.listed));
        self.findings.extend(check_lists(server, &served));

        let check = |tools: &[Value]| {
            let is_on = |tool: &&Value| {
                !server
                    .entry
                    .is_tool_disabled(tool["name"].as_str().unwrap_or_default())
            };
            lint_tools(&Vec::from_iter(tools.iter().filter(is_on)))
        };
        let listed = check(&served.listed);
        self.tokens = listed.as_ref().map(|checked| checked.tokens);
        if let Some(checked) = served.catalog.as_deref().map_or(listed, check) {
            let points = checked.scores.iter().map(|it| usize::from(it.score.points));
            let count = checked.scores.len();
            self.score = (points.sum::<usize>() + count / 2).checked_div(count);
        }
        Ok(())
    }
}

/// `None` for a list too broken to read, which `lint --server` explains.
fn lint_tools(tools: &[&Value]) -> Option<lint::Checked> {
    if tools.is_empty() {
        return Some(lint::Checked::default());
    }
    let source = Source::new("tools/list", json!({ "tools": tools }).to_string());
    let spec = Document::parse(source, Syntax::Json).and_then(Spec::from_document);
    Some(lint::check(&spec.ok()?, &lint::Config::default()))
}

fn check_size(server: &Server, listed: &[Value]) -> Option<Diagnostic> {
    let (size, limit) = (search::list_bytes(listed), limits::BOB_TOOL_LIST);
    (size >= limit && server.entry.host == BOB).then(|| {
        let message = format!("the tool list takes {size} bytes, and Bob refuses one from {limit} (newer versions from three times that)");
        let help = "make the server offer fewer tools; in a spec of your own, set `discovery: search`";
        LIST_TOO_LARGE.at(server, "", message).help(help)
    })
}

fn check_lists(server: &Server, tools: &Tools) -> Vec<Diagnostic> {
    let offer = tools.offer();
    let named = || {
        (tools.catalog.iter().flatten().chain(&tools.listed))
            .filter_map(|tool| Some((tool["name"].as_str()?, tool)))
    };
    let by_name: HashMap<&str, &Value> = named().collect();
    let disabled = server.entry.tools(ToolList::Disabled);
    let mut findings = Vec::new();
    for list in [ToolList::Approved, ToolList::Disabled] {
        let key = list.key(server.entry.host).unwrap_or_default();
        for (index, name) in server.entry.tools(list).into_iter().enumerate() {
            let within = format!("/{key}/{index}");
            match by_name.get(name) {
                None => {
                    let help = match closest(name, named().map(|(name, _)| name)) {
                        Some(near) => format!("did you mean `{near}`?"),
                        None => format!("take it out of `{key}`"),
                    };
                    let message = format!("the server has no tool `{name}`");
                    findings.push(TOOL_STALE.at(server, &within, message).help(help));
                }
                // The client never sees this name, so neither of its lists has any effect.
                Some(_) if !offer.is_listed(name) => {
                    if list == ToolList::Disabled && !server.entry.server_refuses(name) {
                        let message =
                            format!("`{name}` is behind the search, where it can still be called");
                        let command = server.command_line("disable", &format!("{name} --connect"));
                        findings.push(
                            DISABLE_IGNORED
                                .at(server, &within, message)
                                .help(format!("run `{command}`")),
                        );
                    }
                }
                Some(tool) if !disabled.contains(&name) && is_destructive(name, tool) => {
                    let message = format!("`{name}` can destroy data, and runs without asking");
                    let help =
                        format!("run `bob-mcp set {} --no-always-allow {name}`", server.name);
                    findings.push(APPROVAL_DESTRUCTIVE.at(server, &within, message).help(help));
                }
                Some(_) => {}
            }
        }
    }
    findings
}

/// By the tool's own word, or, where it gives none, by its name.
fn is_destructive(name: &str, tool: &Value) -> bool {
    let hint = |name: &str| tool["annotations"][name].as_bool();
    let is_named_so =
        || (name.to_snake_case().split('_')).any(|it| DESTRUCTIVE_VERBS.contains(&it));
    hint("readOnlyHint") != Some(true) && hint("destructiveHint").unwrap_or_else(is_named_so)
}
