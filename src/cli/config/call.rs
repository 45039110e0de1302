//! `call`: one request to a registered server, or a list of what it offers.

use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::selector::{Place, seconds};
use crate::cli::terminal::Terminal;
use crate::cli::{Format, Outcome, output};
use crate::client::{Client, Exact, List};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::doctor::{self, Inspection};
use crate::document::{Document, Syntax};
use crate::hosts::{Machine, Server, Standing};
use crate::ops::config;
use crate::text::{first_sentence, printable};

const USUAL_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("callable").args(["tool", "prompt"]))]
pub struct Call {
    /// The server's name in the config
    server: String,
    /// The tool [default: list the tools, resources and prompts]
    tool: Option<String>,
    /// Read this resource
    #[arg(long, value_name = "URI", conflicts_with = "callable")]
    resource: Option<String>,
    /// Get this prompt
    #[arg(long, value_name = "NAME")]
    prompt: Option<String>,
    /// The arguments as a JSON object, or - for standard input
    #[arg(long, value_name = "JSON", requires = "callable")]
    args: Option<String>,
    /// Seconds to wait for each answer [default: the entry's, or 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The result's text, or the whole result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    place: Place,
}

impl Call {
    pub fn run(self, machine: &Machine) -> Result<Outcome> {
        let arguments = self.arguments()?;
        let selection = self.place.selection();
        let server = selection.find(machine, &self.server)?;
        let timeout = self
            .timeout
            .unwrap_or_else(|| entry_timeout(machine, &server));
        let inspection = Inspection::of(&server);
        // Comparing a large project with its spec takes as long as starting the server.
        let mut staleness = None;
        let client = thread::scope(|scope| -> Result<_> {
            scope.spawn(|| staleness = inspection.staleness());
            let endpoint = config::endpoint(&inspection, &selection, &Terminal)?;
            output::diagnostics(self.out_of_reach(&server).as_slice());
            Ok(Client::connect_with(&endpoint, timeout, Arc::new(Terminal)))
        })?;
        output::diagnostics(staleness.as_slice());
        let mut client = client.map_err(|mut error| {
            error.0.extend(doctor::advice(machine, &server));
            error
        })?;

        output::diagnostics(doctor::protocol_warning(&server, &client).as_slice());

        let result = if let Some(name) = &self.tool {
            let tool = self.find("tool", name, client.list_tools()?.callable())?;
            client.call_tool(&tool, &arguments)
        } else if let Some(name) = &self.prompt {
            self.find("prompt", name, client.list(List::PROMPTS)?)?;
            client.get_prompt(name, as_strings(&arguments))
        } else if let Some(uri) = &self.resource {
            client.read_resource(uri)
        } else {
            return self.list(&mut client).map(|()| Outcome::Clean);
        };
        let clues = client.clues();
        // The last logs come before the result.
        drop(client);
        let result = match result {
            Ok(result) => result,
            Err(error) => {
                output::diagnostics(&error.0);
                return Ok(Outcome::Findings);
            }
        };
        match self.format {
            Format::Json => output::json_text(&result.pretty())?,
            Format::Text => output::result(&printable(&lines(&result.texts())))?,
        }
        let Some(tool) = self.tool.filter(|_| result.value["isError"] == true) else {
            return Ok(Outcome::Clean);
        };
        let mut failure = Diagnostic::error(format!("`{tool}` reported an error"));
        failure.help = clues;
        output::diagnostics(&[failure]);
        Ok(Outcome::Findings)
    }

    fn find(&self, kind: &str, name: &str, items: Vec<Value>) -> Result<Value> {
        let found = items.iter().find(|item| item["name"] == name).cloned();
        found.ok_or_else(|| {
            let message = format!("`{}` has no {kind} `{name}`", self.server);
            let names = items.iter().filter_map(|item| item["name"].as_str());
            let help = format!("`bob-mcp call {}` lists what it has", self.server);
            Diagnostic::error(message)
                .help(help)
                .suggest(name, names)
                .into()
        })
    }

