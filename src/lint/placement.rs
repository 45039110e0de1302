//! Gives each finding its place in the source.

use std::sync::Arc;

use super::finding::{self, Finding, Mark, Place, Repair};
use super::rules::Rule;
use super::subject::Server;
use crate::diagnostic::{Diagnostic, Edit};
use crate::secrets::credentials;
use crate::spec::{Spec, Tool, limits};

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
    let own = tool.map(|index| &tools[index]);
    let (pointer, place) = pointers(own, finding.place);
    let tool = tool.or_else(|| tool_at(tools, &pointer));
    let within_tool = tool
        .and_then(|index| place.strip_prefix(&tools[index].pointer))
        .unwrap_or(&place);
    let place = within_tool
        .split('/')
        .filter(|key| key.parse::<usize>().is_err())
        .flat_map(|key| [key, "/"])
        .collect();
    let location = match &finding.mark {
        Mark::Value => document.locate(&pointer),
        Mark::Key => document.locate_key(&pointer),
        Mark::Words(words) => finding::narrow(document.locate_words(&pointer, words), words),
        Mark::Exactly(location) => location.clone(),
    };
    let node_at = |place: Place| document.root().descend(&pointers(own, place).0).ok();
    let here = || document.root().descend(&pointer).ok();
    let edit = finding.repair.and_then(|repair| match repair {
        Repair::StripHidden => here()?.strip_hidden(),
        Repair::Quote => here()?.quote_through(&location),
        Repair::Deduplicate(list) => node_at(list)?.deduplicate(),
        Repair::AddProperties(schema) => node_at(schema)?.add_keyword("properties", "{}", true),
        Repair::Add(schema, keyword, value) => node_at(schema)?.add_keyword(keyword, &value, false),
        Repair::Replace(text) => {
            let is_exact = matches!(&finding.mark, Mark::Words(words) if words == location.text());
            let is_plain = text.chars().all(limits::is_name_character);
            (is_exact && is_plain).then(|| Edit {
                location: location.clone(),
                text,
                outcome: None,
            })
        }
    });
    let severity = server
        .config
        .level(rule.name)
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
    // An edit repeats the text that it changes, and no output may repeat a credential.
    // Imported values are not spelt as the document spells them.
    diagnostic.edit = edit
        .filter(|edit| !is_imported && credentials::find(&edit.text).is_empty())
        .map(Box::new);
    Placed {
        diagnostic,
        tool,
        place,
        subjects: finding.subjects,
    }
}

/// A place as a pointer into the document, and as one within its tool.
fn pointers(tool: Option<&Tool>, place: Place) -> (String, String) {
    let own = || tool.expect("only a rule about a tool names a place in one");
    match place {
        Place::Tool(within) => (format!("{}{within}", own().pointer), within.into_owned()),
        Place::Input(within) => (own().input_pointer(&within), within),
        Place::Output(within) => (
            format!("{}/outputSchema{within}", own().pointer),
            format!("/output{within}"),
        ),
        Place::Document(pointer) => (pointer.clone(), pointer),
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
