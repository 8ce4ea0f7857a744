//! The comments of a text, which no edit may lose.

use std::ops::Range;

use jsonc_parser::tokens::Token;

use crate::syntax::lines::with_line_feeds;
use crate::syntax::parse::scanner;
use crate::syntax::patch::TextEdit;
use crate::syntax::source::{Source, Syntax};
use crate::syntax::yaml::scalar_spans;

/// Where each comment stands, in order. The text must parse.
pub(crate) fn find(source: &Source) -> Vec<Range<usize>> {
    match source.syntax() {
        Syntax::Json => in_json(&with_line_feeds(source.text())),
        Syntax::Yaml => in_yaml(source),
        Syntax::Reply => Vec::new(),
    }
}

fn in_json(text: &str) -> Vec<Range<usize>> {
    let mut scanner = scanner(text);
    let mut comments = Vec::new();
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            comments.push(scanner.token_start()..scanner.token_end());
        }
    }
    comments
}

/// Finds YAML comments. The parser drops them, so this looks for each `#` that follows white space and is not inside a
/// scalar.
fn in_yaml(source: &Source) -> Vec<Range<usize>> {
    let text = source.text();
    let mut scalars = scalar_spans(text).unwrap_or_default().into_iter().peekable();
    let mut comments: Vec<Range<usize>> = Vec::new();
    for at in memchr::memchr_iter(b'#', text.as_bytes()) {
        while scalars.next_if(|scalar| scalar.end() <= at).is_some() {}
        let is_inside = scalars.peek().is_some_and(|scalar| scalar.start() <= at)
            || comments.last().is_some_and(|last| at < last.end);
        if !is_inside && (at == 0 || text[..at].ends_with(char::is_whitespace)) {
            comments.push(at..source.line_range(at).end);
        }
    }
    comments
}

/// Extends the edits that would delete comments, so that each such comment is kept on a line of its own nearby.
pub(crate) fn rescue(source: &Source, comments: &[Range<usize>], edits: &mut Vec<TextEdit>) {
    let text = source.text();
    let newline = source.newline();
    let margin = |offset: usize| {
        let line = &text[source.line_range(offset)];
        &line[..line.len() - line.trim_start().len()]
    };
    let mut moved = Vec::new();
    for edit in edits.iter_mut() {
        let first = comments.partition_point(|comment| comment.start < edit.range.start);
        let covered = comments[first..].iter().take_while(|comment| comment.start < edit.range.end);
        let removes_lines = edit.text.is_empty() && text[edit.range.clone()].starts_with(newline);
        for comment in covered.map(|comment| &text[comment.clone()]) {
            if removes_lines {
                edit.text.extend([newline, margin(edit.range.start + newline.len()), comment]);
            } else {
                let line = source.line_range(edit.range.start).start;
                moved.push(TextEdit { range: line..line, text: [margin(line), comment, newline].concat() });
            }
        }
    }
    edits.extend(moved);
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
}

/// The comments' texts, sorted so that they can be compared regardless of order.
pub(crate) fn texts<'s>(source: &'s Source, comments: &[Range<usize>]) -> Vec<&'s str> {
    let mut texts: Vec<&str> = comments.iter().map(|comment| source.text()[comment.clone()].trim_end()).collect();
    texts.sort_unstable();
    texts
}