    fn list(&self, client: &mut Client) -> Result<()> {
        let mut lists = serde_json::Map::new();
        lists.insert(List::TOOLS.key.into(), client.list_tools()?.real().into());
        for list in [List::RESOURCES, List::TEMPLATES, List::PROMPTS] {
            lists.insert(list.key.into(), client.list(list)?.into());
        }
        if self.format == Format::Json {
            return output::json(&lists);
        }
        let mut rows = Vec::new();
        for (key, items) in &lists {
            rows.extend((items.as_array().into_iter().flatten()).map(|item| row(key, item)));
        }
        if rows.is_empty() {
            rows.push(format!(
                "{} has no tools, resources or prompts.",
                self.server
            ));
        }
        output::result(&printable(&lines(&rows)))
    }

    fn arguments(&self) -> Result<Exact> {
        let source = match self.args.as_deref() {
            None => Source::new("--args", "{}"),
            Some("-") => Source::read(Path::new("-"))?,
            Some(text) => Source::new("--args", text),
        };
        let document = Document::parse(source, Syntax::Json)?;
        if !document.value().is_object() {
            return Err(Diagnostic::error("the arguments are not a JSON object")
                .at(document.root().location())
                .help(r#"name each one, as in '{"city": "Oslo"}'"#)
                .into());
        }
        Ok(Exact::of_document(&document))
    }

    fn out_of_reach(&self, server: &Server) -> Option<Diagnostic> {
        let reason = if server.standing == Standing::Unread {
            "its entry is in a file that it is not known to read"
        } else if server.is_disabled {
            "the server is disabled"
        } else if self
            .tool
            .as_ref()
            .is_some_and(|tool| server.entry.is_tool_disabled(tool))
        {
            "the tool is disabled"
        } else {
            return None;
        };
        Some(Diagnostic::warning(format!(
            "{} would not make this call: {reason}",
            server.entry.host
        )))
    }
}

fn entry_timeout(machine: &Machine, server: &Server) -> Duration {
    let seconds = server.entry.timeout_seconds(machine).filter(|&it| it > 0.0);
    let timeout = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
    timeout.unwrap_or(USUAL_TIMEOUT)
}

/// A prompt's arguments are all text, so `{"count": 3}` is sent as `"3"`.
fn as_strings(arguments: &Exact) -> Value {
    let fields = arguments.value.as_object().into_iter().flatten();
    let text = |(name, value): (&String, &Value)| match value {
        Value::String(text) => Some((name.clone(), text.clone())),
        _ => Some((name.clone(), arguments.field(name)?.pretty())),
    };
    fields.filter_map(text).collect()
}

/// How to ask for an item, with `?` after an optional argument, then its description's first sentence.
fn row(list: &str, item: &Value) -> String {
    let text = |key: &str| item[key].as_str().unwrap_or_default();
    let items = |value: &'_ Value| value.as_array().cloned().unwrap_or_default();
    let signature = |arguments: Vec<(&str, bool)>| {
        let marked = (arguments.into_iter())
            .map(|(name, is_required)| format!("{name}{}", if is_required { "" } else { "?" }));
        format!("{}({})", text("name"), Vec::from_iter(marked).join(", "))
    };
    let usage = match list {
        "tools" => {
            let schema = &item["inputSchema"];
            let required = items(&schema["required"]);
            let names = schema["properties"].as_object().into_iter().flatten();
            signature(
                names
                    .map(|(name, _)| (name.as_str(), required.iter().any(|it| it == name)))
                    .collect(),
            )
        }
        "prompts" => {
            let arguments = items(&item["arguments"]);
            let named = (arguments.iter())
                .filter_map(|it| Some((it["name"].as_str()?, it["required"] == true)));
            format!("--prompt {}", signature(named.collect()))
        }
        _ => format!("--resource {}{}", text("uri"), text("uriTemplate")),
    };
    match first_sentence(text("description")) {
        sentence if sentence.is_empty() => usage,
        sentence => format!("{usage}\n    {sentence}"),
    }
}

fn lines(parts: &[String]) -> String {
    let lines = parts.iter().map(|it| it.trim_suffix('\n'));
    lines.flat_map(|part| [part, "\n"]).collect()
}
