//! `fixed`: parameters that leave a tool's schema and get their value from the spec.

use serde_json::Value;

use super::inputs::instance;
use super::reader::Reader;
use crate::diagnostic::Diagnostic;
use crate::document::{Node, child_pointer};
use crate::schema;
use crate::spec::{EnvVar, Fixed, Schema, Template, Tool};

/// Applies the `fixed` of the `server` and of each tool. `tools` are those of the `list`.
pub fn apply(
    reader: &mut Reader,
    server: Node<'_>,
    list: Option<Node<'_>>,
    tools: &mut [Tool],
    env: &[EnvVar],
) {
    let shared: Vec<_> = reader.entries_at(server, "fixed").collect();
    let nodes: Vec<_> = list.into_iter().flat_map(Node::items).collect();
    // A tool that could not be read may be the one with the parameter.
    if nodes.len() != tools.len() {
        return;
    }
    for (name, value) in &shared {
        check_name(reader, "no tool has a parameter", name, *value, tools);
    }
    for (tool, node) in tools.iter_mut().zip(nodes) {
        let own: Vec<_> = reader.entries_at(node, "fixed").collect();
        for (name, value) in &own {
            check_name(
                reader,
                "the tool has no parameter",
                name,
                *value,
                std::slice::from_ref(tool),
            );
        }
        let inherited = shared
            .iter()
            .filter(|(name, _)| own.iter().all(|(own, _)| own != name));
        // On a tool, `null` gives the parameter back to the model.
        let values = inherited.chain(own.iter().filter(|(_, value)| !value.value().is_null()));
        let fixed: Vec<_> = values
            .filter_map(|(name, value)| read(reader, tool, name, *value))
            .collect();
        if !fixed.is_empty() {
            let is_optional = |name| env.iter().any(|it| it.name == name && it.is_optional());
            let mut whole = Value::clone(&tool.input_schema);
            for fixed in fixed
                .iter()
                .filter(|it| it.value.env_names().any(is_optional))
            {
                make_optional(&mut whole, &fixed.name);
            }
            let mut published = whole.clone();
            for Fixed { name, .. } in &fixed {
                make_optional(&mut published, name);
                (published["properties"].as_object_mut()).and_then(|all| all.shift_remove(name));
            }
            (tool.input_schema, tool.unfixed_schema) = (Schema::Made(published), Some(whole));
            tool.fixed = fixed;
        }
    }
}

fn check_name(reader: &mut Reader, fault: &str, name: &str, value: Node<'_>, tools: &[Tool]) {
    let parameters = tools
        .iter()
        .flat_map(|tool| schema::properties(&tool.input_schema));
    let known: indexmap::IndexSet<&str> = parameters.map(|(name, _)| name).collect();
    if !known.contains(name) {
        let fault = Diagnostic::error(format!("{fault} `{name}`")).at(value.key_location());
        reader.report(
            fault
                .help("remove it, or correct the name")
                .suggest(name, known),
        );
    }
}

fn read(reader: &mut Reader, tool: &Tool, name: &str, node: Node<'_>) -> Option<Fixed> {
    let root = &*tool.input_schema;
    let property = root["properties"].get(name)?;
    let types = schema::accepted_types(root, property);
    // A 64-bit ID may be given as digits, but it is sent as a number.
    let is_id = matches!(schema::text(property, "format"), Some("int64" | "uint64"));
    let is_json = types
        .is_some_and(|types| !types.contains(&"string") || is_id && types.contains(&"integer"));
    let mut constant = instance(reader, node, schema::unwrap(root, property));
    if let Value::String(text) = &constant {
        reader.refuse_bare_variables(node);
        let value = reader.template_in(node, text, &[]);
        match value.as_text() {
            None => {
                return Some(Fixed {
                    name: name.to_owned(),
                    value,
                    is_json,
                });
            }
            Some(text) => {
                constant = (text.parse().ok().filter(|_| is_json)).unwrap_or_else(|| text.into())
            }
        }
    } else if constant.is_null() || constant.to_string().contains("${") {
        let help =
            "write a constant, or one text that holds the variables, as in `'[\"${A}\", \"b\"]'`";
        reader.error(node, "this cannot be a fixed value", help);
    }
    if let Some(why) = refusal(root, name, &constant) {
        let message = format!(
            "`{name}` of `{}` cannot have this value, which its `{why}` refuses",
            tool.name
        );
        reader.error(
            node,
            message,
            "correct the value, or fix it only on the tools that it suits",
        );
    }
    let mut value = Template::default();
    value.push_text(
        &constant
            .as_str()
            .map_or_else(|| constant.to_string(), str::to_owned),
    );
    Some(Fixed {
        name: name.to_owned(),
        value,
        is_json: !constant.is_string(),
    })
}

/// The keyword of the parameter's schema that refuses `value`.
fn refusal(root: &Value, name: &str, value: &Value) -> Option<String> {
    let mut root = schema::normalize(root).into_owned();
    root["properties"][name]
        .as_object_mut()?
        .insert("default".into(), value.clone());
    let pointer = child_pointer("/properties", name);
    let mut refused = schema::refused_defaults(&root).into_iter();
    refused.find(|(at, _)| *at == pointer).map(|(_, why)| why)
}

fn make_optional(schema: &mut Value, name: &str) {
    (schema["properties"][name].as_object_mut()).and_then(|own| own.shift_remove("default"));
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|own| own != name);
        if required.is_empty() {
            schema
                .as_object_mut()
                .and_then(|all| all.shift_remove("required"));
        }
    }
}
