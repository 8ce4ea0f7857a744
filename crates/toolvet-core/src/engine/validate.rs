//! What must hold of a config beyond its shape. Each error names the key at fault.

use crate::catalog::client::Client;
use crate::engine::config::{Config, VERSION};
use crate::engine::linter::Linter;
use crate::engine::selection::is_set_name;
use crate::language::phrase::unknown;
use crate::syntax::error::{Error, Result};
use crate::syntax::pointer;
use crate::{profiles, rules};

pub(super) fn config(config: &Config) -> Result<()> {
    if let Some(version) = config.version.filter(|version| !(1..=VERSION).contains(version)) {
        let message = format!("version: this release reads config version {VERSION}, not {version}; upgrade toolvet");
        return Err(Error::in_config("/version", message));
    }
    rule_ids(config)?;
    for (index, target) in config.targets.iter().enumerate() {
        if !profiles::ids().any(|id| id == target) {
            let message = match Client::named(target) {
                Some(client) => {
                    format!("{} has no target of its own; `mcp` checks what the protocol demands", client.title())
                }
                None => unknown("target", target, profiles::ids()),
            };
            return Err(Error::in_config(format!("/targets/{index}"), message));
        }
    }
    for (index, ignore) in config.ignores.iter().enumerate() {
        if let Some(pointer) = ignore.pointer.as_ref().filter(|at| !at.is_empty() && !at.starts_with('/')) {
            let message = format!("ignores: the pointer `{pointer}` must start with `/`");
            return Err(Error::in_config(format!("/ignores/{index}/pointer"), message));
        }
    }
    ranges(config)
}

fn rule_ids(config: &Config) -> Result<()> {
    let mut known: Vec<&str> = rules::all().map(|rule| rule.meta.id).collect();
    for (index, custom) in config.custom_rules.iter().enumerate() {
        if custom.id.is_empty() || known.contains(&custom.id.as_str()) {
            let message = format!("custom rule `{}`: the id is empty or taken", custom.id);
            return Err(Error::in_config(format!("/custom-rules/{index}/id"), message));
        }
        known.push(&custom.id);
    }

    let mut named: Vec<(String, &String)> =
        listed("/select", &config.select).filter(|(_, id)| !is_set_name(id)).collect();
    named.extend(listed("/ignore", &config.ignore));
    named.extend(config.rules.keys().map(|id| (pointer::join("/rules", id), id)));
    for (index, ignore) in config.ignores.iter().enumerate() {
        named.extend(listed(&format!("/ignores/{index}/rules"), &ignore.rules));
    }
    match named.into_iter().find(|(_, id)| !known.contains(&id.as_str()) && !is_foreign(id)) {
        Some((key, id)) => Err(Error::in_config(key, unknown("rule", id, known))),
        None => Ok(()),
    }
}

fn listed<'c>(key: &str, ids: &'c [String]) -> impl Iterator<Item = (String, &'c String)> {
    ids.iter().enumerate().map(move |(index, id)| (format!("{key}/{index}"), id))
}

/// Whether an id has a scope that no built-in rule has, as `house/period` does. Such rules come from judges or from
/// Rust code, so their ids cannot be validated.
fn is_foreign(id: &str) -> bool {
    let Some((scope, _)) = id.split_once('/') else { return false };
    !rules::all().any(|rule| rule.meta.id.split_once('/').is_some_and(|(own, _)| own == scope))
}

fn ranges(config: &Config) -> Result<()> {
    let is_share = |value: f64| (0.0..=1.0).contains(&value);
    if !config.pairs.threshold.is_none_or(is_share) {
        return Err(Error::in_config("/pairs/threshold", "the threshold must be from 0 to 1"));
    }
    if !is_share(config.pairs.watch_band) {
        return Err(Error::in_config("/pairs/watch-band", "the watch band must be from 0 to 1"));
    }
    if config.min_score().is_some_and(|least| least > 100) {
        return Err(Error::in_config("/score/min-score", "score.min-score must be from 0 to 100"));
    }
    Ok(())
}

impl Linter {
    /// Fails where `select` names only rules that this linter lacks. For runs that no judge adds rules to.
    #[doc(hidden)]
    pub fn ensure_selects_a_rule(&self) -> Result<()> {
        let is_unknown = |id: &String| is_foreign(id) && self.checks(id).is_none();
        match self.config.select.first() {
            Some(first) if self.config.select.iter().all(is_unknown) => {
                Err(Error::new(unknown("rule", first, rules::all().map(|rule| rule.meta.id))))
            }
            _ => Ok(()),
        }
    }
}
