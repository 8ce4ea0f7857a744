//! One self-contained report, with no script. All catalog text goes through `escaped`.

use std::fmt::Write;

use toolvet_core::confusion::picture;
use toolvet_core::score::grade;
use toolvet_core::{Pair, Report, Scores};

use super::{Run, breakdown, counts, escaped, place, verdicts};

const MOST_TOOLS_PICTURED: usize = 24;

fn badge(score: u32) -> String {
    format!("<span class=\"grade grade-{0}\">{score} {0}</span>", grade(score))
}

fn with_code(text: &str) -> String {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 { format!("<code>{}</code>", escaped(part)) } else { escaped(part) }
    };
    text.split('`').enumerate().map(part).collect()
}

pub(super) fn render(run: &Run<'_>) -> String {
    let report = run.report;
    let names: Vec<&str> = report.catalogs.iter().map(|catalog| catalog.name.as_str()).collect();
    let mut out = format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <title>toolvet report</title><style>{}</style></head><body><main class=\"report\">\n<h1>toolvet report {}</h1><p>{}. {}.</p><p class=\"quiet\">{}</p>\n",
        include_str!("theme.css"),
        badge(report.summary.score),
        if report.summary.ok { "Passed" } else { "Failed" },
        counts(report),
        escaped(&names.join(", ")),
    );
    out.push_str("<h2>Providers</h2><ul class=\"verdicts\">");
    for (target, accepts, words) in verdicts(report) {
        _ = write!(
            out,
            "<li class=\"{}\"><b>{target}</b> {}</li>",
            if accepts { "good" } else { "warn" },
            escaped(&words)
        );
    }
    out.push_str("</ul>\n");
    for (catalog, tokens) in report.catalogs.iter().filter_map(|catalog| Some((catalog, catalog.tokens.as_ref()?))) {
        _ = write!(
            out,
            "<p>{} takes about {} tokens ({}).</p>",
            escaped(&catalog.name),
            tokens.total,
            tokens.tokenizer
        );
    }
    findings(&mut out, report);
    report.pairs.chunk_by(|a, b| a.catalog == b.catalog).for_each(|pairs| alike(&mut out, pairs));
    scores(&mut out, &run.linter.score(run.catalogs));
    out + "</main></body></html>"
}

fn findings(out: &mut String, report: &Report) {
    _ = write!(out, "<h2>Findings</h2>{}", if report.findings.is_empty() { "<p>None.</p>" } else { "" });
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), &finding.rule));
    for group in findings.chunk_by(|a, b| (a.severity, &a.rule) == (b.severity, &b.rule)) {
        let (severity, open) = (group[0].severity.as_str(), if group.len() <= 5 { " open" } else { "" });
        _ = write!(
            out,
            "<details{open}><summary><b class=\"{severity}\">{severity}</b> {} ({})</summary><ul class=\"rows\">",
            escaped(&group[0].rule),
            group.len()
        );
        for finding in group {
            let (tool, help) = (
                escaped(finding.tool.as_deref().unwrap_or_default()),
                with_code(finding.help.as_deref().unwrap_or_default()),
            );
            _ = writeln!(
                out,
                "<li><b>{tool}</b> {}<div class=\"quiet\">{} · {help}</div></li>",
                with_code(&finding.message),
                escaped(&place(finding))
            );
        }
        out.push_str("</ul></details>");
    }
}

fn alike(out: &mut String, pairs: &[Pair]) {
    let tools = picture::order(pairs, MOST_TOOLS_PICTURED);
    _ = write!(
        out,
        "<h2>Most alike in {}</h2><p class=\"quiet\">A stronger square is a higher risk that a model mixes the two up.</p>",
        escaped(&pairs[0].catalog)
    );
    out.push_str("<div class=\"scroll\" tabindex=\"0\"><table class=\"heat\"><tr><td></td>");
    (1..=tools.len()).for_each(|number| _ = write!(out, "<th scope=\"col\">{number}</th>"));
    for (row, name) in tools.iter().enumerate() {
        _ = write!(out, "</tr>\n<tr><th scope=\"row\">{} <span class=\"quiet\">{}</span></th>", escaped(name), row + 1);
        for other in &tools {
            match pairs
                .iter()
                .find(|pair| (pair.a == *name && pair.b == *other) || (pair.b == *name && pair.a == *other))
            {
                Some(pair) => {
                    _ = write!(
                        out,
                        "<td style=\"--risk:{}\" title=\"{}: {:.0}%\"></td>",
                        pair.risk,
                        escaped(other),
                        pair.risk * 100.0
                    )
                }
                None => out.push_str("<td></td>"),
            }
        }
    }
    out.push_str("</tr></table></div><ul class=\"rows\">");
    for pair in pairs.iter().take(10) {
        let (a, b, why) = (escaped(&pair.a), escaped(&pair.b), with_code(&pair.reasons.join("; ")));
        _ = writeln!(
            out,
            "<li>{:.0}% <b>{a}</b> and <b>{b}</b>: {}<div class=\"quiet\">{why}</div></li>",
            pair.risk * 100.0,
            with_code(&pair.hint)
        );
    }
    out.push_str("</ul>");
}

fn scores(out: &mut String, scores: &Scores) {
    out.push_str("<h2>Scores</h2>");
    for tool in &scores.tools {
        _ = write!(
            out,
            "<details><summary>{} {}</summary><p class=\"quiet\">{}</p><ul class=\"rows\">",
            badge(tool.score),
            escaped(&tool.name),
            breakdown(tool, scores)
        );
        for deduction in &tool.deductions {
            _ = write!(
                out,
                "<li><b>−{}</b> {}<div class=\"quiet\">{}</div></li>",
                deduction.points,
                with_code(&deduction.message),
                with_code(deduction.fix)
            );
        }
        out.push_str("</ul></details>\n");
    }
}
