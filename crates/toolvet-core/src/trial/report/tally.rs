//! Counts a round's picks by request, tool, catalog and parameter.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::trial::attempt::{MissKind, Pick};
use crate::trial::cases::Case;
use crate::trial::report::{
    ArgumentFault, BadArgument, CatalogTally, Confusion, Miss, RequestTally, ToolTally, TrialSummary,
};
use crate::trial::round::{Asked, Round};
use crate::trial::statistics;

/// Each pick, with its request and the index of its catalog.
fn picks<'a>(round: &'a Round<'_>) -> impl Iterator<Item = (&'a Case, usize, &'a Pick)> {
    let answers = round.asked.iter().flat_map(|asked| asked.answers.iter().map(|answer| (asked.case, answer)));
    answers.filter_map(|(case, answer)| Some((case, answer.catalog, answer.pick.as_ref().ok()?)))
}

impl RequestTally {
    pub(super) fn new(asked: &Asked<'_>) -> Self {
        let mut misses = BTreeMap::new();
        for pick in asked.picks() {
            let Some(kind) = pick.miss else { continue };
            let wrong = pick.wrong.iter().filter_map(|fault| Some((fault.parameter.clone()?, fault.cause.clone())));
            let first = || Miss {
                picked: pick.picked.clone(),
                kind,
                count: 0,
                said: pick.said.clone(),
                arguments: wrong.collect(),
            };
            misses.entry((&pick.picked, kind)).or_insert_with(first).count += 1;
        }
        let searches = asked.picks().filter_map(|pick| pick.searched.as_ref());
        let trials = asked.picks().count();
        Self {
            request: asked.case.text.clone(),
            expect: asked.case.expect.clone(),
            never: asked.case.never.clone(),
            open: asked.case.is_open,
            generated: asked.case.is_generated,
            trials,
            right: asked.right(),
            failed: asked.answers.len() - trials,
            misses: misses.into_values().collect(),
            searched: searches
                .max_by_key(|searched| (searched.query.is_some(), searched.rank.unwrap_or(usize::MAX)))
                .cloned(),
        }
    }
}

pub(super) fn summary(round: &Round<'_>, requests: &[RequestTally], min_accuracy: Option<f64>) -> TrialSummary {
    let answered = || requests.iter().filter(|request| request.trials > 0);
    let trials: usize = answered().map(|request| request.trials).sum();
    let right: usize = answered().map(|request| request.right).sum();
    let accuracy = (trials > 0).then(|| right as f64 / trials as f64);
    let mut misses = BTreeMap::new();
    for miss in answered().flat_map(|request| &request.misses) {
        *misses.entry(miss.kind).or_default() += miss.count;
    }
    TrialSummary {
        ok: true,
        requests: answered().count(),
        generated: answered().filter(|request| request.generated).count(),
        trials,
        right,
        failed: 0,
        accuracy,
        interval: accuracy.map(|share| statistics::interval(share, answered().count())),
        min_accuracy,
        misses,
        bad_arguments: picks(round).filter(|(.., pick)| !pick.rejected.is_empty()).count(),
    }
}

pub(super) fn catalogs(round: &Round<'_>) -> Vec<CatalogTally> {
    let names = round.offers.iter().map(|offer| offer.catalog.name.clone());
    let mut tallies: Vec<_> = names.map(|name| CatalogTally { name, trials: 0, right: 0 }).collect();
    for (_, catalog, pick) in picks(round) {
        tallies[catalog].trials += 1;
        tallies[catalog].right += usize::from(pick.miss.is_none());
    }
    tallies
}

pub(super) fn tools(round: &Round<'_>) -> Vec<ToolTally> {
    let tools = round.offers.iter().flat_map(|offer| &offer.catalog.tools);
    let mut counts: IndexMap<Option<String>, (usize, usize)> = tools.map(|tool| (Some(tool.label()), (0, 0))).collect();
    for asked in round.asked.iter().filter(|asked| !asked.case.is_open) {
        let (trials, right) = counts.entry(asked.case.expect.first().cloned()).or_default();
        *trials += asked.picks().count();
        *right += asked.right();
    }
    counts.into_iter().map(|(expected, (trials, right))| ToolTally { expected, trials, right }).collect()
}

/// A call of the right tool is no confusion, whatever its arguments.
pub(in crate::trial) fn confusions(round: &Round<'_>) -> Vec<Confusion> {
    let mut found = BTreeMap::new();
    for (case, catalog, pick) in picks(round) {
        let Some(kind) = pick.miss.filter(|&kind| kind != MissKind::WrongArguments) else { continue };
        let expected = case.expect.first();
        let first = || Confusion {
            expected: expected.cloned(),
            picked: pick.picked.clone(),
            count: 0,
            kind,
            findings: Vec::new(),
            catalog,
        };
        found.entry((kind, expected, &pick.picked)).or_insert_with(first).count += 1;
    }
    let mut confusions: Vec<Confusion> = found.into_values().collect();
    confusions.sort_by_key(|confusion| Reverse(confusion.count));
    confusions
}

pub(super) fn bad_arguments(round: &Round<'_>) -> Vec<BadArgument> {
    let mut found = BTreeMap::new();
    // The calls of each tool, and of those the ones in which a parameter had an expected value.
    let mut checked: BTreeMap<(&String, Option<&String>), usize> = BTreeMap::new();
    for (case, _, pick) in picks(round) {
        let is_right_tool = pick.miss.is_none_or(|kind| kind == MissKind::WrongArguments);
        let Some(tool) = pick.picked.as_ref().filter(|_| is_right_tool) else { continue };
        for parameter in case.arguments.keys().map(Some).chain([None]) {
            *checked.entry((tool, parameter)).or_default() += 1;
        }
        let wrong = pick.wrong.iter().map(|fault| (ArgumentFault::Wrong, fault));
        let only_rejected =
            pick.rejected.iter().filter(|fault| pick.wrong.iter().all(|wrong| wrong.parameter != fault.parameter));
        for (kind, fault) in wrong.chain(only_rejected.map(|fault| (ArgumentFault::Rejected, fault))) {
            let first = || BadArgument {
                tool: tool.clone(),
                parameter: fault.parameter.clone(),
                kind,
                count: 0,
                of: 0,
                cause: fault.cause.clone(),
                request: case.text.clone(),
            };
            found.entry((kind, tool, &fault.parameter)).or_insert_with(first).count += 1;
        }
    }
    let with_total = |((kind, tool, parameter), bad): ((ArgumentFault, &String, &Option<String>), BadArgument)| {
        BadArgument { of: checked[&(tool, parameter.as_ref().filter(|_| kind == ArgumentFault::Wrong))], ..bad }
    };
    let mut found: Vec<BadArgument> = found.into_iter().map(with_total).collect();
    found.sort_by_key(|argument| Reverse(argument.count));
    found
}
