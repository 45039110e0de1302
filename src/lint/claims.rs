//! Reads what a parameter's text says of its values: amounts, and lists of choices.

use super::prose::{Class, Match, Phrases, Prose, around, stem};

/// Values that a text offers, as in "one of a, b or c".
pub struct Offer<'a> {
    pub values: Vec<&'a str>,
    pub words: &'a str,
    pub is_quoted: bool,
    /// True after words that say that values follow.
    pub is_announced: bool,
    /// True after words that say that there are no others.
    pub is_closed: bool,
    /// True for a list that stands alone in brackets or after a colon, and gives no mere examples.
    pub is_framed: bool,
    /// True after "such as" and before "etc".
    pub is_open: bool,
    pub is_bulleted: bool,
}

/// An upper or lower bound that a text states.
pub struct Bound<'t> {
    pub is_upper: bool,
    pub number: f64,
    /// True for one end of a range, such as "1 to 10".
    pub is_in_range: bool,
    pub found: std::rc::Rc<Match<'t>>,
}

static CLOSED: Phrases = Phrases::new("closed-list");
static FRAMED: Phrases = Phrases::new("framed-list");
static OPEN: Phrases = Phrases::new("open-list");
static OFFERS: Phrases = Phrases::new("offers-value");
static WITHHOLDS: Phrases = Phrases::new("withholds-value");
static RANGE: Phrases = Phrases::new("range");
static MOST: Phrases = Phrases::new("most");
static LEAST: Phrases = Phrases::new("least");
static ASIDE: Phrases = Phrases::new("aside");

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The bounds in a text, other than those that it only recommends or gives as examples.
pub fn bounds<'t>(prose: &'t Prose<'_>) -> Vec<Bound<'t>> {
    let mut bounds = Vec::new();
    if !prose.has(Class::NUMBER) {
        return bounds;
    }
    for (phrases, sides) in [
        (&RANGE, &[false, true][..]),
        (&MOST, &[true]),
        (&LEAST, &[false]),
    ] {
        for found in phrases.matches(&prose.lower).map(std::rc::Rc::new) {
            let numbers: Vec<f64> = found
                .groups()
                .filter_map(|at| number(&prose.lower[at]))
                .collect();
            // As in "default: 10-15".
            let is_default = found
                .before()
                .trim_end_matches([':', ' '])
                .ends_with("default")
                && sides.len() == 2;
            if numbers.is_sorted() && !is_default && !ASIDE.is_match(found.clause()) {
                bounds.extend(sides.iter().zip(numbers).map(|(&is_upper, number)| Bound {
                    is_upper,
                    number,
                    is_in_range: sides.len() == 2,
                    found: found.clone(),
                }));
            }
        }
    }
    bounds
}

/// Every list of two or more values, and every lone quoted value.
pub fn offers<'a>(prose: &Prose<'a>) -> Vec<Offer<'a>> {
    let (text, mut offers, mut at) = (prose.text, Vec::new(), 0);
    while let Some(start) = text[at..]
        .find(|c: char| c.is_ascii_alphanumeric() || QUOTES.contains(&c))
        .map(|found| at + found)
    {
        let is_apostrophe = text[..start].ends_with(char::is_alphanumeric);
        let Some((first, mut end)) = value(text, start).filter(|_| !is_apostrophe) else {
            at = start + 1;
            continue;
        };
        let is_quoted = text[start..].starts_with(QUOTES);
        let mut values = vec![first];
        while let Some((next, next_end)) = separator(text, end, is_quoted)
            .filter(|&next| text[next..].starts_with(QUOTES) == is_quoted)
            .and_then(|next| value(text, next))
        {
            values.push(next);
            end = next_end;
        }
        at = end;
        // In "asc or desc, defaults to asc" the last word starts another phrase.
        let goes_on = text[end..].strip_prefix(' ').is_some_and(|rest| {
            rest.starts_with(char::is_alphanumeric) || rest.starts_with(QUOTES)
        }) || text[end..].starts_with([':', '=']);
        let is_cut = goes_on
            && !is_quoted
            && !text[end..].starts_with(" are ")
            && (!text[start..end].contains(" or ") || !is_followed_by_grammar(&prose.lower[end..]));
        let is_remark = |last: &&str| {
            ["default", "defaults", "etc", "optional", "required", "e.g"].contains(last)
        };
        if is_cut || !is_quoted && values.last().is_some_and(is_remark) {
            values.pop();
        }
        let last_word = prose.lower[..start]
            .strip_suffix(' ')
            .and_then(|before| before.rsplit(' ').next())
            .unwrap_or_default();
        // In "for weekly trends, daily or hourly" the first word ends another phrase.
        if !is_quoted
            && values.len() > 2
            && last_word.ends_with(char::is_alphabetic)
            && !Class::of(stem(last_word)).is(Class::EMPTY)
        {
            values.remove(0);
        }
        if is_quoted || values.len() >= 2 {
            let near = around(&text[..start], &text[end..]);
            let is_in = |phrases: &Phrases| phrases.is_match(&near);
            let is_open =
                is_in(&OPEN) || text[start..end].ends_with("etc") || is_cut && !is_in(&CLOSED);
            let (is_listed, is_framed) = (is_in(&CLOSED), is_in(&FRAMED));
            offers.push(Offer {
                values,
                words: &text[start..end],
                is_quoted,
                is_announced: is_listed
                    || is_framed && !is_quoted
                    || is_in(&OFFERS) && !is_in(&WITHHOLDS),
                is_closed: is_listed && !is_open,
                is_framed: is_framed && !is_open,
                is_open,
                is_bulleted: false,
            });
        }
    }
    offers.extend(bullets(text));
    offers
}

