//! JSON in which no number is rounded.
//!
//! A number that a double would change is held as a marked string. That passes through the SDK
//! unharmed, and `unmark` makes it a number again in the text that is sent.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::{Result, Serializer, Value};
use uuid::Uuid;

static MARK: LazyLock<String> = LazyLock::new(|| format!("exact-{}:", Uuid::new_v4().simple()));

/// Keeps every number as it is written, `1.50` too.
pub fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(&rewrite(text, |number| Some(marked(number)))?)
}

/// Keeps the value of every number, and reads `5.0` as 5.
pub fn parse_values(text: &str) -> Result<Value> {
    serde_json::from_str(&mark_values(text)?)
}

/// The text that [`parse_values`] reads, for a parser that is not ours.
pub fn mark_values(text: &str) -> Result<Cow<'_, str>> {
    rewrite(text, |number| {
        let shortest = ryu_js::Buffer::new()
            .format(number.parse::<f64>().ok()?)
            .to_owned();
        let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, ""));
        let is_long = digits.trim_start_matches('-').len() >= 16
            || exponent.trim_start_matches(['-', '+']).len() >= 3;
        let is_huge = !number.contains(['.', 'e', 'E']);
        Some(if is_long && (is_huge || shortest != number) {
            marked(number)
        } else {
            shortest
        })
    })
}

/// Respells each number that is not a 64-bit integer, and mends strings that have no UTF-8 form.
fn rewrite(text: &str, respell: impl Fn(&str) -> Option<String>) -> Result<Cow<'_, str>> {
    let rewritten = replace_tokens(text, |at| match &text[at] {
        string if string.starts_with('"') => well_formed(string),
        number
            if number != "-0"
                && (number.parse::<i64>().is_ok() || number.parse::<u64>().is_ok()) =>
        {
            None
        }
        number => respell(number),
    });
    if let Cow::Owned(_) = rewritten {
        serde_json::from_str::<IgnoredAny>(text)?;
    }
    Ok(rewritten)
}

/// Puts what `replace` gives in place of each string or number of a JSON text.
pub fn replace_tokens(
    text: &str,
    mut replace: impl FnMut(Range<usize>) -> Option<String>,
) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let (mut result, mut copied, mut at) = (String::new(), 0, 0);
    while at < bytes.len() {
        let start = at;
        at += 1;
        match bytes[start] {
            b'"' => {
                while at < bytes.len() && bytes[at] != b'"' {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at = bytes.len().min(at + 1);
            }
            b'-' | b'0'..=b'9' => {
                while let Some(b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E') = bytes.get(at) {
                    at += 1;
                }
            }
            _ => continue,
        }
        if let Some(replacement) = replace(start..at) {
            result.extend([&text[copied..start], &replacement]);
            copied = at;
        }
    }
    if copied == 0 {
        text.into()
    } else {
        (result + &text[copied..]).into()
    }
}

/// Half of a surrogate pair has no UTF-8 form, and becomes U+FFFD.
fn well_formed(token: &str) -> Option<String> {
    let unit =
        |at: usize| u16::from_str_radix(token.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (None, 0);
    while let Some(skipped) = token.get(at..).and_then(|rest| rest.find('\\')) {
        at += skipped;
        at += match (unit(at), unit(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                mended
                    .get_or_insert_with(|| token.to_owned())
                    .replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

fn marked(number: &str) -> String {
    format!("\"{}{number}\"", *MARK)
}

/// Writes fractions as JavaScript does, so that both languages' servers send the same text.
struct Shortest;

impl serde_json::ser::Formatter for Shortest {
    fn write_f64<W: ?Sized + io::Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        writer.write_all(ryu_js::Buffer::new().format(value).as_bytes())
    }
}

pub fn serialize(value: &impl Serialize) -> Result<String> {
    let mut bytes = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut bytes, Shortest))?;
    Ok(unmark(String::from_utf8(bytes).unwrap_or_default()))
}

pub fn stringify(value: &Value) -> String {
    // Only a type of the user's own can fail to be JSON.
    serialize(value).unwrap_or_default()
}

pub fn unmark(json: String) -> String {
    if !json.contains(&*MARK) {
        return json;
    }
    json.split(&format!("\"{}", *MARK))
        .enumerate()
        .map(|(index, part)| part.replacen('"', "", index.min(1)))
        .collect()
}

/// The digits of a marked number.
pub fn exact_digits(value: &Value) -> Option<&str> {
    value.as_str()?.strip_prefix(&*MARK)
}

/// Each marked number inside `value`.
pub fn marked_numbers(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(marked_numbers).collect(),
        Value::Object(fields) => fields.values().flat_map(marked_numbers).collect(),
        _ => exact_digits(value).into_iter().collect(),
    }
}

/// A copy with the nearest double for each marked number, as a validator needs it.
pub fn rounded(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(rounded).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| (key, rounded(field)))
            .collect(),
        _ => match exact_digits(value).map(str::parse::<f64>) {
            Some(Ok(number)) => number.clamp(f64::MIN, f64::MAX).into(),
            _ => value.clone(),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_keeps_its_digits() {
        let text = r#"[1.50,123456789012345678901,-0,1e400,"1.0",{"a\"":0.1}]"#;
        assert_eq!(stringify(&parse(text).unwrap()), text);
    }

    #[test]
    fn arguments_keep_their_values() {
        let value = parse_values("[5.0,1e-6,0.12345678901234567890,1e21]").unwrap();
        assert_eq!(
            stringify(&value),
            "[5,0.000001,0.12345678901234567890,1e+21]"
        );
    }

    #[test]
    fn half_a_pair_is_replaced() {
        let value = parse(r#""\ud83d \ud83d\ude00 \\ud83d""#).unwrap();
        assert_eq!(value, "\u{fffd} 😀 \\ud83d");
    }

    #[test]
    fn marking_does_not_mend_broken_json() {
        for text in ["{1.5:2}", "[1.2.3]", "\"a\\", "[01.0]"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
