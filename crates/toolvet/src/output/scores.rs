//! The text of `toolvet score`: what earns most, and then each tool.

use std::fmt::Write;

use toolvet_core::language::phrase::count;
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::{Scores, ToolScore};

use crate::console::{BOLD, DIM, GREEN};
use crate::output::{breakdown, graded};

const MOST_GAINS: usize = 5;
/// The worst tools are shown in full, and the others get a line.
const MOST_IN_FULL: usize = 10;

pub(crate) fn text(scores: &Scores, several_catalogs: bool, verbose: bool) -> String {
    let mut out = String::new();
    if scores.tools.len() > 1 {
        gains(&mut out, scores);
    }
    let in_full = if verbose { usize::MAX } else { MOST_IN_FULL };
    let mut sampled = Vec::new();
    for (rank, tool) in scores.tools.iter().enumerate() {
        let from = if several_catalogs { format!(" {DIM}{}{DIM:#}", visible(&tool.catalog)) } else { String::new() };
        _ = writeln!(out, "{}  {BOLD}{}{BOLD:#}{from}", graded(tool.score), visible(&tool.name));
        if rank < in_full {
            _ = writeln!(out, "  {DIM}{}{DIM:#}", breakdown(tool, scores));
            advice(&mut out, tool, &mut sampled);
        }
    }
    if scores.tools.len() > in_full {
        _ = writeln!(out, "{DIM}--tool NAME shows the deductions of one tool, and --verbose those of all{DIM:#}\n");
    }
    out + &total(scores)
}

/// A line for each tool, with the ids of its three largest losses.
pub(crate) fn concise(scores: &Scores) -> String {
    let mut out = String::new();
    for tool in &scores.tools {
        let losses =
            tool.advice().into_iter().take(3).map(|(deduction, points)| format!("  -{points} {}", deduction.cause));
        _ = writeln!(out, "{}  {}{DIM}{}{DIM:#}", graded(tool.score), visible(&tool.name), String::from_iter(losses));
    }
    out + &total(scores)
}

fn total(scores: &Scores) -> String {
    let mut out = format!("Total {} for {}", graded(scores.score), count(scores.tools.len(), "tool"));
    if scores.reachable > scores.score {
        _ = write!(out, "; {} once the scaffolds are written", graded(scores.reachable));
    }
    out + "\n"
}

fn gains(out: &mut String, scores: &Scores) {
    if scores.gains.is_empty() {
        return;
    }
    _ = writeln!(out, "{BOLD}What earns most{BOLD:#} {DIM}(points on the total){DIM:#}");
    for gain in scores.gains.iter().take(MOST_GAINS) {
        let earned = format!("+{:.1}", f64::from(gain.points) / scores.tools.len() as f64);
        _ = writeln!(
            out,
            "{GREEN}{earned:>6}{GREEN:#}  in {}, {} {DIM}[{}]{DIM:#}",
            count(gain.tools, "tool"),
            gain.fix.trim_end_matches(&format!(" as `{}`", gain.cause)),
            gain.cause
        );
    }
    out.push('\n');
}

/// Prints a tool's advice. Each sample is printed only the first time that it applies.
fn advice<'a>(out: &mut String, tool: &'a ToolScore, sampled: &mut Vec<&'a str>) {
    for (deduction, points) in tool.advice() {
        let at = &deduction.location;
        let place = visible(&format!("{}:{}", at.path, at.line)).to_string();
        _ = writeln!(
            out,
            "  {:>3}  {}: {} {DIM}[{}] {place}{DIM:#}",
            format!("-{points}"),
            visible(&deduction.message),
            deduction.fix,
            deduction.cause
        );
        if let Some(sample) = deduction.sample.as_deref().filter(|sample| !sampled.contains(sample)) {
            _ = writeln!(out, "       {DIM}as in: {}{DIM:#}", visible(sample));
            sampled.push(sample);
            sampled.truncate(100);
        }
    }
    out.push('\n');
}
