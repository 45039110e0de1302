//! Finds a value in text that may have escaped any of its characters, or encoded it as base64.

use std::ops::Range;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use regex::Regex;

/// An escape at the end of a text. Its last letter or digit is no part of the word that follows.
static ENDS_IN_ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?:\\[nrt]|\\u[[:xdigit:]]{4}|%[[:xdigit:]]{2})$")
        .expect("the pattern is valid")
});

/// Every place where `text` spells `value`.
pub fn find<'a>(text: &'a str, value: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let may_start = move |c: char| value.starts_with(c) || "\\%&+".contains(c);
    (text.match_indices(may_start))
        .filter_map(move |(start, _)| Some(start..end_of(text, start, value)?))
}

/// False where the span is part of a longer word or number.
pub fn is_whole_word(text: &str, span: &Range<usize>) -> bool {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_digit = |c: char| c.is_ascii_digit();
    let tail = &before[before.floor_char_boundary(before.len().saturating_sub(6))..];
    let is_in_decimal = text[span.clone()].chars().all(is_digit)
        && (before
            .strip_suffix('.')
            .is_some_and(|it| it.ends_with(is_digit))
            || after
                .strip_prefix('.')
                .is_some_and(|it| it.starts_with(is_digit)));
    let is_joined = before.ends_with(is_word) && !ENDS_IN_ESCAPE.is_match(tail);
    !(is_joined || after.starts_with(is_word) || is_in_decimal)
}

/// The value in base64, alone and at each of the three places that it can take in a longer text.
pub fn in_base64(value: &str) -> Vec<String> {
    /// A shorter piece would turn up in unrelated base64.
    const SHORTEST_PIECE: usize = 8;
    let mut forms = vec![BASE64_STANDARD_NO_PAD.encode(value)];
    for shift in 0..3 {
        let encoded = BASE64_STANDARD_NO_PAD.encode([&vec![0; shift], value.as_bytes()].concat());
        // The characters at either end also depend on the neighbouring bytes.
        let piece = &encoded[(shift * 8).div_ceil(6)..(shift + value.len()) * 8 / 6];
        forms.extend((piece.len() >= SHORTEST_PIECE).then(|| piece.to_owned()));
    }
    let url_safe = |form: &String| form.replace('+', "-").replace('/', "_");
    forms.extend(forms.iter().map(url_safe).collect::<Vec<_>>());
    forms
}

/// Where the longest spelling of `value` ends. A `\` or `%` may be itself or start an escape, so
/// every reading is followed.
fn end_of(text: &str, start: usize, value: &str) -> Option<usize> {
    let mut ends = vec![start];
    for c in value.chars() {
        let longer = |&end: &usize| lengths(&text[end..], c).map(move |length| end + length);
        ends = ends.iter().flat_map(longer).collect();
        ends.sort_unstable();
        ends.dedup();
        ends.first()?;
    }
    ends.last().copied()
}

/// The length of each spelling of `c` that `text` starts with.
fn lengths(text: &str, c: char) -> impl Iterator<Item = usize> + use<> {
    let plain = text.starts_with(c).then_some(c.len_utf8());
    let escaped = match text.as_bytes().first() {
        Some(b'\\' | b'%' | b'&' | b'+') => escapes(c),
        _ => Vec::new(),
    };
    let starts_text = |escape: &String| {
        (text.get(..escape.len())).is_some_and(|start| start.eq_ignore_ascii_case(escape))
    };
    let escaped: Vec<usize> = (escaped.into_iter().filter(starts_text))
        .map(|escape| escape.len())
        .collect();
    plain.into_iter().chain(escaped)
}

/// How JSON, URLs and HTML escape a character. JSON and URLs are often escaped twice.
fn escapes(c: char) -> Vec<String> {
    let (mut bytes, mut units) = ([0; 4], [0; 2]);
    let bytes = c.encode_utf8(&mut bytes).bytes();
    let percent: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
    let units = c.encode_utf16(&mut units).iter();
    let unicode: String = units.map(|unit| format!("\\u{unit:04x}")).collect();
    let usual: &[&str] = match c {
        ' ' => &["+"],
        '\n' => &[r"\n", r"\\n"],
        '\r' => &[r"\r", r"\\r"],
        '\t' => &[r"\t", r"\\t"],
        '/' => &[r"\/", r"\\/", r"\\\/"],
        '\\' => &[r"\\", r"\\\\"],
        '"' => &[r#"\""#, r#"\\\""#, "&quot;"],
        '\'' => &[r"\'", "&apos;"],
        '&' => &["&amp;"],
        '<' => &["&lt;"],
        '>' => &["&gt;"],
        _ => &[],
    };
    let mut escapes = vec![
        percent.replace('%', "%25"),
        percent,
        unicode.replace('\\', r"\\"),
        unicode,
        format!("&#{};", u32::from(c)),
        format!("&#x{:x};", u32::from(c)),
    ];
    escapes.extend(usual.iter().map(|&escape| escape.to_owned()));
    escapes
}
