//! Finds the credentials in an entry, and hides them.

use std::ffi::OsString;
use std::ops::Range;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use heck::ToSnakeCase;
use percent_encoding::percent_decode_str;
use regex::Regex;
use serde_json::Value;

use super::{Entry, Reference, references};
use crate::document::child_pointer;
use crate::secrets::credentials;
use crate::secrets::{MASK, Redactor, is_common_word, is_secret_name, mask_spans};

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

/// A string in an entry.
pub struct Text<'a> {
    /// Below the entry.
    pub pointer: String,
    /// Its key, or the option that it follows.
    pub name: &'a str,
    pub text: &'a str,
}

impl Text<'_> {
    /// The entry's field that holds it.
    pub fn field(&self) -> &str {
        self.pointer.split('/').nth(1).unwrap_or_default()
    }
}

/// A credential that is written out.
pub struct Literal {
    pub pointer: String,
    /// The text that holds it, with `${env:NAME}` in its place and any other secret masked.
    mended: String,
    variable: String,
}

impl Literal {
    /// How to keep the credential out of the file.
    pub fn advice(&self) -> String {
        let Self {
            mended, variable, ..
        } = self;
        format!("write `{mended}` and set {variable} in the environment that Bob starts in")
    }
}

struct Secret<'a> {
    /// Empty for one that is known by its shape.
    name: &'a str,
    span: Range<usize>,
}

