//! Rewrites descriptions, and keeps a rewrite only if a model then picks tools better.
//!
//! A first run over all requests, the survey, finds what to rewrite. The model that writes the candidates sees a
//! quarter of the requests, and the candidates compete on that quarter. Only the winner is tested on the held-out rest,
//! with fresh calls for both versions. Trying more candidates therefore does not raise the chance that a useless one is
//! kept.

mod facts;
mod harm;
mod rewrite;
mod subjects;

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;

use crate::catalog::Catalog;
use crate::catalog::tool::Tool;
use crate::chat::{Chat, NoReply, seeded};
use crate::language::phrase::{code, code_list, count};
use crate::syntax::error::{Error, Result};
use crate::syntax::write::OUTPUT_VERSION;
use crate::trial::attempt::MOST_SEARCHES;
use crate::trial::cases::{self, Case};
use crate::trial::compare::{Comparison, TrialVerdict, paired};
use crate::trial::improve::rewrite::Brief;
use crate::trial::improve::subjects::Subject;
use crate::trial::offer::Offer;
use crate::trial::requests::Requests;
use crate::trial::round::{Asked, Round, Side};
use crate::trial::statistics::LEVEL;
use crate::trial::{Trial, report};

const SHOWN_ONE_IN: usize = 4;
/// The share of the significance level that the worst confusion gets, if several subjects are rewritten.
const FIRST_SHARE: f64 = 0.8;

pub struct Improver<'a> {
    pub trial: &'a Trial<'a>,
    pub writer: &'a dyn Chat,
    /// How many candidate rewrites are written for each subject.
    pub candidates: usize,
    /// The most tools or pairs to rewrite.
    pub subjects: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Improvement {
    pub version: u32,
    pub model: String,
    pub writer: String,
    /// How many requests the writer could see, and how many it could not.
    pub shown: usize,
    pub held_out: usize,
    /// The accuracy over all requests, before any rewrite.
    pub accuracy: f64,
    pub kept: Vec<Rewrite>,
    pub rejected: Vec<Rewrite>,
    pub notes: Vec<String>,
    /// The files that were replaced.
    pub written: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Rewrite {
    pub tools: Vec<String>,
    /// Why these tools were chosen for a rewrite.
    pub motive: String,
    pub changes: Vec<NewDescription>,
    /// The comparison on the held-out requests for these tools, if the rewrite got as far as that test.
    pub evidence: Option<Comparison>,
    /// Why it was rejected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct NewDescription {
    pub tool: String,
    pub before: String,
    pub after: String,
    /// The index of its catalog, and its own index there.
    #[serde(skip)]
    pub place: (usize, usize),
}

/// An upper bound on the calls and the input that a run needs.
pub struct Estimate {
    pub calls: usize,
    pub input_bytes: usize,
}

/// The catalogs with these changes. A tool that several agents share is changed for all of them.
pub fn rewritten<'a>(
    catalogs: &[Catalog],
    changes: impl IntoIterator<Item = &'a NewDescription> + Clone,
) -> Vec<Catalog> {
    let identity = |tool: &Tool| (tool.label(), tool.locate(&tool.pointer("description")));
    let rewrite = |catalog: &Catalog| {
        let own = changes.clone().into_iter().filter_map(|change| {
            let changed = &catalogs[change.place.0].tools[change.place.1];
            let is_changed = |tool: &Tool| tool.name() == changed.name() && identity(tool) == identity(changed);
            Some((catalog.tools.iter().position(is_changed)?, change.after.clone()))
        });
        catalog.described(&own.collect::<Vec<_>>())
    };
    catalogs.iter().map(rewrite).collect()
}

impl Improvement {
    /// The changes of the rewrites that were kept.
    pub fn changes(&self) -> impl Iterator<Item = &NewDescription> + Clone {
        self.kept.iter().flat_map(|rewrite| &rewrite.changes)
    }
}

impl Rewrite {
    fn rejected(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

impl Improver<'_> {
    pub fn estimate(&self, catalogs: &[Catalog], requests: &Requests) -> Result<Estimate> {
        let cases = cases::of(requests, catalogs, &[], self.trial.repeats)?;
        let steps = if self.trial.search.is_some() { MOST_SEARCHES + 1 } else { 1 };
        let calls = |cases: &[&Case]| steps * cases.iter().map(|case| case.calls()).sum::<usize>();
        let (shown, held_out) = split(&cases);
        let of_subject = self.candidates * (1 + calls(&shown)) + 2 * calls(&held_out);
        let tools = catalogs.iter().map(|catalog| catalog.tools.len()).sum();
        let calls = calls(&shown) + calls(&held_out) + self.subjects.min(tools) * of_subject;
        let bytes = |offer: &Offer<'_>| {
            offer.system.len() + offer.tools.iter().map(|tool| tool.entry.to_string().len()).sum::<usize>()
        };
        let largest = Offer::of_each(catalogs, self.trial).iter().map(bytes).max().unwrap_or_default();
        let request = cases.iter().map(|case| case.text.len()).sum::<usize>() / cases.len();
        Ok(Estimate { calls, input_bytes: calls * (largest + request) })
    }

