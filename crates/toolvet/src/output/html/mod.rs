//! One self-contained report, with no script. All catalog text goes through `escaped`.

mod targets;

use std::fmt::Write;

use toolvet_core::engine::closing::Closing;
use toolvet_core::language::phrase::count;
use toolvet_core::score::grade;
use toolvet_core::{Finding, Pair, Report, Scores, Severity, Tokens};

use super::{Context, breakdown, escaped, place};

const PAIRS_IN_VIEW: usize = 10;
const HEAVIEST: usize = 10;
const TO_CONTENTS: &str = "<p><a href=\"#contents\">Back to the contents</a></p>";
const PARTS: [&str; 5] = ["Providers", "Findings", "Alike", "Tokens", "Scores"];

fn badge(score: u32) -> String {
    format!("<span class=\"grade grade-{0}\">{score} {0}</span>", grade(score))
}

pub(super) fn with_code(text: &str) -> String {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 { format!("<code>{}</code>", escaped(part)) } else { escaped(part) }
    };
    text.split('`').enumerate().map(part).collect()
}

pub(super) fn document(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <title>{title}</title><style>{}</style></head><body><main class=\"report\">\n{body}</main></body></html>",
        include_str!("../theme.css"),
    )
}

pub(super) fn render(run: &Context<'_>) -> String {
    let report = run.report;
    let Closing { verdict, counts, reason } = Closing::of(report);
    let mut out = format!("<h1>toolvet report {}</h1><p>{verdict}. {counts}.</p>\n", badge(report.summary.score));
    for remark in reason.iter().chain(&report.notes) {
        _ = writeln!(out, "<p class=\"quiet\">{}</p>", with_code(remark));
    }
    // The extra last list holds the findings about sources that could not be read.
    let mut by_catalog = vec![Vec::new(); report.catalogs.len() + 1];
    for finding in &report.findings {
        by_catalog[finding.catalog_index.unwrap_or(report.catalogs.len())].push(finding);
    }
    contents(&mut out, report, &by_catalog);
    if let Some(unread) = by_catalog.pop().filter(|unread| !unread.is_empty()) {
        out.push_str("<h2 id=\"unread\">Could not be read</h2>");
        findings(&mut out, unread);
        out.push_str(TO_CONTENTS);
    }
    for (index, (catalog, own)) in report.catalogs.iter().zip(by_catalog).enumerate() {
        let [providers_head, findings_head, alike_head, tokens_head, scores_head] =
            PARTS.map(|part| format!("\n<h3 id=\"{part}-{index}\">{part}</h3>"));
        _ = write!(out, "<section><h2 id=\"catalog-{index}\">{} {}</h2>", badge(catalog.score), escaped(&catalog.name));
        targets::servers(&mut out, catalog);
        out.push_str(&providers_head);
        targets::verdicts(&mut out, catalog, &run.catalogs[index]);
        targets::directories(&mut out, &run.linter.config().targets, &run.catalogs[index]);
        out.push_str(&findings_head);
        findings(&mut out, own);
        out.push_str(&alike_head);
        alike(&mut out, report, &catalog.name);
        out.push_str(&tokens_head);
        if let Some(counted) = &catalog.tokens {
            tokens(&mut out, counted);
        }
        out.push_str(&scores_head);
        scores(&mut out, &run.linter.score(&run.catalogs[index..=index]));
        _ = writeln!(out, "{TO_CONTENTS}</section>");
    }
    document("toolvet report", &out)
}

fn contents(out: &mut String, report: &Report, by_catalog: &[Vec<&Finding>]) {
    out.push_str("<nav id=\"contents\" aria-label=\"Contents\"><h2>Contents</h2><ul class=\"rows\">");
    if let Some(unread) = by_catalog.last().filter(|unread| !unread.is_empty()) {
        _ = writeln!(
            out,
            "<li><a href=\"#unread\"><b>Could not be read</b></a> {}</li>",
            count(unread.len(), "source")
        );
    }
    for (index, (catalog, own)) in report.catalogs.iter().zip(by_catalog).enumerate() {
        let with = |severity| own.iter().filter(|finding| finding.severity == severity).count();
        _ = writeln!(
            out,
            "<li>{} <a href=\"#catalog-{index}\"><b>{}</b></a> {}: {}, {}<div class=\"links\">{}</div></li>",
            badge(catalog.score),
            escaped(&catalog.name),
            count(catalog.tools, "tool"),
            count(with(Severity::Error), "error"),
            count(with(Severity::Warn), "warning"),
            PARTS.map(|part| format!("<a href=\"#{part}-{index}\">{part}</a>")).join(" "),
        );
    }
    out.push_str("</ul></nav>\n");
}

