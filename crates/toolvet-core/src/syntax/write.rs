//! Values as text: JSON on one line or indented, and YAML blocks.

use std::fmt;

use crate::syntax::json::{Json, Kind};
use crate::syntax::sanitize::escape_json;
use crate::syntax::yaml::plain_scalar;

/// The version of every JSON output.
pub(crate) const OUTPUT_VERSION: u32 = 1;

/// How JSON is laid out. With no `indent` it stays on one line.
#[derive(Clone, Copy)]
pub(crate) struct Layout<'a> {
    pub(crate) indent: Option<&'a str>,
    pub(crate) newline: &'a str,
    /// What follows `:`, and `,` on one line.
    pub(crate) space: &'a str,
}

impl Layout<'_> {
    const COMPACT: Layout<'static> = Layout { indent: None, newline: "\n", space: "" };
    const PRETTY: Layout<'static> = Layout { indent: Some("  "), newline: "\n", space: " " };

    /// Writes `value`, whose first line is already at `margin`.
    pub(crate) fn write(&self, value: &Json, margin: &str, out: &mut String) {
        match &value.kind {
            Kind::Null => out.push_str("null"),
            Kind::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
            Kind::Number(spelling) => out.push_str(spelling),
            Kind::String(text) => out.push_str(&quoted(text)),
            Kind::Array(items) => self.container(['[', ']'], items.iter().map(|item| (None, item)), margin, out),
            Kind::Object(_) => self.container(['{', '}'], value.entries().map(|(k, v)| (Some(k), v)), margin, out),
        }
    }

    pub(crate) fn write_entry(&self, key: Option<&str>, value: &Json, margin: &str, out: &mut String) {
        if let Some(key) = key {
            out.extend([&quoted(key), ":", self.space]);
        }
        self.write(value, margin, out);
    }

    fn container<'v>(
        &self,
        brackets: [char; 2],
        entries: impl Iterator<Item = (Option<&'v str>, &'v Json)>,
        margin: &str,
        out: &mut String,
    ) {
        let inner = self.indent.map(|indent| format!("{margin}{indent}"));
        out.push(brackets[0]);
        let start = out.len();
        for (key, value) in entries {
            if out.len() > start {
                out.extend([",", if inner.is_some() { "" } else { self.space }]);
            }
            if let Some(inner) = &inner {
                out.extend([self.newline, inner]);
            }
            self.write_entry(key, value, inner.as_deref().unwrap_or_default(), out);
        }
        if out.len() > start && inner.is_some() {
            out.extend([self.newline, margin]);
        }
        out.push(brackets[1]);
    }
}

/// A string in quotes, as JSON and YAML both read it.
pub fn quoted(text: &str) -> String {
    escape_json(serde_json::to_string(text).expect("a string serializes"))
}

/// `key: value` in YAML block style, the first line already at `margin`.
pub(crate) fn yaml_entry(key: &str, value: &Json, margin: &str, newline: &str) -> String {
    format!("{}:{}", yaml_text(key), yaml_after_colon(value, margin, newline))
}

pub(crate) fn yaml_after_colon(value: &Json, margin: &str, newline: &str) -> String {
    let inner = format!("{margin}  ");
    match &value.kind {
        Kind::Object(members) if !members.is_empty() => value
            .entries()
            .map(|(key, value)| format!("{newline}{inner}{}", yaml_entry(key, value, &inner, newline)))
            .collect(),
        _ => format!(" {}", yaml_inline(value)),
    }
}

pub(crate) fn yaml_inline(value: &Json) -> String {
    value.as_str().map_or_else(|| value.text_in(Layout { space: " ", ..Layout::COMPACT }), yaml_text)
}

fn yaml_text(text: &str) -> String {
    // YAML 1.1 readers take these for booleans.
    let old_boolean = ["y", "n", "yes", "no", "on", "off"].iter().any(|word| text.eq_ignore_ascii_case(word));
    let word = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '$')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c));
    if word && !old_boolean && plain_scalar(text).is_none() { text.into() } else { quoted(text) }
}

impl Json {
    fn text_in(&self, layout: Layout<'_>) -> String {
        let mut out = String::new();
        layout.write(self, "", &mut out);
        out
    }

    /// The value with two-space indent.
    pub fn pretty(&self) -> String {
        self.text_in(Layout::PRETTY)
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text_in(Layout::COMPACT))
    }
}

/// A result as indented JSON that is safe to print: no control character or bidi mark is left raw.
pub fn to_json(value: &impl serde::Serialize) -> String {
    escape_json(serde_json::to_string_pretty(value).expect("results have string keys"))
}

/// Like `to_json`, on one line.
pub(crate) fn to_json_line(value: &impl serde::Serialize) -> String {
    escape_json(serde_json::to_string(value).expect("results have string keys"))
}
