//! Prints a Rust project, laid out as rustfmt would.

use serde_json::{Value, json};

use super::names::Scope;
use super::types::{Declaration, Field, Rest, Shape, Type};
use super::{File, Handler, Language, Model, Owner, comment, handler_path, templates};
use crate::diagnostic::Result;

const WIDTH: usize = 100;
const DERIVES: &str = "Clone, Debug, Deserialize, Serialize";

pub fn files(model: &mut Model<'_>) -> Result<Vec<File>> {
    let mut render =
        |name: &str, values: Value| model.templates.render(&format!("rust/{name}.hbs"), values);
    let table = model.handlers.iter().map(
        |handler| json!({ "literal": format!("{:?}", handler.tool.name), "stem": handler.stem }),
    );
    let table = json!({ "handlers": table.collect::<Value>() });
    let names: Vec<&str> = model
        .spec
        .env
        .iter()
        .map(|variable| variable.name.as_str())
        .collect();
    let variables = model
        .spec
        .env
        .iter()
        .zip(Scope::default().fields(&names))
        .map(|(variable, method)| {
            json!({
                "name": variable.name,
                "method": method,
                "doc": doc(variable.description.as_deref().unwrap_or_default(), "    ///"),
                "is_optional": variable.is_optional(),
            })
        });
    let mut files = vec![
        File::new(
            "Cargo.toml",
            render("Cargo.toml", json!({}))?,
            Owner::Package,
        ),
        File::new("src/main.rs", templates::text("rust/main.rs"), Owner::User),
        File::new(
            "tests/server.rs",
            render("server_test.rs", json!({}))?,
            Owner::UserAtStart,
        ),
        File::generated("mod.rs", templates::text("rust/mod.rs")),
        File::generated("runtime/mod.rs", &render("runtime.rs", json!({}))?),
        File::generated(
            "env.rs",
            &render(
                "env.rs",
                json!({ "variables": variables.collect::<Value>() }),
            )?,
        ),
        File::generated("tools.rs", &render("tools.rs", table.clone())?),
        File::generated("types/mod.rs", &render("types_mod.rs", table)?),
    ];
    for handler in &model.handlers {
        files.push(File::new(
            handler_path(&handler.stem, Language::Rust),
            render("handler.rs", handler.values())?,
            Owner::User,
        ));
        files.push(File::generated(
            &format!("types/{}.rs", handler.stem),
            &types_file(handler),
        ));
    }
    Ok(files)
}

fn types_file(handler: &Handler<'_>) -> String {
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

fn doc(text: &str, prefix: &str) -> String {
    comment::lines(text)
        .iter()
        .map(|line| format!("{prefix} {line}\n"))
        .collect()
}
