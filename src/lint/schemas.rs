//! A tool's schemas, flattened once for every rule that reads them.

use serde_json::Value;

use super::finding::Place;
use crate::schema;
use crate::spec::Tool;

/// One schema, at any depth of a tool's input or output.
pub struct Subschema<'a> {
    pub value: &'a Value,
    pub root: &'a Value,
    pub pointer: String,
    pub is_input: bool,
}

impl<'a> Subschema<'a> {
    pub fn all(tool: &'a Tool) -> Vec<Self> {
        let mut all = Vec::new();
        for (root, is_input) in [
            (Some(&*tool.input_schema), true),
            (tool.output_schema.as_deref(), false),
        ] {
            let Some(root) = root else { continue };
            schema::walk(root, &mut |pointer, value| {
                all.push(Self {
                    value,
                    root,
                    pointer: pointer.to_owned(),
                    is_input,
                });
            });
        }
        all
    }

    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.value.get(keyword)
    }

    /// True when one of `keywords` leads here, at any depth.
    pub fn is_under(&self, keywords: &[&str]) -> bool {
        let mut keys = self.pointer.split('/');
        while let Some(key) = keys.next() {
            if keywords.contains(&key) {
                return true;
            } else if schema::NAMED.contains(&key) {
                keys.next();
            }
        }
        false
    }

    /// The place of something inside this schema, such as `/default`.
    pub fn place(&self, within: &str) -> Place {
        let pointer = format!("{}{within}", self.pointer);
        if self.is_input {
            Place::Input(pointer)
        } else {
            Place::Output(pointer)
        }
    }
}

/// A value as a message shows it: text bare, and anything else as JSON.
pub fn spelling(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
