//! agentfootprint's command line and its two output formats.

use std::fmt::Write;

use crate::analysis::confusion::embedder::Mock;
use crate::compat::agentfootprint::{self as lint, Report, Thresholds};
use crate::compat::javascript::{fixed, number, spell};
use crate::syntax::sanitize::{escape_json, visible};

const USAGE: &str = "usage: agentfootprint-lint-tools <tools.json> [--threshold N] [--watch-band N] [--strict] [--no-similarity] [--top N] [--json] [--help]

  --threshold N     pairs at or above this similarity fail the gate
  --watch-band N    also list pairs this close under the threshold (0.02)
  --strict          warnings fail the gate too
  --no-similarity   structural rules only
  --top N           how many ranked pairs to print (10)
  --json            print the report object";

#[derive(Default)]
pub struct Arguments {
    pub file: String,
    threshold: Option<f64>,
    watch_band: Option<f64>,
    top: Option<f64>,
    strict: bool,
    no_similarity: bool,
    pub json: bool,
}

/// The error is what goes to stderr, with exit code 2.
pub fn parse_arguments(words: &[String]) -> Result<Arguments, String> {
    let mut arguments = Arguments::default();
    let mut file = None;
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let mut value =
            || words.next().and_then(|text| number(text)).map(Some).ok_or(format!("{word} expects a number"));
        match word.as_str() {
            "--threshold" => arguments.threshold = value()?,
            "--watch-band" => arguments.watch_band = value()?,
            "--top" => arguments.top = value()?,
            "--strict" => arguments.strict = true,
            "--no-similarity" => arguments.no_similarity = true,
            "--json" => arguments.json = true,
            "--help" | "-h" => return Err(USAGE.into()),
            _ if word.starts_with('-') => return Err(format!("unknown flag '{}'\n{USAGE}", visible(word))),
            _ if file.is_some() => return Err(format!("unexpected extra argument '{}'\n{USAGE}", visible(word))),
            _ => file = Some(word.clone()),
        }
    }
    Ok(Arguments { file: file.ok_or(USAGE)?, ..arguments })
}

/// Whether the gate passed, and what goes to stdout, less the final newline. `text` is the file's, or why it is unreadable.
pub fn run(arguments: &Arguments, text: Result<String, String>) -> Result<(bool, String), String> {
    let blame =
        |reason: String| visible(&format!("agentfootprint-lint-tools: {}: {reason}", arguments.file)).into_owned();
    let all = text.and_then(lint::coerce).map_err(blame)?;
    let (mut structural, catalog) = lint::without_repeats(&all);
    structural.extend(lint::structural(&catalog, &lint::RULES.map(|id| (id, serde_json::Value::Null)))?);
    let vectors: Vec<_> =
        lint::texts(&catalog).iter().filter(|_| !arguments.no_similarity).map(|text| Mock::counts(text, 32)).collect();
    let watch_band = arguments.watch_band.unwrap_or(if arguments.threshold.is_some() { 0.02 } else { 0.0 });
    let similarity =
        lint::similarity(&catalog, &vectors, Thresholds { confusability_threshold: arguments.threshold, watch_band })?;
    let report = lint::report(all.tools.len(), similarity, structural, arguments.strict);
    let notice = match arguments.threshold {
        _ if arguments.json => return Ok((report.ok, as_json(&report))),
        _ if arguments.no_similarity => "",
        Some(_) => {
            "⚠ similarity comes from a mock that counts letters: calibrate the threshold, or use `toolvet check`\n\n"
        }
        None => {
            "ℹ similarity is REPORT-ONLY: it comes from a mock that counts letters, and --threshold makes it gate\n\n"
        }
    };
    Ok((report.ok, notice.to_owned() + &format(&report, arguments.top.unwrap_or(10.0), 10)))
}

/// JavaScript writes `1`, where serde writes `1.0`.
fn as_json(report: &Report) -> String {
    let respell = |line: &str| {
        let (key, value) = line.split_once("\": ").filter(|(key, _)| {
            ["\"similarity", "\"confusabilityThreshold", "\"watchBand"].contains(&key.trim_start())
        })?;
        Some(format!(
            "{key}\": {}{}",
            spell(value.trim_end_matches(',').parse().ok()?),
            if value.ends_with(',') { "," } else { "" }
        ))
    };
    let text = serde_json::to_string_pretty(report).expect("a report has string keys");
    escape_json(text.lines().map(|line| respell(line).unwrap_or_else(|| line.into())).collect::<Vec<_>>().join("\n"))
}

pub fn format(report: &Report, top: f64, most_watched: usize) -> String {
    let counts = &report.summary;
    let similarity = &report.similarity;
    let mut out = String::new();
    let mut line = |text: String| _ = writeln!(out, "{}", visible(&text));
    line(format!(
        "tool-catalog lint — {} tools · {} confusable · {} watch · {} errors · {} warnings",
        report.tool_count, counts.confusable, counts.watch, counts.errors, counts.warnings
    ));
    line(String::new());
    let names = |pair: &lint::Pair| format!("{}  {} <> {}", fixed(pair.similarity, 4), pair.a, pair.b);
    if similarity.analyzed {
        let threshold = spell(similarity.thresholds.confusability_threshold.unwrap_or(f64::INFINITY));
        line(format!("confusability (threshold {threshold}, watch band {}):", spell(similarity.thresholds.watch_band)));
        let watched = similarity.watch.iter().take(most_watched).map(|pair| ("~ watch     ", pair));
        for (mark, pair) in similarity.confusable.iter().map(|pair| ("✗ CONFUSABLE", pair)).chain(watched) {
            line(format!("  {mark} {}", names(pair)));
            line(format!("      hint: {}", pair.hint.as_deref().unwrap_or_default()));
        }
        if similarity.watch.len() > most_watched {
            line(format!(
                "  … and {} more watch pairs (see report.similarity.watch)",
                similarity.watch.len() - most_watched
            ));
        } else if similarity.confusable.is_empty() && similarity.watch.is_empty() {
            line("  no pairs at or near the threshold".into());
        }
        if top > 0.0 {
            line(String::new());
            line(format!("  most-similar pairs (relative ordering — top {}):", spell(top)));
            for pair in similarity.ranked.iter().take(top as usize) {
                line(format!("    {}", names(pair)));
            }
        }
    } else {
        line("confusability: skipped (no embedder, or fewer than two tools)".into());
    }
    line(String::new());
    line(format!("structural findings:{}", if report.structural.is_empty() { " none" } else { "" }));
    for finding in &report.structural {
        let param = finding
            .param
            .as_ref()
            .filter(|param| !param.is_empty())
            .map(|param| format!(".{param}"))
            .unwrap_or_default();
        line(format!(
            "  {} [{}] {}{param}",
            if finding.severity == "error" { "✗ error" } else { "~ warn " },
            finding.rule,
            finding.tool
        ));
        line(format!("      {}", finding.message));
        if let Some(suggestion) = &finding.suggestion {
            line(format!("      suggest: {suggestion}"));
        }
    }
    out + if report.ok { "\nRESULT: ok" } else { "\nRESULT: FAIL" }
}
