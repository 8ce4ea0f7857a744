//! Turns reports, diffs, scores and trials into each output format.

mod agent;
pub(crate) mod diff;
mod github;
mod html;
mod junit;
mod markdown;
mod sarif;
pub(crate) mod scores;
mod snippet;
mod terminal;
pub(crate) mod trial;

use anyhow::Result;
use toolvet_core::engine::closing::Closing;
use toolvet_core::language::phrase::count;
use toolvet_core::score::grade;
use toolvet_core::syntax::lines::with_line_feeds;
use toolvet_core::syntax::sanitize::{excerpt, visible, visible_lines};
use toolvet_core::{
    Catalog, Category, Finding, FixedText, Linter, Location, Report, Scores, ServerSummary, Severity, ToolScore,
    Verdict,
};

use crate::args::CheckFormat;
use crate::console::{self, DIM, GREEN, RED, YELLOW};

pub(crate) struct Context<'a> {
    pub(crate) report: &'a Report,
    pub(crate) catalogs: &'a [Catalog],
    pub(crate) linter: &'a Linter,
    pub(crate) verbose: bool,
    pub(crate) advice: bool,
    /// Whether token counts were asked for. For a client's set-up they are counted anyway, for its table of servers.
    pub(crate) tokens: bool,
}

/// A finding or a change, as an annotation on a line.
struct Remark<'a> {
    rule: &'a str,
    severity: Severity,
    text: String,
    location: Option<&'a Location>,
    /// What it is placed at if it has no location.
    catalog: &'a str,
}

impl<'a> Remark<'a> {
    fn of(finding: &'a Finding) -> Self {
        Self {
            rule: &finding.rule,
            severity: finding.severity,
            text: full_text(finding),
            location: finding.location.as_ref(),
            catalog: &finding.catalog,
        }
    }
}

pub(crate) fn print(format: CheckFormat, run: &Context<'_>) -> Result<()> {
    if !matches!(format, CheckFormat::Json) {
        for note in &run.report.notes {
            console::note(note);
        }
    }
    let line = |text: String| text + "\n";
    match format {
        CheckFormat::Text => console::styled(&terminal::render(run)),
        CheckFormat::Concise => {
            let lines: String = run.report.findings.iter().map(concise).collect();
            console::styled(&line(lines + &totals(run.report)))
        }
        CheckFormat::Agent => console::plain(&agent::render(run)),
        CheckFormat::Json => console::json(&line(run.report.to_json())),
        CheckFormat::Sarif => console::json(&line(sarif::render(run))),
        CheckFormat::Github => console::annotations(&line(github::render(run.report))),
        CheckFormat::Junit => console::markup(&line(junit::render(run))),
        CheckFormat::Markdown => console::plain(&line(markdown::render(run.report))),
        CheckFormat::Html => console::markup(&line(html::render(run))),
    }
}

fn concise(finding: &Finding) -> String {
    format!(
        "{}\n",
        visible(&format!("{}: {}[{}] {}", place(finding), finding.severity.as_str(), finding.rule, headline(finding)))
    )
}

fn place(finding: &Finding) -> String {
    finding.location.as_ref().map_or(finding.catalog.clone(), |at| format!("{}:{}:{}", at.path, at.line, at.column))
}

/// The tool and the message.
pub(crate) fn headline(finding: &Finding) -> String {
    finding.tool.as_ref().map_or(finding.message.clone(), |tool| format!("{}: {}", excerpt(tool, 130), finding.message))
}

/// The headline, then the help on a line of its own.
fn full_text(finding: &Finding) -> String {
    format!(
        "{}{}",
        visible(&headline(finding)),
        finding.help.as_ref().map(|help| format!("\n{}", visible(help))).unwrap_or_default()
    )
}

fn totals(report: &Report) -> String {
    format!("{}. Score {} {}", Closing::of(report).counts, report.summary.score, report.summary.grade)
}

pub(crate) fn graded(score: u32) -> String {
    let style = match grade(score) {
        'A' | 'B' => GREEN,
        'C' | 'D' => YELLOW,
        _ => RED,
    };
    format!("{style}{score} {}{style:#}", grade(score))
}

fn breakdown(tool: &ToolScore, scores: &Scores) -> String {
    Category::ALL
        .map(|category| {
            format!("{} {}/{}", category.title(), tool.categories.get(category), scores.weights.get(category))
        })
        .join(" · ")
}

/// A server's row in the table of a set-up: its tools, tokens, share, score, errors, warnings, and what the client takes.
fn server_cells(server: &ServerSummary, share: usize) -> [String; 7] {
    [
        server.tools.to_string(),
        server.tokens.unwrap_or(0).to_string(),
        format!("{share}%"),
        server.score.map_or("-".into(), |score| score.to_string()),
        server.errors.to_string(),
        server.warnings.to_string(),
        server.taken(),
    ]
}

/// Each provider's verdict over all catalogs: whether it accepts them, and in words.
fn verdicts(report: &Report) -> Vec<(&'static str, bool, String)> {
    let verdict = |(index, first): (usize, &Verdict)| {
        let all = || report.catalogs.iter().map(move |catalog| &catalog.verdicts[index]);
        let tools: usize = all().map(|verdict| verdict.rejected_tools).sum();
        let rejects = [(tools > 0).then(|| count(tools, "tool")), all().find_map(|verdict| verdict.request.clone())];
        let rejects: Vec<String> = rejects.into_iter().flatten().collect();
        (
            first.target,
            rejects.is_empty(),
            if rejects.is_empty() { "accepts".into() } else { format!("rejects {}", rejects.join(", and ")) },
        )
    };
    report.catalogs.iter().take(1).flat_map(|catalog| catalog.verdicts.iter().enumerate()).map(verdict).collect()
}

/// Text for XML and HTML.
fn escaped(text: &str) -> String {
    let text = visible(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(crate) fn coloured_diff(text: &FixedText) -> String {
    let line = |line: &str| {
        let style = [("+", GREEN), ("-", RED), ("@", DIM)]
            .into_iter()
            .find(|(mark, _)| line.starts_with(mark))
            .map(|(_, style)| style)
            .unwrap_or_default();
        format!("{style}{line}{style:#}\n")
    };
    let diff = text.diff();
    visible_lines(&with_line_feeds(&crate::secrets::for_lines_of(&diff).hide(&diff)))
        .lines()
        .map(line)
        .collect::<String>()
        + "\n"
}
