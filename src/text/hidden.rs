//! The one table of characters that a reader cannot see, or that a terminal would obey.

use std::borrow::Cow;

pub struct Hidden {
    pub offset: usize,
    pub character: char,
    /// Such as "a terminal escape".
    pub kind: &'static str,
}

/// The hidden characters of `text`. Where the `key` above it holds data, control characters are meant.
pub fn find(text: &str, key: Option<&str>) -> Vec<Hidden> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return Vec::new();
    }
    let is_data = key.is_some_and(|key| {
        [
            "pattern", "default", "const", "enum", "examples", "stdin", "command",
        ]
        .contains(&key)
    });
    let chars: Vec<char> = text.chars().collect();
    let is_right_to_left = chars.iter().any(|c| matches!(c, '\u{590}'..='\u{8ff}'));
    text.char_indices()
        .enumerate()
        .filter(|(_, (_, character))| !(is_data && character.is_control()))
        .filter_map(|(at, (offset, character))| {
            let kind = kind(&chars, at, is_right_to_left)?;
            Some(Hidden {
                offset,
                character,
                kind,
            })
        })
        .collect()
}

/// True for a character that may hide something, whatever stands around it. Joiners are left out,
/// as emoji and several scripts need them.
pub fn is_hidden(c: char) -> bool {
    !matches!(c, ' '..='~' | '\u{200c}' | '\u{200d}')
        && (c == '\r' || kind(&[c], 0, false).is_some())
}

/// `text` with a stand-in for each character that [`is_hidden`].
pub fn replace(text: &str, stand_in: impl Fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| if is_hidden(c) { stand_in(c) } else { c.into() };
    Cow::Owned(text.chars().map(shown).collect())
}

/// `text` without what [`find`] finds in it. A line separator becomes a space.
pub fn strip(text: &str) -> String {
    let mut offsets = find(text, None)
        .into_iter()
        .map(|hidden| hidden.offset)
        .peekable();
    let kept = text
        .char_indices()
        .filter_map(|(offset, c)| match offsets.next_if_eq(&offset) {
            Some(_) => c.is_whitespace().then_some(' '),
            None => Some(c),
        });
    kept.collect()
}

/// True when all that was `found` is one zero-width character between words.
pub fn is_stray(text: &str, found: &[Hidden]) -> bool {
    let [only] = found else { return false };
    let (before, rest) = text.split_at(only.offset);
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let is_in_word =
        before.ends_with(is_letter) && rest[only.character.len_utf8()..].starts_with(is_letter);
    only.kind == ZERO_WIDTH && !is_in_word || only.kind == "a line separator"
}

const ZERO_WIDTH: &str = "a zero-width character";

fn kind(chars: &[char], at: usize, is_right_to_left: bool) -> Option<&'static str> {
    let previous = at.checked_sub(1).map_or(' ', |at| chars[at]);
    let is_selector = |c: char| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    let is_joiner = |c: char| matches!(c, '\u{200c}' | '\u{200d}');
    match chars[at] {
        '\n' | '\r' | '\t' => None,
        '\x1b' | '\u{9b}' | '\u{9d}' => Some("a terminal escape"),
        c if c.is_control() => Some("a control character"),
        '\u{2028}' | '\u{2029}' => Some("a line separator"),
        '\u{fffe}' | '\u{ffff}' => Some("a noncharacter"),
        '\u{e0000}'..='\u{e007f}' if !is_in_flag(chars, at) => Some("a tag character"),
        '\u{202d}' | '\u{202e}' => Some("a bidi override"),
        '\u{202a}'..='\u{202c}' | '\u{2066}'..='\u{2069}' if !is_right_to_left => {
            Some("a bidi control")
        }
        // Thai, Lao, Burmese and Khmer mark the ends of words with it.
        '\u{200b}' if matches!(previous, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}') => None,
        '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{feff}' | '\u{3164}' => Some(ZERO_WIDTH),
        c if is_joiner(c)
            && (previous.is_ascii() || is_joiner(previous))
            && chars
                .get(at + 1)
                .is_none_or(|&next| next.is_ascii() || is_joiner(next)) =>
        {
            Some(ZERO_WIDTH)
        }
        c if is_selector(c)
            && (is_selector(previous) && c != '\u{fe0f}'
                || c > '\u{fe0f}' && previous < '\u{3400}') =>
        {
            Some("a variation selector")
        }
        _ => None,
    }
}

/// The flags of England, Scotland and Wales are a black flag, five tag letters and a closing tag.
fn is_in_flag(chars: &[char], at: usize) -> bool {
    (at.saturating_sub(6)..at).any(|start| match chars[start..] {
        ['\u{1f3f4}', a, b, c, d, e, '\u{e007f}', ..] => [a, b, c, d, e]
            .into_iter()
            .all(|tag| untagged(tag).is_some_and(|letter| letter.is_ascii_lowercase())),
        _ => false,
    })
}

/// The ASCII character that a tag character spells.
pub fn untagged(tag: char) -> Option<char> {
    char::from_u32(u32::from(tag).checked_sub(0xe0000)?).filter(|c| matches!(c, ' '..='~'))
}
