//! Turns the difference between two values into small text edits, so that all other bytes stay as they were.

use std::ops::Range;

use foldhash::HashMap;

use crate::syntax::json::{Json, Member, Span};
use crate::syntax::lines::{LINE_ENDS, offset_in};
use crate::syntax::source::{Source, Syntax};
use crate::syntax::write::{Layout, quoted, yaml_after_colon, yaml_entry, yaml_inline};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextEdit {
    pub range: Range<usize>,
    pub text: String,
}

/// Edits that make `old`, as written in `source`, read as `new`. They are in order.
pub(crate) fn edits(source: &Source, old: &Json, new: &Json) -> Vec<TextEdit> {
    let text = source.text();
    let own = &text[old.span.range()];
    let colon = old.members().first().map_or("", |member| text.get(member.key_span.end()..).unwrap_or_default());
    let mut patcher = Patcher {
        source,
        text,
        yaml: source.syntax() == Syntax::Yaml,
        layout: Layout {
            indent: None,
            newline: source.newline(),
            space: if colon.starts_with(": ") { " " } else { "" },
        },
        edits: Vec::new(),
    };
    if !patcher.yaml && own.contains(LINE_ENDS) {
        let inner = old.members().first().map_or("", |member| patcher.margin(member.key_span.start()));
        let unit = inner.strip_prefix(patcher.margin(old.span.start())).filter(|unit| !unit.is_empty());
        patcher.layout.indent = Some(unit.unwrap_or("  "));
    }
    patcher.value(old, new, None);
    patcher.edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    patcher.edits
}

/// `None` if two edits overlap, as they can in text that YAML aliases share.
pub(crate) fn apply(text: &str, edits: &[TextEdit]) -> Option<String> {
    let mut out = String::with_capacity(text.len());
    let mut done = 0;
    for edit in edits {
        out.extend([text.get(done..edit.range.start)?, &edit.text]);
        done = edit.range.end;
    }
    out.push_str(text.get(done..)?);
    Some(out)
}

struct Patcher<'a> {
    source: &'a Source,
    text: &'a str,
    yaml: bool,
    layout: Layout<'a>,
    edits: Vec<TextEdit>,
}

/// A child of the old container, and what became of it.
struct Child<'v> {
    name: Option<&'v str>,
    key: Option<Span>,
    old: &'v Json,
    new: Option<&'v Json>,
}

impl Child<'_> {
    fn range(&self) -> Range<usize> {
        let start = self.key.unwrap_or(self.old.span);
        start.start()..self.old.span.end().max(start.end())
    }
}

type Added<'v> = Vec<(Option<&'v str>, &'v Json)>;

impl<'a> Patcher<'a> {
    fn edit(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.edits.push(TextEdit { range, text: text.into() });
    }

    fn line_start(&self, offset: usize) -> usize {
        self.source.line_range(offset).start
    }

    fn margin(&self, offset: usize) -> &'a str {
        let line = &self.text[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn starts_line(&self, offset: usize) -> bool {
        self.line_start(offset) + self.margin(offset).len() == offset
    }

    /// Spaces up to the column of `offset`, which may follow a `- `.
    fn column(&self, offset: usize) -> String {
        " ".repeat(offset - self.line_start(offset))
    }

    /// `block_key` is the key of the value, where it stands in a YAML block mapping.
    fn value(&mut self, old: &Json, new: &Json, block_key: Option<Span>) {
        // An alias is never replaced by a copy. The result is right only if its anchor gets the same change.
        if old == new || self.text[old.span.range()].starts_with('*') {
            return;
        }
        let patched = match (old.as_str(), new.as_str()) {
            (Some(before), Some(after)) => self.string(old.span, before, after),
            _ => (old.is_object() && new.is_object() || old.is_array() && new.is_array()) && self.container(old, new),
        };
        match block_key {
            _ if patched => {}
            Some(key) => {
                let after_colon = self.text[key.end()..].find(':').map_or(key.end(), |colon| key.end() + colon + 1);
                let text = yaml_after_colon(new, &self.column(key.start()), self.layout.newline);
                self.edit(after_colon..old.span.end().max(after_colon), text);
            }
            None => {
                let mut text = String::new();
                self.layout_for(old.span.start(), new).write(new, self.margin(old.span.start()), &mut text);
                self.edit(old.span.range(), text);
            }
        }
    }

    /// The layout for a new value. It stays on one line if it is a list of scalars, or if its line is already long or
    /// has a bracket before it.
    fn layout_for(&self, offset: usize, value: &Json) -> Layout<'a> {
        let flat = value.is_array() && value.items().iter().all(|item| !item.is_object() && !item.is_array());
        let before = &self.text[self.line_start(offset)..offset];
        let crowded = before.len() > 200 || before.contains(['{', '[']);
        Layout { indent: self.layout.indent.filter(|_| !flat && !crowded), ..self.layout }
    }

