//! The schemas that calls are checked against.
//!
//! The published ones stay as written. Where two validators would read one differently, or its
//! defaults cannot be used, both runtimes validate against a copy in plain draft 2020-12.

use std::borrow::Cow;

use serde_json::Value;

use crate::schema;
use crate::spec::Tool;

pub struct Checks<'a> {
    pub input: Cow<'a, Value>,
    pub output: Option<Cow<'a, Value>>,
}

impl<'a> Checks<'a> {
    pub fn of(tool: &'a Tool) -> Self {
        let mut input = schema::for_validation(&tool.input_schema);
        // A required argument that has a default may be left out: the default is sent.
        let required = schema::list(&input, "required");
        let has_no_default = |name: &&Value| {
            input["properties"][name.as_str().unwrap_or_default()]["default"].is_null()
        };
        let needed: Vec<Value> = required.iter().filter(has_no_default).cloned().collect();
        if needed.len() < required.len() {
            input.to_mut()["required"] = needed.into();
        }
        Self {
            input,
            output: tool.output_schema.as_deref().map(schema::for_validation),
        }
    }
}
