//! Estimates what a tool costs in a model's context. Loading a tokenizer would outlast a lint run.

use serde_json::Value;

use crate::spec::Tool;

const BYTES_PER_TOKEN: usize = 4;
/// The keys and punctuation around a tool's three fields.
const FRAME_BYTES: usize = 44;

/// From the size, as compact JSON, of what clients show a model: name, description and input schema.
pub fn tokens(tool: &Tool) -> usize {
    let description = tool.description.as_deref().unwrap_or_default();
    estimate(&tool.name, description, &[&tool.input_schema])
}

/// The same for a tool that is still being written, whose input schema may be in pieces.
pub fn estimate(name: &str, description: &str, schemas: &[&Value]) -> usize {
    let schemas: usize = schemas.iter().map(|schema| size(schema)).sum();
    (FRAME_BYTES + name.len() + description.len() + schemas).div_ceil(BYTES_PER_TOKEN)
}

fn size(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 2,
        Value::Array(items) => 1 + items.iter().map(|item| size(item) + 1).sum::<usize>(),
        Value::Object(entries) => {
            1 + entries
                .iter()
                .map(|(key, inner)| key.len() + size(inner) + 4)
                .sum::<usize>()
        }
        _ => 4,
    }
}
