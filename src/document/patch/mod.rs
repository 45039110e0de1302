//! Edits a user's JSON or TOML file so that only the values that differ change.

pub mod json;
pub mod toml;

use std::sync::Arc;

use super::{Document, Syntax};
use crate::diagnostic::{Result, Source};

/// Parses a file whose errors must not show a source line, as any line may hold a secret.
pub fn parse_private(source: Arc<Source>, syntax: Syntax) -> Result<Document> {
    Document::parse(source, syntax).map_err(|mut error| {
        for diagnostic in &mut error.0 {
            diagnostic.show_snippet = false;
        }
        error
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
