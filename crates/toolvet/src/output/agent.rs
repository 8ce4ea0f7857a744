//! Findings for a coding agent: each with its place, cause and remedy, and nothing said twice.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use toolvet_core::engine::closing::Closing;
use toolvet_core::language::phrase::count;
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::{Finding, Location, Severity, rules};

use super::{Context, headline};

/// An agent mends these, and runs the check again for more.
const MOST_OF_A_RULE: usize = 20;
const MOST_OTHER_PLACES: usize = 8;

pub(super) fn render(run: &Context<'_>) -> String {
    let shows_advice = run.advice || run.verbose;
    let mut by_rule: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    for finding in run.report.findings.iter().filter(|finding| shows_advice || finding.severity != Severity::Info) {
        by_rule.entry((Reverse(finding.severity), &*finding.rule)).or_default().push(finding);
    }
    let mut out = String::new();
    for ((Reverse(severity), rule), findings) in by_rule {
        let shown = &findings[..if run.verbose { findings.len() } else { findings.len().min(MOST_OF_A_RULE) }];
        let shared_help = remedy(shown[0]).filter(|first| shown.iter().all(|other| remedy(other) == Some(first)));
        _ = writeln!(out, "{} {rule}{}", severity.as_str(), fix_clause(shared_help));
        for finding in shown {
            let own_help = remedy(finding).filter(|_| shared_help.is_none());
            _ = writeln!(
                out,
                "  {}{}",
                visible(&format!("{} {}", places(finding), headline(finding))),
                fix_clause(own_help)
            );
        }
        if shown.len() < findings.len() {
            _ = writeln!(out, "  and {} more; --verbose lists all", findings.len() - shown.len());
        }
    }
    let hidden = if shows_advice { 0 } else { run.report.summary.infos };
    let advice = if hidden > 0 { format!("; --advice shows {}", count(hidden, "more finding")) } else { String::new() };
    let Closing { verdict, counts, .. } = Closing::of(run.report);
    out + &format!("{verdict}. {counts}{advice}\n")
}

/// A finding with no help of its own gets its rule's reason.
fn remedy(finding: &Finding) -> Option<&str> {
    finding.help.as_deref().or_else(|| Some(rules::find(&finding.rule)?.meta.why))
}

fn fix_clause(help: Option<&str>) -> String {
    help.map(|help| format!(". Fix: {}", visible(help))).unwrap_or_default()
}

/// Its own place and its related ones, with the file's name left out where it is the same.
fn places(finding: &Finding) -> String {
    let Some(own) = &finding.location else { return finding.catalog.clone() };
    let others = finding.related.iter().filter_map(|related| related.location.as_ref());
    let is_elsewhere = |other: &&Location| (&other.path, other.line) != (&own.path, own.line);
    let others: BTreeSet<_> =
        others.filter(is_elsewhere).map(|other| (other.path != own.path, &other.path, other.line)).collect();
    let listed = others.into_iter().take(MOST_OTHER_PLACES);
    let more = listed.map(|(is_far, path, line)| if is_far { format!(",{path}:{line}") } else { format!(",{line}") });
    format!("{}:{}{}", own.path, own.line, String::from_iter(more))
}