fn findings(out: &mut String, mut findings: Vec<&Finding>) {
    if findings.is_empty() {
        out.push_str("<p>None.</p>");
    }
    findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), &finding.rule));
    for group in findings.chunk_by(|a, b| (a.severity, &a.rule) == (b.severity, &b.rule)) {
        let severity = group[0].severity.as_str();
        let open = if group.len() <= 5 { " open" } else { "" };
        _ = write!(
            out,
            "<details{open}><summary><b class=\"{severity}\">{severity}</b> {} ({})</summary><ul class=\"rows\">",
            escaped(&group[0].rule),
            group.len()
        );
        for finding in group {
            let tool = escaped(finding.tool.as_deref().unwrap_or_default());
            let help = with_code(finding.help.as_deref().unwrap_or_default());
            _ = writeln!(
                out,
                "<li><b>{tool}</b> {}<div class=\"quiet\">{} · {help}</div>{}</li>",
                with_code(&finding.message),
                escaped(&place(finding)),
                related_places(finding)
            );
        }
        out.push_str("</ul></details>");
    }
}

fn related_places(finding: &Finding) -> String {
    let lines = finding.related.iter().filter_map(|related| {
        let at = related.location.as_ref()?;
        Some(format!("<div class=\"quiet\">{}:{} · {}</div>", escaped(&at.path), at.line, with_code(&related.message)))
    });
    lines.collect()
}

/// A figure, on a bar that is `share` full.
fn meter(share: f64, figure: &str, is_marked: bool) -> String {
    let mark = if is_marked { " marked" } else { "" };
    format!("<span class=\"meter{mark}\" style=\"--share:{share:.2}\">{figure}</span>")
}

fn alike(out: &mut String, report: &Report, catalog: &str) {
    let pairs: Vec<&Pair> = report.pairs.iter().filter(|pair| pair.catalog == catalog).collect();
    if pairs.is_empty() {
        return out.push_str("<p>No pair was ranked.</p>");
    }
    out.push_str(
        "<p class=\"quiet\">A bar is the estimated chance that a model mixes the two up. An amber one is worth your time.</p>\
         <ul class=\"rows\">",
    );
    for group in report.groups.iter().filter(|group| group.catalog == catalog) {
        _ = writeln!(
            out,
            "<li><b>A family of {}:</b> {}<div class=\"quiet\">{}</div></li>",
            group.tools.len(),
            escaped(&group.tools.join(", ")),
            with_code(&group.reasons.join("; "))
        );
    }
    for (index, pair) in pairs.iter().enumerate() {
        if index == PAIRS_IN_VIEW {
            let more = count(pairs.len() - index, "more pair");
            _ = write!(out, "</ul><details><summary>{more}</summary><ul class=\"rows\">");
        }
        _ = writeln!(
            out,
            "<li>{} <b>{}</b> and <b>{}</b><div>{}</div><div class=\"quiet\">{}</div></li>",
            meter(pair.risk, &format!("{:.0}%", pair.risk * 100.0), pair.notable),
            escaped(&pair.a),
            escaped(&pair.b),
            with_code(&pair.hint),
            with_code(&pair.reasons.join("; "))
        );
    }
    out.push_str(if pairs.len() > PAIRS_IN_VIEW { "</ul></details>" } else { "</ul>" });
}

fn tokens(out: &mut String, tokens: &Tokens) {
    let row = |out: &mut String, part: usize, label: &str, is_savable: bool| {
        let bar = meter(part as f64 / tokens.total.max(1) as f64, &part.to_string(), is_savable);
        _ = writeln!(out, "<li>{bar} {}{}</li>", escaped(label), if is_savable { " (can be saved)" } else { "" });
    };
    _ = write!(
        out,
        "<p>About {} tokens on every request, by OpenAI's {}. Of those, {} can be saved.</p><ul class=\"rows\">",
        tokens.total, tokens.tokenizer, tokens.savable
    );
    for cause in &tokens.causes {
        row(out, cause.tokens, cause.cause, cause.savable);
    }
    out.push_str("</ul><h4>Heaviest tools</h4><ul class=\"rows\">");
    for tool in tokens.tools.iter().take(HEAVIEST) {
        row(out, tool.tokens, &tool.name, false);
    }
    out.push_str("</ul>");
}

fn scores(out: &mut String, scores: &Scores) {
    for tool in &scores.tools {
        _ = write!(
            out,
            "<details><summary>{} {}</summary><p class=\"quiet\">{}</p><ul class=\"rows\">",
            badge(tool.score),
            escaped(&tool.name),
            breakdown(tool, scores)
        );
        for (deduction, points) in tool.advice() {
            let sample = deduction.sample.as_ref().map(|sample| format!(", as in <code>{}</code>", escaped(sample)));
            _ = write!(
                out,
                "<li><b>−{points}</b> {}<div class=\"quiet\">{}{}</div></li>",
                with_code(&deduction.message),
                with_code(deduction.fix),
                sample.unwrap_or_default()
            );
        }
        out.push_str("</ul></details>\n");
    }
}
