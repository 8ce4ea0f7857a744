//! A diff as a review, for the terminal and for a pull request.

use std::cmp::Reverse;
use std::fmt::Write;

use anstyle::Style;
use toolvet_core::Finding;
use toolvet_core::diff::words::{Piece, marked_words};
use toolvet_core::diff::{Diff, Difference, PairChange, ToolChange};
use toolvet_core::language::phrase::count;
use toolvet_core::schema::compare::Impact;
use toolvet_core::score::grade;
use toolvet_core::syntax::sanitize::{excerpt, visible};

use super::{advice_on_breaks, causes, example};
use crate::console::{BOLD, DIM, GREEN, RED, YELLOW};
use crate::output::markdown::{code_span, table_cell};
use crate::output::{graded, headline};

/// The most rows in each list other than the changes. In Markdown the changes are cut too, because a comment on GitHub
/// holds at most 65,536 characters.
const MOST_ROWS: usize = 15;
const MOST_MARKDOWN_BYTES: usize = 50_000;
const MOST_PIECE_CHARACTERS: usize = 2000;

fn heading(change: &Difference) -> (Style, &'static str) {
    match change.impact {
        Impact::Breaking if change.accepted => (YELLOW, "Breaking, and accepted"),
        Impact::Breaking => (RED, "Breaking"),
        Impact::Review => (YELLOW, "Worth review"),
        Impact::Harmless => (GREEN, "Harmless"),
    }
}

/// The changed words of a change's text. With none, only white space changed.
fn pieces(change: &Difference) -> Vec<Piece> {
    change.old.as_ref().zip(change.new.as_ref()).map(|(old, new)| marked_words(old, new)).unwrap_or_default()
}

fn place(change: &Difference) -> Option<String> {
    change.location.as_ref().map(|at| format!("{}:{}", at.path, at.line))
}

fn groups(diff: &Diff) -> impl Iterator<Item = &[Difference]> {
    diff.changes.chunk_by(|a, b| (a.impact, a.accepted) == (b.impact, b.accepted))
}

fn shift<T: PartialEq>(old: Option<T>, new: Option<T>, show: impl Fn(T) -> String) -> String {
    if old == new {
        return old.map(show).unwrap_or_default();
    }
    [old, new].map(|figure| figure.map_or("–".into(), &show)).join(" → ")
}

/// The tool, its score and its tokens.
fn tool_cells(tool: &ToolChange) -> [String; 3] {
    [
        tool.name.clone(),
        shift(tool.old_score, tool.new_score, |score| score.to_string()),
        shift(tool.old_tokens, tool.new_tokens, |tokens| tokens.to_string()),
    ]
}

fn risk(pair: &PairChange) -> String {
    shift(pair.old_risk, pair.new_risk, |risk| format!("{:.0}%", risk * 100.0))
}

fn tokens(diff: &Diff) -> String {
    diff.old_tokens.zip(diff.new_tokens).map(|(old, new)| format!(". Tokens {old} → {new}")).unwrap_or_default()
}

