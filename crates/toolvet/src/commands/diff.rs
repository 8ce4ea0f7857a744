use anyhow::{Result, bail, ensure};
use clap::ArgMatches;
use toolvet_core::Linter;
use toolvet_core::diff::{DiffOptions, Gate, diff};
use toolvet_core::syntax::write::to_json;

use crate::args::{Diff, DiffFormat, FailOn};
use crate::output::review;
use crate::project::Target;
use crate::settings::Settings;
use crate::sources::versions::{against_base, of_two};
use crate::sources::{self, Loaded, Spec};
use crate::tokenizer::O200k;
use crate::{Exit, console, embed, secrets};

pub(super) fn run(args: &Diff, matches: &ArgMatches) -> Result<Exit> {
    let settings = Settings::load(&args.config)?;
    let linter = Linter::new(&settings.config)?;
    let sides = match &args.base {
        Some(revision) => {
            let mut specs = sources::asked_for(&args.sources, matches, &settings)?;
            if specs.is_empty() {
                specs.push(Spec::OnDisk(Target::of(".", &settings)?));
            }
            against_base(&specs, revision)?
        }
        None => two_sources(&sources::specs(&args.sources, matches, &settings)?)?,
    };
    sides.iter().for_each(Loaded::print_failures);
    for side in &sides {
        side.ensure_is_complete("nothing was compared, since one side would lack")?;
    }
    let has_tools = |side: &Loaded| side.catalogs.iter().any(|catalog| !catalog.tools().is_empty());
    ensure!(sides.iter().any(has_tools), "nothing was compared, since neither side has any tools");
    let sides = sides.map(|side| if args.sources.merge { side.merged() } else { side });
    let mut notes: Vec<String> = sides.iter().flat_map(|side| super::reading_notes(&linter, side)).collect();
    notes.dedup();
    super::print_notes(&notes);

    let [old, new] = sides.map(|side| side.catalogs);
    let [old, new] = secrets::as_compared(&old, &new);
    let embedder = embed::choose(&args.embedding, &settings)?;
    let fail_on: Vec<Gate> = args.fail_on.iter().map(|&choice| gate(choice)).collect();
    let diff =
        diff(&linter, &old, &new, &DiffOptions { embedder: &*embedder, tokenizer: Some(&O200k), fail_on: &fail_on })?;
    match args.format {
        DiffFormat::Json => console::json(&(to_json(&diff) + "\n"))?,
        DiffFormat::Text => console::styled(&review::text(&diff))?,
        DiffFormat::Markdown => console::plain(&review::markdown(&diff))?,
    }
    Ok(Exit::gate(diff.ok))
}

fn gate(choice: FailOn) -> Gate {
    match choice {
        FailOn::Breaking => Gate::Breaking,
        FailOn::Findings => Gate::Findings,
        FailOn::Score => Gate::Score,
        FailOn::Any => Gate::Any,
    }
}

fn two_sources(specs: &[Spec]) -> Result<[Loaded; 2]> {
    let [old, new] = specs else {
        bail!(
            "give two sources, the old one first, as in `toolvet diff old.json new.json` or `toolvet diff old.json -- COMMAND`; \
               or one with --base"
        );
    };
    Ok(of_two(old, new))
}
