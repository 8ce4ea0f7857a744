//! Writes fixes into the source of a program.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::catalog::origin::SourceEdit;
use crate::catalog::tool::Tool;
use crate::engine::fix::text::FixedText;
use crate::finding::Finding;
use crate::finding::fix::Fix;
use crate::language::scaffold;
use crate::syntax::json::Json;
use crate::syntax::line_diff::Cuts;
use crate::syntax::pointer;

/// The edits that give a tool this entry. `None` if they are not certain.
pub(super) fn edits(tool: &Tool, entry: &Json) -> Option<Vec<SourceEdit>> {
    tool.origin.as_ref().filter(|_| tool.is_in_program())?.edits(&tool.entry, entry)
}

/// The edits of a finding's own fix.
pub(crate) fn edits_of(tool: &Tool, finding: &Finding) -> Option<Vec<SourceEdit>> {
    edits_for(tool, &tool.entry, finding.fix.as_ref()?).map(in_order)
}

/// The edits at the places of one fix, where `entry` is the tool after earlier fixes.
pub(super) fn edits_for(tool: &Tool, entry: &Json, fix: &Fix) -> Option<Vec<SourceEdit>> {
    let origin = tool.origin.as_ref().filter(|_| tool.is_in_program())?;
    let (old, new) = around(tool, entry, fix);
    origin.edits(&old, &new)
}

/// Like `edits_for`, but it includes edits that may change more than the tool.
pub(super) fn proposed_for(tool: &Tool, entry: &Json, fix: &Fix) -> Option<Vec<SourceEdit>> {
    let origin = tool.origin.as_ref().filter(|_| tool.is_in_program())?;
    let (old, new) = around(tool, entry, fix);
    origin.proposed_edits(&old, &new).map(in_order)
}

/// The parts of the tool that a fix touches, before and after the fix. Only those parts are copied, because a large
/// tool has many fixes, and copying all of it for each would be slow.
fn around(tool: &Tool, entry: &Json, fix: &Fix) -> (Json, Json) {
    let paths: Vec<Vec<_>> = fix.steps.iter().map(|step| pointer::keys(step.pointer()).collect()).collect();
    let paths: Vec<&[_]> = paths.iter().map(Vec::as_slice).collect();
    let mut fixed = along(entry, &paths);
    fix.apply(&mut fixed);
    (along(&tool.entry, &paths), fixed)
}

/// A copy in which the objects on these paths have only the members that the paths go through.
fn along(value: &Json, paths: &[&[Cow<'_, str>]]) -> Json {
    if !value.is_object() || paths.iter().any(|path| path.is_empty()) {
        return value.clone();
    }
    let mut by_key: BTreeMap<&str, Vec<&[Cow<'_, str>]>> = BTreeMap::new();
    for (key, rest) in paths.iter().filter_map(|path| path.split_first()) {
        by_key.entry(key).or_default().push(rest);
    }
    Json::object(by_key.into_iter().filter_map(|(key, rests)| Some((key, along(value.get(key)?, &rests)))))
}

/// Sorts the edits by place and removes duplicates. Duplicates arise when tools share a constant, or fixes need the
/// same import.
fn in_order(mut edits: Vec<SourceEdit>) -> Vec<SourceEdit> {
    edits.sort_by(|a, b| {
        (a.source.name(), a.range.start, a.range.end, &a.text).cmp(&(
            b.source.name(),
            b.range.start,
            b.range.end,
            &b.text,
        ))
    });
    let is_at_one_place = |a: &SourceEdit, b: &SourceEdit| a.source.name() == b.source.name() && a.range == b.range;
    edits.dedup_by(|a, b| is_at_one_place(a, b) && a.text == b.text);
    edits.dedup_by(|later, first| {
        let start = later
            .list_start
            .filter(|&start| is_at_one_place(later, first) && first.text.starts_with(&later.text[..start]));
        let Some(start) = start else { return false };
        let open_list =
            first.text.strip_suffix(')').filter(|_| first.text.starts_with('(')).unwrap_or(first.text.trim_end());
        first.text = format!("{open_list}, {}", &later.text[start..]);
        true
    });
    edits
}

/// Applies the edits and returns each edited file. An edit that overlaps an earlier one is skipped, and reading the
/// result back detects that.
pub(super) fn texts(edits: Vec<SourceEdit>) -> Vec<FixedText> {
    let mut by_file: BTreeMap<String, Vec<SourceEdit>> = BTreeMap::new();
    for edit in in_order(edits) {
        by_file.entry(edit.source.name().into()).or_default().push(edit);
    }
    let edited = |(name, edits): (String, Vec<SourceEdit>)| {
        let before = edits[0].source.text().to_owned();
        let mut after = String::new();
        let mut done = 0;
        let mut made = Vec::new();
        for edit in &edits {
            if let Some(between) = before.get(done..edit.range.start) {
                after.extend([between, &edit.text]);
                done = edit.range.end;
                made.push((edit.range.clone(), edit.text.as_str()));
            }
        }
        after.push_str(&before[done..]);
        FixedText { cuts: Cuts::of(&before, made), name, before, after }
    };
    by_file.into_iter().map(edited).collect()
}

/// Rewords a finding's help in the programming language that the tool is written in.
pub(crate) fn reword_help(tool: &Tool, finding: &mut Finding) {
    let Some(help) = finding.help.as_deref().filter(|_| tool.is_in_program()) else { return };
    let edits = finding.fix.as_ref().and_then(|fix| proposed_for(tool, &tool.entry, fix));
    let shown = edits.iter().flatten().find_map(|edit| edit.shown.clone());
    let reworded = match shown {
        Some(code) if finding.suggestion.is_some() => format!("write `{code}`"),
        // The fix may be only a part of what the help asks for.
        Some(code)
            if help.split('`').nth(1).is_some_and(|key| !code.contains(key.rsplit('.').next().unwrap_or(key))) =>
        {
            return;
        }
        Some(code) if code.contains("ToolAnnotations(") => {
            format!("{help}: `{code}`, with `from mcp.types import ToolAnnotations`")
        }
        Some(code) => format!("{help}: `{}`", scaffold::blanked(&code)),
        None if edits.is_none() => help.trim_end_matches("; `toolvet fix` does").to_owned(),
        None => return,
    };
    finding.help = Some(reworded.into());
}
