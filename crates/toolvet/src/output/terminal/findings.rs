//! A few findings in full, and a line for each rule.

use std::fmt::Write;

use toolvet_core::Severity;
use toolvet_core::engine::urgency::Batch;
use toolvet_core::language::phrase::{code_list, count};
use toolvet_core::syntax::sanitize::{excerpt, visible};

use crate::console::{BOLD, DIM, RED, YELLOW};
use crate::output::{Context, headline, snippet};

/// MCP treats a tool with no hints as destructive, so these warnings are not urgent, and are shown as one line.
const OF_HINTS: &str = "consequential-hint-missing";
const MOST_COUNTED: usize = 10;
const LINE_WIDTH: usize = 110;

fn findings_in(batches: &[Batch<'_>]) -> usize {
    batches.iter().map(|batch| batch.findings.len()).sum()
}

fn only_lacks_hints(batch: &Batch<'_>) -> bool {
    batch.rule == OF_HINTS && batch.severity == Severity::Warn && batch.findings.len() > 1
}

/// Shows one finding of each of the most urgent rules, and more of each if there is room.
pub(super) fn in_full(out: &mut String, run: &Context<'_>, batches: &[Batch<'_>], room: usize) {
    let mut leading: Vec<&Batch<'_>> = batches.iter().filter(|batch| run.verbose || !only_lacks_hints(batch)).collect();
    // The commonest warning is often the most work, so it takes the last place unless an error has that.
    if let Some(last) = room
        .checked_sub(1)
        .filter(|&last| last > 0 && leading.get(last).is_some_and(|batch| batch.severity == Severity::Warn))
    {
        let warnings = leading[last..].iter().filter(|batch| batch.severity == Severity::Warn);
        leading[last] = warnings.rev().max_by_key(|batch| batch.findings.len()).unwrap_or(&leading[last]);
    }
    leading.truncate(room);
    if !run.verbose && !leading.is_empty() && findings_in(batches) > room {
        _ = writeln!(out, "{BOLD}Start with these{BOLD:#}\n");
    }
    let mut spare = room - leading.len();
    for batch in leading {
        let more = spare.min(batch.findings.len() - 1);
        spare -= more;
        for finding in &batch.findings[..=more] {
            _ = writeln!(out, "{}", snippet::render(run, finding));
        }
    }
}

/// The only finding of a rule, or else the tools that have them.
fn gist(batch: &Batch<'_>) -> String {
    if let [only] = batch.findings[..] {
        return headline(only);
    }
    let mut tools: Vec<_> =
        batch.findings.iter().map(|finding| finding.tool.as_ref().unwrap_or(&finding.catalog)).collect();
    tools.dedup();
    match only_lacks_hints(batch) {
        true => format!("set `destructiveHint` on {}", code_list(tools, 2)),
        false => format!("in {}", code_list(tools, 3)),
    }
}

pub(super) fn counted(out: &mut String, run: &Context<'_>, batches: &[Batch<'_>], folded: &[Batch<'_>]) {
    let (shown, rest) =
        batches.split_at(if run.verbose || run.advice { batches.len() } else { batches.len().min(MOST_COUNTED) });
    let width = shown.iter().map(|batch| batch.rule.len()).max().unwrap_or_default();
    for batch in shown {
        let style = match batch.severity {
            Severity::Info => DIM,
            Severity::Warn => YELLOW,
            Severity::Error => RED,
        };
        let first = gist(batch);
        _ = writeln!(
            out,
            "{:>5} {style}{:<5}{style:#} {:<width$}  {DIM}{}{DIM:#}",
            batch.findings.len(),
            batch.severity.as_str(),
            visible(batch.rule),
            visible(&excerpt(&first, LINE_WIDTH.saturating_sub(width + 14).max(40)))
        );
    }
    if !rest.is_empty() {
        let total = findings_in(rest);
        _ = writeln!(out, "{total:>5} more  from {}", count(rest.len(), "other rule"));
    }
    if !folded.is_empty() {
        let total = findings_in(folded);
        let mut commonest: Vec<_> = folded.iter().collect();
        commonest.sort_by_key(|batch| std::cmp::Reverse(batch.findings.len()));
        let named: Vec<_> = commonest.iter().take(3).map(|batch| batch.rule).collect();
        let others = match folded.len() - named.len() {
            0 => String::new(),
            more => format!(" and {}", count(more, "other rule")),
        };
        _ = writeln!(out, "{DIM}{total:>5} info  from {}{others}; --advice shows it{DIM:#}", named.join(", "));
    }
    if !run.verbose && findings_in(batches) > 1 {
        _ = writeln!(out, "{DIM}      --verbose shows each finding in full, and --format concise on one line{DIM:#}");
    }
    if !shown.is_empty() || !folded.is_empty() {
        out.push('\n');
    }
}
