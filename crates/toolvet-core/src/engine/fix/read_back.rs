//! Edits one text, then parses the result again and keeps only the edits that give the intended tools.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::catalog::read::Reading;
use crate::catalog::tool::{Tool, Writing};
use crate::engine::fix::Place;
use crate::engine::fix::text::FixedText;
use crate::syntax::json::Json;
use crate::syntax::line_diff::Cuts;
use crate::syntax::source::{Source, Syntax};
use crate::syntax::{comments, patch};

/// Each try parses the whole text, so the search for the tools at fault is cut off here.
const MOST_TRIES: usize = 48;

const TRANSLATED: &str = "its parameters are not written as JSON Schema";
const REPEATED: &str = "several requests repeat it";
const SHARED: &str = "a YAML anchor shares its text with other data";
const NAMED_OUTSIDE: &str =
    "it would be renamed, and other data names it, as `tool_choice` does; `--ignore name-style` keeps names";
const REPEATED_KEY: &str = "it has a key that is written twice";
const NOT_TRIED: &str = "the edits of too many other tools failed before its own were tried";
const UNSOUND: &str = "the edited text did not read back as it should";

/// One tool before and after its fixes.
#[derive(Clone, Copy)]
pub(super) struct ToolEdit<'a> {
    pub(super) place: Place,
    pub(super) old: &'a Tool,
    pub(super) new: &'a Tool,
}

/// Returns the text with every sound edit applied, and each tool that could not be edited, with the cause. `tools` must
/// be all the tools of that text, in order.
pub(super) fn edit<'a>(source: &Arc<Source>, tools: &[ToolEdit<'a>]) -> (FixedText, Vec<(ToolEdit<'a>, &'static str)>) {
    let mut text = FixedText::new(source.name().into(), source.text().into(), source.text().into());
    let changed = (0..tools.len()).filter(|&index| tools[index].old.entry != tools[index].new.entry);
    let (mut editable, mut refused): (Vec<usize>, Vec<usize>) =
        changed.partition(|&index| tools[index].old.writing == Writing::Once);
    let mut held_back = Vec::new();
    if !editable.is_empty() {
        let editor = Editor::new(source, tools);
        let outside = editor.strings_outside();
        let loses_name = |tool: &ToolEdit<'_>| tool.old.name() != tool.new.name() && outside.contains(tool.old.name());
        held_back.extend(
            editable.extract_if(.., |index| loses_name(&tools[*index])).map(|index| (tools[index], NAMED_OUTSIDE)),
        );
        let mut accepted = Vec::new();
        let mut groups = VecDeque::from([editable]);
        for _ in 0..MOST_TRIES {
            let Some(group) = groups.pop_front() else { break };
            match editor.attempt(&[&accepted[..], &group].concat()) {
                Some(edited) => {
                    (text.after, text.cuts) = edited;
                    accepted.extend(group);
                }
                None if group.len() == 1 => refused.extend(group),
                None => groups.extend(split(group, tools)),
            }
        }
        let (at_fault, untried): (Vec<_>, Vec<_>) =
            groups.into_iter().flatten().partition(|&index| known_cause(tools[index].old).is_some());
        refused.extend(at_fault);
        held_back.extend(untried.into_iter().map(|index| (tools[index], NOT_TRIED)));
    }
    refused.sort_unstable();
    let with_cause = |index: usize| (tools[index], known_cause(tools[index].old).unwrap_or(UNSOUND));
    (text, refused.into_iter().map(with_cause).chain(held_back).collect())
}

/// Splits a group that failed in two. The tools that are likely at fault are separated from the rest. If that gives no
/// split, the group is halved.
fn split(mut group: Vec<usize>, tools: &[ToolEdit<'_>]) -> [Vec<usize>; 2] {
    let is_likely = |index: &usize| known_cause(tools[*index].old).is_some();
    group.sort_by_cached_key(is_likely);
    let border =
        Some(group.partition_point(|index| !is_likely(index))).filter(|border| (1..group.len()).contains(border));
    let later = group.split_off(border.unwrap_or(group.len() / 2));
    [group, later]
}

/// What about the way in which the tool is written may keep it from being edited.
fn known_cause(tool: &Tool) -> Option<&'static str> {
    match tool.writing {
        Writing::Translated | Writing::InProgram => Some(TRANSLATED),
        Writing::Repeated => Some(REPEATED),
        Writing::Once if may_define_anchor(tool) || has_word_marked(tool, '*') => Some(SHARED),
        Writing::Once => (!tool.repeated_keys.is_empty()).then_some(REPEATED_KEY),
    }
}

/// Whether a YAML anchor stands in the tool's text, or just before it.
pub(super) fn may_define_anchor(tool: &Tool) -> bool {
    has_word_marked(tool, '&')
}

fn has_word_marked(tool: &Tool, mark: char) -> bool {
    let text = tool.source.text();
    let is_anchor = |word: &str| word.strip_prefix(mark).is_some_and(|name| name.starts_with(char::is_alphanumeric));
    let lead =
        text[..tool.entry.span.start()].trim_end_matches(['-', ' ', '\r', '\n']).rsplit([' ', '\r', '\n']).next();
    tool.source.syntax() == Syntax::Yaml
        && text[tool.entry.span.range()].split([' ', '\r', '\n', '[', '{']).chain(lead).any(is_anchor)
}

struct Editor<'a> {
    source: &'a Source,
    tools: &'a [ToolEdit<'a>],
    comments: Vec<Range<usize>>,
    /// The data outside the tools.
    rest: Option<Vec<Json>>,
}

impl<'a> Editor<'a> {
    fn new(source: &'a Arc<Source>, tools: &'a [ToolEdit<'a>]) -> Self {
        Self {
            source,
            tools,
            comments: comments::find(source),
            rest: Reading::of(source).ok().map(|reading| reading.rest),
        }
    }

    fn strings_outside(&self) -> foldhash::HashSet<&str> {
        let mut strings = foldhash::HashSet::default();
        let mut pending: Vec<&Json> = self.rest.iter().flatten().collect();
        while let Some(value) = pending.pop() {
            strings.extend(value.as_str());
            pending.extend(value.children());
        }
        strings
    }

    /// The text with the tools at these indexes edited, if it says what it should and nothing else has changed.
    fn attempt(&self, chosen: &[usize]) -> Option<(String, Cuts)> {
        let mut wanted: Vec<&Json> = self.tools.iter().map(|tool| &tool.old.entry).collect();
        let mut edits = Vec::new();
        for &index in chosen {
            let ToolEdit { old, new, .. } = self.tools[index];
            edits.extend(patch::edits(self.source, &old.entry, &new.entry));
            wanted[index] = &new.entry;
        }
        comments::rescue(self.source, &self.comments, &mut edits);
        let edited = Arc::new(Source::new(self.source.name(), patch::apply(self.source.text(), &edits)?));
        let reading = Reading::of(&edited).ok()?;
        let is_sound = reading.tools().map(Tool::entry).eq(wanted)
            && self.rest.as_ref() == Some(&reading.rest)
            && comments::texts(&edited, &comments::find(&edited)) == comments::texts(self.source, &self.comments);
        let cuts = || Cuts::of(self.source.text(), edits.iter().map(|edit| (edit.range.clone(), edit.text.as_str())));
        is_sound.then(|| (edited.text().into(), cuts()))
    }
}
