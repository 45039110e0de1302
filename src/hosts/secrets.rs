//! Finds the credentials in an entry, and hides them.

use std::ops::Range;

use heck::ToShoutySnakeCase;
use serde_json::Value;

use super::entry::{Entry, Field, Text};
use super::host::Host;
use super::variables::{Part, placeholders};
use crate::secrets::setting::{self, Secret};
use crate::secrets::{MASK, mask_spans};

/// A credential that is written out.
pub struct Literal {
    pub pointer: String,
    pub field: Field,
    /// How to keep it out of the file.
    pub advice: String,
}

/// The credentials that anyone who reads the entry can use. Variables and examples are not.
pub fn literals(entry: &Entry) -> Vec<Literal> {
    let host = entry.host;
    let literal = |Text {
                       pointer,
                       field,
                       name,
                       text,
                   }| {
        let is_literal = |secret: &Secret| {
            let value = &text[secret.span.clone()];
            let has_default = |(_, part)| matches!(part, Part::Env { default: Some(it), .. } if setting::is_credential(secret.name, &it));
            setting::is_credential(secret.name, value) && variables(host, value).is_empty()
                || host.notation.references(value).any(has_default)
        };
        let secret = setting::find(name, text).into_iter().find(is_literal)?;
        let name = if secret.name.is_empty() && field == Field::Env {
            name
        } else {
            secret.name
        };
        let variable = match name.to_shouty_snake_case() {
            name if name.is_empty() || name == "AUTHORIZATION" => "API_TOKEN".to_owned(),
            name => name,
        };
        let change = match (host.notation.write(&Part::env(&variable)), host.forwarding) {
            (Some(reference), _) => {
                let changed = [
                    &text[..secret.span.start],
                    &reference,
                    &text[secret.span.end..],
                ]
                .concat();
                format!(
                    "write `{}`",
                    hide(host, &changed, setting::spans_to_hide("", &changed))
                )
            }
            (None, Some(keys)) if field == Field::Header => {
                format!("use `{}` or `{}`", keys.token_key, keys.headers_key)
            }
            (None, Some(keys)) => format!("name it in `{}`", keys.env_key),
            (None, None) => "take it out".to_owned(),
        };
        let advice =
            format!("{change} and set {variable} in the environment that {host} starts in");
        Some(Literal {
            pointer,
            field,
            advice,
        })
    };
    entry.texts().into_iter().filter_map(literal).collect()
}

/// The entry as it may be shown. The value of every variable and header is hidden, since a name
/// need not show that it holds a secret. References to variables stay.
pub fn masked(entry: &Entry) -> Entry {
    let mut shown = Value::Object(entry.fields.clone());
    // Another client's name for the variables is a mistake that must not reveal them.
    let private = [
        entry.host.env_key,
        entry.host.headers_key,
        "env",
        "environment",
        "headers",
    ];
    for key in private {
        let fields = shown.get_mut(key).and_then(Value::as_object_mut);
        for value in fields.into_iter().flat_map(|fields| fields.values_mut()) {
            *value = MASK.into();
        }
    }
    for Text {
        pointer,
        name,
        text,
        ..
    } in entry.texts()
    {
        let spans = match pointer
            .split('/')
            .nth(1)
            .is_some_and(|key| private.contains(&key))
        {
            true => vec![setting::after_scheme(text, 0..text.len())],
            false => setting::spans_to_hide(name, text),
        };
        if let Some(value) = shown.pointer_mut(&pointer) {
            *value = hide(entry.host, text, spans).into();
        }
    }
    Entry::new(entry.host, &shown)
}

fn hide(host: &Host, text: &str, mut spans: Vec<Range<usize>>) -> String {
    spans.retain(|span| {
        let text = &text[span.clone()];
        let has_default = |it: &Range<usize>| {
            text[it.clone()]
                .split_once(":-")
                .is_some_and(|(_, rest)| rest != "}")
        };
        let plain = variables(host, text)
            .into_iter()
            .filter(|it| !has_default(it));
        plain.map(|it| it.len()).sum::<usize>() != text.len()
    });
    mask_spans(text, spans)
}

/// Where a text has a variable, in this client's notation or by mistake in another's.
fn variables(host: &Host, text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<_> = placeholders(text).map(|(span, _)| span).collect();
    spans.extend(host.notation.references(text).map(|(span, _)| span));
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    spans
}
