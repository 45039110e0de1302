//! What `search_tools` answers.

use serde_json::{Value, json};

use super::names::Disabled;
use super::ranking::Index;

const MATCHES: usize = 5;
const BROWSED: usize = 50;
const MOST_RESULTS: usize = 100;

#[derive(Default)]
pub struct Query<'a> {
    pub query: &'a str,
    pub group: &'a str,
    pub limit: Option<usize>,
    pub offset: usize,
}

pub fn search(index: &Index, query: &Query, disabled: &Disabled) -> Value {
    let is_on = |tool: &usize| !disabled.has(&index.names[*tool]);
    let browses = query.query.trim().is_empty();
    let mut found = ranked(index, query.query);
    if !query.group.is_empty() {
        let wanted = query.group.trim().to_lowercase();
        let mut groups = index.groups().into_iter();
        let (_, members) = groups
            .find(|(name, _)| name.to_lowercase() == wanted)
            .unwrap_or_default();
        found.retain(|tool| members.contains(tool));
        if browses {
            found = members;
        }
    }
    found.retain(is_on);
    let Some(&best) = found.first() else {
        let groups = index.groups().into_iter().filter_map(|(name, tools)| {
            let count = tools.into_iter().filter(is_on).count();
            (count > 0).then(|| json!({ "name": name, "count": count }))
        });
        let note = "No tool matches. Try other words, or pass one of these groups as `group`.";
        return json!({ "tools": [], "note": note, "groups": groups.collect::<Value>() });
    };

    // The tool that finds the best match's ID is often the first step.
    if !browses
        && query.group.is_empty()
        && let Some(finders) = card(index, best, disabled)["idsFrom"].as_array()
        && let Some(first) = finders
            .last()
            .and_then(|finder| index.position(finder["tool"].as_str()?))
        && !found.iter().take(MATCHES).any(|tool| *tool == first)
    {
        found.retain(|tool| *tool != first);
        found.insert(found.len().min(MATCHES - 1), first);
    }

    let limit = query
        .limit
        .unwrap_or(if browses { BROWSED } else { MATCHES });
    let end = query.offset + limit.min(MOST_RESULTS);
    let cards = found.iter().take(end).skip(query.offset).map(|&tool| {
        let card = card(index, tool, disabled);
        if browses {
            return json!({ "name": card["name"], "summary": card["summary"], "writes": card["writes"] });
        }
        card
    });
    let mut result = json!({});
    result["tools"] = cards.collect();
    if end < found.len() {
        result["nextOffset"] = end.into();
    }
    result
}

/// A tool's exact name finds that tool first.
fn ranked(index: &Index, query: &str) -> Vec<usize> {
    let mut found = index.rank(query);
    if let Some(named) = index.position(query.trim()) {
        found.retain(|tool| *tool != named);
        found.insert(0, named);
    }
    found
}

fn card(index: &Index, tool: usize, disabled: &Disabled) -> Value {
    let mut card = index.card(tool);
    if let Some(fields) = card.as_object_mut()
        && let Some(Value::Array(mut finders)) = fields.shift_remove("idsFrom")
    {
        finders.retain(|finder| !disabled.has(finder["tool"].as_str().unwrap_or_default()));
        if !finders.is_empty() {
            fields.insert("idsFrom".into(), finders.into());
        }
    }
    card
}
