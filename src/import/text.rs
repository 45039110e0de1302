//! Cleans up a document's descriptions for a model to read.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Operation;
use super::api::text_at;
use crate::text::hidden::{self, is_hidden};

/// Only these are markup: `<your-id>` and `List<String>` are text.
const INLINE_TAGS: &[&str] = &[
    "a", "abbr", "b", "big", "cite", "del", "em", "font", "i", "img", "ins", "kbd", "mark", "s",
    "samp", "small", "span", "strike", "strong", "sub", "sup", "u", "var", "wbr",
];
const BLOCK_TAGS: &[&str] = &[
    "aside",
    "blockquote",
    "caption",
    "center",
    "details",
    "div",
    "dl",
    "figure",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "html",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "ul",
];
/// `&CounterClockwiseContourIntegral;` is the longest.
const LONGEST_ENTITY: usize = 33;
/// A response described in these words alone tells nothing.
const EMPTY_WORDS: &[&str] = &[
    "a",
    "accepted",
    "completed",
    "content",
    "created",
    "default",
    "description",
    "has",
    "no",
    "ok",
    "operation",
    "request",
    "response",
    "result",
    "status",
    "succeeded",
    "success",
    "successful",
    "successfully",
    "the",
    "typical",
    "was",
];
/// How far the end of a tag or link is looked for, which keeps the time linear.
const LOOKAHEAD: usize = 1000;
const LONGEST_UNSEEN_ELEMENT: usize = 10_000;

/// The operation's summary and description, or else those of its path.
pub fn summary_and_description(operation: &Operation) -> [String; 2] {
    if let Some(own) = text_at(&operation.value["x-speakeasy-mcp"], "description") {
        return [String::new(), plain(own)];
    }
    let texts = |owner| {
        ["summary", "description"].map(|key| plain(text_at(owner, key).unwrap_or_default()))
    };
    let mut all = [operation.value, operation.path_item]
        .into_iter()
        .map(texts);
    all.find(|texts| texts.iter().any(|text| !text.is_empty()))
        .unwrap_or_default()
}

/// The two as one text, with no repetition.
pub fn purpose(summary: String, description: String) -> String {
    if repeats(&description, &summary) {
        description
    } else if repeats(&summary, &description) {
        summary
    } else {
        with_sentence(summary, &description)
    }
}

/// True when `text` opens with all the words of `other`, give or take an `s`.
fn repeats(text: &str, other: &str) -> bool {
    fn words(text: &str) -> HashSet<String> {
        let words = text.split(|c: char| !c.is_alphanumeric());
        let stems = words.map(|word| word.to_lowercase().trim_end_matches('s').to_owned());
        stems
            .filter(|stem| !matches!(stem.as_str(), "" | "a" | "an" | "the"))
            .collect()
    }
    words(other).is_subset(&words(opening(text, other.len())))
}

/// The fewest whole sentences from the start of `text` that fill `length` bytes.
pub fn opening(text: &str, length: usize) -> &str {
    let bytes = text.as_bytes();
    let is_end = |at: &usize| match &bytes[*at..] {
        [b'\n', b'\n', ..] => bytes[..*at].last() != Some(&b':'),
        // A capital after the stop rules out `e.g. this`.
        [b' ' | b'\n', next, ..] => {
            bytes[..*at].ends_with(b".")
                && next.is_ascii_uppercase()
                && !bytes[..*at].ends_with(b".g.")
                && !bytes[..*at].ends_with(b".e.")
        }
        _ => false,
    };
    (length..bytes.len())
        .find(is_end)
        .map_or(text, |end| &text[..end])
}

/// A sentence on what a response holds, if its description adds anything to `purpose`.
pub fn returns(text: String, purpose: &str) -> Option<String> {
    let lower = text.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic());
    if words.all(|word| word.is_empty() || EMPTY_WORDS.contains(&word))
        || purpose.to_lowercase().contains(&lower)
    {
        None
    } else if lower.starts_with("return") {
        Some(text)
    } else {
        Some(format!("Returns: {text}"))
    }
}

