use anyhow::Result;
use clap::ArgMatches;
use toolvet_core::Linter;
use toolvet_core::analysis::confusion::calibrate::{Calibration, Known, calibrate};
use toolvet_core::syntax::sanitize::visible_lines;
use toolvet_core::syntax::write::to_json;

use crate::args::{Calibrate, Format};
use crate::project::Purpose;
use crate::settings::Settings;
use crate::{Exit, console, embed, sources};

pub(super) fn run(args: &Calibrate, matches: &ArgMatches) -> Result<Exit> {
    let settings = Settings::load(&args.config)?;
    let linter = Linter::new(&settings.config)?;
    let embedder = embed::choose(&args.embedding, &settings)?;
    let labelled = args.confusable.iter().map(|pair| (pair, true)).chain(args.fine.iter().map(|pair| (pair, false)));
    let known = labelled
        .map(|((a, b), confusable)| Known { a: a.clone(), b: b.clone(), confusable, similarity: 0.0 })
        .collect();
    let specs = sources::specs_or_project(&args.sources, matches, &settings)?;
    super::with_sources(&args.sources, &settings, &specs, Purpose::Check, |loaded| {
        super::register_secrets_and_print_notes(&linter, loaded);
        let calibration = calibrate(&loaded.catalogs, known, &*embedder)?;
        match args.format {
            Format::Json => console::json(&(to_json(&calibration) + "\n"))?,
            Format::Text => console::styled(&(visible_lines(&text(&calibration)) + "\n"))?,
        }
        Ok(calibration.threshold.is_some())
    })
}

fn text(calibration: &Calibration) -> String {
    let line = |pair: &Known| {
        format!(
            "{:.3}  {:<10}  {} <> {}\n",
            pair.similarity,
            if pair.confusable { "confusable" } else { "fine" },
            pair.a,
            pair.b
        )
    };
    let Calibration { embedder, lowest_confusable: low, highest_fine: high, .. } = calibration;
    let verdict = match calibration.threshold {
        Some(threshold) => format!(
            "With {embedder}, use --threshold {threshold}: fine pairs reach {high:.3}, and confusable ones start at {low:.3}."
        ),
        None => format!(
            "With {embedder}, no threshold separates them: a fine pair is at {high:.3}, and a confusable one at {low:.3}. Try another --embedder."
        ),
    };
    calibration.pairs.iter().map(line).collect::<String>() + "\n" + &verdict
}
