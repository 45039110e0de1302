//! A tool's schemas, flattened once for every rule that reads them.

use serde_json::Value;

use super::finding::Place;
use crate::spec::{Tool, schema};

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
            (Some(&tool.input_schema), true),
            (tool.output_schema.as_ref(), false),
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
        field(self.value, keyword)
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

/// An object's field. Most schemas are so small that comparing keys beats hashing one.
pub fn field<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    match object.as_object()? {
        small if small.len() <= 12 => small
            .iter()
            .find(|(name, _)| *name == key)
            .map(|(_, value)| value),
        large => large.get(key),
    }
}

pub fn text<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    field(object, key)?.as_str()
}

/// The items of a field that is a list; nothing otherwise.
pub fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    field(object, key)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}
