//! Finds the secrets in one setting: a variable, a header, a URL or a command's argument.

use std::ffi::OsString;
use std::ops::Range;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use regex::Regex;

use super::{Redactor, credentials, is_common_word, is_secret_name};

macro_rules! pattern {
    ($name:ident, $source:literal) => {
        static $name: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($source).expect("the pattern is valid"));
    };
}

// `name=`, `name: ` or `--name `, inside a longer text.
pattern!(
    LABEL,
    r#"(?-u)([\w.-]+)["']? *[=:] *["']?|(--[\w-]+) +["']?"#
);
pattern!(SCHEME, r"^(?i-u:bearer|basic|token|apikey) +");
pattern!(URL_USER, r"://(?:[^/\x20:]*:)?([^/\x20]+)@");
pattern!(QUERY_VALUE, r"[?&][^=&\x20]+=([^&\x20]+)");
pattern!(WORD, r"[A-Za-z0-9_+-]{16,}");
pattern!(
    STAND_IN,
    r"(?xi-u) ^< | your[\x20_-] | ^(
        [\[{%$]+ [a-z_]+ [\]}%]* | x+ | \*+ | \.+ | todo | (change|replace)_?me
        | true | false | none | null | (en|dis)abled
    )$"
);

pub struct Secret<'a> {
    /// Empty for one that is known by its shape.
    pub name: &'a str,
    pub span: Range<usize>,
}

/// The parts of a text that a name or a place marks as secret, whatever they hold.
pub fn find<'a>(name: &'a str, text: &'a str) -> Vec<Secret<'a>> {
    if is_secret_name(name) {
        let span = after_scheme(text, 0..text.len());
        return vec![Secret { name, span }];
    }
    let mut found = Vec::new();
    let mut done = 0;
    for label in LABEL.captures_iter(text) {
        let whole = label.get_match();
        let name = label.get(1).or(label.get(2)).map_or("", |it| it.as_str());
        if whole.start() >= done && is_secret_name(name) {
            let start = after_scheme(text, whole.end()..text.len()).start;
            let in_query = text[..whole.start()].ends_with(['?', '&']);
            let ends: &[char] = match whole.start() {
                0 if !whole.as_str().ends_with(' ') || !name.starts_with('-') => &[],
                _ if in_query => &['&', ' '],
                _ => &[' ', '"', '\''],
            };
            done = (text[start..].find(ends)).map_or(text.len(), |length| start + length);
            let span = start..done;
            found.push(Secret { name, span });
        }
    }
    let passwords = URL_USER.captures_iter(text).filter_map(|user| {
        let password = user.get(1)?;
        let is_marked = text[..password.start()].ends_with(':') || is_random(password.as_str());
        is_marked.then(|| Secret {
            name: "password",
            span: password.range(),
        })
    });
    found.extend(passwords);
    let spans = credentials::find(text).into_iter().map(|it| it.span);
    found.extend(spans.map(|span| Secret { name: "", span }));
    found
}

/// The span without a leading `Bearer ` or the like.
pub fn after_scheme(text: &str, span: Range<usize>) -> Range<usize> {
    let scheme = SCHEME.find(&text[span.clone()]);
    span.start + scheme.map_or(0, |scheme| scheme.end())..span.end
}

/// More than [`find`] gives, for text that is to be shown: any query value, and any random word.
pub fn spans_to_hide(name: &str, text: &str) -> Vec<Range<usize>> {
    let named = find(name, text).into_iter().map(|secret| secret.span);
    let queries = (QUERY_VALUE.captures_iter(text)).filter_map(|found| Some(found.get(1)?.range()));
    named.chain(queries).chain(random_words(text)).collect()
}

pub fn random_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = WORD.find_iter(text).filter(|word| is_random(word.as_str()));
    words.map(|word| word.range())
}

/// The option that names the argument after it, as `--token` does; else the empty string.
pub fn option_before<'a>(previous: &'a str, argument: &str) -> &'a str {
    let is_option = previous.starts_with('-') && !previous.contains(['=', ' ']);
    if is_option && !argument.starts_with("--") {
        previous
    } else {
        ""
    }
}

/// The secrets in a command line and in the whole environment of the user's shell.
pub fn of_command(words: &[OsString], variables: &[(OsString, OsString)]) -> Redactor {
    let arguments = (words.iter().zip(words.iter().skip(1)))
        .filter_map(|(previous, word)| previous.to_str().zip(word.to_str()))
        .map(|(previous, word)| (option_before(previous, word), word));
    let variables = (variables.iter())
        .filter_map(|(name, value)| name.to_str().zip(value.to_str()))
        .filter(|(_, value)| !is_path(value));
    (arguments.chain(variables))
        .flat_map(|(name, text)| {
            find(name, text)
                .into_iter()
                .map(|secret| &text[secret.span])
        })
        .filter(|value| !STAND_IN.is_match(value))
        .flat_map(with_parts)
        .collect()
}

/// A value, and what a server may unpack from it: the decoded text, a login's password, or cookies.
pub fn with_parts(value: &str) -> Vec<String> {
    let mut parts = vec![value.to_owned()];
    parts.push(percent_decode_str(value).decode_utf8_lossy().into_owned());
    let decoded = BASE64_STANDARD.decode(value).ok();
    if let Some(login) = decoded.and_then(|bytes| String::from_utf8(bytes).ok())
        && let Some((user, password)) = login.split_once(':')
    {
        parts.push(if password.is_empty() { user } else { password }.to_owned());
    }
    let cookies = value.split(';').filter_map(|pair| pair.split_once('='));
    parts.extend(
        cookies
            .map(|(_, part)| part.to_owned())
            .filter(|part| !is_common_word(part)),
    );
    parts
}

/// Whether the value under a secret's name is a real one. `PROJECT_KEY=WEB` and `--auth oauth` are not.
pub fn is_credential(name: &str, value: &str) -> bool {
    const SHORTEST_UNNAMED: usize = 16;
    if name.is_empty() {
        return true;
    }
    let name = name.to_lowercase().replace(['_', '-'], "");
    let is_plainly_named = ["token", "secret", "pass", "pwd", "apikey", "authorization"]
        .iter()
        .any(|word| name.contains(word));
    let is_path = is_path(value) && !value.split(['/', '\\']).any(is_random);
    let is_amount = name.contains("token") && value.parse::<u32>().is_ok();
    let looks_secret =
        value.len() >= SHORTEST_UNNAMED && value.contains(|c: char| c.is_ascii_digit()) && !is_path;
    value.len() > 3
        && !STAND_IN.is_match(value)
        && (looks_secret || is_plainly_named && !is_path && !is_amount)
}

pub fn is_path(value: &str) -> bool {
    value.starts_with(['/', '~', '.']) || value.get(1..3) == Some(":\\")
}

/// True for keys and UUIDs; not for package names, whose parts are short or all letters.
fn is_random(word: &str) -> bool {
    let is_uuid = word.len() == 36 && word.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    is_uuid
        || (word.split(['_', '-', '+']))
            .any(|part| part.len() >= 16 && part.contains(|c: char| c.is_ascii_digit()))
}
