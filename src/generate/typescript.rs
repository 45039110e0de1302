//! Prints a TypeScript project, laid out as Prettier would.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::types::{Declaration, Field, Rest, Shape, Type};
use super::{File, Language, Model, Owner, comment, handler_path, templates};
use crate::diagnostic::{Result, printable};

const WIDTH: usize = 80;

pub fn files(model: &mut Model<'_>) -> Result<Vec<File>> {
    let mut render = |name: &str, values: Value| {
        model
            .templates
            .render(&format!("typescript/{name}.hbs"), values)
    };
    let copied = |name: &str| templates::text(&format!("typescript/{name}"));
    let table = model
        .handlers
        .iter()
        .map(|handler| json!({ "literal": string(&handler.tool.name), "stem": handler.stem }));
    let variables = model.spec.env.iter().map(|variable| {
        json!({
            "name": variable.name,
            "doc": doc(variable.description.as_deref().unwrap_or_default(), "  "),
            "is_optional": variable.is_optional(),
        })
    });
    let mut files = vec![
        File::new(
            "package.json",
            render("package.json", json!({}))?,
            Owner::Package,
        ),
        File::new("tsconfig.json", copied("tsconfig.json"), Owner::User),
        File::new(
            ".prettierignore",
            copied("prettierignore"),
            Owner::UserAtStart,
        ),
        File::new(
            "test/server.test.mjs",
            copied("server.test.mjs"),
            Owner::UserAtStart,
        ),
        File::generated("build.mjs", copied("build.mjs")),
        File::generated(
            "env.ts",
            &render(
                "env.ts",
                json!({ "variables": variables.collect::<Value>() }),
            )?,
        ),
        File::generated(
            "tools.ts",
            &render("tools.ts", json!({ "handlers": table.collect::<Value>() }))?,
        ),
    ];
    for handler in &model.handlers {
        let mut values = handler.values();
        files.push(File::new(
            handler_path(&handler.stem, Language::Typescript),
            render("handler.ts", values.clone())?,
            Owner::User,
        ));
        values["doc"] = doc(handler.tool.description.as_deref().unwrap_or_default(), "").into();
        values["declarations"] = handler.declarations.iter().map(declaration).collect();
        files.push(File::generated(
            &format!("types/{}.ts", handler.stem),
            &render("types.ts", values)?,
        ));
    }
    Ok(files)
}

fn declaration(
    Declaration {
        name,
        doc: text,
        shape,
    }: &Declaration,
) -> String {
    let body = match shape {
        Shape::Struct { fields, rest } if fields.is_empty() && !matches!(rest, Rest::Kept(_)) => {
            format!("export type {name} = Record<string, never>;")
        }
        Shape::Struct { fields, rest } => {
            let fields: String = fields.iter().map(field).collect();
            let rest = if matches!(rest, Rest::Kept(_)) {
                "  [key: string]: unknown;\n"
            } else {
                ""
            };
            format!("export interface {name} {{\n{fields}{rest}}}")
        }
        Shape::Enum(variants) => alias(
            name,
            variants.iter().map(|(_, text)| string(text)).collect(),
        ),
        Shape::Union(variants) => {
            let mut options: Vec<String> = Vec::new();
            for option in variants.iter().map(|(_, kind)| type_text(kind, true)) {
                if !options.contains(&option) {
                    options.push(option);
                }
            }
            alias(name, options)
        }
        Shape::Alias(kind) => alias(name, vec![type_text(kind, false)]),
    };
    doc(text, "") + &body
}

fn alias(name: &str, options: Vec<String>) -> String {
    let joined = options.join(" | ");
    let line = format!("export type {name} = {joined};");
    match options.len() {
        _ if line.width() <= WIDTH => line,
        1 => format!("// prettier-ignore\n{line}"),
        _ if joined.width() + "  ;".len() <= WIDTH => format!("export type {name} =\n  {joined};"),
        _ => format!("export type {name} =\n  | {};", options.join("\n  | ")),
    }
}

fn field(field: &Field) -> String {
    let mut chars = field.key.chars();
    let is_identifier = chars
        .next()
        .is_some_and(|c| unicode_ident::is_xid_start(c) || "_$".contains(c))
        && chars.all(|c| unicode_ident::is_xid_continue(c) || c == '$');
    let key = if is_identifier {
        field.key.clone()
    } else {
        string(&field.key)
    };
    let kind = type_text(&field.kind, false);
    let line = format!(
        "  {key}{}: {kind};",
        if field.is_optional { "?" } else { "" }
    );
    let guard = if line.width() > WIDTH && kind.contains(' ') {
        "  // prettier-ignore\n"
    } else {
        ""
    };
    format!("{}{guard}{line}\n", doc(&field.doc, "  "))
}

/// Inside an alias, only an object literal may name the alias itself.
fn type_text(kind: &Type, is_in_alias: bool) -> String {
    let inner_text = |inner: &Type| type_text(inner, is_in_alias);
    match kind {
        Type::Any => "unknown".to_owned(),
        Type::Boolean => "boolean".to_owned(),
        Type::Integer | Type::Number => "number".to_owned(),
        Type::String => "string".to_owned(),
        Type::Array(item) if matches!(**item, Type::Nullable(_)) => {
            format!("({})[]", inner_text(item))
        }
        Type::Array(item) => format!("{}[]", inner_text(item)),
        Type::Map(value) if is_in_alias && **value != Type::Any => {
            format!("{{ [key: string]: {} }}", inner_text(value))
        }
        Type::Map(value) => format!("Record<string, {}>", inner_text(value)),
        Type::Nullable(inner) => format!("{} | null", inner_text(inner)),
        Type::Named(name) | Type::Recursive(name) => name.clone(),
    }
}

/// A string literal, in whichever quotes need fewer escapes.
fn string(text: &str) -> String {
    let quote = if text.matches('"').count() > text.matches('\'').count() {
        "'"
    } else {
        "\""
    };
    let escaped = text
        .replace('\\', "\\\\")
        .replace(quote, &format!("\\{quote}"))
        .replace('\n', "\\n")
        .replace('\t', "\\t");
    format!("{quote}{}{quote}", printable(&escaped))
}

fn doc(text: &str, indent: &str) -> String {
    match comment::lines(text).as_slice() {
        [] => String::new(),
        [line] => format!("{indent}/** {line} */\n"),
        lines => format!(
            "{indent}/**\n{indent} * {}\n{indent} */\n",
            lines.join(&format!("\n{indent} * "))
        ),
    }
}
