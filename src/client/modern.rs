//! The protocol from revision 2026-07-28 on. With no handshake, each request names the client.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

pub const VERSION: &str = "2026-07-28";
pub const DISCOVER: &str = "server/discover";
pub const LOG_LEVEL: &str = "io.modelcontextprotocol/logLevel";
const SERVER_INFO: &str = "io.modelcontextprotocol/serverInfo";

/// The `_meta` of every request.
pub fn envelope(client_info: Value, capabilities: Value) -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": VERSION,
        "io.modelcontextprotocol/clientInfo": client_info,
        "io.modelcontextprotocol/clientCapabilities": capabilities,
    })
}

/// The reply to [`DISCOVER`] in the shape of a handshake's, if the server speaks our revision.
pub fn greeting(mut discovered: Value) -> Option<Value> {
    let versions = discovered.get("supportedVersions")?.as_array()?;
    versions.iter().find(|version| *version == VERSION)?;
    discovered["protocolVersion"] = VERSION.into();
    if let Some(info) = discovered["_meta"].get(SERVER_INFO).cloned() {
        discovered["serverInfo"] = info;
    }
    Some(discovered)
}

/// The HTTP headers that repeat a call's tool, and each argument whose schema asks for one.
pub fn call_headers(tool: &Value, arguments: &Value) -> Vec<(String, String)> {
    let name = tool["name"].as_str().unwrap_or_default();
    let mut headers = vec![name_header(name)];
    add_argument_headers(&tool["inputSchema"], arguments, &mut headers);
    headers
}

/// The HTTP header that repeats the name of a tool or prompt, or a resource's URI.
pub fn name_header(name: &str) -> (String, String) {
    ("mcp-name".to_owned(), header_value(name))
}

fn add_argument_headers(schema: &Value, value: &Value, headers: &mut Vec<(String, String)>) {
    let text = match value {
        Value::String(text) => header_value(text),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        Value::Object(fields) => {
            for (key, field) in fields {
                add_argument_headers(&schema["properties"][key], field, headers);
            }
            return;
        }
        Value::Null | Value::Array(_) => return,
    };
    if let Some(name) = schema["x-mcp-header"].as_str() {
        headers.push((format!("mcp-param-{name}"), text));
    }
}

/// Text that a header cannot carry as it is goes in base64.
fn header_value(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text == text.trim()
        && !text.starts_with("=?base64?")
        && text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain {
        text.to_owned()
    } else {
        format!("=?base64?{}?=", BASE64_STANDARD.encode(text))
    }
}
