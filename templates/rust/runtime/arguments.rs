//! Prepares a call's arguments: repairs what clients commonly get wrong, checks, and fills in defaults.

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use crate::manifest::{Fixed, Rule, Tool};
use crate::settings::Settings;
use crate::template::{Arguments, Values};
use crate::{json, validation};

pub fn prepare(tool: &'static Tool, given: Arguments) -> Result<Arguments> {
    let mut arguments = Value::Object(repair(tool, given));
    if let Some(faults) = validation::faults(tool.input_schema(), &arguments)? {
        let usage = tool.usage.as_deref().unwrap_or_default();
        bail!("Invalid arguments for {}:\n{faults}{usage}", tool.name());
    }
    apply(&mut arguments, Some(0), &tool.rules, true);
    Ok(into_object(arguments))
}

/// Drops a `null` that stands for an absent argument, and parses JSON that came as text.
pub fn repair(tool: &Tool, given: Arguments) -> Arguments {
    let mut arguments = Value::Object(given);
    apply(&mut arguments, Some(0), &tool.rules, false);
    into_object(arguments)
}

/// Gives each fixed argument its value, in place of any other.
pub fn fix(tool: &Tool, mut arguments: Arguments, settings: &Settings) -> Result<Arguments> {
    for Fixed {
        name,
        value,
        parses,
    } in &tool.fixed
    {
        arguments.shift_remove(name);
        let values = Values {
            arguments: &arguments,
            settings,
        };
        let value = match values.text(value)? {
            None => continue,
            Some(text) if *parses => json::parse_values(&text).map_err(|_| {
                anyhow!("The value that the server's settings give {name} is not JSON.")
            })?,
            Some(text) => text.into(),
        };
        arguments.insert(name.clone(), value);
    }
    Ok(arguments)
}

pub fn into_object(value: Value) -> Arguments {
    match value {
        Value::Object(fields) => fields,
        _ => Arguments::new(),
    }
}

fn apply(value: &mut Value, index: Option<usize>, rules: &[Rule], fills_defaults: bool) {
    let Some(rule) = index.and_then(|index| rules.get(index)) else {
        return;
    };
    if rule.parses
        && let Some(parsed) = parsed(value)
    {
        *value = parsed;
    }
    match value {
        Value::Array(items) => {
            items
                .iter_mut()
                .for_each(|item| apply(item, rule.items, rules, fills_defaults));
        }
        Value::Object(fields) => {
            fields.retain(|key, field| {
                let inner = rule
                    .properties
                    .iter()
                    .find(|(name, _)| name == key)
                    .map(|(_, inner)| *inner);
                apply(field, inner.or(rule.values), rules, fills_defaults);
                !field.is_null() || inner.is_none_or(|inner| rules[inner].nullable)
            });
            for (name, inner) in rule.properties.iter().filter(|_| fills_defaults) {
                if let Some(default) = rules[*inner]
                    .default
                    .as_ref()
                    .filter(|_| !fields.contains_key(name))
                {
                    fields.insert(
                        name.clone(),
                        json::parse_values(default).unwrap_or_default(),
                    );
                }
            }
        }
        _ => {}
    }
}

/// The number, array or object that a text spells.
fn parsed(value: &Value) -> Option<Value> {
    let text = value.as_str()?;
    let may_be_json = text
        .trim_start()
        .starts_with(|c: char| c.is_ascii_digit() || "-[{".contains(c));
    may_be_json.then(|| json::parse_values(text).ok())?
}
