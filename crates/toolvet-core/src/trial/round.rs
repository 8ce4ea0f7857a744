//! One version of the catalogs, put to the model with a set of requests.

use crate::chat::{NoReply, seeded};
use crate::trial::Trial;
use crate::trial::attempt::{Attempt, Pick};
use crate::trial::cases::Case;
use crate::trial::offer::Offer;

/// One version of each catalog, and the requests for them.
pub(super) type Side<'a, 'c> = (&'a [Offer<'a>], &'c [&'a Case]);

/// The model's pick, or the API's failure.
pub(super) struct Answer {
    /// The index of the catalog that was offered.
    pub(super) catalog: usize,
    pub(super) pick: Result<Pick, NoReply>,
}

/// One request, with an answer for each catalog and repeat.
pub(super) struct Asked<'a> {
    pub(super) case: &'a Case,
    pub(super) answers: Vec<Answer>,
}

pub(super) struct Round<'a> {
    pub(super) offers: &'a [Offer<'a>],
    pub(super) asked: Vec<Asked<'a>>,
}

impl Asked<'_> {
    pub(super) fn picks(&self) -> impl Iterator<Item = &Pick> {
        self.answers.iter().flat_map(|answer| &answer.pick)
    }

    pub(super) fn right(&self) -> usize {
        self.picks().filter(|pick| pick.miss.is_none()).count()
    }
}

impl Round<'_> {
    pub(super) fn failures(&self) -> impl Iterator<Item = &NoReply> {
        self.asked.iter().flat_map(|asked| &asked.answers).filter_map(|answer| answer.pick.as_ref().err())
    }
}

/// The catalog and the number of each call for a request. An old version is not asked for a tool that it lacks, because
/// that miss would say nothing about the wording.
pub(super) fn calls_for(case: &Case, offers: &[Offer<'_>]) -> Vec<(usize, u64)> {
    let can_serve = |offer: &Offer<'_>| {
        !offer.tools.is_empty()
            && (case.expect.is_empty() || case.expect.iter().any(|label| offer.index_of(label).is_some()))
    };
    let catalogs = case.catalogs.iter().filter(|&&catalog| can_serve(&offers[catalog]));
    catalogs.flat_map(|&catalog| (0..case.times as u64).map(move |repeat| (catalog, repeat))).collect()
}

impl Trial<'_> {
    /// Asks about every side's cases. A different `stage` gets fresh answers.
    pub(super) fn rounds<'a, const N: usize>(&self, sides: [Side<'a, '_>; N], stage: u64) -> [Round<'a>; N] {
        let mut attempts = Vec::new();
        for (offers, cases) in sides {
            for case in cases {
                for (catalog, repeat) in calls_for(case, offers) {
                    let draw = seeded::mix(self.seed, &((stage << 32) | repeat).to_string());
                    attempts.push(Attempt::new(&offers[catalog], case, draw));
                }
            }
        }
        self.finish(&mut attempts);
        let mut picks = attempts.into_iter().filter_map(|attempt| attempt.outcome);
        sides.map(|(offers, cases)| {
            let asked = cases.iter().map(|&case| {
                let own = calls_for(case, offers).into_iter().zip(picks.by_ref());
                Asked { case, answers: own.map(|((catalog, _), pick)| Answer { catalog, pick }).collect() }
            });
            Round { offers, asked: asked.collect() }
        })
    }

    /// Gives each attempt its outcome. All open ones go in one batch, so that its cost is known at the start.
    fn finish(&self, attempts: &mut [Attempt<'_>]) {
        let Some(chat) = self.chat else { return attempts.iter_mut().for_each(Attempt::search_alone) };
        let mut open: Vec<&mut Attempt<'_>> = attempts.iter_mut().collect();
        while !open.is_empty() {
            let prompts: Vec<_> = open.iter().map(|attempt| attempt.prompt()).collect();
            for (attempt, answer) in open.iter_mut().zip(chat.ask(&prompts)) {
                attempt.take(answer);
            }
            open.retain(|attempt| attempt.outcome.is_none());
        }
    }
}
