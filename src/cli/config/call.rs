//! `call`: one tool call to a registered server.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::selector::{Place, seconds};
use crate::bob::{Bob, Server, Standing, ToolList};
use crate::cli::{Format, Outcome, output};
use crate::client::{Client, Exact};
use crate::diagnostic::{Diagnostic, Result, Source, printable};
use crate::doctor;
use crate::document::{Document, Syntax};

const BOBS_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Call {
    /// The server's name in Bob's config
    server: String,
    /// The tool
    tool: String,
    /// The arguments as a JSON object, or - for standard input
    #[arg(long, value_name = "JSON")]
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
    pub fn run(self, bob: &Bob) -> Result<Outcome> {
        let arguments = self.arguments()?;
        let server = self.place.find(bob, &self.server)?;
        let endpoint = self.place.endpoint(bob, &server)?;
        output::diagnostics(self.out_of_bobs_reach(&server).as_slice());
        output::diagnostics(doctor::staleness(bob, &server).as_slice());
        let timeout = self.timeout.unwrap_or_else(|| entry_timeout(bob, &server));
        let mut client = Client::connect(&endpoint, timeout).map_err(|mut error| {
            error.0.extend(doctor::advice(bob, &server));
            error
        })?;

        output::diagnostics(doctor::protocol_warning(&server, &client).as_slice());

        let tools = client.list_tools()?;
        let Some(tool) = tools.iter().find(|tool| tool["name"] == self.tool) else {
            let message = format!("`{}` has no tool `{}`", self.server, self.tool);
            let names = tools.iter().filter_map(|tool| tool["name"].as_str());
            return Err(Diagnostic::error(message).suggest(&self.tool, names).into());
        };
        let result = match client.call_tool(tool, &arguments) {
            Ok(result) => result,
            Err(error) => {
                output::diagnostics(&error.0);
                return Ok(Outcome::Findings);
            }
        };
        let failed = result.value["isError"] == true;
        match self.format {
            Format::Json => output::json_text(&result.pretty())?,
            Format::Text => output::result(&printable(&text(&result)))?,
        }
        if !failed {
            return Ok(Outcome::Clean);
        }
        let mut failure = Diagnostic::error(format!("`{}` reported an error", self.tool));
        failure.help = client.clues();
        output::diagnostics(&[failure]);
        Ok(Outcome::Findings)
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

    fn out_of_bobs_reach(&self, server: &Server) -> Option<Diagnostic> {
        let mut disabled = server.entry.tools(ToolList::Disabled);
        let reason = if server.standing == Standing::Unread {
            "its entry is in a file that Bob is not known to read"
        } else if server.entry.is_disabled() {
            "the server is disabled"
        } else if disabled.any(|tool| tool == self.tool) {
            "the tool is disabled"
        } else {
            return None;
        };
        Some(Diagnostic::warning(format!(
            "Bob would not make this call: {reason}"
        )))
    }
}

fn entry_timeout(bob: &Bob, server: &Server) -> Duration {
    let per_second = f64::from(bob.timeout_unit().per_second());
    let timeout = server.entry.timeout().filter(|&timeout| timeout > 0.0);
    let timeout = timeout.and_then(|it| Duration::try_from_secs_f64(it / per_second).ok());
    timeout.unwrap_or(BOBS_TIMEOUT)
}

/// A result for a terminal: text as it is, and a line for each thing that is not text.
fn text(result: &Exact) -> String {
    let describe = |item: &Value| {
        let inner = item.get("resource").unwrap_or(item);
        if let Some(text) = inner["text"].as_str() {
            return text.replace("\r\n", "\n");
        }
        let facts = [&item["type"], &inner["mimeType"], &inner["uri"]];
        let facts: Vec<_> = facts.into_iter().filter_map(Value::as_str).collect();
        format!("[{}; `--format json` shows it]", facts.join(" "))
    };
    let mut parts: Vec<_> = (result.value["content"].as_array().into_iter().flatten())
        .map(describe)
        .collect();
    if parts.is_empty() {
        parts.extend(result.field("structuredContent").map(|it| it.pretty()));
    }
    let lines = parts.iter().map(|it| it.strip_suffix('\n').unwrap_or(it));
    lines.flat_map(|part| [part, "\n"]).collect()
}
