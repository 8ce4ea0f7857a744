//! What an entry of `[[ignores]]` covers.

use foldhash::HashMap;

use crate::catalog::Catalog;
use crate::engine::config::Ignore;
use crate::engine::linter::Linter;
use crate::finding::Finding;
use crate::language::wildcard::wildcard;
use crate::syntax::pointer;

impl Ignore {
    /// Whether it is about this rule, catalog and tool.
    pub(super) fn concerns(&self, rule: &str, catalog: &Catalog, tool: Option<&str>) -> bool {
        let names = [catalog.name(), catalog.typed_name(), catalog.typed_name().trim_start_matches("./")];
        let fits_catalog = |pattern: &String| names.iter().any(|name| wildcard(pattern, name));
        (self.rules.is_empty() || self.rules.iter().any(|id| id == rule))
            && self.tool.as_ref().is_none_or(|pattern| tool.is_some_and(|tool| wildcard(pattern, tool)))
            && self.catalog.as_ref().is_none_or(fits_catalog)
    }

    pub(super) fn is_blanket(&self) -> bool {
        self.rules.is_empty() && self.tool.is_none() && self.catalog.is_none() && self.pointer.is_none()
    }

    /// Whether it covers this place of a tool.
    pub(super) fn reaches(&self, at: &str) -> bool {
        self.pointer.as_ref().is_none_or(|outer| pointer::contains(outer, at))
    }

    /// Whether this check could have matched the entry. If not, the entry may be meant for another run, or for `fix`.
    pub(super) fn is_tried_by(&self, linter: &Linter, catalogs: &[Catalog]) -> bool {
        let mut tools = catalogs.iter().flat_map(|catalog| &catalog.tools);
        let holds_tool = self.tool.as_ref().is_none_or(|pattern| tools.any(|tool| wildcard(pattern, &tool.label())));
        holds_tool && self.catalog.is_none() && self.rules.iter().all(|id| linter.checks(id).is_some())
    }
}

/// The entries by the tool that they name, so that thousands of them do not slow each finding down.
#[derive(Default)]
pub(super) struct IgnoreIndex {
    by_tool: HashMap<String, Vec<usize>>,
    /// Those with a pattern for their tool, or with no tool.
    others: Vec<usize>,
}

impl IgnoreIndex {
    pub(super) fn of(ignores: &[Ignore]) -> Self {
        let mut all = Self::default();
        for (index, ignore) in ignores.iter().enumerate() {
            match ignore.tool.as_ref().filter(|name| !name.contains('*')) {
                Some(name) => all.by_tool.entry(name.clone()).or_default().push(index),
                None => all.others.push(index),
            }
        }
        all
    }
}

impl Linter {
    /// The entries that are about this finding's rule, catalog and tool, each with its index, in order.
    pub(super) fn ignores_of(&self, finding: &Finding, catalog: &Catalog) -> Vec<(usize, &Ignore)> {
        let tool = finding.tool.as_deref();
        let named = tool.and_then(|tool| self.ignore_index.by_tool.get(tool)).into_iter().flatten();
        let mut found: Vec<_> = (named.chain(&self.ignore_index.others))
            .map(|&index| (index, &self.config.ignores[index]))
            .filter(|(_, ignore)| ignore.concerns(&finding.rule, catalog, tool))
            .collect();
        found.sort_unstable_by_key(|(index, _)| *index);
        found
    }
}
