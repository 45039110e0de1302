//! `lint --fix`: makes the edits that have one right answer.

use std::path::Path;

use super::inputs::Inputs;
use crate::diagnostic::{Diagnostic, Edit, Result, display_name, read_bytes};
use crate::document::Document;
use crate::files::{self, Access};
use crate::lint;

/// Edits each spec's file, and gives the number of edits.
pub fn apply(inputs: &Inputs) -> Result<usize> {
    let mut count = 0;
    for input in &inputs.specs {
        let Some(path) = &input.path else {
            let fault = Diagnostic::error("`--fix` edits files, and standard input is not one");
            return Err(fault.help("name the spec's file").into());
        };
        let findings = lint::check(&input.spec, &input.config).findings;
        count += edit_file(
            path,
            findings
                .iter()
                .filter_map(|finding| finding.edit.as_deref()),
        )?;
    }
    Ok(count)
}

fn edit_file<'e>(path: &Path, edits: impl Iterator<Item = &'e Edit>) -> Result<usize> {
    let bytes = read_bytes(path)?;
    let document = Document::decode(display_name(path), &bytes)?;
    let text = document.source().text();
    // A linked spec's findings may stand in its OpenAPI document, which is not the user's to edit.
    let own: Vec<&Edit> = edits
        .filter(|edit| edit.location.source.text() == text)
        .collect();
    let (edited, count) = document.edited(&own);
    if count == 0 {
        return Ok(0);
    }
    // What is left is the byte order mark, if there is one.
    let Some(mark) = bytes.strip_suffix(text.as_bytes()) else {
        let fault = Diagnostic::error(format!(
            "`--fix` edits only UTF-8, and {} is UTF-16",
            display_name(path)
        ));
        return Err(fault.help("save it with the UTF-8 encoding").into());
    };
    files::write(path, &[mark, edited.as_bytes()].concat(), Access::Ordinary).map(|()| count)
}
