//! What `improve` kept and rejected, for a terminal.

use std::fmt::Write;

use toolvet_core::FixedText;
use toolvet_core::language::phrase::count;
use toolvet_core::syntax::sanitize::{excerpt, visible};
use toolvet_core::trial::improve::{Improvement, Rewrite};

use super::sections::{evidence, flip_line, percent};
use crate::console::{BOLD, DIM, GREEN, RED};
use crate::output::coloured_diff;

const MOST_FLIPS: usize = 5;
const MOST_CHARS_REJECTED: usize = 400;

/// `texts` are the files as the kept rewrites leave them, where that is known.
pub(crate) fn text(improvement: &Improvement, texts: &[FixedText]) -> String {
    let mut out = String::new();
    for rewrite in &improvement.rejected {
        heading(&mut out, "Rejected", rewrite);
        _ = writeln!(out, "  {}", visible(rewrite.reason.as_deref().unwrap_or_default()));
        for change in &rewrite.changes {
            let line = format!("{}: {}", change.tool, excerpt(&change.after, MOST_CHARS_REJECTED));
            _ = writeln!(out, "  {DIM}{}{DIM:#}", visible(&line));
        }
        proof(&mut out, rewrite, 0);
    }
    for rewrite in &improvement.kept {
        heading(&mut out, "Kept", rewrite);
        for change in rewrite.changes.iter().filter(|_| texts.is_empty()) {
            _ = writeln!(out, "  {}", visible(&change.tool));
            for (mark, style, text) in [('-', RED, &change.before), ('+', GREEN, &change.after)] {
                for line in text.trim_end().lines() {
                    _ = writeln!(out, "  {style}{mark} {}{style:#}", visible(line));
                }
            }
        }
        proof(&mut out, rewrite, MOST_FLIPS);
    }
    out.extend(texts.iter().map(coloured_diff));
    if !improvement.kept.is_empty() {
        out.push_str("Read what was kept: it steers the model better, and may still say what is not true.\n");
    }
    for note in &improvement.notes {
        _ = writeln!(out, "note: {}", visible(note));
    }
    _ = writeln!(
        out,
        "{} picked right {} of the time before. The writer could see {}, and {} were held out.",
        visible(&improvement.model),
        percent(improvement.accuracy),
        count(improvement.shown, "request"),
        improvement.held_out
    );
    let next = match &improvement.written[..] {
        _ if improvement.accuracy == 1.0 => {
            "; with no miss, no rewrite could show a gain, so add harder requests".into()
        }
        [] if !texts.is_empty() => "; --write applies what was kept".into(),
        [] => String::new(),
        files => format!("; wrote {}", files.join(", ")),
    };
    _ = writeln!(
        out,
        "{} kept, {} rejected{}",
        count(improvement.kept.len(), "rewrite"),
        improvement.rejected.len(),
        visible(&next)
    );
    out
}

fn heading(out: &mut String, word: &str, rewrite: &Rewrite) {
    _ = writeln!(out, "{BOLD}{word}{BOLD:#} {} ({})", visible(&rewrite.tools.join(" and ")), rewrite.motive);
}

fn proof(out: &mut String, rewrite: &Rewrite, most_flips: usize) {
    if let Some(comparison) = &rewrite.evidence {
        _ = writeln!(out, "  held out: {}", evidence(comparison));
        for flip in comparison.gained.iter().take(most_flips).chain(comparison.lost.iter().take(most_flips)) {
            _ = writeln!(out, "      {}", visible(&flip_line(flip)));
        }
    }
    out.push('\n');
}
