//! A config made ready to run: which rules are on, with what options and severities.

use std::borrow::Cow;

use crate::config::{self, Config, Level};
use crate::rules::{self, Tier};
use crate::score::Rubric;
use crate::targets::{self, Target};
use crate::text::phrase::{unknown, with_nearest_spelling};
use crate::{Error, Finding, Findings, Result, Rule, Severity, Subject};

pub struct Linter {
    pub(crate) config: Config,
    pub(crate) rules: Vec<ActiveRule>,
    pub(crate) targets: Vec<&'static Target>,
    pub(crate) rubric: Rubric,
}

pub(crate) struct ActiveRule {
    pub(crate) id: Cow<'static, str>,
    severity: Severity,
    pub(crate) rule: Box<dyn Rule>,
}

impl ActiveRule {
    pub(crate) fn sink<'a>(
        &'a self,
        tool_index: Option<usize>,
        wants_fixes: bool,
        list: &'a mut Vec<Finding>,
    ) -> Findings<'a> {
        Findings { rule: &self.id, severity: self.severity, tool_index, wants_fixes, list }
    }
}

impl Linter {
    /// Fails on an unknown rule, option or target, and names the nearest right spelling.
    pub fn new(config: &Config) -> Result<Self> {
        validate(config).map_err(Error::new)?;
        let targets = targets::named(&config.targets).map_err(Error::new)?;
        let mut linter =
            Self { config: config.clone(), rules: Vec::new(), targets, rubric: Rubric::new(&config.score)? };
        for builtin in rules::BUILTINS {
            let in_rule = |cause: String| Error::new(format!("rules.{}: {cause}", builtin.doc.id));
            let (_, options) = config.rule(builtin.doc.id).map_err(in_rule)?;
            let rule = (builtin.build)(options).map_err(with_nearest_spelling).map_err(in_rule)?;
            if linter.is_on(builtin.doc.id, builtin.doc.tier) {
                linter.rules.push(ActiveRule { id: builtin.doc.id.into(), severity: builtin.doc.severity, rule });
            }
        }
        if linter.rules.iter().any(|rule| rule.id == "description-missing-or-short") {
            // It covers the other two rules on length, and one cause gives one finding.
            linter.rules.retain(|rule| rule.id != "description-missing" && rule.id != "description-short");
        }
        for custom in &config.custom_rules {
            let rule = custom.compile().map_err(|cause| Error::new(format!("custom rule `{}`: {cause}", custom.id)))?;
            config.rule(&custom.id).map_err(|cause| Error::new(format!("rules.{}: {cause}", custom.id)))?;
            if linter.is_on(&custom.id, Tier::Default) {
                linter.add_rule(custom.id.clone(), custom.severity.unwrap_or(Severity::Warn), rule);
            }
        }
        Ok(linter)
    }

    /// Adds a rule, to run after the built-in ones.
    pub fn add_rule(
        &mut self,
        id: impl Into<Cow<'static, str>>,
        severity: Severity,
        rule: impl Rule + 'static,
    ) -> &mut Self {
        self.rules.push(ActiveRule { id: id.into(), severity, rule: Box::new(rule) });
        self
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    fn level(&self, id: &str) -> Option<Level> {
        self.config.rule(id).ok()?.0
    }

    pub(crate) fn is_on(&self, id: &str, tier: Tier) -> bool {
        let lists = |list: &[String], word: &str| list.iter().any(|entry| entry.eq_ignore_ascii_case(word));
        let (select, level) = (&self.config.select, self.level(id));
        let usual = select.is_empty() || lists(select, "default");
        let wanted =
            tier == Tier::OnRequest || lists(select, "all") || (usual && (tier == Tier::Default || level.is_some()));
        !lists(&self.config.ignore, id) && (lists(select, id) || (wanted && level != Some(Level::Off)))
    }

    pub(crate) fn skips(&self, id: &str) -> bool {
        !self.is_on(id, rules::find(id).map_or(Tier::Default, |doc| doc.tier))
    }

    /// Applies the config to findings from any origin: rules that are off, and severities.
    pub(crate) fn settle(&self, findings: &mut Vec<Finding>) {
        for id in self.config.rules.keys().chain(&self.config.ignore) {
            if !self.is_on(id, Tier::OnRequest) {
                findings.retain(|finding| finding.rule != **id);
            } else if let Some(severity) = self.level(id).and_then(Level::severity) {
                findings
                    .iter_mut()
                    .filter(|finding| finding.rule == **id)
                    .for_each(|finding| finding.severity = severity);
            }
        }
    }

    /// What the rules and the chosen targets find in one tool.
    pub(crate) fn check_tool(&self, subject: &Subject<'_>, index: usize, wants_fixes: bool) -> Vec<Finding> {
        let mut findings = Vec::new();
        let nameless = subject.tool.name().is_empty() && !subject.tool.body().has("name");
        for rule in self.rules.iter().filter(|rule| !nameless || rule.id == "tool-malformed") {
            rule.rule.check_tool(subject, &mut rule.sink(Some(index), wants_fixes, &mut findings));
        }
        if !nameless {
            findings.extend(targets::tool_findings(&self.targets, subject, index, wants_fixes));
        }
        findings
    }
}

fn validate(config: &Config) -> std::result::Result<(), String> {
    if let Some(version) = config.version.filter(|version| !(1..=config::VERSION).contains(version)) {
        return Err(format!(
            "version: this release reads config version {}, not {version}; upgrade toolvet",
            config::VERSION
        ));
    }
    let mut known: Vec<&str> = rules::BUILTINS.iter().map(|builtin| builtin.doc.id).collect();
    for custom in &config.custom_rules {
        if custom.id.is_empty() || known.contains(&custom.id.as_str()) {
            return Err(format!("custom rule `{}`: the id is empty or taken", custom.id));
        }
        known.push(&custom.id);
    }
    let selected =
        config.select.iter().filter(|id| !id.eq_ignore_ascii_case("all") && !id.eq_ignore_ascii_case("default"));
    let named = selected
        .chain(&config.ignore)
        .chain(config.rules.keys())
        .chain(config.ignores.iter().flat_map(|ignore| &ignore.rules));
    // Ids such as `house/period` come from judges and from Rust, so they cannot be known here.
    let foreign = |id: &str| id.contains('/') && !id.starts_with("judge/");
    if let Some(id) = named.into_iter().find(|id| !known.contains(&id.as_str()) && !foreign(id)) {
        return Err(unknown("rule", id, known));
    }
    if let Some(pointer) = config
        .ignores
        .iter()
        .filter_map(|ignore| ignore.pointer.as_ref())
        .find(|p| !p.is_empty() && !p.starts_with('/'))
    {
        return Err(format!("ignores: the pointer `{pointer}` must start with `/`"));
    }
    if config.pairs.threshold.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
        return Err("the threshold must be from 0 to 1".into());
    }
    if config.score.min_score.is_some_and(|least| least > 100) {
        return Err("score.min-score must be from 0 to 100".into());
    }
    if !(0.0..=1.0).contains(&config.pairs.watch_band) {
        return Err("the watch band must be from 0 to 1".into());
    }
    Ok(())
}
