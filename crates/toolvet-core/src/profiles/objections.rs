//! Where the chosen targets object to a tool or to the request.

use foldhash::{HashMap, HashSet};

use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::profiles::checks::{Hit, Probe};
use crate::profiles::request::{ParamCounts, Request};
use crate::profiles::{Entry, Outcome, Target};

/// One fault, with every target that objects to it.
pub(crate) struct Objection {
    pub(crate) hit: Hit,
    /// The first target's entry.
    pub(crate) entry: &'static Entry,
    pub(crate) targets: Vec<&'static str>,
    /// The index of the tool, for an objection to the request.
    pub(crate) tool: Option<usize>,
}

pub(crate) fn to_tool(targets: &[&'static Target], subject: &Subject<'_>, outcome: Outcome) -> Vec<Objection> {
    let mut merged = Merged::default();
    for target in targets {
        let mut hits = hits(target, subject, outcome);
        if outcome != Outcome::Rejected && !hits.is_empty() {
            // A place that a target refuses is not also reported as ignored or disputed by that target.
            let refused = refused_places(target, subject);
            hits.retain(|(_, hit)| !refused.contains(&hit.pointer));
        }
        for (entry, hit) in hits {
            merged.add(Objection { hit, entry, targets: vec![target.id], tool: None });
        }
    }
    merged.list
}

pub(crate) fn to_request(targets: &[&'static Target], catalog: &Catalog, outcome: Outcome) -> Vec<Objection> {
    let load = |index: usize| ParamCounts::of(&Subject::new(&catalog.tools[index], catalog));
    let request = Request::new(catalog, &load);
    let mut merged = Merged::default();
    for target in targets {
        for (index, entry, hit) in request.hits(target, outcome) {
            merged.add(Objection { hit, entry, targets: vec![target.id], tool: index });
        }
    }
    merged.list
}

fn hits(target: &Target, subject: &Subject<'_>, outcome: Outcome) -> Vec<(&'static Entry, Hit)> {
    let mut probe = Probe::detailed(subject);
    let entries = target.tables_for(subject.tool).flatten().filter(|entry| entry.outcome == outcome);
    entries.flat_map(|entry| probe.hits(&entry.check).into_iter().map(move |hit| (entry, hit))).collect()
}

fn refused_places(target: &Target, subject: &Subject<'_>) -> HashSet<String> {
    hits(target, subject, Outcome::Rejected).into_iter().map(|(_, hit)| hit.pointer).collect()
}

#[derive(Default)]
struct Merged {
    list: Vec<Objection>,
    /// Indexes into `list`, by tool, pointer and message.
    known: HashMap<(Option<usize>, String, String), usize>,
}

impl Merged {
    fn add(&mut self, objection: Objection) {
        let key = (objection.tool, objection.hit.pointer.clone(), objection.hit.message.clone());
        let index = *self.known.entry(key).or_insert(self.list.len());
        match self.list.get_mut(index) {
            Some(same) if same.targets.ends_with(&objection.targets) => {}
            Some(same) => same.targets.extend(objection.targets),
            None => self.list.push(objection),
        }
    }
}
