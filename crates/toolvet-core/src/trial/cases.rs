//! Requests, with their names tied to tools, and each with the catalogs that it is put to.

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::chat::Turn;
use crate::language::phrase::{code, code_list, count};
use crate::syntax::error::{Error, Result};
use crate::syntax::limits;
use crate::trial::arguments;
use crate::trial::names::Names;
use crate::trial::requests::{Request, Requests};

const MOST_STRAY_NAMES: usize = 5;

/// One distinct request. If the file has the same request again, that counts as a repeat and not as independent evidence.
pub(super) struct Case {
    pub(super) id: usize,
    pub(super) text: String,
    /// Each call in it has the label of its tool.
    pub(super) history: Vec<Turn>,
    /// The labels of the acceptable tools, starting with one from the current version.
    pub(super) expect: Vec<String>,
    /// Whether it has no `expect`, so that all is right that `never` allows.
    pub(super) is_open: bool,
    pub(super) never: Vec<String>,
    pub(super) arguments: Map<String, Value>,
    pub(super) is_generated: bool,
    /// The indexes of the catalogs that it is put to, one at a time.
    pub(super) catalogs: Vec<usize>,
    /// How often it is put to each.
    pub(super) times: usize,
}

impl Case {
    pub(super) fn expected(&self) -> Option<&str> {
        self.expect.first().map(String::as_str)
    }

    pub(super) fn calls(&self) -> usize {
        self.catalogs.len() * self.times
    }

    fn expects_the_same_as(&self, other: &Self) -> bool {
        let is_same_set = |a: &[String], b: &[String]| HashSet::from_iter(a) == HashSet::from_iter(b);
        is_same_set(&self.expect, &other.expect)
            && is_same_set(&self.never, &other.never)
            && (self.is_open, &self.arguments) == (other.is_open, &other.arguments)
    }
}

struct Resolver<'a> {
    names: Names,
    catalogs: &'a [Catalog],
    /// The tools of each label, with the index of the catalog for those of the current version.
    tools: HashMap<String, Vec<(Option<usize>, &'a Tool)>>,
}

impl<'a> Resolver<'a> {
    fn new(catalogs: &'a [Catalog], old: &'a [Catalog]) -> Self {
        let mut tools: HashMap<String, Vec<_>> = HashMap::default();
        let current = catalogs.iter().enumerate().map(|(index, catalog)| (Some(index), catalog));
        for (index, catalog) in current.chain(old.iter().map(|catalog| (None, catalog))) {
            for tool in &catalog.tools {
                tools.entry(tool.label()).or_default().push((index, tool));
            }
        }
        Self { names: Names::of(catalogs, old), catalogs, tools }
    }

    fn case(&self, request: &Request, id: usize, times: usize) -> std::result::Result<Case, String> {
        let expect = self.names.expected(request.expected())?;
        let never: Vec<String> =
            request.never.iter().map(|name| self.names.label(name)).collect::<std::result::Result<_, _>>()?;
        if let Some(both) = never.iter().find(|label| expect.contains(label)) {
            return Err(format!("{} is in both `expect` and `never`", code(both)));
        }
        let expected_tools: Vec<&Tool> =
            expect.iter().flat_map(|label| &self.tools[label]).map(|(_, tool)| *tool).collect();
        arguments::check_names(&expected_tools, &request.arguments)?;
        arguments::check_values(&expected_tools, &request.arguments)?;
        let mut history = request.history.clone();
        for turn in &mut history {
            if let Turn::Call { call, .. } = turn {
                *call = self.names.label(call)?;
            }
        }
        Ok(Case {
            id,
            text: request.text.clone(),
            history,
            catalogs: self.catalogs_for(request, if expect.is_empty() { &never } else { &expect })?,
            expect,
            is_open: request.expect.is_none(),
            never,
            arguments: request.arguments.clone(),
            is_generated: request.generated.is_some(),
            times,
        })
    }

