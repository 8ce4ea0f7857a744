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

/// Drops the findings whose every place is ignored, and marks the entries that matched.
pub(crate) fn apply(ignores: &[Ignore], findings: &mut Vec<Finding>, used: &mut [bool]) {
    findings.retain(|finding| {
        let mut covered = |at: &str| {
            let entry = ignores
                .iter()
                .position(|ignore| ignore.covers(&finding.rule, &finding.catalog, finding.tool.as_deref(), at));
            entry.map(|entry| used[entry] = true).is_some()
        };
        let own_places = finding.related.iter().filter(|related| related.tool_index.is_none());
        !(covered(&finding.pointer) && own_places.into_iter().all(|related| covered(&related.pointer)))
    });
}
