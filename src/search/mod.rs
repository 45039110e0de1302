//! Tool search: when a server uses it, the four tools that it lists, and its index.
//!
//! All weights are computed here. A runtime only splits a query into words, looks them up
//! and adds integers, so both languages give the same answer.

mod card;
mod finder;
mod groups;
mod index;
mod kind;
mod lexicon;
// The runtime's own file, so that bob-mcp and the server agree on which tools are off.
#[path = "../../templates/rust/runtime/search/names.rs"]
pub mod names;
mod offer;
mod path;
mod profile;
mod ranking;
// The runtime's own file, as a query and a description must be split alike.
#[path = "../../templates/rust/runtime/search/words.rs"]
mod words;

use std::borrow::Borrow;

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::document::Document;
use crate::spec::{Discovery, Spec, Tool, limits};
use groups::Group;

pub use card::usage;
pub use offer::{OWN_NAMES, Offer};

/// In a tool's `_meta`: the cursor with which `tools/list` gives the tools behind the search.
pub const CATALOG_CURSOR: &str = "bob-mcp/catalogCursor";

const TOOLS: &str = include_str!("tools.yaml");
const EMPTY_LIST: &str = r#"{"tools":[]}"#;
/// How much of the description of `search_tools` may go to the groups' names, in bytes.
const GROUP_NAMES: usize = 1500;

/// What the generator adds to a server that uses search.
pub struct Search {
    /// `search_tools`, `describe_tool`, `call_read_tool` and `call_write_tool`.
    pub tools: Vec<Tool>,
    /// Refers to each of the spec's tools by its position.
    pub index: String,
}

impl Search {
    pub fn build(spec: &Spec) -> Result<Self> {
        let profiles = profile::all(&spec.tools);
        let groups = groups::of(&profiles);
        Ok(Self {
            tools: own_tools(spec, &groups)?,
            index: index::write(&profiles, &groups),
        })
    }
}

/// What the spec asks for, or else search for a list that Bob would refuse.
pub fn discovery(spec: &Spec) -> Discovery {
    spec.discovery.unwrap_or_else(|| {
        if fitting(&spec.tools, limits::BOB_TOOL_LIST) == spec.tools.len() {
            Discovery::List
        } else {
            Discovery::Search
        }
    })
}

/// How many of the tools, from the first on, make a list of under `limit` bytes.
pub fn fitting<'a>(tools: impl IntoIterator<Item = &'a Tool>, limit: usize) -> usize {
    // The first tool has no comma before it.
    let mut size = EMPTY_LIST.len() - 1;
    let fits = |tool: &&Tool| {
        size += tool.definition().to_string().len() + 1;
        size < limit
    };
    tools.into_iter().take_while(fits).count()
}

/// The size of a `tools/list` result with these definitions, as compact JSON.
pub fn list_bytes(definitions: impl IntoIterator<Item = impl Borrow<Value>>) -> usize {
    let sizes = definitions
        .into_iter()
        .map(|tool| tool.borrow().to_string().len());
    let with_commas: usize = sizes.map(|size| size + 1).sum();
    EMPTY_LIST.len() + with_commas.saturating_sub(1)
}

fn own_tools(spec: &Spec, groups: &[Group]) -> Result<Vec<Tool>> {
    let document = Document::from_source(Source::new("tools.yaml", TOOLS))?;
    let mut tools = Spec::from_document(document)?.tools;
    let is_taken = |tool: &&Tool| tool.listed && OWN_NAMES.contains(&tool.name.as_str());
    if let Some(tool) = spec.tools.iter().find(is_taken) {
        let fault = Diagnostic::error(format!("search lists a `{}` of its own", tool.name))
            .at(spec.document.locate(&format!("{}/listed", tool.pointer)))
            .help("rename this tool, or remove `listed`");
        return Err(fault.into());
    }
    if let Some(description) = &mut tools[0].description {
        *description += &coverage(spec, groups);
    }
    Ok(tools)
}

/// Tells the model when to look here.
fn coverage(spec: &Spec, groups: &[Group]) -> String {
    let mut text = format!("\n\nThe server has {} tools", spec.tools.len());
    if let Some(about) = spec.title.as_deref().or(spec.description.as_deref()) {
        text += &format!(" ({})", card::shorten(about, 200));
    }
    let mut room = GROUP_NAMES;
    let names = groups.iter().map(|group| group.name.as_str());
    let names: Vec<&str> = names
        .take_while(|name| {
            room = room.saturating_sub(name.len() + 2);
            room > 0
        })
        .collect();
    text += &format!(". Groups: {}", names.join(", "));
    match groups.len() - names.len() {
        0 => text + ".",
        more => text + &format!(", and {more} more."),
    }
}

#[cfg(test)]
mod tests;
