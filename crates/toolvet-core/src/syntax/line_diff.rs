//! A unified diff. Comparing two long texts whole takes more than linear time, so known edits cut them into parts.

use std::fmt::Write;
use std::ops::Range;

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, DiffOp, DiffableStr};

use crate::syntax::lines::count_line_ends;

const CONTEXT_LINES: usize = 2;
/// Edits on lines in a row stay in one part, and so read as one block, up to this many.
const MOST_EDITS_IN_A_ROW: usize = 200;

/// The places where a diff can be split. Each is a pair of line indexes, in the old and in the new text, where a part
/// starts.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cuts(Vec<(usize, usize)>);

impl Cuts {
    /// The edits are in order, each with the text that replaces its range.
    pub(crate) fn of<'e>(before: &str, edits: impl IntoIterator<Item = (Range<usize>, &'e str)>) -> Self {
        let mut cuts = Vec::new();
        let mut old_line = 0;
        let mut new_line = 0;
        let mut done = 0;
        let mut in_a_row = 0;
        for (range, text) in edits {
            let kept = count_line_ends(&before[done..range.start]);
            old_line += kept;
            new_line += kept;
            in_a_row += 1;
            if kept > 1 || (kept == 1 && in_a_row > MOST_EDITS_IN_A_ROW) {
                cuts.push((old_line, new_line));
                in_a_row = 0;
            }
            old_line += count_line_ends(&before[range.clone()]);
            new_line += count_line_ends(text);
            done = range.end;
        }
        Self(cuts)
    }
}

fn operations(old: &[&str], new: &[&str], cuts: &Cuts) -> Vec<DiffOp> {
    let mut all: Vec<DiffOp> = Vec::new();
    let mut start = (0, 0);
    let within = cuts.0.iter().copied().filter(|cut| cut.0 < old.len() && cut.1 < new.len());
    for end in within.chain([(old.len(), new.len())]) {
        for operation in similar::capture_diff(Algorithm::Histogram, old, start.0..end.0, new, start.1..end.1) {
            match (all.last_mut(), operation) {
                (Some(DiffOp::Equal { len, .. }), DiffOp::Equal { len: more, .. }) => *len += more,
                _ => all.push(operation),
            }
        }
        start = end;
    }
    all
}

pub(crate) fn unified(name: &str, before: &str, after: &str, cuts: &Cuts) -> String {
    let (old, new) = (before.tokenize_lines(), after.tokenize_lines());
    let mut out = String::new();
    for hunk in similar::group_diff_ops(operations(&old, &new, cuts), CONTEXT_LINES) {
        if out.is_empty() {
            _ = writeln!(out, "--- {name}\n+++ {name}");
        }
        _ = writeln!(out, "{}", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old[..], &new[..])) {
            let mark = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            let line = change.value();
            let ending = if line.ends_with_newline() { "" } else { "\n\\ No newline at end of file\n" };
            _ = write!(out, "{mark}{line}{ending}");
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_give_the_diff_of_the_whole() {
        let before: String = (10..40).map(|n| format!("line {n}\n")).collect::<String>() + "end";
        let edits = [(5..7, "a\nb"), (13..15, "c"), (80..104, ""), (120..120, "new\n"), (240..243, "last")];
        let mut after = before.clone();
        for (range, text) in edits.iter().rev() {
            after.replace_range(range.clone(), text);
        }
        let cuts = Cuts::of(&before, edits);
        assert_eq!(cuts.0.len(), 3);
        let whole = similar::TextDiff::from_lines(&before, &after)
            .unified_diff()
            .context_radius(2)
            .header("f", "f")
            .to_string();
        assert_eq!(unified("f", &before, &after, &cuts), whole);
    }
}