    /// Finds and tests rewrites. An unanswered call is an error, because incomplete evidence cannot show that a rewrite
    /// is better.
    pub fn run(&self, catalogs: &[Catalog], requests: &Requests) -> Result<Improvement> {
        let cases = cases::of(requests, catalogs, &[], self.trial.repeats)?;
        let (shown, held_out) = split(&cases);
        let offers = Offer::of_each(catalogs, self.trial);
        let [survey] = self.rounds([(&offers, &cases.iter().collect::<Vec<_>>())], 0)?;
        let right: usize = survey.asked.iter().map(Asked::right).sum();
        let mut improvement = Improvement {
            version: OUTPUT_VERSION,
            model: self.trial.chat.map(Chat::model).unwrap_or_default().into(),
            writer: self.writer.model().into(),
            shown: shown.len(),
            held_out: held_out.len(),
            accuracy: right as f64 / cases.iter().map(Case::calls).sum::<usize>() as f64,
            kept: Vec::new(),
            rejected: Vec::new(),
            notes: cases::notes(requests, catalogs, &[]),
            written: Vec::new(),
        };
        let mut subjects = subjects::choose(self.trial.linter, catalogs, &report::confusions(&survey));
        subjects.retain(|subject| {
            let shortfall = subject.shortfall(&held_out);
            improvement.notes.extend(shortfall.clone());
            shortfall.is_none()
        });
        subjects.truncate(self.subjects);

        let shown_ids: HashSet<usize> = shown.iter().map(|case| case.id).collect();
        let seen: Vec<&Asked<'_>> = survey.asked.iter().filter(|asked| shown_ids.contains(&asked.case.id)).collect();
        let mut handed_on = 0.0;
        for (rank, subject) in subjects.iter().enumerate() {
            let current = rewritten(catalogs, improvement.changes());
            let level = handed_on + level_for(rank, subjects.len());
            handed_on = 0.0;
            let Some(best) = self.best_candidate(&current, subject, &seen, &mut improvement.rejected)? else {
                continue;
            };
            let tried = self.prove(&current, subject, best, &held_out, level, rank as u64 + 1)?;
            if tried.reason.is_some() {
                improvement.rejected.push(tried);
            } else {
                handed_on = level;
                improvement.kept.push(tried);
            }
        }
        improvement.notes.extend(untested(catalogs, &improvement, &held_out));
        Ok(improvement)
    }

