//! JSON, with the comments and trailing commas that editors allow.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions};
use serde_json::{Number, Value};

use super::tree::{self, Budget, ObjectBuilder, Parsed};
use crate::diagnostic::{Error, Result, Source};

/// In a larger file, a second thread reads the second half of the list of tools.
const SHARED_FROM_BYTES: usize = 1 << 20;

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The one dialect of JSON that bob-mcp reads and edits.
pub fn options() -> ParseOptions {
    ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: STRICT.allow_single_quoted_strings,
        allow_hexadecimal_numbers: STRICT.allow_hexadecimal_numbers,
        allow_unary_plus_numbers: STRICT.allow_unary_plus_numbers,
        allow_bare_decimal_point_numbers: STRICT.allow_bare_decimal_point_numbers,
        allow_non_finite_numbers: STRICT.allow_non_finite_numbers,
        allow_extended_string_escapes: STRICT.allow_extended_string_escapes,
    }
}

/// Builds the tree straight from the tokens: a syntax tree between would double the memory, and
/// be complete before any limit could stop it.
struct Reader<'a> {
    scanner: Scanner<'a>,
    /// Where in the source the scanner's text starts.
    offset: usize,
    may_share: bool,
    budget: Budget<'a>,
    /// The entries of the objects that are open, kept here until their number is known.
    entries: Vec<(String, Range<usize>, Parsed)>,
    comments: Vec<Range<usize>>,
}

/// The later items of a list, as a second thread read them.
struct Tail {
    items: Vec<Parsed>,
    comments: Vec<Range<usize>>,
    /// Where the list's closing bracket stands.
    end: usize,
}

/// The tree, and where the comments stand.
pub fn parse(source: &Arc<Source>) -> Result<(Parsed, Vec<Range<usize>>)> {
    let mut reader = Reader::new(source, 0);
    let root = match reader.next()? {
        None => Parsed::default(),
        first => reader.value(first, 0)?,
    };
    match reader.next()? {
        None => Ok((root, reader.comments)),
        Some(_) => Err(reader.expected("the end of the file")),
    }
}

impl<'a> Reader<'a> {
    fn new(source: &'a Arc<Source>, offset: usize) -> Self {
        Self {
            scanner: Scanner::new(&source.text()[offset..], &STRICT),
            offset,
            may_share: offset == 0 && source.text().len() > SHARED_FROM_BYTES,
            budget: Budget::new(source),
            entries: Vec::new(),
            comments: Vec::new(),
        }
    }