/// The heads of a list such as "- open: still active".
fn bullets(text: &str) -> Option<Offer<'_>> {
    let head = |line| {
        let item = str::trim_start(line).strip_prefix(['-', '*'])?.trim_start();
        let (head, end) = value(item, 0)?;
        let rest = item[end..].trim_end();
        (rest.is_empty() || rest.starts_with(':') || rest.starts_with(" - ")).then_some(head)
    };
    let values: Vec<&str> = text.lines().filter_map(head).collect();
    Some(Offer {
        words: values.first()?,
        values,
        is_quoted: false,
        is_announced: false,
        is_closed: false,
        is_framed: false,
        is_open: false,
        is_bulleted: true,
    })
}

fn is_followed_by_grammar(rest: &str) -> bool {
    let word = rest.split_whitespace().next().unwrap_or_default();
    Class::of(stem(word)).is(Class::FUNCTION)
}

/// The quoted text or bare word at `start`, and where it ends.
fn value(text: &str, start: usize) -> Option<(&str, usize)> {
    const LONGEST: usize = 40;
    let rest = &text[start..];
    if let Some(inner) = rest.strip_prefix(QUOTES) {
        let length = inner
            .bytes()
            .take(LONGEST)
            .position(|byte| byte == rest.as_bytes()[0])?;
        return Some((inner[..length].trim_matches(QUOTES), start + length + 2));
    }
    let length = rest
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-.+".contains(byte))
        .count();
    let word = rest[..length].trim_end_matches('.');
    (!word.is_empty()).then_some((word, start + word.len()))
}

/// Where the next value starts, past a gloss in brackets and a comma, bar or "or".
fn separator(text: &str, end: usize, is_quoted: bool) -> Option<usize> {
    let mut rest = text[end..].trim_start_matches(' ');
    if let Some(gloss) = rest.strip_prefix(['(', '（'])
        && let Some((at, close)) = gloss
            .char_indices()
            .take(80)
            .find(|it| ")）".contains(it.1))
    {
        rest = gloss[at + close.len_utf8()..].trim_start_matches(' ');
    }
    if is_quoted && rest.starts_with("for ") {
        let gloss = &rest[..rest.floor_char_boundary(60)];
        rest = rest[[",", " or "]
            .iter()
            .filter_map(|mark| gloss.find(mark))
            .min()
            .filter(|&at| !gloss[..at].contains(['.', '\n']))?..]
            .trim_start();
    }
    let past_mark = rest
        .strip_prefix([',', '|', '/', '、', '，', '或'])
        .map(|rest| rest.trim_start_matches(' '));
    let next = past_mark.unwrap_or(rest);
    let joins = ["or ", "and ", "ou ", "o ", "oder ", "lub ", "atau ", "或"];
    let past_word = joins.iter().find_map(|word| next.strip_prefix(word));
    let next = past_word.or(past_mark)?;
    Some(text.len() - next.len())
}

/// A value without its case and punctuation, in which a text and a schema often differ.
pub fn plain(value: &str) -> String {
    value
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

/// A number as people write it, such as `1,000`.
pub fn number(written: &str) -> Option<f64> {
    written
        .starts_with(|c: char| c.is_ascii_digit() || c == '-')
        .then(|| written.replace([',', '_'], "").parse().ok())?
}

/// True when `stated`, perhaps in the unit that `after` starts with, is the amount `actual`.
pub fn is_same_amount(stated: f64, after: &str, actual: f64) -> bool {
    let unit = after
        .trim_start_matches(' ')
        .split(|c: char| !c.is_ascii_alphabetic() && c != '%')
        .next()
        .unwrap_or_default();
    let scales: &[f64] = match unit
        .strip_suffix('s')
        .filter(|unit| unit.len() > 1)
        .unwrap_or(unit)
    {
        "%" | "percent" => &[0.01],
        "ms" | "millisecond" => &[0.001],
        "s" | "sec" | "second" => &[1e3],
        "m" | "min" | "minute" => &[60.0, 6e4, 1e6],
        "h" | "hr" | "hour" => &[60.0, 3600.0, 3.6e6],
        "d" | "day" => &[24.0, 1440.0, 86_400.0, 8.64e7],
        "week" | "month" | "year" => &[7.0, 12.0, 30.0, 365.0, 604_800.0],
        "k" | "kb" | "kib" | "km" | "thousand" => &[1e3, 1024.0],
        "mb" | "mib" | "million" => &[1e6, 1024.0, 1_048_576.0],
        "gb" | "gib" => &[1e9, 1024.0, 1_073_741_824.0],
        _ => &[],
    };
    scales
        .iter()
        .chain(&[1.0])
        .any(|scale| (stated * scale - actual).abs() <= actual.abs() * 1e-9)
}
