use anyhow::{Context, Result, anyhow};
use clap::ArgMatches;
use toolvet_core::Linter;
use toolvet_core::language::phrase::count;

use super::asking::{Caller, as_sent, one_catalog};
use crate::args::Trial;
use crate::project::{Purpose, Target};
use crate::settings::Settings;
use crate::sources::{self, Loaded, Spec, versions};
use crate::{Exit, output};

pub(super) fn run(args: &Trial, matches: &ArgMatches) -> Result<Exit> {
    let settings = Settings::load(&args.config)?;
    let linter = Linter::new(&settings.config)?;
    let requests = args.asking.read_requests()?;
    let system = args.asking.system_prompt()?;
    let caller = Caller::new(&args.model, &args.sources)?;
    let model = caller.model()?;
    let specs = sources::specs_or_project(&args.sources, matches, &settings)?;

    super::with_sources(&args.sources, &settings, &specs, Purpose::Check, |loaded| {
        let catalog = as_sent(&one_catalog(loaded, &linter)?);
        let old = old_version(args, &settings, &specs, loaded)?
            .map(|old| one_catalog(&old, &linter).context("the old version"));
        let old = old.transpose()?.as_ref().map(as_sent);
        let trial = args.asking.trial(&model, &linter, &system);
        let report = trial.run(&catalog, old.as_ref(), &requests, args.min_accuracy)?;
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

fn old_version(args: &Trial, settings: &Settings, specs: &[Spec], new: &Loaded) -> Result<Option<Loaded>> {
    let old = match (&args.against, &args.base) {
        (Some(path), _) => Spec::OnDisk(Target::of(path, settings)?).load(&Purpose::Check.into())?,
        (_, Some(revision)) => {
            let [old, _] = versions::against_base(specs, revision)?;
            Loaded { is_project: new.is_project, ..old }
        }
        _ => return Ok(None),
    };
    old.print_failures();
    Ok(Some(if args.sources.merge { old.merged() } else { old }))
}