    fn next(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {
                    self.comments.push(self.span())
                }
                Ok(token) => return Ok(token),
                Err(error) => {
                    let cause = error.kind().to_string().to_lowercase();
                    let range = error.range();
                    let span = self.offset + range.start..self.offset + range.end;
                    return Err(self.error(span, &cause));
                }
            }
        }
    }

    fn span(&self) -> Range<usize> {
        self.offset + self.scanner.token_start()..self.offset + self.scanner.token_end()
    }

    fn value(&mut self, token: Option<Token<'a>>, depth: usize) -> Result<Parsed> {
        let span = self.span();
        self.budget.spend(1, depth, span.clone())?;
        match token {
            Some(Token::Null) => Ok(tree::scalar(Value::Null, span)),
            Some(Token::Boolean(flag)) => Ok(tree::scalar(flag, span)),
            Some(Token::String(text)) => Ok(tree::scalar(text, span)),
            Some(Token::Number(digits)) => match digits.parse::<Number>() {
                Ok(number) => Ok(tree::scalar(number, span)),
                Err(_) => Err(self.error(span, "the number is out of range")),
            },
            Some(Token::OpenBracket) => self.array(span.start, depth),
            Some(Token::OpenBrace) => self.object(span.start, depth),
            _ => Err(self.expected("a value")),
        }
    }

    fn array(&mut self, start: usize, depth: usize) -> Result<Parsed> {
        let first = self.next()?;
        let mut items = Vec::new();
        match self.guess_middle_item(start, depth) {
            Some(middle) => self.share_items(first, &mut items, middle, depth)?,
            None => drop(self.items(first, &mut items, usize::MAX, depth)?),
        }
        tree::array(items.into_iter().map(Ok), start..self.span().end)
    }

    /// Reads items up to the closing bracket, or to one at `stop` or later. Gives that token.
    fn items(
        &mut self,
        mut token: Option<Token<'a>>,
        items: &mut Vec<Parsed>,
        stop: usize,
        depth: usize,
    ) -> Result<Option<Token<'a>>> {
        while token != Some(Token::CloseBracket) && self.span().start < stop {
            items.push(self.value(token, depth + 1)?);
            token = self.after_item(&Token::CloseBracket, "`,` or `]`")?;
        }
        Ok(token)
    }

    /// A place past the middle of the file that opens just as this list's first item does.
    fn guess_middle_item(&mut self, start: usize, depth: usize) -> Option<usize> {
        let text = self.budget.source.text();
        let rest = Some(&text[start + 1..])
            .filter(|_| self.may_share && depth <= 2)?
            .trim_start();
        let opening = &rest[..rest.strip_prefix('{')?.find(':')? + 1];
        self.may_share = false;
        let middle = text.floor_char_boundary(start.midpoint(text.len()));
        let mut alike = text[middle..]
            .match_indices(opening)
            .map(|(at, _)| middle + at);
        alike.find(|&at| text[..at].trim_end().ends_with("},"))
    }

    /// The other thread's items count only if this one finds that an item does start at `middle`.
    fn share_items(
        &mut self,
        first: Option<Token<'a>>,
        items: &mut Vec<Parsed>,
        middle: usize,
        depth: usize,
    ) -> Result<()> {
        let source = self.budget.source;
        let read_tail = || {
            let (mut reader, mut items) = (Reader::new(source, middle), Vec::new());
            let first = reader.next().ok()?;
            reader.items(first, &mut items, usize::MAX, depth).ok()?;
            Some(Tail {
                items,
                end: reader.span().start,
                comments: reader.comments,
            })
        };
        let (token, tail) = std::thread::scope(|scope| {
            let tail = scope.spawn(read_tail);
            (
                self.items(first, items, middle, depth),
                tail.join().ok().flatten(),
            )
        });
        let token = token?;
        let Some(tail) = tail.filter(|_| self.span().start == middle) else {
            return self.items(token, items, usize::MAX, depth).map(drop);
        };
        let values = tail
            .items
            .iter()
            .map(|(_, place)| place.descendants as usize + 1);
        self.budget.spend(values.sum(), depth, self.span())?;
        items.extend(tail.items);
        self.comments.extend(tail.comments);
        self.scanner = Scanner::new(&source.text()[tail.end..], &STRICT);
        self.offset = tail.end;
        self.next().map(drop)
    }

    fn object(&mut self, start: usize, depth: usize) -> Result<Parsed> {
        let first = self.entries.len();
        let mut token = self.next()?;
        while token != Some(Token::CloseBrace) {
            let Some(Token::String(key)) = token else {
                return Err(self.expected("a key in double quotes"));
            };
            let key_span = self.span();
            if self.next()? != Some(Token::Colon) {
                return Err(self.expected("`:`"));
            }
            let opening = self.next()?;
            let value = self.value(opening, depth + 1)?;
            self.entries.push((key.into_owned(), key_span, value));
            token = self.after_item(&Token::CloseBrace, "`,` or `}`")?;
        }
        let mut builder = ObjectBuilder::with_capacity(self.entries.len() - first);
        for (key, key_span, value) in self.entries.drain(first..) {
            builder
                .insert(key, key_span.clone(), value)
                .map_err(|key| self.budget.repeated_key(&key, key_span))?;
        }
        Ok(builder.finish(start..self.span().end))
    }

    /// The token that starts the next item, or the closing one.
    fn after_item(&mut self, closing: &Token<'a>, wanted: &str) -> Result<Option<Token<'a>>> {
        let item_end = self.span().end;
        match self.next()? {
            Some(Token::Comma) => self.next(),
            token if token.as_ref() == Some(closing) => Ok(token),
            _ => Err(self.error(item_end..item_end, &format!("expected {wanted}"))),
        }
    }

    fn expected(&self, wanted: &str) -> Error {
        self.error(self.span(), &format!("expected {wanted}"))
    }

    fn error(&self, span: Range<usize>, cause: &str) -> Error {
        let help = if self.budget.source.text().trim_start().starts_with("```") {
            "remove the Markdown code fence around it"
        } else {
            "look here for a missing comma, quote or bracket; a backslash is written `\\\\`"
        };
        self.budget
            .error(span, format!("invalid JSON: {cause}"), help)
    }
}