    fn rounds<'a, const N: usize>(&self, sides: [Side<'a, '_>; N], stage: u64) -> Result<[Round<'a>; N]> {
        let rounds = self.trial.rounds(sides, stage);
        let failures = || rounds.iter().flat_map(Round::failures);
        match NoReply::root_cause(failures()) {
            Some(failure) => Err(unanswered(failures().count(), &failure.cause)),
            None => Ok(rounds),
        }
    }

    /// The distinct candidates that pass the checks.
    fn candidates(
        &self,
        catalogs: &[Catalog],
        subject: &Subject,
        seen: &[&Asked<'_>],
        rejected: &mut Vec<Rewrite>,
    ) -> Result<Vec<Rewrite>> {
        let catalog = &catalogs[subject.catalog];
        let brief = Brief { catalog, tools: &subject.tools };
        let examples: Vec<&Asked<'_>> = seen.iter().copied().filter(|asked| subject.is_touched_by(asked)).collect();
        let draws = (0..self.candidates).map(|number| seeded::mix(self.trial.seed, &number.to_string()));
        let prompts: Vec<_> = draws.map(|draw| brief.prompt(&examples, draw)).collect();
        let mut distinct = HashSet::default();
        let mut passed = Vec::new();
        for answer in self.writer.ask(&prompts) {
            let reply = match answer {
                Ok(reply) => reply,
                Err(failure) if failure.was_unusable => {
                    rejected.push(subject.rewrite(Vec::new()).rejected(failure.cause));
                    continue;
                }
                Err(failure) => return Err(unanswered(1, &failure.cause)),
            };
            let descriptions = brief.descriptions_in(&reply);
            if !distinct.insert(descriptions.clone()) {
                continue;
            }
            let reason = if descriptions.is_empty() {
                Some(format!(
                    "the writer's answer holds no new description, and another --seed asks anew: {}",
                    code(reply.text.trim())
                ))
            } else {
                brief.objection(self.trial.linter, &descriptions)
            };
            let change = |(index, after): (usize, String)| {
                let tool = &catalog.tools[index];
                NewDescription {
                    tool: tool.label(),
                    before: tool.description().into(),
                    after,
                    place: (subject.catalog, index),
                }
            };
            let list = if reason.is_some() { &mut *rejected } else { &mut passed };
            list.push(Rewrite { reason, ..subject.rewrite(descriptions.into_iter().map(change).collect()) });
        }
        Ok(passed)
    }

    /// The candidate that does best on the requests that the writer saw. The shortest one wins a tie.
    fn best_candidate(
        &self,
        catalogs: &[Catalog],
        subject: &Subject,
        seen: &[&Asked<'_>],
        rejected: &mut Vec<Rewrite>,
    ) -> Result<Option<Rewrite>> {
        let mut candidates = self.candidates(catalogs, subject, seen, rejected)?;
        if candidates.len() < 2 {
            return Ok(candidates.pop());
        }
        let shown: Vec<&Case> = seen.iter().map(|asked| asked.case).collect();
        let mut ranked = Vec::new();
        for candidate in candidates {
            let rewritten = rewritten(catalogs, &candidate.changes);
            let offers = Offer::of_each(&rewritten, self.trial);
            let [round] = self.rounds([(&offers, &shown)], 0)?;
            let misses: usize = round.asked.iter().map(|asked| asked.answers.len() - asked.right()).sum();
            let length: usize = candidate.changes.iter().map(|change| change.after.len()).sum();
            ranked.push((misses, length, candidate));
        }
        ranked.sort_by_key(|(misses, length, _)| (*misses, *length));
        let (fewest, _, best) = ranked.remove(0);
        rejected.extend(ranked.into_iter().map(|(misses, _, candidate)| {
            candidate.rejected(if misses == fewest {
                "a shorter candidate did as well on the shown requests".into()
            } else {
                format!("another candidate did better on the shown requests: it missed {fewest}, and this one {misses}")
            })
        }));
        Ok(Some(best))
    }

    /// Tests a rewrite on the held-out requests. Both versions get fresh calls: the subject was chosen for its misses
    /// in the survey, so reusing those answers would make any rewrite look good.
    fn prove(
        &self,
        catalogs: &[Catalog],
        subject: &Subject,
        mut rewrite: Rewrite,
        held_out: &[&Case],
        level: f64,
        stage: u64,
    ) -> Result<Rewrite> {
        let rewritten = rewritten(catalogs, &rewrite.changes);
        let [old, new] = [catalogs, &rewritten].map(|version| Offer::of_each(version, self.trial));
        let [before, after] = self.rounds([(&old, held_out), (&new, held_out)], stage)?;
        let pairs = paired(&before, &after, None);
        let own: Vec<_> = pairs.iter().filter(|pair| subject.is_tested_by(pair.case)).collect();
        let evidence = Comparison::of(&own, level);
        rewrite.reason = match evidence.verdict {
            TrialVerdict::Better => harm::done(&pairs, &subject.labels),
            TrialVerdict::Worse => Some("it does worse on the held-out requests".into()),
            TrialVerdict::Same if evidence.accuracy_after > evidence.accuracy_before => {
                Some("its gain on the held-out requests could be luck; more requests would tell".into())
            }
            TrialVerdict::Same => Some("it does no better on the held-out requests".into()),
        };
        rewrite.evidence = Some(evidence);
        Ok(rewrite)
    }
}

/// Names the tools beside a kept rewrite for which the proof of no harm had too few requests.
fn untested(catalogs: &[Catalog], improvement: &Improvement, held_out: &[&Case]) -> Option<String> {
    let beside = improvement.changes().flat_map(|change| &catalogs[change.place.0].tools).map(Tool::label);
    let labels: indexmap::IndexSet<String> = beside.filter(|label| !subjects::is_covered(label, held_out)).collect();
    (!labels.is_empty()).then(|| {
        format!(
            "harm to {} is not ruled out: they are unlike the rewritten tools, but have under three requests each",
            code_list(labels, 8)
        )
    })
}

fn unanswered(calls: usize, cause: &str) -> Error {
    Error::new(format!("nothing was decided, since {} got no answer: {cause}", count(calls, "call")))
}

/// A subject's share of the significance level. The subjects divide one level among them, and a subject whose rewrite
/// is kept passes its share on to the next (Wiens's fallback procedure).
fn level_for(rank: usize, subjects: usize) -> f64 {
    match (rank, subjects) {
        (_, 1) => LEVEL,
        (0, _) => LEVEL * FIRST_SHARE,
        _ => LEVEL * (1.0 - FIRST_SHARE) / (subjects - 1) as f64,
    }
}

/// Splits each tool's requests into those that the writer sees and those that are held out. The split ignores the seed,
/// so a rerun cannot show the writer any held-out request.
fn split(cases: &[Case]) -> (Vec<&Case>, Vec<&Case>) {
    let mut by_tool: BTreeMap<Option<&str>, Vec<&Case>> = BTreeMap::new();
    for case in cases {
        by_tool.entry(case.expected()).or_default().push(case);
    }
    let mut shown = HashSet::default();
    for of_tool in by_tool.values_mut() {
        of_tool.sort_by_key(|case| seeded::mix(0, &case.text));
        shown.extend(of_tool.iter().skip(1).step_by(SHOWN_ONE_IN).map(|case| case.id));
    }
    cases.iter().partition(|case| shown.contains(&case.id))
}