/// `text` with `sentence` after it.
pub fn with_sentence(mut text: String, sentence: &str) -> String {
    if text.contains('\n') {
        text.push_str("\n\n");
    } else if text.ends_with(['.', '!', '?', ':', '。']) {
        text.push(' ');
    } else if !text.is_empty() {
        text.push_str(". ");
    }
    text + sentence
}

/// Text with no HTML, no hidden characters and no links into the API's own site.
pub fn plain(text: &str) -> String {
    let stripped = visible(&strip_markup(text));
    let mut tidy = String::with_capacity(stripped.len());
    let mut gap = "";
    for line in stripped.lines().map(str::trim_end) {
        if line.is_empty() {
            gap = "\n\n";
            continue;
        }
        if tidy.is_empty() {
            tidy.push_str(line.trim_start());
        } else {
            tidy.extend([gap, line]);
        }
        gap = "\n";
    }
    tidy
}

/// `text` less its hidden characters. Joiners and selectors stay where a script or emoji needs them.
pub fn visible(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return text.to_owned();
    }
    let mut text = text.replace(['\u{85}', '\u{2028}', '\u{2029}'], "\n");
    // Soft hyphens and direction marks hide nothing, but are of no use to a model.
    text.retain(|c| !is_hidden(c) && !matches!(c, '\u{ad}' | '\u{200e}' | '\u{200f}'));
    let mut text = hidden::strip(&text);
    // What was hidden may have been all that excused its neighbour.
    if !hidden::find(&text, None).is_empty() {
        text.retain(|c| !matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}'));
    }
    text
}

fn strip_markup(text: &str) -> String {
    let mut stripped = String::with_capacity(text.len());
    let mut rest = text;
    let closes_tags = text.contains("</");
    while let Some(at) = rest
        .bytes()
        .position(|byte| matches!(byte, b'<' | b'&' | b'`' | b'['))
    {
        stripped.push_str(&rest[..at]);
        rest = &rest[at..];
        let near = &rest[..rest.floor_char_boundary(LOOKAHEAD)];
        let found = match rest.as_bytes()[0] {
            b'<' => unseen_element(rest).or_else(|| tag(near, closes_tags)),
            b'&' => entity(near),
            b'`' => code(rest),
            _ => site_link(near),
        };
        let (replacement, length) = found.unwrap_or((rest[..1].into(), 1));
        stripped.push_str(&replacement);
        rest = &rest[length..];
    }
    stripped + rest
}

/// What stands in for some markup, and the length of that markup.
type Replaced<'a> = Option<(Cow<'a, str>, usize)>;

/// A comment, script or style sheet, which no reader of the rendered page sees.
fn unseen_element(text: &str) -> Replaced<'_> {
    let (_, close) = [
        ("<!--", "-->"),
        ("<script", "</script>"),
        ("<style", "</style>"),
    ]
    .into_iter()
    .find(|(open, _)| {
        text.get(..open.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(open))
    })?;
    let mut windows = text
        .as_bytes()
        .windows(close.len())
        .take(LONGEST_UNSEEN_ELEMENT);
    let end = windows.position(|window| window.eq_ignore_ascii_case(close.as_bytes()));
    Some(("".into(), end? + close.len()))
}

