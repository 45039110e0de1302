//! Keeps secrets out of results, errors and logs.

use std::cmp::Reverse;
use std::io::Write;
use std::sync::{LazyLock, PoisonError, RwLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::manifest::MANIFEST;
use super::settings;
use super::template::percent_encode;

/// Anything shorter would be found all over ordinary text.
const SHORTEST_SECRET: usize = 4;

/// Each way that a secret may be written, longest first.
static SPELLINGS: LazyLock<RwLock<Vec<String>>> = LazyLock::new(|| {
    let mut spellings = Vec::new();
    for (name, _) in MANIFEST
        .variables
        .iter()
        .filter(|(_, variable)| variable.secret)
    {
        settings::candidates(name).for_each(|secret| add(&mut spellings, &secret));
    }
    RwLock::new(spellings)
});

fn add(spellings: &mut Vec<String>, secret: &str) {
    if secret.len() < SHORTEST_SECRET || spellings.iter().any(|known| known == secret) {
        return;
    }
    let quoted = Value::from(secret).to_string();
    let in_json = &quoted[1..quoted.len() - 1];
    let in_url = percent_encode(secret);
    spellings.extend([
        secret.to_owned(),
        in_json.to_owned(),
        in_json.replace('/', "\\/"),
        in_json.chars().map(json_ascii).collect(),
        in_url.replace("%20", "+"),
        in_url,
        BASE64_STANDARD.encode(secret),
    ]);
    spellings.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
    spellings.dedup();
}

fn json_ascii(c: char) -> String {
    if c.is_ascii() {
        return c.to_string();
    }
    c.encode_utf16(&mut [0; 2])
        .iter()
        .map(|unit| format!("\\u{unit:04x}"))
        .collect()
}

fn with_spellings<T>(read: impl FnOnce(&[String]) -> T) -> T {
    read(&SPELLINGS.read().unwrap_or_else(PoisonError::into_inner))
}

/// Adds a secret that the spec does not declare, such as one made from others.
pub fn remember(secret: &str) {
    add(
        &mut SPELLINGS.write().unwrap_or_else(PoisonError::into_inner),
        secret,
    );
}

pub fn redact(text: &str) -> String {
    let hide = |text: String, spelling: &String| text.replace(spelling, "[redacted]");
    with_spellings(|spellings| spellings.iter().fold(text.to_owned(), hide))
}

/// Redacts text that was cut off, perhaps in the middle of a secret.
pub fn redact_start(text: &str) -> String {
    let longest = with_spellings(|spellings| spellings.first().map_or(0, String::len));
    let mut text = redact(text);
    text.truncate(text.floor_char_boundary(text.len().saturating_sub(longest)));
    text
}

pub fn redact_json(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact(text),
        Value::Array(items) => items.iter_mut().for_each(redact_json),
        Value::Object(fields) => {
            fields.values_mut().for_each(redact_json);
            let entries = std::mem::take(fields).into_iter();
            *fields = entries.map(|(key, field)| (redact(&key), field)).collect();
        }
        _ => {}
    }
}

pub fn appears_in(text: &str) -> bool {
    with_spellings(|spellings| spellings.iter().any(|spelling| text.contains(spelling)))
}

pub fn log(line: &str) {
    // One write keeps lines whole, and a closed stderr is no reason to panic.
    let _ = std::io::stderr().write_all((redact(line) + "\n").as_bytes());
}
