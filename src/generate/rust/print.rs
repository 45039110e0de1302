//! Prints types as Rust, laid out as rustfmt would.

use crate::generate::types::{Declaration, Field, Rest, Shape, Type};
use crate::generate::{Handler, comment};

const WIDTH: usize = 100;
const DERIVES: &str = "Clone, Debug, Deserialize, Serialize";

pub fn types_file(handler: &Handler<'_>) -> String {
    let mut imports = Imports::default();
    let declarations: Vec<String> = handler
        .declarations
        .iter()
        .map(|item| declaration(item, &mut imports))
        .collect();
    let line_if = |is_wanted: bool, line: &str| {
        if is_wanted {
            format!("{line}\n")
        } else {
            String::new()
        }
    };
    let head = [
        doc(
            handler.tool.description.as_deref().unwrap_or_default(),
            "//!",
        ),
        line_if(imports.map, "use std::collections::BTreeMap;"),
        line_if(imports.serde, "use serde::{Deserialize, Serialize};")
            + &line_if(imports.value, "use serde_json::Value;"),
        line_if(
            handler.tool.output_schema.is_none(),
            "pub type Output = crate::generated::Reply;",
        ),
    ];
    head.into_iter()
        .chain(declarations)
        .filter(|block| !block.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

#[derive(Default)]
struct Imports {
    map: bool,
    serde: bool,
    value: bool,
}

fn declaration(
    Declaration {
        name,
        doc: text,
        shape,
    }: &Declaration,
    imports: &mut Imports,
) -> String {
    imports.serde |= !matches!(shape, Shape::Alias(_));
    let body = match shape {
        Shape::Struct { fields, rest } => {
            let mut lines: String = fields.iter().map(|item| field(item, imports)).collect();
            if let Rest::Kept(identifier) = rest {
                let kind = type_text(&Type::Map(Box::new(Type::Any)), imports);
                lines += &format!("    #[serde(flatten)]\n    pub {identifier}: {kind},\n");
            }
            let refuses = if *rest == Rest::Refused {
                "#[serde(deny_unknown_fields)]\n"
            } else {
                ""
            };
            let opening = if lines.is_empty() { "" } else { "\n" };
            format!("#[derive({DERIVES})]\n{refuses}pub struct {name} {{{opening}{lines}}}")
        }
        Shape::Enum(variants) => {
            let lines: String = variants
                .iter()
                .map(|(variant, text)| member(format!("{}    {variant},\n", rename(variant, text))))
                .collect();
            format!("#[derive(Copy, {DERIVES}, PartialEq, Eq)]\npub enum {name} {{\n{lines}}}")
        }
        Shape::Union(variants) => {
            let lines: String = variants
                .iter()
                .map(|(variant, kind)| {
                    member(format!("    {variant}({}),\n", type_text(kind, imports)))
                })
                .collect();
            format!("#[derive({DERIVES})]\n#[serde(untagged)]\npub enum {name} {{\n{lines}}}")
        }
        Shape::Alias(kind) => format!("pub type {name} = {};", type_text(kind, imports)),
    };
    format!("{}{body}\n", doc(text, "///"))
}

fn field(field: &Field, imports: &mut Imports) -> String {
    let mut kind = type_text(&field.kind, imports);
    let mut attributes = rename(&field.identifier, &field.key);
    if field.is_optional {
        attributes += "    #[serde(skip_serializing_if = \"Option::is_none\")]\n";
        if !matches!(field.kind, Type::Nullable(_)) {
            kind = format!("Option<{kind}>");
        }
    }
    doc(&field.doc, "    ///")
        + &member(format!(
            "{attributes}    pub {}: {kind},\n",
            field.identifier
        ))
}

fn rename(identifier: &str, wire_name: &str) -> String {
    if identifier == wire_name {
        String::new()
    } else {
        format!("    #[serde(rename = {wire_name:?})]\n")
    }
}

/// A field or variant. rustfmt is kept from wrapping the rare one that is too long.
fn member(lines: String) -> String {
    if lines.lines().any(|line| line.len() >= WIDTH) {
        format!("    #[rustfmt::skip]\n{lines}")
    } else {
        lines
    }
}

fn type_text(kind: &Type, imports: &mut Imports) -> String {
    imports.map |= matches!(kind, Type::Map(_));
    imports.value |= *kind == Type::Any;
    match kind {
        Type::Any => "Value".to_owned(),
        Type::Boolean => "bool".to_owned(),
        Type::Integer => "i64".to_owned(),
        Type::Number => "f64".to_owned(),
        Type::String => "String".to_owned(),
        Type::Array(item) => format!("Vec<{}>", type_text(item, imports)),
        Type::Map(value) => format!("BTreeMap<String, {}>", type_text(value, imports)),
        Type::Nullable(inner) => format!("Option<{}>", type_text(inner, imports)),
        Type::Named(name) => name.clone(),
        Type::Recursive(name) => format!("Box<{name}>"),
    }
}

pub fn doc(text: &str, prefix: &str) -> String {
    comment::lines(text)
        .iter()
        .map(|line| format!("{prefix} {line}\n"))
        .collect()
}
