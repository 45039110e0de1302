//! The four tools that find, describe and call the others.

mod names;
mod ranking;
mod results;
mod words;

use std::sync::OnceLock;

use anyhow::{Context as _, Result, bail, ensure};
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;

use crate::json;
use crate::manifest::Tool;
use crate::runtime::{Catalog, Route};
use crate::template::Arguments;
use names::Disabled;
use ranking::Index;
use results::Query;

/// Nothing is parsed before it is used, so a server starts as fast with any number of tools.
pub struct Search {
    index_text: &'static str,
    /// One tool to a line, in the index's order.
    catalog_text: &'static str,
    index: OnceLock<Index>,
    tools: OnceLock<Vec<Line>>,
}

/// A tool's JSON, and the tool once it has been needed.
type Line = (&'static str, OnceLock<Option<Tool>>);

/// The arguments of each of the four. The schema validator would take longer than a search.
fn own_arguments(name: &str) -> Option<&'static [&'static str]> {
    match name {
        "search_tools" => Some(&["query", "limit", "group", "offset"]),
        "describe_tool" => Some(&["name"]),
        "call_read_tool" | "call_write_tool" => Some(&["name", "arguments"]),
        _ => None,
    }
}

impl Catalog for Search {
    fn all(&self) -> Vec<&Tool> {
        let positions = 0..self.index().names.len();
        positions
            .filter_map(|position| self.tool(position))
            .collect()
    }

    fn target(&self, name: &str, arguments: &Arguments) -> Option<&Tool> {
        let name = match own_arguments(name) {
            None => name,
            Some([.., "arguments"]) => arguments.get("name")?.as_str()?,
            Some(_) => return None,
        };
        self.tool(self.index().position(name)?)
    }

    fn route(&'static self, name: &str, arguments: Arguments, disabled: &[&str]) -> Option<Route> {
        // A pattern does not count, so that `*` with exceptions can still allow a write.
        let mut rules = disabled.iter().flat_map(|list| list.split(','));
        let may_write = !rules.any(|rule| rule.trim() == "call_write_tool");
        Some(
            match self.choose(name, arguments, &Disabled::new(disabled))? {
                Route::Run(tool, _)
                    if !may_write && tool.definition["annotations"]["readOnlyHint"] != true =>
                {
                    Route::Done(CallToolResult::error(vec![ContentBlock::text(
                        "Writing is switched off.",
                    )]))
                }
                route => route,
            },
        )
    }
}

impl Search {
    pub const fn new(index_text: &'static str, catalog_text: &'static str) -> Self {
        Self {
            index_text,
            catalog_text,
            index: OnceLock::new(),
            tools: OnceLock::new(),
        }
    }

    fn choose(
        &'static self,
        name: &str,
        arguments: Arguments,
        disabled: &Disabled,
    ) -> Option<Route> {
        let Some(known) = own_arguments(name) else {
            let tool = self
                .target(name, &arguments)
                .filter(|_| !disabled.has(name))?;
            return Some(Route::Run(tool, arguments));
        };
        let route = check_keys(name, known, &arguments)
            .and_then(|()| self.answer(name, &arguments, disabled));
        Some(route.unwrap_or_else(|error| {
            Route::Done(CallToolResult::error(vec![ContentBlock::text(
                error.to_string(),
            )]))
        }))
    }

    fn answer(
        &'static self,
        own: &str,
        arguments: &Arguments,
        disabled: &Disabled,
    ) -> Result<Route> {
        let index = self.index();
        if own == "search_tools" {
            let query = Query {
                query: text(arguments, "query")?.unwrap_or_default(),
                group: text(arguments, "group")?.unwrap_or_default(),
                limit: count(arguments, "limit", 1)?,
                offset: count(arguments, "offset", 0)?.unwrap_or_default(),
            };
            return Ok(reply(&results::search(index, &query, disabled)));
        }
        let name = text(arguments, "name")?.context("`name` is required.")?;
        let position = index.position(name).filter(|_| !disabled.has(name));
        let Some(tool) = position.and_then(|position| self.tool(position)) else {
            let others = index.names.iter().map(String::as_str);
            let advice = match &names::nearest(name, others.filter(|other| !disabled.has(other)))[..]
            {
                [] => "Find one with search_tools.".to_owned(),
                near => format!("The nearest are: {}.", near.join(", ")),
            };
            bail!("No tool of that name is available. {advice}");
        };
        if own == "describe_tool" {
            return Ok(reply(&tool.definition));
        }
        ensure!(
            own == "call_write_tool" || tool.definition["annotations"]["readOnlyHint"] == true,
            "{name} is not marked read-only. Use call_write_tool."
        );
        match parsed(arguments, "arguments") {
            Value::Object(own) => Ok(Route::Run(tool, own)),
            Value::Null => Ok(Route::Run(tool, Arguments::new())),
            _ => bail!("`arguments` must be an object."),
        }
    }

    fn index(&self) -> &Index {
        self.index
            .get_or_init(|| Index::new(content(self.index_text)))
    }

    fn tool(&self, position: usize) -> Option<&Tool> {
        let unparsed = || {
            content(self.catalog_text)
                .lines()
                .map(|line| (line, OnceLock::new()))
                .collect()
        };
        let (line, tool) = self.tools.get_or_init(unparsed).get(position)?;
        tool.get_or_init(|| serde_json::from_str(line).ok())
            .as_ref()
    }
}

/// A generated file opens with a notice and a blank line.
fn content(file: &str) -> &str {
    file.splitn(3, '\n').last().unwrap_or_default()
}

fn reply(value: &Value) -> Route {
    Route::Done(CallToolResult::success(vec![ContentBlock::text(
        json::stringify(value),
    )]))
}

fn check_keys(name: &str, known: &[&str], arguments: &Arguments) -> Result<()> {
    let advice = match known {
        [.., "arguments"] => " Put the tool's own arguments inside `arguments`.",
        _ => "",
    };
    ensure!(
        arguments.keys().all(|key| known.contains(&key.as_str())),
        "{name} takes only: {}.{advice}",
        known.join(", ")
    );
    Ok(())
}

fn text<'a>(arguments: &'a Arguments, key: &str) -> Result<Option<&'a str>> {
    match arguments.get(key) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(text)) => Ok(Some(text)),
        Some(_) => bail!("`{key}` must be a string."),
    }
}

fn count(arguments: &Arguments, key: &str, least: u8) -> Result<Option<usize>> {
    const LARGEST_EXACT: f64 = 9_007_199_254_740_991.0;
    let value = parsed(arguments, key);
    let fits =
        |number: &f64| number.fract() == 0.0 && (f64::from(least)..=LARGEST_EXACT).contains(number);
    let number = value.as_f64().filter(fits);
    ensure!(
        number.is_some() || value.is_null(),
        "`{key}` must be a whole number from {least}."
    );
    Ok(number.map(|number| number as usize))
}

/// Some clients send a number or an object as JSON text, and `null` for an absent one.
fn parsed(arguments: &Arguments, key: &str) -> Value {
    let value = arguments.get(key).unwrap_or(&Value::Null);
    let from_text = value
        .as_str()
        .and_then(|text| json::parse_values(text).ok());
    from_text.unwrap_or_else(|| value.clone())
}
