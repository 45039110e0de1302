//! Prints types as TypeScript, laid out as Prettier would.

use unicode_width::UnicodeWidthStr;

use crate::generate::comment;
use crate::generate::types::{Declaration, Field, Rest, Shape, Type};
use crate::text::printable;

const WIDTH: usize = 80;

pub fn declaration(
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
pub fn string(text: &str) -> String {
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

pub fn doc(text: &str, indent: &str) -> String {
    match comment::lines(text).as_slice() {
        [] => String::new(),
        [line] => format!("{indent}/** {line} */\n"),
        lines => format!(
            "{indent}/**\n{indent} * {}\n{indent} */\n",
            lines.join(&format!("\n{indent} * "))
        ),
    }
}
