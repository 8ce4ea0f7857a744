//! The tools that a model may mix up.

use std::fmt::Write;

use toolvet_core::language::phrase::{code_list, count};
use toolvet_core::syntax::sanitize::visible;
use toolvet_core::{Pair, Status};

use crate::console::{BOLD, DIM, RED, YELLOW};
use crate::output::Context;

const INDENT: &str = "              ";

/// Shows the riskiest of all catalogs' pairs, up to `shown` of them.
pub(super) fn alike(out: &mut String, run: &Context<'_>, shown: usize) {
    let mut pairs = Vec::from_iter(&run.report.pairs);
    if pairs.is_empty() {
        return;
    }
    pairs.sort_by(|a, b| b.risk.total_cmp(&a.risk));
    let mut groups_met = Vec::new();
    let is_first_of_group = |pair: &&Pair| {
        let is_first = pair.group.is_none() || !groups_met.contains(&pair.group);
        groups_met.extend(is_first.then_some(pair.group).filter(Option::is_some));
        is_first
    };
    let worth: Vec<&Pair> =
        pairs.into_iter().filter(|pair| pair.notable || run.verbose).filter(is_first_of_group).collect();
    if worth.is_empty() {
        _ = writeln!(out, "{DIM}No two tools are alike enough to need work.{DIM:#}\n");
        return;
    }
    if shown == 0 {
        _ = writeln!(
            out,
            "{DIM}A model may mix up {} of tools; --verbose shows them{DIM:#}\n",
            count(worth.len(), "pair")
        );
        return;
    }
    _ = writeln!(out, "{BOLD}Most alike{BOLD:#}\n{DIM}  risk  similarity{DIM:#}");
    for pair in worth.iter().take(shown) {
        explain(out, run, pair);
    }
    if worth.len() > shown {
        _ = writeln!(out, "{DIM}  … and {}; --verbose shows all{DIM:#}", count(worth.len() - shown, "more pair"));
    }
    out.push('\n');
}

fn explain(out: &mut String, run: &Context<'_>, pair: &Pair) {
    let (names, reasons) = match pair.group.map(|index| &run.report.groups[index]) {
        Some(group) => (
            format!("a family of {}: {}", group.tools.len(), code_list(&group.tools, 5).replace('`', "")),
            &group.reasons,
        ),
        None => (format!("{} <> {}", pair.a, pair.b), &pair.reasons),
    };
    let status = match pair.status {
        Some(Status::Confusable) => format!(" {RED}confusable{RED:#}"),
        Some(Status::Watch) => format!(" {YELLOW}watch{YELLOW:#}"),
        None => String::new(),
    };
    let of = if run.report.catalogs.len() > 1 {
        format!(" {DIM}in {}{DIM:#}", visible(&pair.catalog))
    } else {
        String::new()
    };
    _ = writeln!(out, "  {:>3.0}%  {:.2}  {}{status}{of}", pair.risk * 100.0, pair.similarity, visible(&names));
    if !reasons.is_empty() {
        _ = writeln!(out, "{INDENT}{DIM}why: {}{DIM:#}", visible(&reasons.join("; ")));
    }
    if !pair.hint.is_empty() {
        _ = writeln!(
            out,
            "{INDENT}fix: {}",
            visible(&pair.hint).replace("\"; add to ", &format!("\"\n{INDENT}     add to "))
        );
    }
}
