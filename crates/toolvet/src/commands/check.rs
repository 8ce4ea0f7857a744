use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use toolvet_core::baseline::Baseline;
use toolvet_core::json::write::to_json;
use toolvet_core::text::phrase::count;
use toolvet_core::{Config, Extras, Linter, Tokenizer, tokens};

use crate::args::{Check, CheckFormat};
use crate::judges::{self, Judge};
use crate::settings::Settings;
use crate::{Exit, console, embed, files, output};

struct O200k;

impl Tokenizer for O200k {
    fn name(&self) -> &str {
        "o200k_base"
    }

    fn count(&self, text: &str) -> usize {
        tokens::pieces(text).map(|piece| tiktoken_rs::o200k_base_singleton().encode_ordinary(piece).len()).sum()
    }
}

fn apply(args: &Check, config: &mut Config) {
    config.strict |= args.strict;
    let (pairs, judge) = (&mut config.pairs, &mut config.judge);
    // The report's picture needs more than the ten that a terminal shows.
    pairs.top = args.top.unwrap_or(if args.format == CheckFormat::Html { pairs.top.max(60) } else { pairs.top });
    pairs.threshold = args.threshold.or(pairs.threshold);
    pairs.watch_band = args.watch_band.unwrap_or(pairs.watch_band);
    judge.model = args.judge_model.clone().or(judge.model.take());
    judge.url = args.judge_url.clone().or(judge.url.take());
    args.budget.into_iter().for_each(|budget| config.set_rule_option("tool-budget", "budget", budget));
    args.token_budget.into_iter().for_each(|budget| config.set_rule_option("token-budget", "budget", budget));
}

fn read_baseline(path: &std::path::Path) -> Result<Baseline> {
    Ok(Baseline::parse(
        &path.to_string_lossy(),
        &files::read_text(path).context("cannot read the baseline; --write-baseline makes one")?,
    )?)
}

pub(super) fn run(args: &Check, matches: &ArgMatches) -> Result<Exit> {
    let mut settings = Settings::load(&args.config)?;
    settings.apply(&args.rules);
    apply(args, &mut settings.config);
    let config = &settings.config;
    let (linter, embedder) = (Linter::new(config)?, embed::choose(&args.embedding, &settings)?);
    let baseline_path = args.baseline.clone().or(config.baseline.as_ref().map(|path| settings.folder.join(path)));
    let baseline = baseline_path.as_deref().filter(|_| !args.write_baseline).map(read_baseline).transpose()?;
    let load = |spec: &String| Judge::load(spec, &config.judge, !args.embedding.no_cache);
    let mut judges = args.judge.iter().map(load).collect::<Result<Vec<_>>>()?;

    super::with_sources(&args.sources, matches, &settings, |loaded| {
        let catalogs = &loaded.catalogs;
        let mut extras = Extras::default();
        extras.embedder = Some(&*embedder);
        extras.tokenizer = (args.tokens || tokens::budget(config).is_some()).then_some(&O200k as &dyn Tokenizer);
        extras.findings =
            [std::mem::take(&mut loaded.findings), judges::run(&mut judges, catalogs, &config.judge)].concat();
        (extras.baseline, extras.fixes) = (baseline.as_ref(), args.format == CheckFormat::Sarif);
        let report = linter.check_with(catalogs, extras)?;
        if args.write_baseline {
            ensure!(!loaded.incomplete, "no baseline was written, since it would lack what could not be read");
            let path = baseline_path.unwrap_or(PathBuf::from("toolvet-baseline.json"));
            let mut accepted = Baseline::of(&report);
            if path.exists() {
                accepted.keep_others(read_baseline(&path)?, catalogs, &linter);
            }
            files::write_atomically(&path, (to_json(&accepted) + "\n").as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))?;
            let (findings, path) = (count(report.summary.errors + report.summary.warnings, "finding"), path.display());
            console::aside(&format!("{path} accepts {findings}; use it with --baseline, or `baseline` in the config"));
            return Ok(true);
        }
        output::print(args.format, &output::Run { report: &report, catalogs, linter: &linter, verbose: args.verbose })?;
        let passed = report.summary.ok;
        std::mem::forget(report);
        Ok(passed)
    })
}
