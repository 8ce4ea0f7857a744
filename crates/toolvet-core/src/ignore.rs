//! Applies `[[ignores]]`.

use crate::Finding;
use crate::config::Ignore;
use crate::json::pointer;

/// Whether `text` fits `pattern`, in which `*` matches any text.
pub(crate) fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |text, part| Some(text.split_once(part)?.1))).is_some()
}

impl Ignore {
    pub(crate) fn covers(&self, rule: &str, catalog: &str, tool: Option<&str>, at: &str) -> bool {
        (self.rules.is_empty() || self.rules.iter().any(|id| id == rule))
            && self.tool.as_ref().is_none_or(|pattern| tool.is_some_and(|tool| wildcard(pattern, tool)))
            && self
                .catalog
                .as_ref()
                .is_none_or(|pattern| wildcard(pattern, catalog) || wildcard(pattern, catalog.trim_start_matches("./")))
            && self.pointer.as_ref().is_none_or(|outer| pointer::contains(outer, at))
    }
}

/// Takes out each ignored place, and marks the entries that matched.
pub(crate) fn apply(ignores: &[Ignore], findings: &mut Vec<Finding>, used: &mut [bool]) {
    if ignores.is_empty() {
        return;
    }
    findings.retain_mut(|finding| {
        let (rule, catalog, tool) = (finding.rule.clone(), finding.catalog.clone(), finding.tool.clone());
        finding.keep_places(|at| {
            let entry = ignores.iter().position(|ignore| ignore.covers(&rule, &catalog, tool.as_deref(), at));
            entry.map(|entry| used[entry] = true).is_none()
        })
    });
}
