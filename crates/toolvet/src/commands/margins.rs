use std::fmt::Write;
use std::path::Path;

use anyhow::Result;
use toolvet_core::language::phrase::count;
use toolvet_core::margins::logs::read_log;
use toolvet_core::syntax::sanitize::{excerpt, visible};
use toolvet_core::syntax::source::Source;
use toolvet_core::syntax::write::to_json;
use toolvet_core::{Margins, Recorder};

use crate::args::{self, Format};
use crate::settings::Settings;
use crate::{Exit, console, embed, files};

const MOST_CALLS: usize = 10;

pub(super) fn run(args: &args::Margins) -> Result<Exit> {
    let embedder = embed::choose(&args.embedding, &Settings::load(&args.config)?)?;
    let margins = read_logs(&args.logs)?.margins(&*embedder, args.margin)?;
    match args.format {
        Format::Json => console::json(&(to_json(&margins) + "\n"))?,
        Format::Text => console::styled(&text(&margins))?,
    }
    Ok(Exit::Passed)
}

pub(super) fn read_logs(paths: &[String]) -> Result<Recorder> {
    let mut recorder = Recorder::default();
    for path in paths {
        read_log(&Source::json(files::display_name(path), files::read_text(Path::new(path))?), &mut recorder)?;
    }
    Ok(recorder)
}

fn text(margins: &Margins) -> String {
    let mut out = String::new();
    let mut line = |text: String| _ = writeln!(out, "{}", visible(&text));
    let scored: Vec<_> = margins.calls.iter().filter_map(|call| Some((call, call.margin.as_ref()?))).collect();
    let mut flagged: Vec<_> = scored.iter().filter(|(_, margin)| margin.narrow || margin.disagrees).collect();
    flagged.sort_by(|a, b| a.1.margin.unwrap_or(0.0).total_cmp(&b.1.margin.unwrap_or(0.0)));
    if !flagged.is_empty() {
        line("Closest calls".into());
        for (call, margin) in flagged.iter().take(MOST_CALLS) {
            let note = if margin.disagrees {
                format!("but the query is more like {}", margin.scores[0].0)
            } else {
                "narrowly".into()
            };
            line(format!("  {:+.3}  \"{}\"", margin.margin.unwrap_or(0.0), excerpt(&call.query, 90)));
            line(format!("          chose {}, {note}", call.chosen.join(", ")));
        }
        line(String::new());
        line("Pairs that were close in practice".into());
        for pair in &margins.pairs {
            line(format!(
                "  {} over {}: {}, {} against the ranking, mean margin {:+.3}",
                pair.chosen,
                pair.rival,
                count(pair.flagged, "time"),
                pair.disagreements,
                pair.mean_margin
            ));
        }
        line(String::new());
    }
    line(format!(
        "{}, {} scored with {}, {} flagged",
        count(margins.calls.len(), "call"),
        scored.len(),
        margins.embedder,
        flagged.len()
    ));
    out
}