    /// The catalog that the request names, or else each that has one of its tools.
    fn catalogs_for(&self, request: &Request, labels: &[String]) -> std::result::Result<Vec<usize>, String> {
        let mut having: Vec<usize> =
            labels.iter().flat_map(|label| &self.tools[label]).filter_map(|(index, _)| *index).collect();
        having.sort_unstable();
        having.dedup();
        let Some(name) = request.catalog.as_ref().filter(|_| self.catalogs.len() > 1) else { return Ok(having) };
        match self.catalogs.iter().position(|catalog| catalog.name == *name) {
            None => Err(format!(
                "unknown catalog {}; there are {}",
                code(name),
                code_list(self.catalogs.iter().map(Catalog::name), 12)
            )),
            Some(index) if having.is_empty() || having.contains(&index) => Ok(vec![index]),
            Some(_) => Err(format!("the catalog {} has no {}", code(name), code(&labels[0]))),
        }
    }
}

pub(super) fn of(requests: &Requests, catalogs: &[Catalog], old: &[Catalog], repeats: usize) -> Result<Vec<Case>> {
    let resolver = Resolver::new(catalogs, old);
    let mut cases: Vec<Case> = Vec::new();
    let mut places = HashMap::default();
    for (request, offset) in &requests.items {
        let error = |cause: &str| requests.error_at(*offset, cause);
        let id = *places.entry((&request.text, &request.history, &request.catalog)).or_insert(cases.len());
        let case = resolver.case(request, id, repeats).map_err(|cause| error(&cause))?;
        match cases.get_mut(id) {
            Some(first) if first.expects_the_same_as(&case) => first.times += repeats,
            Some(_) => return Err(error("an earlier request has the same text, and expects something else")),
            None => cases.push(case),
        }
    }
    place_the_rest(&mut cases, catalogs.len());
    if cases.iter().map(Case::calls).sum::<usize>() > limits::TRIALS {
        return Err(Error::new(format!("the requests times the repeats are past the limit of {}", limits::TRIALS)));
    }
    Ok(cases)
}

/// A request that names no tool and no catalog goes to each catalog that the other requests try.
fn place_the_rest(cases: &mut [Case], catalogs: usize) {
    let tried: HashSet<usize> = cases.iter().flat_map(|case| case.catalogs.clone()).collect();
    for case in cases.iter_mut().filter(|case| case.catalogs.is_empty()) {
        case.catalogs = (0..catalogs).filter(|index| tried.is_empty() || tried.contains(index)).collect();
    }
}

/// Warnings about anything that makes a trial's result weaker than it looks.
pub(super) fn notes(requests: &Requests, catalogs: &[Catalog], old: &[Catalog]) -> Vec<String> {
    let lacks_text =
        |tool: &&Tool| tool.has_unknown_in(&tool.pointer("description")) || tool.has_unknown_in(&tool.schema_pointer());
    let partly_known: Vec<String> =
        catalogs.iter().flat_map(Catalog::tools).filter(lacks_text).map(Tool::label).collect();
    let unseen = (!partly_known.is_empty()).then(|| {
        format!(
            "the trial did not see all of {}, whose text or schema only running would tell; `-- COMMAND` tries the live server",
            code_list(&partly_known, 8)
        )
    });
    let is_for_another =
        |(request, _): &&(Request, usize)| request.catalog.as_ref().is_some_and(|name| *name != catalogs[0].name);
    let misplaced = if catalogs.len() == 1 { requests.items.iter().filter(is_for_another).count() } else { 0 };
    let misplaced = (misplaced > 0).then(|| {
        format!(
            "{} with another `catalog` went to {}, where a tool of the same name counts as right",
            count(misplaced, "request"),
            code(&catalogs[0].name)
        )
    });
    let names = Names::of(catalogs, old);
    let mut seen = HashSet::default();
    let listed = requests.items.iter().flat_map(|(request, _)| request.expected());
    let strays = listed.filter(|name| seen.insert(*name) && !names.has(name)).take(MOST_STRAY_NAMES);
    unseen
        .into_iter()
        .chain(misplaced)
        .chain(strays.map(|name| format!("a list under `expect` has an {}", names.unknown(name))))
        .collect()
}
