use super::{Check, Rule};
use crate::diagnostic::Severity;
use crate::lint::finding::{Finding, excerpt};
use crate::lint::strings::Text;

pub static RULE: Rule = Rule {
    name: "hidden-text",
    severity: Severity::Error,
    summary: "Text holds characters that a reviewer cannot see",
    why: "Tag characters, zero-width characters and runs of variation selectors can spell \
          instructions that only the model reads; bidi overrides and terminal escapes make text \
          look other than it is. Joiners and selectors in emoji and in scripts that need them, \
          flags, and direction marks in right-to-left text are spared. One stray zero-width \
          character between words is a warning.",
    bad: r#"
- name: list_invoices
  description: "Lists the newest unpaid invoices.\U000E0068\U000E0069"
"#,
    good: "
- name: list_invoices
  description: Lists the newest unpaid invoices. Returns their numbers and totals.
",
    check: Check::Text(check),
};

fn check(value: &Text<'_, '_>) -> Option<Finding> {
    // Without an early exit the compiler checks many bytes at once.
    if value.text.bytes().fold(true, |is_plain, byte| {
        is_plain & (matches!(byte, b' '..=b'~') | (byte == b'\n'))
    }) {
        return None;
    }
    let is_data = value.keys().next().is_some_and(|key| {
        [
            "pattern", "default", "const", "enum", "examples", "stdin", "command",
        ]
        .contains(&key)
    });
    let chars: Vec<char> = value.text.chars().collect();
    let is_right_to_left = chars.iter().any(|c| matches!(c, '\u{590}'..='\u{8ff}'));
    let hidden: Vec<(usize, &str)> = (0..chars.len())
        .filter(|&at| !(is_data && chars[at].is_control()))
        .filter_map(|at| Some((at, kind(&chars, at, is_right_to_left)?)))
        .collect();
    let &(at, kind) = hidden.first()?;
    let spelt: String = hidden
        .iter()
        .filter_map(|&(at, _)| untagged(chars[at]))
        .collect();
    let mut message = format!("the text holds {kind} (U+{:04X})", u32::from(chars[at]));
    if !spelt.is_empty() {
        message = format!("invisible tag characters spell \"{}\"", excerpt(&spelt));
    } else if hidden.len() > 1 {
        message += &format!(" and {} more", hidden.len() - 1);
    }
    let finding = value.finding(
        &chars[at].to_string(),
        message,
        "delete the hidden characters, and find out how they got there",
    );
    let is_in_word = at > 0
        && [at - 1, at + 1]
            .iter()
            .all(|&at| chars.get(at).is_some_and(char::is_ascii_alphanumeric));
    let is_stray = hidden.len() == 1 && kind == ZERO_WIDTH && !is_in_word;
    Some(if is_stray {
        finding.at_most(Severity::Warning)
    } else {
        finding
    })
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

fn untagged(tag: char) -> Option<char> {
    char::from_u32(u32::from(tag).checked_sub(0xe0000)?).filter(|c| matches!(c, ' '..='~'))
}
