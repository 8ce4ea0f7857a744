//! The default output. Errors come first, and a rule that repeats is shown a few times and then counted.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use toolvet_core::text::phrase::{code_list, count};
use toolvet_core::text::sanitize::visible;
use toolvet_core::{CatalogSummary, Finding, Pair, Report, Severity, Status};

use super::snippet::Snippets;
use super::{Run, counts, graded, verdicts};
use crate::console::{BOLD, DIM, GREEN, RED, YELLOW};

/// Up to this many findings, every one is shown.
const FEW: usize = 10;
/// Pairs from this risk are explained, up to `EXPLAINED` in a catalog.
const NOTABLE_RISK: f64 = 0.15;
const EXPLAINED: usize = 3;

pub(super) fn render(run: &Run<'_>) -> String {
    let (report, mut out) = (run.report, String::new());
    let mut by_rule: BTreeMap<(Reverse<Severity>, &str), Vec<&Finding>> = BTreeMap::new();
    report
        .findings
        .iter()
        .for_each(|finding| by_rule.entry((Reverse(finding.severity), &finding.rule)).or_default().push(finding));
    let snippets = Snippets::new(run);
    for ((Reverse(severity), rule), findings) in &by_rule {
        let most = if run.verbose || report.findings.len() <= FEW {
            usize::MAX
        } else if *severity == Severity::Error {
            10
        } else {
            2
        };
        findings.iter().take(most).for_each(|finding| _ = writeln!(out, "{}", snippets.render(finding)));
        if let Some(rest) = findings.get(most..).filter(|rest| !rest.is_empty()) {
            let tools = code_list(rest.iter().map(|finding| finding.tool.as_ref().unwrap_or(&finding.catalog)), 3);
            _ = writeln!(
                out,
                "{DIM}… {} more of {}, in {}; --verbose shows all{DIM:#}\n",
                rest.len(),
                visible(rule),
                visible(&tools)
            );
        }
    }
    for pairs in report.pairs.chunk_by(|a, b| a.catalog == b.catalog) {
        alike(&mut out, run, pairs);
    }
    report.catalogs.iter().for_each(|catalog| tokens(&mut out, catalog));
    providers(&mut out, run);
    for ((Reverse(severity), rule), findings) in &by_rule {
        let style = [DIM, YELLOW, RED][*severity as usize];
        _ = writeln!(out, "{:>5} {style}{:<5}{style:#} {}", findings.len(), severity.as_str(), visible(rule));
    }
    let (style, verdict) = if report.summary.ok { (GREEN, "Passed") } else { (RED, "Failed") };
    out + &format!("{style}{verdict}{style:#}. {}. Score {}\n", counts(report), graded(report.summary.score))
}

fn alike(out: &mut String, run: &Run<'_>, pairs: &[Pair]) {
    let report: &Report = run.report;
    let of = if report.catalogs.len() > 1 { format!(" in {}", visible(&pairs[0].catalog)) } else { String::new() };
    _ = writeln!(out, "{BOLD}Most alike{of}{BOLD:#}\n{DIM}  risk  similarity{DIM:#}");
    let (mut groups_shown, mut explained) = (Vec::new(), 0);
    for pair in pairs {
        let group = pair.group.map(|index| &report.groups[index]);
        if group.is_some() && groups_shown.contains(&pair.group) {
            continue;
        }
        groups_shown.push(pair.group);
        let names = match group {
            Some(group) => {
                format!("a family of {}: {}", group.tools.len(), code_list(&group.tools, 5).replace('`', ""))
            }
            None => format!("{} <> {}", pair.a, pair.b),
        };
        let status = match pair.status {
            Some(Status::Confusable) => format!(" {RED}confusable{RED:#}"),
            Some(Status::Watch) => format!(" {YELLOW}watch{YELLOW:#}"),
            None => String::new(),
        };
        _ = writeln!(out, "  {:>3.0}%  {:.2}  {}{status}", pair.risk * 100.0, pair.similarity, visible(&names));
        if run.verbose || (pair.risk >= NOTABLE_RISK && explained < EXPLAINED) {
            explained += 1;
            let hint = group.map_or(&pair.hint, |group| &group.hint);
            _ = writeln!(
                out,
                "{DIM}              why: {}{DIM:#}\n              fix: {}",
                visible(&pair.reasons.join("; ")),
                visible(hint)
            );
        }
    }
    out.push('\n');
}

fn tokens(out: &mut String, catalog: &CatalogSummary) {
    let Some(tokens) = &catalog.tokens else { return };
    let (name, total, tokenizer) = (visible(&catalog.name), tokens.total, &tokens.tokenizer);
    _ = writeln!(
        out,
        "{BOLD}{name} takes about {total} tokens{BOLD:#} {DIM}(OpenAI's {tokenizer}; an estimate for other providers){DIM:#}"
    );
    tokens.tools.iter().take(10).for_each(|tool| _ = writeln!(out, "{:>7}  {}", tool.tokens, visible(&tool.name)));
    out.push('\n');
}

fn providers(out: &mut String, run: &Run<'_>) {
    let chosen = &run.linter.config().targets;
    let advice = if chosen.is_empty() { " (--target NAME shows where, and gates on it)" } else { "" };
    _ = writeln!(out, "{BOLD}Providers{BOLD:#}{DIM}{advice}{DIM:#}");
    for (target, accepts, words) in verdicts(run.report)
        .into_iter()
        .filter(|(target, ..)| chosen.is_empty() || chosen.iter().any(|name| name == target))
    {
        let style = if accepts { GREEN } else { YELLOW };
        _ = writeln!(out, "  {target:<19}{style}{}{style:#}", visible(&words));
    }
    let builtins: usize = run.report.catalogs.iter().map(|catalog| catalog.builtins.len()).sum();
    if builtins > 0 {
        _ = writeln!(out, "  {DIM}{} not checked{DIM:#}", count(builtins, "provider built-in"));
    }
    out.push('\n');
}
