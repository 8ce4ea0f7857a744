//! Values and items, written as the file around them is.

use toolvet_core::Json;
use toolvet_core::catalog::origin::SourceEdit;
use toolvet_core::syntax::lines::last_line;
use toolvet_core::syntax::sanitize::is_hidden;

use crate::edit::replacing;
use crate::node::Spot;
use crate::syntax::tree::ListEnd;
use crate::syntax::{Language, Layout, Span};

pub(super) struct Writer<'l>(pub(super) &'l Layout);

impl Writer<'_> {
    pub(super) fn value(&self, value: &Json) -> String {
        let is_python = self.0.language == Language::Python;
        match (value.as_str(), value.as_bool()) {
            (Some(text), _) => self.string(text),
            (_, Some(flag)) if is_python => if flag { "True" } else { "False" }.into(),
            _ if value.is_null() && is_python => "None".into(),
            _ if value.is_array() => format!("[{}]", self.listed(value.items())),
            _ if value.is_object() => {
                let entries = value.entries().map(|(key, value)| self.entry(key, value)).collect::<Vec<_>>().join(", ");
                if is_python || entries.is_empty() { format!("{{{entries}}}") } else { format!("{{ {entries} }}") }
            }
            _ => value.to_string(),
        }
    }

    pub(super) fn listed(&self, values: &[Json]) -> String {
        values.iter().map(|value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    /// Catalog text stays text: nothing in it can end the literal.
    fn string(&self, text: &str) -> String {
        let quote = if self.0.language == Language::Go { '"' } else { self.0.quote };
        let escaped = |c: char| match c {
            '\\' => "\\\\".into(),
            '\n' => "\\n".into(),
            _ if c == quote => format!("\\{c}"),
            _ if (c.is_control() || is_hidden(c) || matches!(c, '\u{2028}' | '\u{2029}')) && c.len_utf16() == 1 => {
                format!("\\u{:04x}", u32::from(c))
            }
            _ => c.to_string(),
        };
        format!("{quote}{}{quote}", text.chars().map(escaped).collect::<String>())
    }

    pub(super) fn entry(&self, key: &str, value: &Json) -> String {
        let is_bare = self.0.language == Language::JavaScript
            && key.starts_with(char::is_alphabetic)
            && key.chars().all(|c| c.is_ascii_alphanumeric());
        format!("{}: {}", if is_bare { key.into() } else { self.string(key) }, self.value(value))
    }

    /// An entry for the Go map that is written as `map`. `None` if the map's type does not take the value.
    pub(super) fn go_entry(&self, map: &str, key: &str, value: &Json) -> Option<String> {
        let map = map.strip_prefix("map[string]")?;
        let any = ["any", "interface{}"]
            .into_iter()
            .find(|name| map.strip_prefix(name).is_some_and(|rest| rest.starts_with('{')));
        let value = match any {
            Some(any) => self.go_value(value, any),
            None => self.string(value.as_str().filter(|_| map.starts_with("string{"))?),
        };
        Some(format!("{}: {value}", self.string(key)))
    }

    /// `any` is that type as the file spells it.
    fn go_value(&self, value: &Json, any: &str) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        if value.is_array() {
            let item_type = if value.items().iter().all(|item| item.as_str().is_some()) { "string" } else { any };
            format!("[]{item_type}{{{}}}", joined(value.items().iter().map(|item| self.go_value(item, any)).collect()))
        } else if value.is_object() {
            let entry = |(key, value)| format!("{}: {}", self.string(key), self.go_value(value, any));
            format!("map[string]{any}{{{}}}", joined(value.entries().map(entry).collect()))
        } else if value.is_null() {
            "nil".into()
        } else {
            self.value(value)
        }
    }

    /// A Python keyword argument.
    pub(super) fn keyword(&self, key: &str, value: &Json) -> String {
        if key == "annotations" {
            let hints = value.entries().map(|(key, value)| self.keyword(key, value)).collect::<Vec<_>>();
            return format!("annotations=ToolAnnotations({})", hints.join(", "));
        }
        format!("{key}={}", self.value(value))
    }
}

pub(super) fn indent_at(layout: &Layout, offset: usize) -> &str {
    let line = &layout.source.text()[layout.source.line_range(offset)];
    &line[..line.len() - line.trim_start().len()]
}

pub(super) fn is_first_on_line(layout: &Layout, offset: usize) -> bool {
    layout.source.line_range(offset).start + indent_at(layout, offset).len() == offset
}

/// Adds an item before a closing bracket: on a line of its own, if the last one has its own.
pub(super) fn appended(spot: &Spot, end: ListEnd, item: &str) -> Vec<SourceEdit> {
    let layout = &spot.layout;
    let source = &layout.source;
    let insert = |at: usize, text: String| SourceEdit {
        shown: Some(item.into()),
        ..replacing(spot, Span { start: at, end: at }, text)
    };
    let Some(last) = end.last_item else {
        let is_spaced = layout.language == Language::JavaScript && source.text()[..end.bracket].ends_with('{');
        let edit = insert(end.bracket, if is_spaced { format!(" {item} ") } else { item.into() });
        return vec![SourceEdit { list_start: Some(usize::from(is_spaced)), ..edit }];
    };
    let line_break = format!("{}{}", source.newline(), indent_at(layout, last.start));
    let line_end = source.line_range(last.end).end;
    let has_comma = source.text()[last.end..end.bracket].trim_start().starts_with(',');
    match (is_first_on_line(layout, last.start), line_end < end.bracket) {
        // After any comment that the last item has.
        (true, true) if has_comma && source.text()[last.end..line_end].contains(',') => {
            vec![insert(line_end, format!("{line_break}{item},"))]
        }
        (true, true) if !has_comma && !source.text()[last.end..line_end].trim().is_empty() => {
            let comma = SourceEdit { shown: None, ..insert(last.end, ",".into()) };
            vec![insert(line_end, format!("{line_break}{item},")), comma]
        }
        (true, _) => vec![insert(last.end, format!(",{line_break}{item}"))],
        (false, _) => vec![insert(last.end, format!(", {item}"))],
    }
}

/// What stands before a method, in a chain that has each on its own line.
pub(super) fn chain_break(chain: &Spot) -> String {
    if last_line(chain.written()).trim_start().starts_with('.') {
        format!("{}{}", chain.layout.source.newline(), indent_at(&chain.layout, chain.span.end))
    } else {
        String::new()
    }
}
