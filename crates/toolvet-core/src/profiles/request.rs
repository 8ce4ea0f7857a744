//! Limits on the whole request.

use crate::analysis::subject::Subject;
use crate::catalog::tool::Tool;
use crate::catalog::{Catalog, INSTRUCTIONS_POINTER, Instructions};
use crate::language::phrase::code;
use crate::profiles::checks::{Check, Hit, Limit};
use crate::profiles::{Entry, Outcome, Target, strict_flag};
use crate::syntax::json::Json;

/// What one tool counts toward the limits on parameters.
#[derive(Clone, Copy)]
pub(super) struct ParamCounts {
    optional_params: usize,
    union_params: usize,
}

impl ParamCounts {
    pub(super) fn of(subject: &Subject<'_>) -> Self {
        let is_union = |schema: &Json| schema.has("anyOf") || schema.list("type").len() > 1;
        Self {
            optional_params: subject.params().iter().filter(|param| !param.required).count(),
            union_params: subject.params().iter().filter(|param| is_union(param.schema)).count(),
        }
    }
}

/// A catalog as one request.
pub(super) struct Request<'a> {
    catalog: &'a Catalog,
    /// The load of the tool at an index.
    load: &'a dyn Fn(usize) -> ParamCounts,
    /// The tools whose name an earlier tool of the same server has.
    repeated: Vec<usize>,
    /// Each tool's `strict` flag.
    strict_flags: Vec<Option<bool>>,
}

impl<'a> Request<'a> {
    pub(super) fn new(catalog: &'a Catalog, load: &'a dyn Fn(usize) -> ParamCounts) -> Self {
        let repeats = |&index: &usize| {
            catalog
                .earlier_namesake(index)
                .is_some_and(|first| catalog.tools[first].server == catalog.tools[index].server)
        };
        let repeated = (0..catalog.tools.len()).filter(repeats).collect();
        Self { catalog, load, repeated, strict_flags: catalog.tools.iter().map(strict_flag).collect() }
    }

    /// Each limit of the target that the request exceeds, with the index of the tool at which it does so, if there is
    /// one.
    pub(super) fn hits(
        &self,
        target: &Target,
        outcome: Outcome,
    ) -> impl Iterator<Item = (Option<usize>, &'static Entry, Hit)> {
        let entries = target.tables.iter().chain(target.if_strict).copied().flatten();
        entries.filter(move |entry| entry.outcome == outcome).flat_map(move |entry| {
            let hits = match &entry.check {
                Check::Request(limit) => self.past(limit, target),
                _ => Vec::new(),
            };
            hits.into_iter().map(move |(index, hit)| (index, entry, hit))
        })
    }

    fn past(&self, limit: &Limit, target: &Target) -> Vec<(Option<usize>, Hit)> {
        let tools = &self.catalog.tools;
        let if_strict = |index: usize, weight: &dyn Fn() -> usize| {
            if target.is_strict_with(self.strict_flags[index]) { weight() } else { 0 }
        };
        match *limit {
            Limit::SameName => self.repeated.iter().map(|&index| (Some(index), used_twice(&tools[index]))).collect(),
            Limit::Instructions(most) => {
                let long = self
                    .catalog
                    .instructions
                    .iter()
                    .filter(|instructions| instructions.text.chars().nth(most).is_some());
                let message = |instructions: &Instructions| {
                    format!("{} past {most} characters, of {}", instructions.title(), instructions.text.chars().count())
                };
                long.map(|long| {
                    (None, Hit { pointer: INSTRUCTIONS_POINTER.into(), message: message(long), node: None })
                })
                .collect()
            }
            Limit::Tools(most) => self.over(most, "tools", self.catalog.builtins.len(), |_| 1),
            Limit::StrictTools(most) => self.over(most, "strict tools", 0, |index| if_strict(index, &|| 1)),
            Limit::OptionalParams(most) => self
                .over(most, "optional parameters", 0, |index| if_strict(index, &|| (self.load)(index).optional_params)),
            Limit::UnionParams(most) => self.over(most, "parameters with a union type", 0, |index| {
                if_strict(index, &|| (self.load)(index).union_params)
            }),
        }
    }

    /// Checks a running total against `most`. An excess is reported at the first tool that takes the total over the
    /// limit.
    fn over(
        &self,
        most: usize,
        what: &str,
        mut total: usize,
        weight: impl Fn(usize) -> usize,
    ) -> Vec<(Option<usize>, Hit)> {
        let mut first_past = None;
        for index in 0..self.catalog.tools.len() {
            total += weight(index);
            first_past = first_past.or((total > most).then_some(index));
        }
        let Some(index) = first_past else { return Vec::new() };
        let message = format!("{total} {what} in one request, over the limit of {most}");
        vec![(Some(index), Hit { pointer: String::new(), message, node: None })]
    }
}

fn used_twice(tool: &Tool) -> Hit {
    Hit { pointer: tool.pointer("name"), message: format!("the name {} is used twice", code(tool.name())), node: None }
}
