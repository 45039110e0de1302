//! Turns a result into text. Text content is unchanged, and any other item becomes one line.

use serde_json::Value;

use super::Exact;

impl Exact {
    /// The parts of a tool's result, of a resource, or of a prompt.
    pub fn texts(&self) -> Vec<String> {
        let items = |key: &str| self.value[key].as_array().into_iter().flatten();
        let messages = items("messages").map(|message| {
            let role = message["role"].as_str().unwrap_or_default();
            format!("{role}: {}", describe(&message["content"]))
        });
        let contents = items("content").chain(items("contents")).map(describe);
        let mut parts: Vec<String> = contents.chain(messages).collect();
        if parts.is_empty() {
            parts.extend(self.field("structuredContent").map(|it| it.pretty()));
        }
        parts
    }
}

fn describe(item: &Value) -> String {
    let inner = item.get("resource").unwrap_or(item);
    if let Some(text) = inner["text"].as_str() {
        return text.replace("\r\n", "\n");
    }
    let facts = [&item["type"], &inner["mimeType"], &inner["uri"]];
    let facts: Vec<_> = facts.into_iter().filter_map(Value::as_str).collect();
    format!("[{}; `--format json` shows it]", facts.join(" "))
}
