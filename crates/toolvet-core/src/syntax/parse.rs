//! JSON with comments and trailing commas. Several values in a row are JSON Lines.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::syntax::builder::{Builder, Parsed};
use crate::syntax::error::{Error, Result};
use crate::syntax::json::{Json, Kind, Span};
use crate::syntax::sanitize::excerpt;

pub(super) fn scanner(text: &str) -> Scanner<'_> {
    let options = ScannerOptions {
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    Scanner::new(text, &options)
}

pub(crate) fn parse_json(text: &str) -> Result<Parsed> {
    let mut parser = Parser { scanner: scanner(text), builder: Builder::default(), broken_strings: Vec::new() };
    let mut documents = Vec::new();
    while let Some(token) = parser.next()? {
        documents.push(parser.value(Some(token))?);
        parser.builder.count(1, parser.scanner.token_start())?;
    }
    Ok(Parsed { broken_strings: parser.broken_strings, ..parser.builder.finish(documents) })
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    builder: Builder,
    broken_strings: Vec<Span>,
}

impl<'a> Parser<'a> {
    #[inline]
    fn next(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(error) => return Err(self.invalid(error.range().start, &error.kind().to_string().to_lowercase())),
            }
        }
    }

    #[cold]
    fn invalid(&self, offset: usize, cause: &str) -> Error {
        // A string that lacks its closing quote runs on to the first quote of the next line, so the error is moved back
        // to its start.
        if let Some(string) = self.broken_strings.last().filter(|string| string.end() == offset) {
            return Error::at(string.start(), "invalid JSON: this string has no closing quote on its line");
        }
        let rest = self.scanner.file_text().get(offset..).unwrap_or_default();
        let cause = match ["True", "False", "None", "NaN", "Infinity", "-Infinity"]
            .into_iter()
            .find(|word| rest.starts_with(word))
        {
            Some(word) => &format!("Python's `{word}`, which JSON does not have"),

            None if rest.starts_with(['“', '”', '‘', '’']) => {
                "a curly quote; JSON needs straight double quotes"
            }
            None => cause,
        };
        Error::at(offset, format!("invalid JSON: {cause}"))
    }

    fn span(&self) -> Span {
        Span::new(self.scanner.token_start(), self.scanner.token_end())
    }

    #[cold]
    fn unexpected(&self, found: Option<Token<'_>>, wanted: &str) -> Error {
        let found = match found {
            None => "the end of the text".into(),
            Some(_) => format!("`{}`", excerpt(&self.scanner.file_text()[self.span().range()], 30)),
        };
        self.invalid(self.scanner.token_start(), &format!("expected {wanted}, found {found}"))
    }

    fn value(&mut self, token: Option<Token<'a>>) -> Result<Json> {
        let span = self.span();
        let kind = match token {
            Some(Token::OpenBrace) => return self.object(span.start()),
            Some(Token::OpenBracket) => return self.array(span.start()),
            Some(Token::String(text)) => {
                if memchr::memchr(b'\n', self.scanner.file_text()[span.range()].as_bytes()).is_some() {
                    self.broken_strings.push(span);
                }
                return Builder::string(&text, span);
            }
            Some(Token::Number(spelling)) => Kind::Number(spelling.into()),
            Some(Token::Boolean(value)) => Kind::Bool(value),
            Some(Token::Null) => Kind::Null,
            other => return Err(self.unexpected(other, "a value")),
        };
        Ok(Json { kind, span })
    }

    fn array(&mut self, start: usize) -> Result<Json> {
        let open = self.builder.open(start)?;
        loop {
            let item = match self.next()? {
                Some(Token::CloseBracket) => break,
                token => self.value(token)?,
            };
            self.builder.push_item(open, item)?;
            match self.next()? {
                Some(Token::Comma) => {}
                Some(Token::CloseBracket) => break,
                other => return Err(self.unexpected(other, "`,` or `]`")),
            }
        }
        Ok(self.builder.close_array(open, self.scanner.token_end()))
    }

    fn object(&mut self, start: usize) -> Result<Json> {
        let open = self.builder.open(start)?;
        loop {
            let key = match self.next()? {
                Some(Token::CloseBrace) => break,
                Some(Token::String(key)) => key,
                other => return Err(self.unexpected(other, "a key in double quotes")),
            };
            let key_span = self.span();
            self.builder.enter_key(&key, key_span.start())?;
            match self.next()? {
                Some(Token::Colon) => {}
                other => return Err(self.unexpected(other, "`:`")),
            }
            let token = self.next()?;
            let value = self.value(token)?;
            self.builder.push_member(open, key.as_ref().into(), key_span, value)?;
            match self.next()? {
                Some(Token::Comma) => {}
                Some(Token::CloseBrace) => break,
                other => return Err(self.unexpected(other, "`,` or `}`")),
            }
        }
        Ok(self.builder.close_object(open, self.scanner.token_end()))
    }
}
