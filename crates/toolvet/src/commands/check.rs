use anyhow::{Result, bail};
use clap::ArgMatches;
use toolvet_core::chat::Api;
use toolvet_core::engine::run::Run;
use toolvet_core::language::phrase::count;
use toolvet_core::{Config, Linter};

use crate::args::{Check, CheckFormat};
use crate::judges::{self, Judge};
use crate::project::Purpose;
use crate::settings::Settings;
use crate::{Exit, baseline, console, embed, output, secrets, sources};

fn apply(args: &Check, config: &mut Config) {
    config.strict |= args.strict;
    let pairs = &mut config.pairs;
    let judge = &mut config.judge;
    // A page has room for more than the ten that a terminal shows.
    pairs.top = args.top.unwrap_or(if args.format == CheckFormat::Html { pairs.top.max(60) } else { pairs.top });
    pairs.threshold = args.threshold.or(pairs.threshold);
    pairs.watch_band = args.watch_band.unwrap_or(pairs.watch_band);
    judge.model = args.judge_model.clone().or(judge.model.take());
    judge.url = args.judge_url.clone().or(judge.url.take());
    if let Some(budget) = args.budget {
        config.set_rule_option("tool-budget", "budget", budget);
    }
    config.score.min_score = args.min_score.or(config.score.min_score);
    if let Some(budget) = args.token_budget {
        config.set_rule_option("token-budget", "budget", budget);
    }
}

pub(super) fn run(args: &Check, matches: &ArgMatches) -> Result<Exit> {
    let mut settings = Settings::load(&args.config)?;
    settings.apply(&args.rules);
    apply(args, &mut settings.config);
    let config = &settings.config;
    let linter = Linter::new(config)?;
    let embedder = embed::choose(&args.embedding, &settings)?;
    let baseline_path = args.baseline.clone().or_else(|| settings.baseline_path());
    let baseline = baseline_path.as_deref().filter(|_| !args.write_baseline).map(baseline::read).transpose()?;
    let load = |spec: &String| {
        Judge::load(spec, &config.judge, args.judge_api.map_or(Api::OpenAi, Into::into), !args.embedding.no_cache)
    };
    let mut judges = args.judge.iter().map(load).collect::<Result<Vec<_>>>()?;
    if !judges.iter().any(Judge::has_own_rules) {
        linter.ensure_selects_a_rule()?;
    }

    let specs = sources::specs_or_project(&args.sources, matches, &settings)?;
    let purpose = if args.format == CheckFormat::Sarif { Purpose::Edit } else { Purpose::Check };
    super::with_sources(&args.sources, &settings, &specs, purpose, |loaded| {
        let catalogs = &loaded.catalogs;
        let run = Run {
            embedder: &*embedder,
            opinions: judges::run(&mut judges, catalogs, &config.judge),
            wants_tokens: args.tokens || args.format == CheckFormat::Html,
            wants_fixes: args.format == CheckFormat::Sarif,
            ..loaded.run(&linter, baseline.as_ref())
        };
        let mut report = run.report()?;
        let refusal = judges.iter().find_map(Judge::refusal);
        if refusal.is_some() {
            report.summary.fail();
        }
        secrets::keep_credentials(&report.mask);

        if args.write_baseline {
            loaded.ensure_is_complete("no baseline was written, since it would lack")?;
            let path = baseline_path.unwrap_or(baseline::USUAL_NAME.into());
            baseline::update(&path, |older| linter.baseline(catalogs, &report, older))?;
            let findings = count(report.summary.errors + report.summary.warnings, "finding");
            console::aside(&format!(
                "{} accepts {findings}; use it with --baseline, or `baseline` in the config",
                path.display()
            ));
            return Ok(true);
        }
        output::print(
            args.format,
            &output::Context {
                report: &report,
                catalogs,
                linter: &linter,
                verbose: args.verbose,
                advice: args.advice,
                tokens: args.tokens || linter.needs_tokens(),
            },
        )?;
        if let Some(cause) = refusal {
            bail!("the llm judge judged nothing, since its API refused: {cause}");
        }
        let passed = report.summary.ok;
        // The process is about to end, so freeing the report would only cost time.
        std::mem::forget(report);
        Ok(passed)
    })
}
