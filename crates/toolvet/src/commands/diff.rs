use anyhow::{Result, bail, ensure};
use clap::ArgMatches;
use toolvet_core::Linter;
use toolvet_core::diff::{self, AcceptedBreak, DiffOptions, Difference, Gate, diff};
use toolvet_core::language::phrase::count;
use toolvet_core::language::wildcard::wildcard;
use toolvet_core::schema::compare::Impact;

use crate::args::{Diff, FailOn};
use crate::breaks::Breaks;
use crate::project::Target;
use crate::settings::Settings;
use crate::sources::versions::{against_base, of_two};
use crate::sources::{self, Loaded, Spec};
use crate::tokenizer::O200k;
use crate::{Exit, console, embed, output, secrets};

pub(super) fn run(args: &Diff, matches: &ArgMatches) -> Result<Exit> {
    let settings = Settings::load(&args.config)?;
    let linter = Linter::new(&settings.config)?;
    let specs = specs(args, matches, &settings)?;
    let root = specs.iter().rev().find_map(|spec| spec.target()?.root());
    let mut breaks = Breaks::read(root.unwrap_or(&settings.folder))?;
    let sides = match &args.base {
        Some(revision) => against_base(&specs, revision)?,
        None => two_sources(&specs)?,
    };
    sides.iter().for_each(Loaded::print_failures);
    for side in &sides {
        side.ensure_is_complete("nothing was compared, since one side would lack")?;
    }
    let has_tools = |side: &Loaded| side.catalogs.iter().any(|catalog| !catalog.tools().is_empty());
    ensure!(sides.iter().any(has_tools), "nothing was compared, since neither side has any tools");
    let [old, new] = sides;
    let sides =
        [if args.sources.merge { old.merged() } else { old }, sources::arranged(&args.sources, &settings, new)?];
    let mut notes: Vec<String> = sides.iter().flat_map(|side| super::reading_notes(&linter, side)).collect();
    notes.dedup();
    super::print_notes(&notes);

    let [old, new] = sides.map(|side| side.catalogs);
    let [old, new] = secrets::as_compared(&old, &new);
    let embedder = embed::choose(&args.embedding, &settings)?;
    let fail_on: Vec<Gate> = args.fail_on.iter().map(|&choice| gate(choice)).collect();
    let compare = |accepted: &[AcceptedBreak]| {
        diff(
            &linter,
            &old,
            &new,
            &DiffOptions { embedder: &*embedder, tokenizer: Some(&O200k), fail_on: &fail_on, accepted },
        )
    };
    let mut diff = compare(&breaks.accepted)?;
    if !args.accept.is_empty() {
        accept(args, &diff, &mut breaks)?;
        diff = compare(&breaks.accepted)?;
    }
    if let Some(revision) = &args.base {
        name_files_as_they_are(&mut diff, revision);
    }
    output::diff::print(args.format, &diff)?;
    Ok(Exit::gate(diff.ok))
}

fn specs(args: &Diff, matches: &ArgMatches, settings: &Settings) -> Result<Vec<Spec>> {
    if args.base.is_none() {
        return sources::specs(&args.sources, matches, settings);
    }
    let named = sources::asked_for(&args.sources, matches, settings)?;
    Ok(if named.is_empty() { vec![Spec::OnDisk(Target::of(".", settings)?)] } else { named })
}

fn accept(args: &Diff, diff: &diff::Diff, breaks: &mut Breaks) -> Result<()> {
    let patterns = &args.accept;
    let is_named = |pattern: &String, change: &Difference| {
        wildcard(pattern, &change.tool) || change.home.as_ref().is_some_and(|home| wildcard(pattern, &home.tool))
    };
    let all_breaks = || diff.changes.iter().filter(|change| change.impact == Impact::Breaking);
    if let Some(stray) = patterns.iter().find(|pattern| !all_breaks().any(|change| is_named(pattern, change))) {
        bail!("nothing was accepted, since `{stray}` has no breaking change");
    }
    let meant: Vec<&Difference> = all_breaks()
        .filter(|change| !change.accepted && patterns.iter().any(|pattern| is_named(pattern, change)))
        .collect();
    if !meant.is_empty() {
        breaks.accept(&meant, args.base.is_some())?;
        console::aside(&format!(
            "added {} to {}; say why there, and commit it",
            count(meant.len(), "break"),
            breaks.path.display()
        ));
    }
    Ok(())
}

/// A removed tool is placed in the old version, whose files are labelled with the revision. An annotation needs the bare path.
fn name_files_as_they_are(diff: &mut diff::Diff, revision: &str) {
    for location in diff.changes.iter_mut().filter_map(|change| change.location.as_mut()) {
        if let Some(path) = location.path.strip_prefix(&format!("{revision}:")) {
            location.path = path.into();
        }
    }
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
