//! The ways that a requests file may name a tool.

use foldhash::HashMap;
use indexmap::IndexSet;

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::language::phrase::{code, code_list, unknown};

/// The labels that each way of naming a tool may stand for.
#[derive(Default)]
struct Labels(HashMap<String, IndexSet<String>>);

impl Labels {
    fn of(catalogs: &[Catalog]) -> Self {
        let tools = || catalogs.iter().flat_map(Catalog::tools);
        let mut labels: HashMap<String, IndexSet<String>> = HashMap::default();
        for tool in tools() {
            labels.entry(tool.name().into()).or_default().insert(tool.label());
            labels
                .extend(tool.namespace_name().map(|space| (format!("{space}.{}", tool.name()), [tool.label()].into())));
        }
        labels.extend(tools().map(Tool::label).map(|label| (label.clone(), [label].into())));
        Self(labels)
    }

    fn label(&self, name: &str) -> Result<Option<String>, String> {
        match self.0.get(name) {
            Some(labels) if labels.len() > 1 => {
                Err(format!("{} could be any of {}; name one, or list them", code(name), code_list(labels, 4)))
            }
            labels => Ok(labels.and_then(IndexSet::first).cloned()),
        }
    }
}

/// The tools of the version that is tried, and of the one that it is compared with.
pub(super) struct Names {
    current: Labels,
    old: Labels,
}

impl Names {
    pub(super) fn of(catalogs: &[Catalog], old: &[Catalog]) -> Self {
        Self { current: Labels::of(catalogs), old: Labels::of(old) }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.current.0.contains_key(name) || self.old.0.contains_key(name)
    }

    pub(super) fn unknown(&self, name: &str) -> String {
        if ["", "none", "null", "nothing"].contains(&name.to_ascii_lowercase().as_str()) {
            return format!("unknown tool {}; for no tool, write null with no quotes", code(name));
        }
        let mut known: Vec<&str> = self.current.0.keys().map(String::as_str).collect();
        known.sort_unstable();
        unknown("tool", name, known)
    }

    /// The label of a tool that either version has.
    pub(super) fn label(&self, name: &str) -> Result<String, String> {
        self.current.label(name)?.or(self.old.label(name)?).ok_or_else(|| self.unknown(name))
    }

    /// The labels of the expected tools. A name may exist only in the old version, as after a rename, but at least one
    /// must be in the current one.
    pub(super) fn expected(&self, names: &[String]) -> Result<Vec<String>, String> {
        let mut labels = IndexSet::new();
        for name in names {
            labels.extend(self.current.label(name)?);
        }
        if let (true, Some(first)) = (labels.is_empty(), names.first()) {
            return Err(self.unknown(first));
        }
        for name in names {
            labels.extend(self.old.label(name)?);
        }
        Ok(labels.into_iter().collect())
    }
}
