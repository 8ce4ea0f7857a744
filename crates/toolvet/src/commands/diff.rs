use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use clap::ArgMatches;
use toolvet_core::Linter;
use toolvet_core::diff::{self, Impact};
use toolvet_core::json::write::to_json;
use toolvet_core::text::sanitize::visible;

use crate::args::{Diff, Format};
use crate::console::{self, BOLD, GREEN, RED, YELLOW};
use crate::output::graded;
use crate::settings::Settings;
use crate::sources::{self, Spec};
use crate::{Exit, embed};

pub(super) fn run(args: &Diff, matches: &ArgMatches) -> Result<Exit> {
    let settings = Settings::load(&args.config)?;
    let [old, new] = &sources::specs(&args.sources, matches, &settings)?[..] else {
        bail!(
            "give two sources, the old one first: `toolvet diff old.json new.json`, or `toolvet diff old.json -- COMMAND`"
        );
    };
    let read = |spec: &Spec| {
        let mut loaded = spec.load()?.merged();
        ensure!(!loaded.incomplete, "nothing was compared, since what could not be read would look removed");
        Ok(loaded.catalogs.remove(0))
    };
    let diff = diff::diff(
        &Linter::new(&settings.config)?,
        &read(old)?,
        &read(new)?,
        &*embed::choose(&args.embedding, &settings)?,
    )?;
    match args.format {
        Format::Json => console::plain(&(to_json(&diff) + "\n"))?,
        Format::Text => console::styled(&text(&diff))?,
    }
    Ok(Exit::gate(diff.ok))
}

fn text(diff: &diff::Diff) -> String {
    let mut out = String::from(if diff.changes.is_empty() { "No changes.\n" } else { "" });
    for changes in diff.changes.chunk_by(|a, b| a.impact == b.impact) {
        let (style, heading) = match changes[0].impact {
            Impact::Breaking => (RED, "Breaking"),
            Impact::Review => (YELLOW, "Worth review"),
            Impact::Harmless => (GREEN, "Harmless"),
        };
        _ = writeln!(out, "{style}{heading}{style:#} ({})", changes.len());
        changes.iter().for_each(|change| {
            _ = writeln!(out, "  {BOLD}{}{BOLD:#}: {}", visible(&change.tool), visible(&change.message))
        });
    }
    out + &format!("Score {} → {}\n", graded(diff.old_score), graded(diff.new_score))
}
