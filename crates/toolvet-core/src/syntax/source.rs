//! The text that tools were read from, and lines and columns in it.

use std::ops::Range;
use std::sync::OnceLock;

use serde::Serialize;

use crate::syntax::builder::Parsed;
use crate::syntax::error::{Error, Result};
use crate::syntax::json::{Json, Span};
use crate::syntax::lines::{LINE_ENDS, count_line_ends, last_line, later_starts, with_line_feeds};
use crate::syntax::parse::parse_json;
use crate::syntax::yaml::parse_yaml;
use crate::syntax::{limits, mistaken, reply};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Json,
    Yaml,
    /// JSON inside an HTTP reply, as curl saves it.
    Reply,
}

/// A named text.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    syntax: Syntax,
    line_starts: OnceLock<Vec<u32>>,
    /// Characters and UTF-16 units before each block, so that columns on one huge line stay cheap.
    blocks: OnceLock<Vec<[u32; 2]>>,
}

const BLOCK: usize = 128;

/// A place in a file. Lines and columns count from 1, columns in Unicode code points.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The name of the text, as it was given.
    pub path: String,
    /// The first line.
    pub line: usize,
    /// The first column.
    pub column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column just past the end.
    pub end_column: usize,
    #[serde(skip)]
    #[doc(hidden)]
    pub span: Span,
}

fn count(bytes: &[u8]) -> [u32; 2] {
    if bytes.is_ascii() {
        return [bytes.len() as u32; 2];
    }
    let chars = bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() as u32;
    [chars, chars + bytes.iter().filter(|&&byte| byte >= 0xF0).count() as u32]
}

impl Source {
    /// The name's extension, or else the first character, tells JSON from YAML.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let name = name.into();
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        let syntax = match extension.as_deref() {
            _ if reply::is_one(&text) => Syntax::Reply,
            Some("yaml" | "yml") => Syntax::Yaml,
            Some("json" | "jsonc" | "jsonl" | "ndjson") => Syntax::Json,
            _ if text.trim_start().starts_with(['{', '[', '/', '`']) => Syntax::Json,
            _ => Syntax::Yaml,
        };
        Self { name, text, syntax, line_starts: OnceLock::new(), blocks: OnceLock::new() }
    }

    /// JSON, whatever the name and the first character suggest.
    pub fn json(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { syntax: Syntax::Json, ..Self::new(name, text) }
    }

    /// What findings call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, less a byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// Every document in the text.
    pub fn parse(&self) -> Result<Vec<Json>> {
        Ok(self.parsed()?.documents)
    }

    pub(crate) fn parsed(&self) -> Result<Parsed> {
        if self.text.len() > limits::FILE_BYTES {
            return Err(Error::new(format!(
                "{}: the size is past the limit of {} bytes",
                self.name,
                limits::FILE_BYTES
            )));
        }
        let text = with_line_feeds(&self.text);
        let parsed = match self.syntax {
            Syntax::Json => parse_json(&text),
            Syntax::Yaml => parse_yaml(&text),
            Syntax::Reply => parse_json(&reply::without_framing(&text)),
        };
        parsed.map_err(|error| {
            let is_misnamed = || self.syntax == Syntax::Json && mistaken::is_block_yaml(&text);
            let misnamed = || is_misnamed().then_some("this is YAML, but the file's name says JSON; end it in `.yaml`");
            let cause =
                mistaken::what_it_is(&self.text).or_else(misnamed).map_or_else(|| error.to_string(), String::from);
            self.error_at(error.offset().unwrap_or_default(), &cause)
        })
    }

    /// An error that names the line and column of a byte offset.
    pub fn error_at(&self, offset: usize, cause: &str) -> Error {
        let offset = self.text.floor_char_boundary(offset);
        // No index is built: a refused file may have a hundred million lines.
        let before = &self.text[..offset];
        let line = count_line_ends(before) + 1;
        let column = last_line(before).chars().count() + 1;
        Error::at(offset, format!("{}:{line}:{column}: {cause}", self.name))
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts
            .get_or_init(|| std::iter::once(0).chain(later_starts(&self.text).map(|at| at as u32)).collect())
    }

    fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_range(&self, offset: usize) -> Range<usize> {
        let starts = self.line_starts();
        let index = self.line_index(offset);
        let start = starts[index] as usize;
        let end = starts.get(index + 1).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(LINE_ENDS).len()
    }

    /// How its first line ends.
    pub fn newline(&self) -> &'static str {
        match self.text.as_bytes()[self.line_range(0).end..] {
            [b'\r', b'\n', ..] => "\r\n",
            [b'\r', ..] => "\r",
            _ => "\n",
        }
    }

    fn units_before(&self, offset: usize) -> [u32; 2] {
        let add = |a: [u32; 2], b: [u32; 2]| [a[0] + b[0], a[1] + b[1]];
        let blocks = self.blocks.get_or_init(|| {
            let sums = self.text.as_bytes().chunks(BLOCK).scan([0, 0], |sum, block| {
                *sum = add(*sum, count(block));
                Some(*sum)
            });
            std::iter::once([0, 0]).chain(sums).collect()
        });
        add(blocks[offset / BLOCK], count(&self.text.as_bytes()[offset / BLOCK * BLOCK..offset]))
    }

    /// The line, and the column in code points and in UTF-16 units, all from 0.
    pub fn position(&self, offset: usize) -> (usize, [usize; 2]) {
        let line = self.line_index(offset);
        let here = self.units_before(offset);
        let start = self.units_before(self.line_starts()[line] as usize);
        (line, [(here[0] - start[0]) as usize, (here[1] - start[1]) as usize])
    }

    /// The lines and columns of a byte range.
    pub fn locate(&self, range: Range<usize>) -> Location {
        let (line, [column, _]) = self.position(range.start);
        let (end_line, [end_column, _]) = self.position(range.end);
        Location {
            path: self.name.clone(),
            line: line + 1,
            column: column + 1,
            end_line: end_line + 1,
            end_column: end_column + 1,
            span: Span::new(range.start, range.end),
        }
    }
}