/// Errors first.
fn finding_lists(diff: &Diff) -> [(&'static str, Vec<&Finding>); 2] {
    [("New findings", &diff.new_findings), ("Mended findings", &diff.mended_findings)].map(|(title, findings)| {
        let mut findings: Vec<&Finding> = findings.iter().collect();
        findings.sort_by_key(|finding| Reverse(finding.severity));
        (title, findings)
    })
}

pub(super) fn text(diff: &Diff) -> String {
    let mut out = String::from(if diff.changes.is_empty() { "No changes.\n" } else { "" });
    for changes in groups(diff) {
        let (style, title) = heading(&changes[0]);
        _ = writeln!(out, "{style}{title}{style:#} ({})", changes.len());
        for change in changes {
            text_of_change(&mut out, change);
        }
    }
    for (title, findings) in finding_lists(diff) {
        let line = |finding: &Finding| format!("{}[{}] {}", finding.severity.as_str(), finding.rule, headline(finding));
        text_list(&mut out, title, findings.into_iter().map(line).collect());
    }
    let tool = |[name, score, tokens]: [String; 3]| format!("{name}: score {score}, tokens {tokens}");
    text_list(&mut out, "Scores and tokens", diff.tools.iter().map(tool_cells).map(tool).collect());
    text_list(
        &mut out,
        "Risk of a mix-up",
        diff.pairs.iter().map(|pair| format!("{} <> {}: {}", pair.a, pair.b, risk(pair))).collect(),
    );
    for note in &diff.notes {
        _ = writeln!(out, "{DIM}note: {note}{DIM:#}");
    }
    _ = writeln!(out, "Score {} → {}{}", graded(diff.old_score), graded(diff.new_score), tokens(diff));
    if !diff.ok {
        _ = writeln!(out, "{RED}Failed{RED:#}: {}", causes(diff));
    }
    out.extend(advice_on_breaks(diff).map(|advice| format!("{DIM}{advice}{DIM:#}\n")));
    out
}

fn text_of_change(out: &mut String, change: &Difference) {
    let place = place(change).map(|place| format!(" {DIM}{}{DIM:#}", visible(&place))).unwrap_or_default();
    _ = writeln!(out, "  {BOLD}{}{BOLD:#}: {}{place}", visible(&change.tool), visible(&change.message));
    let marked = |piece: &Piece| {
        let shown = |words: &str| visible(&excerpt(words, MOST_PIECE_CHARACTERS)).into_owned();
        match piece {
            Piece::Same(words) => shown(words),
            Piece::Removed(words) => format!("{RED}[-{}-]{RED:#}", shown(words)),
            Piece::Added(words) => format!("{GREEN}{{+{}+}}{GREEN:#}", shown(words)),
        }
    };
    match &pieces(change)[..] {
        [] if change.old.is_none() => {}
        [] | [Piece::Same(_)] => _ = writeln!(out, "    {DIM}only in white space{DIM:#}"),
        pieces => _ = writeln!(out, "    {}", pieces.iter().map(marked).collect::<Vec<_>>().join(" ")),
    }
    if let Some(call) = example(change) {
        _ = writeln!(out, "    {DIM}was valid:{DIM:#} {}", visible(&call));
    }
}

fn text_list(out: &mut String, title: &str, lines: Vec<String>) {
    if lines.is_empty() {
        return;
    }
    _ = writeln!(out, "{BOLD}{title}{BOLD:#} ({})", lines.len());
    for line in lines.iter().take(MOST_ROWS) {
        _ = writeln!(out, "  {}", visible(line));
    }
    if lines.len() > MOST_ROWS {
        _ = writeln!(out, "  {DIM}… and {} more; --format json lists all{DIM:#}", lines.len() - MOST_ROWS);
    }
}

pub(super) fn markdown(diff: &Diff) -> String {
    let verdict = if diff.ok { "passed".into() } else { format!("failed: {}", causes(diff)) };
    let score = |score: u32| format!("{score} {}", grade(score));
    let amount = if diff.changes.is_empty() { "No changes".into() } else { count(diff.changes.len(), "change") };
    let mut out = format!(
        "## toolvet diff {verdict}\n\n{amount}. Score {} → {}{}.\n",
        score(diff.old_score),
        score(diff.new_score),
        tokens(diff)
    );
    out.extend(advice_on_breaks(diff).map(|advice| format!("\n{advice}\n")));
    let mut left_out = 0;
    for changes in groups(diff) {
        _ = write!(out, "\n### {} ({})\n\n", heading(&changes[0]).1, changes.len());
        for item in changes.iter().map(markdown_of_change) {
            if out.len() + item.len() <= MOST_MARKDOWN_BYTES { out.push_str(&item) } else { left_out += 1 }
        }
    }
    if left_out > 0 {
        _ = writeln!(out, "\n… and {}.", count(left_out, "more change"));
    }
    for (title, findings) in finding_lists(diff) {
        let row = |finding: &Finding| {
            [finding.severity.as_str().into(), table_cell(&finding.rule), table_cell(&headline(finding))]
        };
        markdown_table(&mut out, title, ["Severity", "Rule", "Finding"], findings.into_iter().map(row).collect());
    }
    let tools = diff.tools.iter().map(tool_cells).map(|[name, score, tokens]| [table_cell(&name), score, tokens]);
    markdown_table(&mut out, "Scores and tokens", ["Tool", "Score", "Tokens"], tools.collect());
    let pairs = diff.pairs.iter().map(|pair| [table_cell(&pair.a), table_cell(&pair.b), risk(pair)]);
    markdown_table(&mut out, "Risk of a mix-up", ["Tool", "With", "Risk"], pairs.collect());
    for note in &diff.notes {
        _ = writeln!(out, "\nNote: {note}.");
    }
    out
}

fn markdown_of_change(change: &Difference) -> String {
    let place = place(change).map(|place| format!(" ({})", span(&place))).unwrap_or_default();
    let mut item = format!("- {}: {}{place}\n", span(&change.tool), span(&change.message));
    let marked = |piece: &Piece| match piece {
        Piece::Same(words) => span(words),
        Piece::Removed(words) => format!("<del>{}</del>", span(words)),
        Piece::Added(words) => format!("<ins>**{}**</ins>", span(words)),
    };
    let pieces = pieces(change);
    if !pieces.is_empty() {
        _ = writeln!(item, "  - {}", pieces.iter().map(marked).collect::<Vec<_>>().join(" "));
    }
    if let Some(call) = example(change) {
        _ = writeln!(item, "  - Was valid: {}", span(&call));
    }
    item
}

fn span(text: &str) -> String {
    code_span(&excerpt(text, MOST_PIECE_CHARACTERS))
}

fn markdown_table(out: &mut String, title: &str, head: [&str; 3], rows: Vec<[String; 3]>) {
    if rows.is_empty() {
        return;
    }
    _ = write!(out, "\n### {title} ({})\n\n| {} |\n|---|---|---|\n", rows.len(), head.join(" | "));
    for row in rows.iter().take(MOST_ROWS) {
        _ = writeln!(out, "| {} |", row.join(" | "));
    }
    if rows.len() > MOST_ROWS {
        _ = writeln!(out, "\n… and {} more.", rows.len() - MOST_ROWS);
    }
}
