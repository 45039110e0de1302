//! Gives each finding its place in the source.

use std::sync::Arc;

use super::finding::{self, Finding, Mark, Place};
use super::rules::Rule;
use super::subject::Server;
use crate::diagnostic::Diagnostic;
use crate::spec::{Spec, Tool};

/// A finding with its place in the source.
pub struct Placed {
    pub diagnostic: Diagnostic,
    pub tool: Option<usize>,
    pub place: String,
    pub subjects: Vec<String>,
}

/// Turns a rule's pointer into a span of the source. `tool` is the one that the rule was given.
pub fn place(server: &Server<'_>, rule: &Rule, tool: Option<usize>, finding: Finding) -> Placed {
    let Spec {
        document, tools, ..
    } = server.spec;
    let own = || &tools[tool.expect("only a rule about a tool names a place in one")];
    let (pointer, place) = match finding.place {
        Place::Tool(within) => (format!("{}{within}", own().pointer), within.into_owned()),
        Place::Input(within) => (own().input_pointer(&within), within),
        Place::Output(within) => (
            format!("{}/outputSchema{within}", own().pointer),
            format!("/output{within}"),
        ),
        Place::Document(pointer) => (pointer.clone(), pointer),
    };
    let tool = tool.or_else(|| tool_at(tools, &pointer));
    let within_tool = tool
        .and_then(|index| place.strip_prefix(&tools[index].pointer))
        .unwrap_or(&place);
    let place = within_tool
        .split('/')
        .filter(|key| key.parse::<usize>().is_err())
        .flat_map(|key| [key, "/"])
        .collect();
    let location = match finding.mark {
        Mark::Value => document.locate(&pointer),
        Mark::Key => document.locate_key(&pointer),
        Mark::Words(words) => finding::narrow(document.locate_words(&pointer, &words), &words),
        Mark::Exactly(location) => location,
    };
    let severity = server
        .config
        .level(rule)
        .flatten()
        .or(finding.severity)
        .unwrap_or(rule.severity);
    let is_imported = !Arc::ptr_eq(&location.source, document.source());
    let hint = tool
        .filter(|_| is_imported)
        .and_then(|index| tools[index].override_hint(&pointer));
    let help = match hint {
        Some(hint) => format!("{}; {hint}", finding.help).into(),
        None => finding.help,
    };
    let mut diagnostic = Diagnostic::new(severity, finding.message)
        .rule(rule.name)
        .help(help)
        .at(location);
    diagnostic.tool = tool.map(|index| tools[index].name.clone());
    diagnostic.pointer = Some(pointer);
    Placed {
        diagnostic,
        tool,
        place,
        subjects: finding.subjects,
    }
}

/// The index of the tool that a pointer leads into.
fn tool_at(tools: &[Tool], pointer: &str) -> Option<usize> {
    let list = tools.first()?.pointer.strip_suffix('0')?;
    let index = pointer
        .strip_prefix(list)?
        .split('/')
        .next()?
        .parse()
        .ok()?;
    (index < tools.len()).then_some(index)
}
