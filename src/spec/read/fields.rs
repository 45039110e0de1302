//! The named values of a request, and its address.

use super::reader::Reader;
use crate::diagnostic::Diagnostic;
use crate::document::Node;
use crate::spec::{Field, Http, Piece, Style, Template, is_header_name};

pub const FIELD_KEYS: &[&str] = &["value", "style", "explode"];
const STYLES: &[(&str, Style)] = &[
    ("form", Style::Form),
    ("spaceDelimited", Style::SpaceDelimited),
    ("pipeDelimited", Style::PipeDelimited),
    ("tabDelimited", Style::TabDelimited),
    ("deepObject", Style::DeepObject),
    ("json", Style::Json),
];

#[derive(Clone, Default)]
pub struct Fields {
    pub query: Vec<Field>,
    pub headers: Vec<Field>,
    pub cookies: Vec<Field>,
    pub token: Vec<Http>,
}

impl Fields {
    pub fn read(reader: &mut Reader, parent: Node<'_>, arguments: &[&str]) -> Self {
        let [query, headers, cookies] =
            ["query", "headers", "cookies"].map(|key| fields(reader, parent, key, arguments));
        Self {
            query,
            headers,
            cookies,
            token: Vec::new(),
        }
    }

    /// Adds `other`'s fields, each in place of any with its name.
    pub fn overlay(&mut self, other: &Self) {
        fn overlay(own: &mut Vec<Field>, other: &[Field], is_same: fn(&str, &str) -> bool) {
            own.retain(|field| !other.iter().any(|new| is_same(&field.name, &new.name)));
            own.extend_from_slice(other);
        }
        overlay(&mut self.query, &other.query, str::eq);
        overlay(&mut self.headers, &other.headers, str::eq_ignore_ascii_case);
        overlay(&mut self.cookies, &other.cookies, str::eq);
        let signs_in = |field: &Field| field.name.eq_ignore_ascii_case("authorization");
        if !other.token.is_empty() || other.headers.iter().any(signs_in) {
            self.token.clone_from(&other.token);
        }
    }
}

/// The URL under `key`.
pub fn address(
    reader: &mut Reader,
    key: &str,
    node: Node<'_>,
    arguments: &[&str],
) -> Option<Template> {
    let template = reader.template(node, arguments)?;
    reader.refuse_callers_choice(node, &template, "where a request goes");
    if let Some(text) = template.as_text() {
        reader.check_url(node, text);
    }
    if template
        .0
        .iter()
        .any(|piece| matches!(piece, Piece::Text(text) if text.contains(['?', '#'])))
    {
        reader.error(
            node,
            format!("`{key}` cannot hold `?` or `#`"),
            "move the parameters to `query`",
        );
    }
    Some(template)
}

pub fn fields(reader: &mut Reader, parent: Node<'_>, key: &str, arguments: &[&str]) -> Vec<Field> {
    let entries = reader.entries_at(parent, key);
    let read = |(name, node): (&str, Node<'_>)| {
        if matches!(key, "headers" | "cookies") && !is_header_name(name) {
            let fault =
                Diagnostic::error(format!("`{name}` cannot be the name of a header or cookie"))
                    .help("use letters, digits and `-`");
            reader.report(fault.at(node.key_location()));
        }
        let value = value_of(reader, node, FIELD_KEYS, arguments)?;
        if key == "headers" && name.eq_ignore_ascii_case("host") {
            reader.refuse_callers_choice(node, &value, "where a request goes");
        }
        let mut field = Field::new(name, value);
        field.style = reader
            .choice_at(node, "style", STYLES)
            .unwrap_or(Style::Form);
        let explodes = key != "headers" && matches!(field.style, Style::Form | Style::DeepObject);
        field.explode = reader.flag_at(node, "explode").unwrap_or(explodes);
        Some(field)
    };
    entries.filter_map(read).collect()
}

/// A template that stands alone, or under `value` beside its options.
pub fn value_of(
    reader: &mut Reader,
    node: Node<'_>,
    keys: &[&str],
    arguments: &[&str],
) -> Option<Template> {
    if node.get("value").is_none() {
        return reader.template(node, arguments);
    }
    reader.map(node, keys);
    reader.template_at(node, "value", arguments)
}