    /// Appends to a string, or swaps single words in it, without respelling its escapes or refolding its lines.
    fn string(&mut self, span: Span, before: &str, after: &str) -> bool {
        let raw = &self.text[span.range()];
        if let Some(tail) = after.strip_prefix(before).filter(|_| raw.starts_with('"')) {
            let tail = quoted(tail);
            self.edit(span.end() - 1..span.end() - 1, &tail[1..tail.len() - 1]);
            return true;
        }
        let apart = |c: char| !(c.is_ascii_alphanumeric() || "_.-".contains(c));
        if !before.matches(apart).eq(after.matches(apart)) {
            return false;
        }
        let starts = |text: &str, word| text.match_indices(word).map(|(at, _)| at).collect::<Vec<_>>();
        let mut occurrences = HashMap::default();
        let mut swaps = Vec::new();
        for (old, new) in before.split(apart).zip(after.split(apart)).filter(|(old, new)| old != new) {
            let offset = offset_in(before, old);
            let (in_value, as_written) =
                occurrences.entry(old).or_insert_with(|| (starts(before, old), starts(raw, old)));
            match in_value.binary_search(&offset) {
                Ok(nth) if !old.is_empty() && as_written.len() == in_value.len() => {
                    let start = span.start() + as_written[nth];
                    swaps.push(TextEdit { range: start..start + old.len(), text: new.into() });
                }
                _ => return false,
            }
        }
        self.edits.extend(swaps);
        true
    }

