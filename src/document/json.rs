//! JSON, with the comments and trailing commas that editors allow.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions};
use serde_json::{Number, Value};

use super::tree::{self, Budget, ObjectBuilder, Parsed};
use crate::diagnostic::{Error, Result, Source};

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
    budget: Budget<'a>,
    comments: Vec<Range<usize>>,
}

/// The tree, and where the comments stand.
pub fn parse(source: &Arc<Source>) -> Result<(Parsed, Vec<Range<usize>>)> {
    let mut reader = Reader::new(source);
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
    fn new(source: &'a Arc<Source>) -> Self {
        Self {
            scanner: Scanner::new(source.text(), &STRICT),
            budget: Budget::new(source),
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
                    let span = range.start..range.end;
                    return Err(self.error(span, &cause));
                }
            }
        }
    }

    fn span(&self) -> Range<usize> {
        self.scanner.token_start()..self.scanner.token_end()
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
        let (mut token, mut items) = (self.next()?, Vec::new());
        while token != Some(Token::CloseBracket) {
            items.push(self.value(token, depth + 1)?);
            token = self.after_item(&Token::CloseBracket, "`,` or `]`")?;
        }
        tree::array(items.into_iter().map(Ok), start..self.span().end)
    }

    fn object(&mut self, start: usize, depth: usize) -> Result<Parsed> {
        let mut builder = ObjectBuilder::with_capacity(0);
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
            builder
                .insert(key.into_owned(), key_span.clone(), value)
                .map_err(|key| self.budget.repeated_key(&key, key_span))?;
            token = self.after_item(&Token::CloseBrace, "`,` or `}`")?;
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
