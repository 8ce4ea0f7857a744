//! Requests, with their expected names tied to a catalog's tools.

use foldhash::{HashMap, HashSet};

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::language::phrase::{code, code_list, unknown};
use crate::syntax::error::{Error, Result};
use crate::syntax::limits;
use crate::trial::requests::Requests;

const MOST_STRAY_NAMES: usize = 5;

/// One distinct request. If the file has the same text again, that counts as a repeat and not as independent evidence.
pub(super) struct Case {
    pub(super) id: usize,
    pub(super) text: String,
    /// The labels of the acceptable tools, starting with one from the current version. Empty if no tool should be
    /// called.
    pub(super) expect: Vec<String>,
    pub(super) is_generated: bool,
    /// How often it is asked.
    pub(super) times: usize,
}

impl Case {
    pub(super) fn expected(&self) -> Option<&str> {
        self.expect.first().map(String::as_str)
    }

    pub(super) fn can_be_met_by(&self, catalog: &Catalog) -> bool {
        self.expect.is_empty() || catalog.tools.iter().any(|tool| self.expect.contains(&tool.label()))
    }
}

/// The labels that each way of naming a tool may stand for.
struct Names(HashMap<String, Vec<String>>);

impl Names {
    fn of(catalog: &Catalog) -> Self {
        let mut names: HashMap<String, Vec<String>> = HashMap::default();
        for tool in &catalog.tools {
            names.entry(tool.name().into()).or_default().push(tool.label());
            names.extend(tool.namespace_name().map(|space| (format!("{space}.{}", tool.name()), vec![tool.label()])));
        }
        names.extend(catalog.tools.iter().map(Tool::label).map(|label| (label.clone(), vec![label])));
        Self(names)
    }

    fn label(&self, name: &str) -> std::result::Result<Option<String>, String> {
        match self.0.get(name).map(Vec::as_slice) {
            None => Ok(None),
            Some([label]) => Ok(Some(label.clone())),
            Some(labels) => {
                Err(format!("{} could be any of {}; name one, or list them", code(name), code_list(labels, 4)))
            }
        }
    }

    fn unknown(&self, name: &str) -> String {
        if ["", "none", "null", "nothing"].contains(&name.to_ascii_lowercase().as_str()) {
            return format!("unknown tool {}; for no tool, write null with no quotes", code(name));
        }
        let mut known: Vec<&str> = self.0.keys().map(String::as_str).collect();
        known.sort_unstable();
        unknown("tool", name, known)
    }

    /// Resolves the expected names to labels. A name may exist only in another version, as after a rename, but at least
    /// one must be in this version.
    fn labels(&self, names: &[String], old: Option<&Self>) -> std::result::Result<Vec<String>, String> {
        let mut current = Vec::new();
        let mut former = Vec::new();
        for name in names {
            current.extend(self.label(name)?);
            former.extend(old.map(|old| old.label(name)).transpose()?.flatten());
        }
        if current.is_empty() && !names.is_empty() {
            return Err(self.unknown(&names[0]));
        }
        let mut seen = HashSet::default();
        Ok(current.into_iter().chain(former).filter(|label| seen.insert(label.clone())).collect())
    }
}

pub(super) fn of(requests: &Requests, catalog: &Catalog, old: Option<&Catalog>, repeats: usize) -> Result<Vec<Case>> {
    if requests.items.len().saturating_mul(repeats) > limits::TRIALS {
        return Err(Error::new(format!("the requests times the repeats are past the limit of {}", limits::TRIALS)));
    }
    let names = Names::of(catalog);
    let old_names = old.map(Names::of);
    let mut cases: Vec<Case> = Vec::new();
    let mut places: HashMap<&str, usize> = HashMap::default();
    for (request, offset) in &requests.items {
        let error = |cause: String| requests.error_at(*offset, &cause);
        let expect = names.labels(&request.expect, old_names.as_ref()).map_err(error)?;
        let id = *places.entry(&request.text).or_insert(cases.len());
        match cases.get_mut(id) {
            Some(first) if is_same_set(&first.expect, &expect) => first.times += repeats,
            Some(_) => return Err(error("an earlier request has the same text, and expects something else".into())),
            None => cases.push(Case {
                id,
                text: request.text.clone(),
                expect,
                is_generated: request.generated.is_some(),
                times: repeats,
            }),
        }
    }
    Ok(cases)
}

fn is_same_set(a: &[String], b: &[String]) -> bool {
    a.iter().collect::<HashSet<_>>() == b.iter().collect::<HashSet<_>>()
}

/// Warnings about anything that makes a trial's result weaker than it looks.
pub(super) fn notes(requests: &Requests, catalog: &Catalog, old: Option<&Catalog>) -> Vec<String> {
    let lacks_text =
        |tool: &&Tool| tool.has_unknown_in(&tool.pointer("description")) || tool.has_unknown_in(&tool.schema_pointer());
    let partly_known: Vec<String> = catalog.tools.iter().filter(lacks_text).map(Tool::label).collect();
    let unseen = (!partly_known.is_empty()).then(|| {
        format!(
            "the model did not see all of {}, whose text or schema only running would tell; `-- COMMAND` tries the live server",
            code_list(&partly_known, 8)
        )
    });
    let versions: Vec<Names> = [catalog].into_iter().chain(old).map(Names::of).collect();
    let mut seen = HashSet::default();
    let listed = requests.items.iter().flat_map(|(request, _)| &request.expect);
    let strays = listed.filter(|name| seen.insert(*name) && versions.iter().all(|names| !names.0.contains_key(*name)));
    unseen
        .into_iter()
        .chain(
            strays
                .take(MOST_STRAY_NAMES)
                .map(|name| format!("a list under `expect` has an {}", versions[0].unknown(name))),
        )
        .collect()
}