    fn container(&mut self, old: &Json, new: &Json) -> bool {
        let block = self.yaml && !self.text[old.span.range()].starts_with(['{', '[']);
        let (mut children, mut added) = if old.is_object() { pair_members(old, new) } else { pair_items(old, new) };
        // What a YAML merge key brings in is written elsewhere, and others may share it.
        let inherited: Vec<Child<'_>> =
            children.extract_if(.., |child| !old.span.range().contains(&child.range().start)).collect();
        let is_gone = |child: &Child<'_>| child.new.is_none();
        let has_comment = children.is_empty() && self.text[old.span.range()].contains(['/', '#']);
        let is_emptied = children.iter().all(is_gone) && inherited.is_empty() && !has_comment;
        let keeps_inherited =
            inherited.iter().all(|child| block && child.name.is_some_and(|name| new.get(name).is_some()));
        let can_remove = |child: &Child<'_>| {
            !block || old.is_object() || self.dash_before(child).is_some_and(|dash| self.starts_line(dash))
        };
        if is_emptied || !keeps_inherited || !children.iter().filter(|child| is_gone(child)).all(can_remove) {
            return false;
        }
        added.extend(
            inherited.iter().filter_map(|child| Some((child.name, child.new.filter(|new| *new != child.old)?))),
        );
        let renames = renames(old, new);
        for (member, renamed) in
            old.members().iter().filter_map(|member| Some((member, renames.get(member.key.as_str())?)))
        {
            let key = if block { yaml_inline(&renamed.key.as_str().into()) } else { quoted(&renamed.key) };
            self.edit(member.key_span.range(), key);
        }
        for child in &children {
            if let Some(new) = child.new {
                self.value(child.old, new, child.key.filter(|_| block));
            }
        }
        if block {
            self.block(old, &children, &added)
        } else {
            self.bracketed(old, &children, &added)
        }
        true
    }

    /// The dash of an item in a YAML block list.
    fn dash_before(&self, child: &Child<'_>) -> Option<usize> {
        let before = self.text[..child.range().start].trim_end();
        (child.key.is_none() && before.ends_with('-')).then(|| before.len() - 1)
    }

    fn block(&mut self, old: &Json, children: &[Child<'_>], added: &Added<'_>) {
        let mut done = 0;
        for (index, child) in children.iter().enumerate().filter(|(_, child)| child.new.is_none()) {
            let mut range = child.range();
            range.start = self.dash_before(child).unwrap_or(range.start);
            if range.start < done {
                continue;
            }
            if self.starts_line(range.start) {
                let lines = self.line_start(range.start)..self.source.line_range(range.end).end;
                self.edit(lines.start.saturating_sub(self.layout.newline.len())..lines.end, "");
            } else if let Some(next) = children[index..].iter().find(|child| child.new.is_some()) {
                done = next.range().start;
                self.edit(range.start..done, "");
            }
        }
        let margin = self.column(old.span.start());
        let end = self.end_of_block(old);
        for (key, value) in added {
            let entry = key.map_or_else(
                || format!("- {}", yaml_inline(value)),
                |key| yaml_entry(key, value, &margin, self.layout.newline),
            );
            self.edit(end..end, format!("{}{margin}{entry}", self.layout.newline));
        }
    }

    /// The end of its last line. A last text in the style `|+` owns the blank lines below it.
    fn end_of_block(&self, block: &Json) -> usize {
        let last = std::iter::successors(Some(block), |value| value.children().last()).last();
        let text = last.and_then(Json::as_str).unwrap_or_default();
        let owned = (text.len() - text.trim_end_matches('\n').len()).saturating_sub(1);
        let blank_below = |&end: &usize| {
            let start = Some(end + self.layout.newline.len()).filter(|&start| start < self.text.len())?;
            let line = self.source.line_range(start);
            self.text[line.clone()].trim().is_empty().then_some(line.end)
        };
        let own_end = self.source.line_range(block.span.end()).end;
        std::iter::successors(Some(own_end), blank_below).take(owned + 1).last().unwrap_or(own_end)
    }

    /// The comma after a child, past white space and comments.
    fn comma_after(&self, offset: usize) -> Option<usize> {
        let mut rest = &self.text[offset..];
        loop {
            rest = rest.trim_start();
            rest = match rest.as_bytes() {
                [b',', ..] => return Some(self.text.len() - rest.len()),
                [b'/', b'*', ..] => rest[2..].split_once("*/")?.1,
                [b'/' | b'#', ..] => rest.split_once(LINE_ENDS)?.1,
                _ => return None,
            };
        }
    }

    fn bracketed(&mut self, old: &Json, children: &[Child<'_>], added: &Added<'_>) {
        let last_written = children.iter().map(Child::range).max_by_key(|range| range.end);
        let trailing_comma = last_written.as_ref().is_some_and(|range| self.comma_after(range.end).is_some());
        let last_kept = children.iter().filter(|child| child.new.is_some()).map(|child| child.range().end).max();
        let mut touched = old.span.start();
        for child in children {
            let range = child.range();
            let comma = self.comma_after(range.end);
            let followed = Some(range.end) != last_kept || !added.is_empty() || trailing_comma;
            if child.new.is_none() {
                let gone = self.with_leading_space(range);
                touched = touched.max(gone.end);
                self.edit(gone, "");
            } else if comma.is_none() && followed {
                self.edit(range.end..range.end, ",");
            }
            if let Some(comma) = comma.filter(|_| child.new.is_none() || !followed) {
                self.edit(comma..comma + 1, "");
            }
        }
        let end = self.text[..old.span.end() - 1].trim_end().len().max(touched);
        let closes_on_own_line = self.text[end..old.span.end()].contains(LINE_ENDS);
        let own_lines = last_written.as_ref().map_or(closes_on_own_line, |range| self.starts_line(range.start));
        let anchor = last_written.map_or(old.span.start(), |range| range.start);
        let margin = self.margin(anchor);
        let after_line_comment = closes_on_own_line && self.text[self.line_start(end)..end].contains("//");
        let mut text = String::new();
        for (index, (key, value)) in added.iter().enumerate() {
            let breaks = own_lines || (index == 0 && after_line_comment);
            text.extend(if breaks { [self.layout.newline, margin] } else { [self.layout.space, ""] });
            let layout = self.layout_for(anchor, value);
            Layout { indent: layout.indent.filter(|_| own_lines), ..layout }
                .write_entry(*key, value, margin, &mut text);
            if index + 1 < added.len() || trailing_comma {
                text.push(',');
            }
        }
        if !text.is_empty() {
            self.edit(end..end, text);
        }
    }

    /// Extends a removed child's range over the white space before it. It does not if that white space ends a comment,
    /// which would then swallow what follows.
    fn with_leading_space(&self, range: Range<usize>) -> Range<usize> {
        let rest = &self.text[range.end..self.source.line_range(range.end).end];
        let ends_line = rest.trim_start_matches([',', ' ', '\t']).is_empty();
        let joined = self.text[..range.start].trim_end_matches([' ', '\t', '\r', '\n']).len();
        let line_before = &self.text[self.line_start(joined)..joined];
        let may_end_in_comment =
            self.starts_line(range.start) && (line_before.contains("//") || line_before.contains('#'));
        // In that case the indentation is left for what follows, because YAML needs it.
        if may_end_in_comment && !ends_line { range } else { joined..range.end }
    }
}

/// The renamed keys, by their old names. A renamed key keeps its span, which distinguishes a rename from a removal and
/// an addition.
fn renames<'v>(old: &'v Json, new: &'v Json) -> HashMap<&'v str, &'v Member> {
    let only_in =
        |own: &'v Json, other: &'v Json| own.members().iter().filter(|member| other.get(&member.key).is_none());
    let by_place: HashMap<_, _> = only_in(new, old).map(|member| (member.key_span.range(), member)).collect();
    only_in(old, new)
        .filter_map(|member| Some((member.key.as_str(), *by_place.get(&member.key_span.range())?)))
        .collect()
}

