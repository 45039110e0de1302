//! Reads a resource whose URI fits a template, by calling the template's tool.

use percent_encoding::percent_decode_str;
use regex::Regex;
use rmcp::ErrorData;
use serde_json::{Value, json};

use crate::call::{Client, Running};
use crate::manifest::ResourceTemplate;
use crate::runtime::Runtime;
use crate::template::Arguments;

/// The resource's contents, or `None` if no template fits.
pub async fn read(
    runtime: &'static Runtime,
    uri: &str,
    client: &Client,
) -> Result<Option<Value>, ErrorData> {
    let mut templates = runtime.manifest.templates.iter();
    let Some((template, arguments)) =
        templates.find_map(|template| Some((template, matched(template, uri)?)))
    else {
        return Ok(None);
    };
    let call = Running::start(runtime, &template.tool, arguments, client.clone());
    let result = json!(call.finish().await);
    if result["isError"] == true {
        let message = result["content"][0]["text"].as_str().unwrap_or_default();
        return Err(ErrorData::internal_error(message.to_owned(), None));
    }
    let blocks = result["content"]
        .as_array()
        .into_iter()
        .flatten()
        .enumerate();
    // Only the first block is the resource itself; any other is a note about it.
    let declared = |index| {
        template.definition["mimeType"]
            .as_str()
            .filter(|_| index == 0)
    };
    Ok(Some(
        blocks
            .map(|(index, block)| contents(block, uri, declared(index)))
            .collect(),
    ))
}

fn matched(template: &ResourceTemplate, uri: &str) -> Option<Arguments> {
    let groups = Regex::new(&template.pattern).ok()?.captures(uri)?;
    let values = groups.iter().skip(1).zip(&template.arguments);
    let decoded = values.map(|(value, name)| {
        Some((
            name.clone(),
            percent_decode_str(value?.as_str())
                .decode_utf8()
                .ok()?
                .into(),
        ))
    });
    decoded.collect()
}

fn contents(block: &Value, uri: &str, declared: Option<&str>) -> Value {
    let holder = block.get("resource").unwrap_or(block);
    let media_type = declared
        .or(holder["mimeType"].as_str())
        .unwrap_or("text/plain");
    match holder.get("data").or(holder.get("blob")) {
        Some(blob) => json!({ "uri": uri, "mimeType": media_type, "blob": blob }),
        None => {
            json!({ "uri": uri, "mimeType": media_type, "text": holder["text"].as_str().unwrap_or_default() })
        }
    }
}
