//! What a search shows of a tool: enough to choose it, and to call it if it is simple.

use serde_json::{Map, Value, json};

use super::profile::{description, is_read_only, split_sentence};
use crate::schema;
use crate::spec::Tool;

/// In bytes, so that five results stay under 4,000 even as an escaped JSON string.
const LONGEST_CARD: usize = 660;
const LONGEST_SCHEMA: usize = 1500;

/// Each step down leaves more to `describe_tool`.
struct Detail {
    summary: usize,
    argument_text: usize,
    optional: usize,
    required: usize,
}

const DETAILS: [Detail; 5] = [
    Detail::new(220, 100, 16, 16),
    Detail::new(160, 50, 10, 16),
    Detail::new(120, 0, 6, 16),
    Detail::new(80, 0, 0, 8),
    Detail::new(40, 0, 0, 0),
];

impl Detail {
    const fn new(summary: usize, argument_text: usize, optional: usize, required: usize) -> Self {
        Self {
            summary,
            argument_text,
            optional,
            required,
        }
    }
}

/// `finders` pairs an argument with the tool that finds its values.
pub fn write(tool: &Tool, finders: &[(&str, &str)]) -> String {
    let mut text = String::new();
    for detail in &DETAILS {
        text = card(tool, finders, detail).to_string();
        if text.len() <= LONGEST_CARD {
            break;
        }
    }
    text
}

fn card(tool: &Tool, finders: &[(&str, &str)], detail: &Detail) -> Value {
    let root = &*tool.input_schema;
    let parts = schema::object_parts(root, root);
    let arguments = parts.iter().flat_map(|part| schema::properties(part));
    let (required, optional): (Vec<_>, Vec<_>) =
        arguments.partition(|(name, _)| parts.iter().any(|part| schema::is_required(part, name)));
    let shown = required.iter().take(detail.required);
    let shown: Map<_, _> = shown
        .map(|(name, argument)| (name.to_string(), outline(root, argument, detail).into()))
        .collect();
    let mut card = json!({
        "name": tool.name,
        "summary": summary(tool, detail.summary),
        "writes": !is_read_only(tool),
        "required": shown,
    });
    let names: Vec<&str> = optional
        .iter()
        .take(detail.optional)
        .map(|(name, _)| *name)
        .collect();
    if !names.is_empty() {
        card["optional"] = json!(names);
    }
    if required.len() > detail.required || optional.len() > detail.optional {
        card["moreArguments"] = true.into();
    }
    let finders = finders
        .iter()
        .filter(|(argument, _)| shown.contains_key(*argument));
    let finders: Vec<Value> = finders
        .map(|(argument, tool)| json!({ "argument": argument, "tool": tool }))
        .collect();
    if !finders.is_empty() {
        card["idsFrom"] = finders.into();
    }
    card
}

/// Ends a validation error, as the model may never have seen the tool's schema.
pub fn usage(tool: &Tool) -> String {
    let schema = tool.input_schema.to_string();
    if schema.len() <= LONGEST_SCHEMA {
        return format!("\nThe arguments' schema: {schema}");
    }
    let root = &*tool.input_schema;
    let lines = schema::properties(root)
        .take(DETAILS[0].optional * 2)
        .map(|(name, argument)| {
            let need = if schema::is_required(root, name) {
                "required"
            } else {
                "optional"
            };
            format!(
                "- {name} ({need}) {}\n",
                outline(root, argument, &DETAILS[2])
            )
        });
    format!(
        "\nThe arguments:\n{}describe_tool has their whole schema.",
        lines.collect::<String>()
    )
}

/// The first sentence, and the second if the first is no more than a heading.
fn summary(tool: &Tool, bytes: usize) -> String {
    let text = match description(tool) {
        "" => tool.title.as_deref().unwrap_or_default(),
        text => text,
    };
    let (first, rest) = split_sentence(text);
    let second = split_sentence(rest.trim_start_matches(['.', '。', ' ', '\n'])).1;
    let with_second = &text[..text.len() - second.len()];
    let is_short = first.len() < 40 && with_second.len() <= bytes;
    shorten(if is_short { with_second } else { first }, bytes)
}

/// As in `"open" | "closed": Which issues to list`.
fn outline(root: &Value, argument: &Value, detail: &Detail) -> String {
    let inner = schema::unwrap(root, argument);
    let values = schema::allowed_values(inner).map(|values| {
        values
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(" | ")
    });
    let mut text = values
        .filter(|values| values.len() <= 80)
        .unwrap_or_else(|| type_name(root, inner));
    if let Some(format) = schema::text(inner, "format").filter(|_| schema::is_text(inner)) {
        text += &format!(" ({format})");
    }
    let about = [argument, inner]
        .into_iter()
        .find_map(|part| schema::text(part, "description"));
    if let Some(about) = about.filter(|_| detail.argument_text > 0) {
        text += &format!(": {}", shorten(about, detail.argument_text));
    }
    text
}

fn type_name(root: &Value, argument: &Value) -> String {
    let name = |schema| {
        schema::accepted_types(root, schema).map_or("any".into(), |mut types| {
            types.dedup();
            types.join(" | ")
        })
    };
    match argument.get("items") {
        Some(items) => format!("array of {}", name(items)),
        None => name(argument),
    }
}

/// On one line, and cut between words where it can be.
pub fn shorten(text: &str, bytes: usize) -> String {
    let line = crate::text::one_line(text);
    if line.len() <= bytes {
        return line;
    }
    let start = &line[..line.floor_char_boundary(bytes)];
    let end = start.rfind(' ').filter(|space| *space > bytes / 2);
    format!("{}...", &start[..end.unwrap_or(start.len())])
}
