//! A tool's schemas, flattened once for every rule that reads them.

use serde_json::Value;

use super::finding::Place;
pub use crate::spec::schema::{field, types};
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

    #[inline]
    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        field(self.value, keyword)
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

#[inline]
pub fn text<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    field(object, key)?.as_str()
}

/// The items of a field that is a list; nothing otherwise.
#[inline]
pub fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    field(object, key)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

/// True when `value` has one of the schema's types, or the schema names none that exists.
pub fn fits_type(schema: &Value, value: &Value) -> bool {
    let fits = |name: &str| match name {
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        "null" => value.is_null(),
        _ => true,
    };
    types(schema).next().is_none() || types(schema).any(fits)
}

/// Equality as JSON Schema has it, where 1 and 1.0 are the same.
pub fn are_equal(a: &Value, b: &Value) -> bool {
    a == b || a.is_number() && a.as_f64() == b.as_f64()
}

/// A value as a message shows it: text bare, and anything else as JSON.
pub fn spelling(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
