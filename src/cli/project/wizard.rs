//! The questions that `new` asks when it is given nothing. It writes no file.

use inquire::validator::Validation;
use inquire::{Confirm, Select, Text};
use serde_json::{Map, Value, json};

use crate::cli::output;
use crate::cli::terminal::stopped;
use crate::diagnostic::{Result, Severity, Source};
use crate::document::{Document, Syntax};
use crate::generate::{self, Language};
use crate::hosts::Scope;
use crate::spec::{Spec, check_server_name};
use crate::{import, lint};

const TYPES: [&str; 4] = ["string", "integer", "number", "boolean"];

pub fn name() -> Result<String> {
    let validate = |name: &str| {
        let help = check_server_name(name).err().and_then(|fault| fault.help);
        Ok(help.map_or(Validation::Valid, |help| Validation::Invalid(help.into())))
    };
    Text::new("Name of the server:")
        .with_validator(validate)
        .prompt()
        .map_err(stopped)
}

pub fn language() -> Result<Language> {
    choose(
        "Language:",
        [
            ("TypeScript", Language::Typescript),
            ("Rust", Language::Rust),
        ],
    )
}

pub fn scope() -> Result<Scope> {
    choose(
        "Where may Bob use it?",
        [
            ("In every project of mine", Scope::Global),
            ("In this project, for the whole team", Scope::Project),
        ],
    )
}

/// A commented spec with the tools that the user describes, or the starter if there are none.
pub fn spec(server: &str) -> Result<String> {
    let mut tools: Vec<Value> = Vec::new();
    loop {
        let help = if tools.is_empty() {
            "Such as find_order. Leave it empty to get a working example."
        } else {
            "Leave it empty to finish."
        };
        let name = ask("Name of a tool:", help, "")?;
        if name.is_empty() {
            break;
        }
        tools.push(json!({ "name": name }));
        if !is_accepted(server, &tools, "/name")? {
            tools.pop();
            continue;
        }
        describe(
            server,
            &mut tools,
            "",
            "What it does, when to use it, what it needs and what it returns.",
        )?;
        add_parameters(server, &mut tools)?;
    }
    if tools.is_empty() {
        return generate::starter_spec(server);
    }
    generate::commented_spec(
        server,
        &import::write(&json!({ "tools": tools }), Syntax::Yaml)?,
    )
}

fn add_parameters(server: &str, tools: &mut [Value]) -> Result<()> {
    let last = tools.len() - 1;
    tools[last]["parameters"] = Map::new().into();
    loop {
        let name = ask(
            "Name of a parameter:",
            "Leave it empty when there are no more.",
            "",
        )?;
        if name.is_empty() {
            return Ok(());
        }
        let kind = Select::new("Type:", TYPES.to_vec())
            .prompt()
            .map_err(stopped)?;
        tools[last]["parameters"][&name] = json!({ "type": kind });
        let pointer = crate::document::child_pointer("/parameters", &name);
        describe(
            server,
            tools,
            &pointer,
            "Its purpose, its format or limits, and an example.",
        )?;
        if !Confirm::new("Is it required?")
            .with_default(true)
            .prompt()
            .map_err(stopped)?
        {
            tools[last]["parameters"][&name]["required"] = false.into();
        }
    }
}

/// Asks for the description of the last tool, or of a part of it, until the linter or the user is content.
fn describe(server: &str, tools: &mut [Value], part: &str, help: &str) -> Result<()> {
    let mut text = String::new();
    loop {
        text = ask("Description:", help, &text)?;
        if let Some(described) = tools.last_mut().and_then(|tool| tool.pointer_mut(part)) {
            described["description"] = text.as_str().into();
        }
        if is_accepted(
            server,
            tools,
            if part.is_empty() {
                "/description"
            } else {
                part
            },
        )? {
            return Ok(());
        }
    }
}

/// Shows the findings on one part of the last tool. An error is never accepted.
fn is_accepted(server: &str, tools: &[Value], part: &str) -> Result<bool> {
    let text = json!({ "name": server, "tools": tools }).to_string();
    let spec = Spec::from_document(Document::parse(Source::new("answers", text), Syntax::Json)?)?;
    let place = format!("/tools/{}{part}", tools.len() - 1);
    let mut findings = lint::check(&spec, &lint::Config::default()).findings;
    // What these two miss has not been asked for yet.
    let early = if part == "/name" {
        "description-missing"
    } else {
        "unknown-param"
    };
    findings.retain(|finding| {
        let pointer = finding.pointer.as_deref().unwrap_or_default();
        finding.rule != Some(early) && pointer.starts_with(&place)
    });
    for finding in &mut findings {
        finding.location = None;
    }
    output::diagnostics(&findings);
    match findings.iter().map(|finding| finding.severity).max() {
        Some(Severity::Error) => Ok(false),
        Some(Severity::Warning) => Confirm::new("Keep it anyway?")
            .with_default(false)
            .prompt()
            .map_err(stopped),
        _ => Ok(true),
    }
}

fn ask(question: &str, help: &str, earlier: &str) -> Result<String> {
    let answer = Text::new(question)
        .with_help_message(help)
        .with_initial_value(earlier)
        .prompt();
    Ok(answer.map_err(stopped)?.trim().to_owned())
}

fn choose<T: Copy>(question: &str, options: [(&str, T); 2]) -> Result<T> {
    let labels = options.map(|(label, _)| label).to_vec();
    Ok(options[Select::new(question, labels)
        .raw_prompt()
        .map_err(stopped)?
        .index]
        .1)
}
