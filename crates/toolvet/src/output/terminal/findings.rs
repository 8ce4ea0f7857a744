//! A few findings in full, and a line for each rule.

use std::fmt::Write;

use toolvet_core::Severity;
use toolvet_core::engine::urgency::Batch;
use toolvet_core::language::phrase::{code_list, count};
use toolvet_core::syntax::sanitize::{excerpt, visible};

use crate::console::{DIM, RED, YELLOW};
use crate::output::{Run, headline, snippet};

/// Up to this many findings, every one is shown in full.
const FEW: usize = 6;
const MOST_ERRORS_OF_A_RULE: usize = 10;
/// How many rules have a warning shown in full, and how many more of its findings get a line.
const MOST_WARNED_RULES: usize = 3;
const MOST_LINES: usize = 2;
const LINE_WIDTH: usize = 110;

pub(super) fn in_full(out: &mut String, run: &Run<'_>, batches: &[Batch<'_>]) {
    let are_few = batches.iter().map(|batch| batch.findings.len()).sum::<usize>() <= FEW;
    let mut warned_rules = 0;
    for batch in batches {
        warned_rules += usize::from(batch.severity == Severity::Warn);
        let most = match batch.severity {
            _ if run.verbose || are_few => usize::MAX,
            Severity::Error => MOST_ERRORS_OF_A_RULE,
            Severity::Warn => usize::from(warned_rules <= MOST_WARNED_RULES),
            Severity::Info => 1,
        };
        for finding in batch.findings.iter().take(most) {
            _ = writeln!(out, "{}", snippet::render(run, finding));
        }
        if (1..batch.findings.len()).contains(&most) {
            the_rest(out, batch, most);
        }
    }
}

fn the_rest(out: &mut String, batch: &Batch<'_>, shown: usize) {
    let rest = &batch.findings[shown..];
    if rest.len() <= MOST_LINES {
        for finding in rest {
            _ = writeln!(out, "… also {}", visible(&excerpt(&headline(finding), 2 * LINE_WIDTH)));
        }
        out.push('\n');
        return;
    }
    let mut tools: Vec<_> = rest.iter().map(|finding| finding.tool.as_ref().unwrap_or(&finding.catalog)).collect();
    tools.dedup();
    let rule = visible(batch.rule);
    _ = writeln!(
        out,
        "{DIM}… {} more of {rule}, in {}; --verbose shows all{DIM:#}\n",
        rest.len(),
        visible(&code_list(tools, 3))
    );
}

pub(super) fn counted(out: &mut String, shown: &[Batch<'_>], folded: &[Batch<'_>]) {
    let width = shown.iter().map(|batch| batch.rule.len()).max().unwrap_or_default();
    for batch in shown {
        let style = match batch.severity {
            Severity::Info => DIM,
            Severity::Warn => YELLOW,
            Severity::Error => RED,
        };
        let first = headline(batch.findings[0]);
        _ = writeln!(
            out,
            "{:>5} {style}{:<5}{style:#} {:<width$}  {DIM}{}{DIM:#}",
            batch.findings.len(),
            batch.severity.as_str(),
            visible(batch.rule),
            visible(&excerpt(&first, LINE_WIDTH.saturating_sub(width + 14).max(40)))
        );
    }
    if !folded.is_empty() {
        let total: usize = folded.iter().map(|batch| batch.findings.len()).sum();
        let mut commonest: Vec<_> = folded.iter().collect();
        commonest.sort_by_key(|batch| std::cmp::Reverse(batch.findings.len()));
        let named: Vec<_> = commonest.iter().take(3).map(|batch| batch.rule).collect();
        let others = match folded.len() - named.len() {
            0 => String::new(),
            more => format!(" and {}", count(more, "other rule")),
        };
        _ = writeln!(out, "{DIM}{total:>5} info  from {}{others}; --advice shows it{DIM:#}", named.join(", "));
    }
    if !shown.is_empty() || !folded.is_empty() {
        out.push('\n');
    }
}