pub fn texts(entry: &Entry) -> Vec<Text<'_>> {
    fn walk<'a>(value: &'a Value, pointer: String, name: &'a str, found: &mut Vec<Text<'a>>) {
        match value {
            Value::String(text) => found.push(Text {
                pointer,
                name,
                text,
            }),
            Value::Array(items) => {
                let mut option = "";
                for (index, item) in items.iter().enumerate() {
                    let text = item.as_str().unwrap_or_default();
                    let name = if text.starts_with("--") { "" } else { option };
                    walk(item, format!("{pointer}/{index}"), name, found);
                    let is_option = text.starts_with('-') && !text.contains(['=', ' ']);
                    option = if is_option { text } else { "" };
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    walk(field, child_pointer(&pointer, key), key, found);
                }
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    for (key, value) in &entry.0 {
        walk(value, child_pointer("", key), key, &mut found);
    }
    found
}

/// The credentials that anyone who reads the entry can use. References and stand-ins are not.
pub fn literals(entry: &Entry) -> Vec<Literal> {
    let mut found = Vec::new();
    for Text {
        pointer,
        name,
        text,
    } in texts(entry)
    {
        let is_literal = |secret: &Secret| is_credential(secret.name, &text[secret.span.clone()]);
        if let Some(secret) = secrets(name, text).into_iter().find(is_literal) {
            let is_variable = secret.name.is_empty() && pointer.starts_with("/env/");
            let (name, span) = (if is_variable { name } else { secret.name }, secret.span);
            let variable = match name.to_snake_case().to_uppercase() {
                name if name.is_empty() || name == "AUTHORIZATION" => "API_TOKEN".to_owned(),
                name => name,
            };
            let mended = format!(
                "{}${{env:{variable}}}{}",
                &text[..span.start],
                &text[span.end..]
            );
            found.push(Literal {
                pointer,
                mended: mask("", &mended),
                variable,
            });
        }
    }
    found
}

/// What may be a secret once the entry is expanded, to keep out of messages.
pub fn values(entry: &Entry, expand: impl Fn(&str) -> String) -> Vec<String> {
    let mut values = Vec::new();
    for Text { name, text, .. } in texts(entry) {
        let expanded = expand(text);
        let spans = secrets(name, &expanded).into_iter();
        values.extend(spans.map(|secret| expanded[secret.span].to_owned()));
        for (span, reference) in references(text) {
            if matches!(reference, Reference::Env(name) if is_secret_name(name)) {
                values.push(expand(&text[span]));
            }
        }
    }
    values
}

/// What to keep out of all that the entry's server says. Beside [`values`], that is every
/// literal value in `env` and `headers`, since a name need not show that it holds a secret.
pub fn redactor(entry: &Entry, expand: impl Fn(&str) -> String) -> Redactor {
    let mut found = values(entry, &expand);
    for (_, text) in entry.env().chain(entry.headers()) {
        let expanded = expand(text);
        let is_switch = ["true", "false"].contains(&text.to_lowercase().as_str());
        let value = &expanded[after_scheme(&expanded, 0..expanded.len())];
        if references(text).next().is_none() && !is_switch || value.len() < expanded.len() {
            found.push(value.to_owned());
        }
    }
    for Text { text, .. } in texts(entry) {
        let expanded = expand(text);
        // A path's random folder is no secret, and says where a fault lies.
        if !is_path(&expanded) {
            let words = WORD.find_iter(&expanded).map(|word| word.as_str());
            found.extend(words.filter(|word| is_random(word)).map(str::to_owned));
        }
    }
    found.iter().flat_map(|value| with_parts(value)).collect()
}

/// The secrets in a command line and in the whole environment of the user's shell.
pub fn of_command(
    words: &[OsString],
    variables: impl Iterator<Item = (OsString, OsString)>,
) -> Redactor {
    let text = |word: &OsString| word.to_string_lossy().into_owned();
    let variables: Vec<_> = (variables.map(|(name, value)| (text(&name), text(&value))))
        .filter(|(_, value)| !is_path(value))
        .collect();
    let entry = Entry::stdio("", &Vec::from_iter(words.iter().map(text)), &variables);
    let found = values(&entry, str::to_owned).into_iter();
    found
        .filter(|value| !STAND_IN.is_match(value))
        .flat_map(|value| with_parts(&value))
        .collect()
}

/// A value, and what a server may unpack from it: the decoded text, a login's password, or cookies.
fn with_parts(value: &str) -> Vec<String> {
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

/// The entry as it may be shown. Every value in `env` and `headers` is hidden, since a
/// name need not show that it holds a secret; references stay.
pub fn masked(entry: &Entry) -> Entry {
    let mut shown = Value::Object(entry.0.clone());
    for key in ["env", "headers"] {
        let fields = shown.get_mut(key).and_then(Value::as_object_mut);
        for value in fields.into_iter().flat_map(|fields| fields.values_mut()) {
            *value = MASK.into();
        }
    }
    for Text {
        pointer,
        name,
        text,
    } in texts(entry)
    {
        let is_private = pointer.starts_with("/env/") || pointer.starts_with("/headers/");
        if let Some(value) = shown.pointer_mut(&pointer) {
            *value = Value::String(match is_private {
                true => hide(text, vec![after_scheme(text, 0..text.len())]),
                false => mask(name, text),
            });
        }
    }
    match shown {
        Value::Object(fields) => Entry(fields),
        _ => Entry::default(),
    }
}

/// Hides more than [`literals`] reports: any query value, and any word that looks random.
fn mask(name: &str, text: &str) -> String {
    let named = secrets(name, text).into_iter().map(|secret| secret.span);
    let queries = (QUERY_VALUE.captures_iter(text)).filter_map(|found| Some(found.get(1)?.range()));
    let random = WORD.find_iter(text).filter(|word| is_random(word.as_str()));
    let spans = named.chain(queries).chain(random.map(|word| word.range()));
    hide(text, spans.collect())
}

fn hide(text: &str, mut spans: Vec<Range<usize>>) -> String {
    spans.retain(|span| !is_only_references(&text[span.clone()]));
    mask_spans(text, spans)
}

/// The parts of a text that a name or a place marks as secret, whatever they hold.
fn secrets<'a>(name: &'a str, text: &'a str) -> Vec<Secret<'a>> {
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

fn after_scheme(text: &str, span: Range<usize>) -> Range<usize> {
    let scheme = SCHEME.find(&text[span.clone()]);
    span.start + scheme.map_or(0, |scheme| scheme.end())..span.end
}

fn is_only_references(text: &str) -> bool {
    let plain = references(text).filter(|(span, _)| !text[span.clone()].contains(":-"));
    plain.map(|(span, _)| span.len()).sum::<usize>() == text.len()
}

/// Whether what stands under a secret's name is one. `PROJECT_KEY=WEB` and `--auth oauth` are not.
fn is_credential(name: &str, value: &str) -> bool {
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
        && references(value).next().is_none()
        && !STAND_IN.is_match(value)
        && (looks_secret || is_plainly_named && !is_path && !is_amount)
}

fn is_path(value: &str) -> bool {
    value.starts_with(['/', '~', '.']) || value.get(1..3) == Some(":\\")
}

/// True for keys and UUIDs; not for package names, whose parts are short or all letters.
fn is_random(word: &str) -> bool {
    let is_uuid = word.len() == 36 && word.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    is_uuid
        || (word.split(['_', '-', '+']))
            .any(|part| part.len() >= 16 && part.contains(|c: char| c.is_ascii_digit()))
}
