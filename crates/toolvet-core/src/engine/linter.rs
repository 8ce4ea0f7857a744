//! A config made ready to run.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::analysis::naming::Verbs;
use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::compat::{self, FAITHFUL};
use crate::engine::config::Config;
use crate::engine::ignore::IgnoreIndex;
use crate::engine::selection::{Purpose, Selection};
use crate::engine::validate;
use crate::finding::meta::Needs;
use crate::finding::{Finding, Severity};
use crate::language::phrase::with_nearest_spelling;
use crate::profiles::chosen::Chosen;
use crate::rules::active::ActiveRule;
use crate::rules::registry::{Builder, Registered, Setup};
use crate::score::rubric::Rubric;
use crate::syntax::error::{Error, Result};
use crate::syntax::pointer;
use crate::{profiles, rules};

/// Checks, scores and fixes catalogs by one config.
pub struct Linter {
    pub(crate) config: Config,
    pub(super) selection: Selection,
    pub(super) ignore_index: IgnoreIndex,
    pub(super) rubric: Rubric,
    /// The rules whose findings `check` reports.
    pub(super) for_check: Vec<Arc<ActiveRule>>,
    /// The rules of `for_check`, and those that only the score needs.
    pub(super) for_run: Vec<Arc<ActiveRule>>,
    /// The rules that `fix` runs: the chosen ones, and those that show whether a fix does harm.
    pub(super) for_fix: Vec<Arc<ActiveRule>>,
}

impl Linter {
    /// Fails on an unknown rule, option or target, and names the nearest right spelling.
    pub fn new(config: &Config) -> Result<Self> {
        validate::config(config)?;
        let mut linter = Self {
            config: config.clone(),
            selection: Selection::new(config)?,
            rubric: Rubric::new(&config.score, Chosen(profiles::named(&config.targets)))?,
            ignore_index: IgnoreIndex::of(&config.ignores),
            for_run: Vec::new(),
            for_check: Vec::new(),
            for_fix: Vec::new(),
        };
        let setup = Setup {
            targets: profiles::named(&config.targets),
            verbs: Verbs::with(&config.score.verbs),
            pairs: config.pairs.clone(),
            judge: config.judge.clone(),
            min_score: config.min_score(),
        };
        for registered in rules::all() {
            if let Some(rule) = build(registered, config.rule_options(registered.meta.id), &setup)? {
                linter.register(ActiveRule::built_in(registered.meta, rule));
            }
        }
        for (index, custom) in config.custom_rules.iter().enumerate() {
            let blame = |cause| {
                Error::in_config(format!("/custom-rules/{index}"), format!("custom rule `{}`: {cause}", custom.id))
            };
            let rule = Box::new(custom.compile().map_err(blame)?);
            linter.register(ActiveRule::custom(
                custom.id.clone().into(),
                custom.severity.unwrap_or(Severity::Warn),
                rule,
            ));
        }
        Ok(linter)
    }

    fn register(&mut self, rule: ActiveRule) {
        let rule = Arc::new(rule);
        let runs = |purpose| self.selection.runs(&rule.id, rule.meta.tier, purpose);
        if runs(Purpose::Check) {
            self.for_check.push(rule.clone());
        }
        if runs(Purpose::Check) || rule.meta.is_scored() {
            self.for_run.push(rule.clone());
        }
        if runs(Purpose::Fix) || rule.meta.concern.is_guarded() {
            self.for_fix.push(rule);
        }
    }

    /// Adds a rule, to run after the built-in ones.
    pub fn add_rule(
        &mut self,
        id: impl Into<Cow<'static, str>>,
        severity: Severity,
        rule: impl Rule + 'static,
    ) -> &mut Self {
        let rule = Arc::new(ActiveRule::custom(id.into(), severity, Box::new(rule)));
        self.for_check.push(rule.clone());
        self.for_run.push(rule.clone());
        self.for_fix.push(rule);
        self
    }

    /// The config that it was made from.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Whether a rule that is on needs token counts.
    #[doc(hidden)]
    pub fn needs_tokens(&self) -> bool {
        self.for_check.iter().any(|rule| rule.meta.needs == Needs::Tokens)
    }

    /// The rule that `check` runs under this id.
    pub(super) fn checks(&self, id: &str) -> Option<&ActiveRule> {
        self.for_check.iter().find(|rule| rule.id == id).map(Arc::as_ref)
    }
}

/// What these rules find in one tool.
pub(super) fn check_tool<'r>(
    rules: impl IntoIterator<Item = &'r Arc<ActiveRule>>,
    subject: &Subject<'_>,
    index: usize,
    wants_fixes: bool,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in rules {
        rule.check_tool(subject, index, wants_fixes, &mut findings);
    }
    findings
}

fn build(registered: &Registered, mut options: Map<String, Value>, setup: &Setup) -> Result<Option<Box<dyn Rule>>> {
    let id = registered.meta.id;
    let blame = |option: &str, error| {
        let key = pointer::join(&pointer::join("/rules", id), option);
        Error::in_config(key, format!("rules.{id}: {}", with_nearest_spelling(error)))
    };
    let mut builder: Builder = registered.build;
    if let Some(twin) = compat::twin_of(id)
        && let Some(faithful) = options.remove(FAITHFUL)
        && serde_json::from_value(faithful).map_err(|error| blame(FAITHFUL, error))?
    {
        builder = twin.build;
    }
    // The options are tried one at a time first, so that an error can name the one at fault.
    for (option, value) in &options {
        builder(json!({ option: value }), setup).map_err(|error| blame(option, error))?;
    }
    builder(options.into(), setup).map_err(|error| blame("", error))
}
