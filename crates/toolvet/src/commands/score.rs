use anyhow::{Result, bail};
use clap::ArgMatches;
use toolvet_core::Linter;
use toolvet_core::language::phrase::{count, unknown};

use crate::args::{Score, ScoreFormat};
use crate::console::{self, RED};
use crate::output::scores::{concise, text};
use crate::project::Purpose;
use crate::settings::Settings;
use crate::{Exit, sources};

pub(super) fn run(args: &Score, matches: &ArgMatches) -> Result<Exit> {
    let mut settings = Settings::load(&args.config)?;
    if !args.target.is_empty() {
        settings.config.targets.clone_from(&args.target);
    }
    let linter = Linter::new(&settings.config)?;
    let least = args.min_score.or(settings.config.min_score()).unwrap_or(0);
    let specs = sources::specs_or_project(&args.sources, matches, &settings)?;
    super::with_sources(&args.sources, &settings, &specs, Purpose::Check, |loaded| {
        super::register_secrets_and_print_notes(&linter, loaded);
        let mut scores = linter.score(&loaded.catalogs);
        if let Some(name) = args.tool.iter().find(|name| scores.tools.iter().all(|tool| tool.name != **name)) {
            bail!(unknown("tool", name, scores.tools.iter().map(|tool| tool.name.as_str())));
        }
        if !args.tool.is_empty() {
            scores = scores.only(&args.tool);
        }
        let under = scores.tools.iter().filter(|tool| tool.score < least).count();
        match args.format {
            ScoreFormat::Concise => console::styled(&concise(&scores))?,
            ScoreFormat::Json => console::json(&(scores.to_json() + "\n"))?,
            ScoreFormat::Text => console::styled(&text(&scores, loaded.catalogs.len() > 1, args.verbose))?,
        }
        if under > 0 {
            console::styled_aside(&format!(
                "{RED}failed{RED:#}: {} under the minimum score of {least}\n",
                count(under, "tool")
            ));
        }
        Ok(under == 0)
    })
}
