use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;
use toolvet_core::language::phrase::count;
use toolvet_core::syntax::write::to_json;
use toolvet_core::trial::improve::{Improvement, Improver, NewDescription, rewritten};
use toolvet_core::{Catalog, Fixed, FixedText, Linter};

use super::asking::{Caller, on_offer};
use crate::args::{Format, Improve};
use crate::model::host::{Host, usual_api};
use crate::model::{BYTES_PER_TOKEN, CallOptions};
use crate::project::{self, Buffers, Purpose};
use crate::settings::Settings;
use crate::sources::{self, Loaded};
use crate::{Exit, console, output, save, secrets};

pub(super) fn run(args: &Improve, matches: &ArgMatches) -> Result<Exit> {
    let settings = Settings::load(&args.config)?;
    let linter = Linter::new(&settings.config)?;
    let requests = args.asking.read_requests()?;
    let system = args.asking.system_prompt()?;
    let caller = Caller::new(&args.model, &args.sources)?;
    let model = caller.model()?;
    // A temperature of 0 suits the trial, and would make every candidate the same.
    let writer =
        caller.open(&writer_host(args, caller.host()?), CallOptions { options: &[], ..caller.call_options() })?;
    let specs = sources::specs_or_project(&args.sources, matches, &settings)?;
    let all_files = specs.iter().all(|spec| spec.target().is_some());
    ensure!(all_files || !args.write, "--write edits files, and this source is none");

    super::with_sources(&args.sources, &settings, &specs, Purpose::Edit, |loaded| {
        let catalogs = on_offer(loaded, &args.sources, &linter)?;
        let sent = secrets::without_any_secrets(&catalogs);
        let trial = args.asking.trial(Some(&model), &linter, &system);
        let improver =
            Improver { trial: &trial, writer: &writer, candidates: args.candidates.into(), subjects: args.top.into() };
        let most = improver.estimate(&sent, &requests)?;
        console::aside(&format!(
            "At most {} in all, about {} input tokens: a survey, and then for each pair drafts, a contest and a proof",
            count(most.calls, "call"),
            most.input_bytes / BYTES_PER_TOKEN
        ));
        let mut improvement = improver.run(&sent, &requests).map_err(|error| caller.cut_short(error.into()))?;

        let texts = if all_files { edited_texts(loaded, &catalogs, &improvement) } else { Ok(Vec::new()) };
        let mut trouble = None;
        let texts = texts.unwrap_or_else(|error| {
            trouble = Some(error);
            Vec::new()
        });
        if args.write {
            match save::fixed_texts(&texts) {
                Ok(()) => improvement.written = texts.iter().map(|text| text.name.clone()).collect(),
                Err(error) => trouble = Some(error),
            }
        }
        // The rewrites cost model calls, so they are printed even if the files could not be edited.
        match args.format {
            Format::Json => console::json(&(to_json(&improvement) + "\n"))?,
            Format::Text => console::styled(&output::trial::improvement::text(&improvement, &texts))?,
        }
        match trouble {
            Some(error) if args.write => return Err(error),
            Some(error) => console::aside(&format!("note: {error:#}")),
            None => {}
        }
        Ok(true)
    })
}

fn writer_host<'a>(args: &'a Improve, model: Host<'a>) -> Host<'a> {
    let Some(name) = &args.writer else { return model };
    if args.writer_url.is_none() && args.writer_api.is_none() && model.url.is_some() {
        return Host { model: name, ..model };
    }
    let url = args.writer_url.as_deref();
    let api = args.writer_api.map_or_else(|| usual_api(name, url), Into::into);
    let is_same_host = (api, url) == (model.api, model.url);
    Host { api, model: name, url, key_variable: if is_same_host { model.key_variable } else { "TOOLVET_WRITER_KEY" } }
}

/// The files that the kept rewrites change, read back as `fix` reads its own edits.
fn edited_texts(loaded: &Loaded, catalogs: &[Catalog], improvement: &Improvement) -> Result<Vec<FixedText>> {
    let edited = |changes: &[&NewDescription]| {
        let fixed = Fixed::describing(catalogs, rewritten(catalogs, changes.iter().copied()));
        let mut texts = fixed.texts().ok()?;
        texts.retain(|text| text.before != text.after);
        project::read_back(&loaded.programs, &Buffers::default(), &fixed.catalogs, &texts).is_ok().then_some(texts)
    };
    let changes: Vec<&NewDescription> = improvement.changes().collect();
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    // The writer saw stars in place of each credential, and those must not replace it in the file.
    let is_masked =
        |change: &&&NewDescription| catalogs[change.place.0].tools()[change.place.1].description() != change.before;
    if let Some(change) = changes.iter().find(is_masked) {
        bail!(
            "the description of `{}` holds a credential, so no file was changed; paste the new text in by hand",
            change.tool
        );
    }
    edited(&changes).with_context(|| {
        let (catalog, index) = changes.iter().find(|one| edited(&[one]).is_none()).unwrap_or(&changes[0]).place;
        let tool = &catalogs[catalog].tools()[index];
        let at = tool.locate(&tool.pointer("description"));
        format!(
            "{}:{}: the description of `{}` is computed, shared or written in a way that no edit is certain of, \
             so no file was changed; paste the new text in by hand",
            at.path,
            at.line,
            tool.label()
        )
    })
}
