//! Changes to the text that the parser is given, for valid code that its grammars refuse or are slow on.
//!
//! Each change keeps every offset, and values are still taken from the text as it is written.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::syntax::Language;

/// Joins each run of comment lines into one line. At every comment, Python's grammar looks ahead to the next code,
/// so a long run takes quadratic time. Within a string, a space parses just as the line end does.
pub(super) fn with_comments_joined(text: &str) -> Cow<'_, str> {
    let mut joined = Cow::Borrowed(text);
    let mut since_comment: Option<usize> = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        if code.starts_with('#') {
            if let Some(end) = since_comment {
                joined.to_mut().replace_range(end..start, &" ".repeat(start - end));
            }
            since_comment = (!code.ends_with('\\')).then(|| start + line.trim_end().len());
        } else if !code.is_empty() {
            since_comment = None;
        }
        start += line.len();
    }
    joined
}

/// Blanks out syntax of types that the grammar lacks. `None` if the text has none.
pub(super) fn without_newer_types(text: &str, language: Language) -> Option<String> {
    /// In each, the one group that matches is what goes.
    const TYPESCRIPT: &str = concat!(
        // `export type * from "x"` is read as `export * from "x"`, and `import defer *` as `import *`.
        r"\b(?:export\s+(type)|import\s+(defer))\s*\*",
        // The variance in `interface A<in out T>`.
        r"|[<,]\s*((?:in\s+out|in|out)\s+)[A-Z]",
        // The argument in `import("x").Y[]`, which leaves a plain dotted name.
        r#"|\bimport(\(\s*["'][^"'\n]*["']\s*\))\.[A-Z]"#,
    );
    const PYTHON: &str =
        r"(?m)^[ \t]*(?:type|class|def|async def) +\w+(\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\])";
    static PATTERNS: LazyLock<[Regex; 2]> =
        LazyLock::new(|| [TYPESCRIPT, PYTHON].map(|pattern| Regex::new(pattern).expect("the pattern is valid")));
    let pattern = match language {
        Language::JavaScript => &PATTERNS[0],
        Language::Python => &PATTERNS[1],
        Language::Go => return None,
    };
    let blanked = |found: &Captures<'_>| {
        let mut whole = found[0].to_owned();
        let start = found.get(0).map_or(0, |whole| whole.start());
        for group in found.iter().skip(1).flatten() {
            let filler = if group.as_str().starts_with('(') { "_" } else { " " };
            whole.replace_range(group.start() - start..group.end() - start, &filler.repeat(group.len()));
        }
        whole
    };
    match pattern.replace_all(text, blanked) {
        Cow::Owned(respelled) => Some(respelled),
        Cow::Borrowed(_) => None,
    }
}
