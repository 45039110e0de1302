//! JSON, with the comments and trailing commas that editors allow.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions};
use serde_json::{Number, Value};

use super::tree::{self, Budget, ObjectBuilder, Parsed, Place};
use crate::diagnostic::{Error, Result, Source};

/// The one dialect of JSON that bob-mcp reads and edits.
pub fn options() -> ParseOptions {
    ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}

/// Builds the tree straight from the tokens: a syntax tree between would double the memory, and
/// be complete before any limit could stop it.
struct Reader<'a> {
    scanner: Scanner<'a>,
    budget: Budget<'a>,
    /// The entries of the objects that are open, kept here until their number is known.
    entries: Vec<(String, Range<usize>, Parsed)>,
}

pub fn parse(source: &Arc<Source>) -> Result<Parsed> {
    let strict = ScannerOptions {
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let mut reader = Reader {
        scanner: Scanner::new(source.text(), &strict),
        budget: Budget::new(source),
        entries: Vec::new(),
    };
    let Some(first) = reader.next()? else {
        return Ok(Parsed::default());
    };
    let root = reader.value(Some(first), 0)?;
    match reader.next()? {
        None => Ok(root),
        Some(_) => Err(reader.expected("the end of the file")),
    }
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => {
                    let cause = error.kind().to_string().to_lowercase();
                    return Err(self.error(error.range().start..error.range().end, &cause));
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
        let (mut values, mut places) = (Vec::new(), Vec::new());
        let mut token = self.next()?;
        while token != Some(Token::CloseBracket) {
            let (value, place) = self.value(token, depth + 1)?;
            values.push(value);
            places.push(place);
            token = self.after_item(&Token::CloseBracket, "`,` or `]`")?;
        }
        Ok((
            Value::Array(values),
            Place::new(start..self.span().end, places),
        ))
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
