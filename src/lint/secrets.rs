//! Finds the credentials in a document, and keeps them out of every finding and report.

use aho_corasick::AhoCorasick;
use foldhash::HashSet;

use super::strings::Text;
use crate::diagnostic::{Diagnostic, Location, Source};
use crate::document::Document;
use crate::secrets::credentials::{self, Credential, REDACTED};

/// A message may quote only the start of a value, so this much of a secret gives it away.
const TELLING_BYTES: usize = 6;
/// How far from its place a snippet shows a long line, with room for a credential's own length.
const SNIPPET_REACH: usize = 4096;

/// The secrets of one string that are underlined exactly.
const MOST_PLACED: usize = 20;

pub struct Secret {
    pub kind: &'static str,
    pub text: String,
    /// Empty for one in a comment.
    pub pointer: String,
    pub location: Location,
    /// True for one of no known shape in a block of code, which may well be made up.
    pub is_doubtful: bool,
}

/// Adds the secrets of one string.
pub fn in_text(text: &Text<'_, '_>, secrets: &mut Vec<Secret>) {
    if text.text.len() < credentials::SHORTEST || text.is_key && text.text.len() < 20 {
        return;
    }
    let document = text.document;
    let name = text.keys().find(|key| !is_wrapper(key));
    let found = credentials_in(text.text, name.filter(|_| !text.is_key));
    for (index, Credential { kind, span }) in found.into_iter().enumerate() {
        // Each look at the text around a secret takes a pass over it.
        let is_early = index < MOST_PLACED;
        let is_doubtful = is_early
            && kind == credentials::UNKNOWN_KIND
            && text.text[..span.start].matches("```").count() % 2 == 1;
        let (pointer, secret) = (text.pointer(), &text.text[span]);
        let whole = if text.is_key {
            document.locate_key(&pointer)
        } else {
            document.locate(&pointer)
        };
        let location = if is_early {
            super::finding::narrow(whole, secret)
        } else {
            whole
        };
        secrets.push(Secret {
            kind,
            text: secret.to_owned(),
            pointer,
            location,
            is_doubtful,
        });
    }
}

/// The secrets in comments, other than those that are `known` from values.
pub fn in_comments(document: &Document, known: &[Secret]) -> Vec<Secret> {
    let known: HashSet<&str> = known.iter().map(|secret| secret.text.as_str()).collect();
    let mut secrets = Vec::new();
    let source = document.source();
    for comment in document.possible_comments() {
        for Credential { kind, span } in credentials::find(&source.text()[comment.clone()]) {
            let location = source.location(comment.start + span.start..comment.start + span.end);
            let text = location.text().to_owned();
            if !known.contains(text.as_str()) && !is_in_value(document, location.span.start) {
                secrets.push(Secret {
                    kind,
                    text,
                    pointer: String::new(),
                    location,
                    is_doubtful: false,
                });
            }
        }
    }
    secrets
}

/// True for a key whose value is named by the key above it.
pub fn is_wrapper(key: &str) -> bool {
    matches!(key, "default" | "const" | "value")
}

/// The credentials in a string that is stored under `name`. A key has no such name.
pub fn credentials_in(text: &str, name: Option<&str>) -> Vec<Credential> {
    let found = credentials::find(text);
    if found.is_empty() && name.is_some_and(|name| credentials::is_named_secret(name, text)) {
        return vec![Credential {
            kind: credentials::UNKNOWN_KIND,
            span: 0..text.len(),
        }];
    }
    found
}

fn is_in_value(document: &Document, offset: usize) -> bool {
    let mut node = document.root();
    while let Some(inner) = node
        .items()
        .chain(node.entries().map(|(_, inner)| inner))
        .find(|inner| inner.location().span.contains(&offset))
    {
        node = inner;
    }
    node.value().is_string()
}

/// Takes a document's secrets out of findings about it.
pub struct Censor<'a> {
    secrets: &'a [Secret],
    starts: AhoCorasick,
    lines: HashSet<usize>,
}

impl<'a> Censor<'a> {
    /// `None` when there is nothing to hide.
    pub fn new(secrets: &'a [Secret]) -> Option<Self> {
        secrets.first()?;
        let starts = secrets.iter().map(|secret| {
            &secret.text[..secret
                .text
                .ceil_char_boundary(TELLING_BYTES.min(secret.text.len()))]
        });
        Some(Self {
            secrets,
            starts: AhoCorasick::new(starts).expect("the patterns are short"),
            lines: secrets
                .iter()
                .flat_map(|secret| secret.location.start().line..=secret.location.end().line)
                .collect(),
        })
    }

    pub fn apply(&self, finding: &mut Diagnostic) {
        if let Some(location) = &finding.location {
            let repeats_one = || {
                self.starts
                    .is_match(surroundings(&location.source, location))
            };
            finding.show_snippet &= !self.lines.contains(&location.start().line) && !repeats_one();
        }
        finding
            .edit
            .take_if(|edit| self.starts.is_match(&edit.text));
        texts(finding).for_each(|text| self.redact(text));
    }

    pub fn redact(&self, text: &mut String) {
        let mut from = 0;
        while let Some(found) = self.starts.find(&text[from..]) {
            let start = from + found.start();
            let secret = &self.secrets[found.pattern().as_usize()].text;
            let shared = text[start..]
                .bytes()
                .zip(secret.bytes())
                .take_while(|(a, b)| a == b)
                .count();
            let rest = text[start..]
                .bytes()
                .skip(shared)
                .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
                .count();
            text.replace_range(
                start..text.ceil_char_boundary(start + shared + rest),
                REDACTED,
            );
            from = start + REDACTED.len();
        }
    }
}

/// Hides credentials from a diagnostic about a file that could not be read as a spec.
pub fn conceal(diagnostic: &mut Diagnostic) {
    if let Some(location) = &diagnostic.location {
        diagnostic.show_snippet &=
            credentials::find(surroundings(&location.source, location)).is_empty();
    }
    texts(diagnostic).for_each(|text| *text = credentials::redact(text).into_owned());
}

fn texts(diagnostic: &mut Diagnostic) -> impl Iterator<Item = &mut String> {
    let optional = [
        &mut diagnostic.help,
        &mut diagnostic.tool,
        &mut diagnostic.pointer,
    ];
    optional
        .into_iter()
        .flatten()
        .chain([&mut diagnostic.message])
}

fn surroundings<'a>(source: &'a Source, location: &Location) -> &'a str {
    let (text, line, at) = (
        source.text(),
        source.line_span(location.start().line),
        location.span.start,
    );
    let start = line.start.max(at.saturating_sub(SNIPPET_REACH));
    &text[text.floor_char_boundary(start)
        ..text.floor_char_boundary(line.end.min(at + SNIPPET_REACH).max(start))]
}
