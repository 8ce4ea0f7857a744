use anyhow::{Context, Result, anyhow};
use clap::ArgMatches;
use toolvet_core::Linter;
use toolvet_core::chat::Chat;
use toolvet_core::language::phrase::count;

use super::asking::{Caller, on_offer};
use crate::args::Trial;
use crate::project::{Purpose, Target};
use crate::settings::Settings;
use crate::sources::{self, Loaded, Spec, versions};
use crate::{Exit, output, secrets};

pub(super) fn run(args: &Trial, matches: &ArgMatches) -> Result<Exit> {
    let settings = Settings::load(&args.config)?;
    let linter = Linter::new(&settings.config)?;
    let requests = args.asking.read_requests()?;
    let system = args.asking.system_prompt()?;
    let caller = Caller::new(&args.model, &args.sources)?;
    let only_searches = args.asking.search.is_some()
        && args.model.model.as_deref().is_none_or(str::is_empty)
        && args.model.model_url.is_none();
    let model = (!only_searches).then(|| caller.model()).transpose()?;
    let specs = sources::specs_or_project(&args.sources, matches, &settings)?;

    super::with_sources(&args.sources, &settings, &specs, Purpose::Check, |loaded| {
        let offered = |loaded: &Loaded| {
            on_offer(loaded, &args.sources, &linter).map(|catalogs| secrets::without_any_secrets(&catalogs))
        };
        let catalogs = offered(loaded)?;
        let old =
            old_version(args, &settings, &specs)?.map(|old| offered(&old).context("the old version")).transpose()?;
        let trial = args.asking.trial(model.as_ref().map(|model| model as &dyn Chat), &linter, &system);
        let report = trial.run(&catalogs, old.as_deref(), &requests, args.min_accuracy)?;
        let failure = report.root_failure.as_ref().map(|failure| &failure.cause);
        if failure.is_none() || args.model.max_calls != Some(0) {
            output::trial::print(args.format, &report, args.verbose)?;
        }
        if let Some(cause) = failure {
            return Err(caller.cut_short(anyhow!("{} got no answer: {cause}", count(report.summary.failed, "call"))));
        }
        Ok(report.summary.ok)
    })
}

fn old_version(args: &Trial, settings: &Settings, specs: &[Spec]) -> Result<Option<Loaded>> {
    let old = match (&args.against, &args.base) {
        (Some(path), _) => Spec::OnDisk(Target::of(path, settings)?).load(&Purpose::Check.into())?,
        (_, Some(revision)) => {
            let [old, _] = versions::against_base(specs, revision)?;
            old
        }
        _ => return Ok(None),
    };
    old.print_failures();
    Ok(Some(if args.sources.merge { old.merged() } else { old }))
}
