//! Finds a text inside another, however JSON, URL and HTML escapes are mixed in it.

use std::collections::HashSet;
use std::iter::successors;

/// An escape may be escaped again: `%252B` is `%2B`, which is `+`.
const DEEPEST: usize = 8;
const ENTITIES: [(&str, u8); 5] = [
    ("amp;", b'&'),
    ("lt;", b'<'),
    ("gt;", b'>'),
    ("quot;", b'"'),
    ("apos;", b'\''),
];

/// What the text at some place may stand for, and where that ends.
pub struct Reading {
    pub bytes: Vec<u8>,
    pub end: usize,
}

pub fn starts_escape(byte: u8) -> bool {
    matches!(byte, b'\\' | b'%' | b'&' | b'+')
}

/// The byte at `at` itself, then what each further layer of escaping makes of it.
pub fn readings(text: &[u8], at: usize) -> impl Iterator<Item = Reading> {
    let first = text.get(at).map(|&byte| Reading {
        bytes: vec![byte],
        end: at + 1,
    });
    let next = |last: &Reading| {
        let (bytes, length) = unescape(&last.bytes, &text[last.end..])?;
        Some(Reading {
            bytes,
            end: last.end + length,
        })
    };
    successors(first, next).take(DEEPEST)
}

/// What `lead` and the start of `rest` stand for, and how much of `rest` that takes.
fn unescape(lead: &[u8], rest: &[u8]) -> Option<(Vec<u8>, usize)> {
    let utf8 = |code: u32| {
        char::from_u32(code)
            .unwrap_or('\u{fffd}')
            .to_string()
            .into_bytes()
    };
    match (lead, rest) {
        (b"+", _) => Some((vec![b' '], 0)),
        (b"%", _) => Some((vec![number(rest.get(..2)?, 16)?.try_into().ok()?], 2)),
        (b"\\", [b'n', ..]) => Some((vec![b'\n'], 1)),
        (b"\\", [b'r', ..]) => Some((vec![b'\r'], 1)),
        (b"\\", [b't', ..]) => Some((vec![b'\t'], 1)),
        (b"\\", [byte @ (b'"' | b'\'' | b'/' | b'\\'), ..]) => Some((vec![*byte], 1)),
        (b"\\", _) => {
            let first = code_unit(rest)?;
            let second_at = 5 + rest[5..].iter().take_while(|&&byte| byte == b'\\').count();
            Some(match (first, code_unit(&rest[second_at..])) {
                (0xd800..=0xdbff, Some(second @ 0xdc00..=0xdfff)) if second_at > 5 => (
                    utf8(0x10000 + ((first & 0x3ff) << 10) + (second & 0x3ff)),
                    second_at + 5,
                ),
                _ => (utf8(first), 5),
            })
        }
        (b"&", [b'#', ..]) => {
            let end = rest.iter().take(8).position(|&byte| byte == b';')?;
            let code = match &rest[1..end] {
                [b'x' | b'X', digits @ ..] => number(digits, 16),
                digits => number(digits, 10),
            };
            Some((utf8(code?), end + 1))
        }
        (b"&", _) => {
            let (name, byte) = ENTITIES
                .iter()
                .find(|(name, _)| rest.starts_with(name.as_bytes()))?;
            Some((vec![*byte], name.len()))
        }
        _ => None,
    }
}

fn code_unit(text: &[u8]) -> Option<u32> {
    match text.get(..5)? {
        [b'u' | b'U', digits @ ..] => number(digits, 16),
        _ => None,
    }
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    let digits = str::from_utf8(digits)
        .ok()
        .filter(|digits| !digits.starts_with('+'))?;
    u32::from_str_radix(digits, radix).ok()
}

/// Where `needle` ends if it starts at `start`. Line breaks may wrap it, as they do base64.
pub fn match_end(text: &[u8], start: usize, needle: &[u8]) -> Option<usize> {
    let mut pending = vec![(start, 0)];
    let mut seen = HashSet::new();
    while let Some((at, matched)) = pending.pop() {
        if matched == needle.len() {
            return Some(at);
        }
        if !seen.insert((at, matched)) {
            continue;
        }
        for Reading { bytes, end } in readings(text, at) {
            if needle[matched..].starts_with(&bytes) {
                pending.push((end, matched + bytes.len()));
            } else if matched > 0 && matches!(bytes[..], [b'\n' | b'\r']) {
                pending.push((end, matched));
            }
        }
    }
    None
}