fn pair_members<'v>(old: &'v Json, new: &'v Json) -> (Vec<Child<'v>>, Added<'v>) {
    let renames = renames(old, new);
    let successor = |member: &Member| new.member(&member.key).or_else(|| renames.get(member.key.as_str()).copied());
    let successors: Vec<_> = old.members().iter().map(successor).collect();
    let kept: foldhash::HashSet<&str> = successors.iter().flatten().map(|member| member.key.as_str()).collect();
    let children = old.members().iter().zip(&successors).map(|(member, successor)| Child {
        name: Some(&member.key),
        key: Some(member.key_span),
        old: &member.value,
        new: successor.map(|member| &member.value),
    });
    (children.collect(), new.entries().filter(|(key, _)| !kept.contains(key)).map(|(k, v)| (Some(k), v)).collect())
}

fn pair_items<'v>(old: &'v Json, new: &'v Json) -> (Vec<Child<'v>>, Added<'v>) {
    let shrinks = new.items().len() < old.items().len();
    let mut rest = new.items().iter().peekable();
    let child = |item: &'v Json| Child {
        name: None,
        key: None,
        old: item,
        new: rest.next_if(|next| !shrinks || *next == item),
    };
    let children = old.items().iter().map(child).collect();
    (children, rest.map(|item| (None, item)).collect())
}