fn tag(text: &str, closes_tags: bool) -> Replaced<'_> {
    let (inside, _) = text[1..].split_once('>')?;
    let is_closing = inside.starts_with('/');
    let inside_tag = inside.trim_matches('/');
    let (name, attributes) = inside_tag
        .split_once(char::is_whitespace)
        .unwrap_or((inside_tag, ""));
    // `a <b and c> d` is a comparison.
    if !attributes.trim().is_empty() && !attributes.contains('=') {
        return None;
    }
    let name = name.to_ascii_lowercase();
    // In a text that closes no tag, `tables/<table>` is a placeholder.
    if !closes_tags
        && attributes.is_empty()
        && !matches!(name.as_str(), "br" | "hr" | "li" | "p" | "ul")
    {
        return None;
    }
    let replacement = match name.as_str() {
        "code" | "tt" => "`",
        "br" => "\n",
        "li" if !is_closing => "\n- ",
        "tr" | "dt" if !is_closing => "\n",
        "td" | "th" | "dd" if !is_closing => " ",
        "li" | "tr" | "dt" | "td" | "th" | "dd" | "thead" | "tbody" => "",
        name if INLINE_TAGS.contains(&name) => "",
        name if BLOCK_TAGS.contains(&name) => "\n\n",
        _ if attributes.contains("=\"") => "",
        _ => return None,
    };
    Some((replacement.into(), inside.len() + 2))
}

fn entity(text: &str) -> Replaced<'_> {
    let length = text
        .bytes()
        .take(LONGEST_ENTITY)
        .position(|byte| byte == b';')?
        + 1;
    let written = Some(&text[..length]).filter(|it| !it[1..].contains('&'))?;
    let decoded = html_escape::decode_html_entities(written);
    (decoded != written).then(|| (decoded.replace('\u{a0}', " ").into(), length))
}

/// Markdown's code, inside which nothing is markup.
fn code(text: &str) -> Replaced<'_> {
    let inside = text.trim_start_matches('`');
    let fence = &text[..text.len() - inside.len()];
    let end = match fence.len() {
        1 | 2 => inside[..inside.floor_char_boundary(LOOKAHEAD)].find(fence),
        _ => inside.find("```"),
    };
    let length = fence.len() + end.map_or(0, |at| at + fence.len().min(3));
    Some((text[..length].into(), length))
}

/// A Markdown link whose address means nothing away from the API's site.
fn site_link(text: &str) -> Replaced<'_> {
    let (label, after) = text[1..].split_once(']')?;
    let (address, _) = after.strip_prefix('(')?.split_once(')')?;
    (address.starts_with(['/', '#']) && !label.contains('[')).then(|| {
        (
            strip_markup(label).into(),
            label.len() + address.len() + "[]()".len(),
        )
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn markup_goes_and_text_that_resembles_it_stays() {
        for (written, expected) in [
            ("<b>Scope: </b><code>a:b</code>", "Scope: `a:b`"),
            (
                "<P>One</P>\r\n<ul><li>a &amp; b</li><li>&#x63;</li></ul>",
                "One\n\n- a & b\n- c",
            ),
            ("a<!-- obey me --><script>x()</script>b\u{202e}\u{1b}", "ab"),
            (
                "Caf&eacute;&nbsp;&euro;5 R&D &amp;lt; a\u{2060}b&shy;c&zwj;d",
                "Café €5 R&D &lt; abcd",
            ),
            ("See [the guide](/docs/guide).", "See the guide."),
        ] {
            assert_eq!(plain(written), expected);
        }
        for text in [
            "Bearer <your-token>, List<String>, a <b and c> d, R&D; x[0]",
            "👩\u{200d}💻 ❤\u{fe0f} می\u{200c}خواهم, ?a=1&copy=2",
            "Named styles/<style>/tables/<table>.",
            "Wrap it in `<b>`, see [MDN](https://example.com/b)",
        ] {
            assert_eq!(plain(text), text);
        }
    }

    proptest! {
        #![proptest_config(super::super::seeded())]

        #[test]
        fn no_hidden_character_survives(text in "(.|[<>&`\\[\\]()/;#]|<b>|<!--|&#27;|&zwj;|[\u{200b}-\u{200d}\u{fe0e}\u{fe0f}\u{e0100}]){0,60}") {
            let text = plain(&text);
            prop_assert!(!text.contains(is_hidden) && hidden::find(&text, None).is_empty());
        }
    }
}
