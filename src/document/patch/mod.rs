//! Edits a user's JSON or TOML file so that only the values that differ change.

pub mod json;
pub mod toml;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use super::{Document, Syntax};
use crate::diagnostic::{Result, Source};

/// Parses a file whose errors must not show a source line, as any line may hold a secret.
pub fn parse_private(source: Arc<Source>, syntax: Syntax) -> Result<Document> {
    let parsed = match replace_lone_surrogates(source.text()) {
        Cow::Owned(text) if syntax == Syntax::Json => Source::new(source.name(), text),
        _ => Arc::clone(&source),
    };
    let document = Document::parse(parsed, syntax).map_err(|mut error| {
        for diagnostic in &mut error.0 {
            diagnostic.show_snippet = false;
        }
        error
    })?;
    // Both texts have their values at the same offsets, and an edit must keep the original.
    Ok(Document { source, ..document })
}

/// JavaScript allows half a surrogate pair in JSON, and text that was cut short often ends in one.
/// Each becomes the escape of U+FFFD, which has the same length.
pub fn replace_lone_surrogates(json: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let (high, low) = (
            r"\\u[dD][89abAB][[:xdigit:]]{2}",
            r"\\u[dD][c-fC-F][[:xdigit:]]{2}",
        );
        Regex::new(&format!(r"\\\\|{high}{low}|({high}|{low})")).expect("the pattern is valid")
    });
    if !json.contains("\\u") {
        return json.into();
    }
    ESCAPE.replace_all(json, |escape: &Captures| {
        escape.get(1).map_or(&escape[0], |_| "\\ufffd").to_owned()
    })
}

fn reparse(original: &Document, text: String) -> Result<Document> {
    parse_private(
        Source::new(original.source().name(), text),
        original.syntax(),
    )
}

#[cfg(test)]
mod tests;
