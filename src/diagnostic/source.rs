//! A file's text, and places in it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::{Diagnostic, Result};

/// The largest file that any reader accepts.
pub const MAX_FILE_BYTES: u64 = 128 * 1024 * 1024;

/// Characters are counted ahead at this spacing, so that columns stay cheap on one-line files.
const CHECKPOINT_BYTES: usize = 240;

#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    chars_before_checkpoint: OnceLock<Vec<usize>>,
}

/// A line and a column, both from 1. Columns count Unicode characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A range of bytes in a source.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
            chars_before_checkpoint: OnceLock::new(),
        })
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        Self::decode(display_name(path), &read_bytes(path)?)
    }

    /// Decodes UTF-8, or UTF-16 that has a byte order mark. The mark is dropped.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Arc<Self>> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, text);
        let bad = if malformed {
            source.text.find('\u{fffd}')
        } else {
            memchr::memchr(0, source.text.as_bytes())
        };
        match bad {
            None => Ok(source),
            Some(at) => Err(Diagnostic::error("the file is not UTF-8 text")
                .at(source.location(at..at))
                .without_snippet()
                .help("save it with the UTF-8 encoding")
                .into()),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The place of `span`, widened to whole characters and kept inside the text.
    pub fn location(self: &Arc<Self>, span: Range<usize>) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let end = self
            .text
            .ceil_char_boundary(span.end.max(start).min(self.text.len()));
        Location {
            source: Arc::clone(self),
            span: start..end,
        }
    }

    pub fn position(&self, offset: usize) -> Position {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        let start = starts[line - 1];
        let before = if offset - start <= CHECKPOINT_BYTES {
            count_chars(&self.text.as_bytes()[start..offset])
        } else {
            self.chars_before(offset) - self.chars_before(start)
        };
        Position {
            line,
            column: before + 1,
        }
    }

    /// The bytes of a line (from 1), without its line break.
    pub fn line_span(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let start = starts[line - 1];
        let end = starts.get(line).copied().unwrap_or(self.text.len());
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    fn chars_before(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let totals = self.chars_before_checkpoint.get_or_init(|| {
            let totals = bytes.chunks(CHECKPOINT_BYTES).scan(0, |total, chunk| {
                *total += count_chars(chunk);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let checkpoint = offset / CHECKPOINT_BYTES;
        totals[checkpoint] + count_chars(&bytes[checkpoint * CHECKPOINT_BYTES..offset])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            let mut starts = Vec::with_capacity(breaks.clone().count() + 1);
            starts.push(0);
            starts.extend(breaks.map(|at| at + 1));
            starts
        })
    }
}

impl Location {
    pub fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    pub fn end(&self) -> Position {
        self.source.position(self.span.end)
    }

    /// The source text, exactly as written.
    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }
}

/// Reads a file, or standard input for `-`, up to [`MAX_FILE_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        std::io::stdin()
            .take(MAX_FILE_BYTES + 1)
            .read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(MAX_FILE_BYTES) as usize + 1);
            file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)
        })
    };
    read.map_err(|error| Diagnostic::io("read", path, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(
            Diagnostic::error(format!("{} is over {limit} MiB", display_name(path)))
                .help("check that this is the right file, or split it")
                .into(),
        );
    }
    Ok(bytes)
}

/// How a path appears in reports.
pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") {
        "<stdin>".to_owned()
    } else {
        path.display().to_string()
    }
}

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| *byte & 0xC0 != 0x80).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_across_checkpoints() {
        let source = Source::new("f", format!("a\r\n{}x", "ż".repeat(5000)));
        let position = source.position(source.text().len() - 1);
        assert_eq!(
            position,
            Position {
                line: 2,
                column: 5001
            }
        );
        assert_eq!(source.line_span(1), 0..1);
    }

    #[test]
    fn utf16_with_a_mark_is_decoded_and_latin1_is_refused() {
        assert_eq!(Source::decode("f", b"\xff\xfea\0b\0").unwrap().text(), "ab");
        let error = Source::decode("f", b"a\ncaf\xe9").unwrap_err();
        assert!(error.to_string().contains("f:2:4"), "{error}");
    }
}
