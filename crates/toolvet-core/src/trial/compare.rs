//! Two versions of a catalog on the same requests.

use foldhash::HashMap;
use serde::Serialize;

use crate::trial::attempt::{MissKind, Pick};
use crate::trial::cases::Case;
use crate::trial::round::{Answer, Asked, Round};
use crate::trial::statistics::{chance_of_gain, change_interval};

/// Two versions are only called the same without reservation if a change in accuracy of this size is ruled out.
const CHANGE_THAT_MATTERS: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TrialVerdict {
    Better,
    Worse,
    Same,
}

#[derive(Debug, Clone, Serialize)]
pub struct Comparison {
    pub verdict: TrialVerdict,
    /// Whether the verdict is `same` only because there is too little evidence.
    pub too_few: bool,
    /// The number of requests that were answered for both versions.
    pub requests: usize,
    /// The number of requests that were left out, because they expect a tool that the old version lacks.
    pub left_out: usize,
    pub accuracy_before: f64,
    pub accuracy_after: f64,
    /// The 95% confidence interval for the change in accuracy.
    pub interval: [f64; 2],
    /// One-sided, in the direction of the change.
    pub p_value: f64,
    /// The significance level: a change counts only if `p_value` is at most this.
    pub level: f64,
    pub gained: Vec<Flip>,
    pub lost: Vec<Flip>,
    /// Of several catalogs, those that are worse by themselves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub worse_in: Vec<String>,
}

/// A request that one version got right more often.
#[derive(Debug, Clone, Serialize)]
pub struct Flip {
    pub request: String,
    pub expected: Option<String>,
    pub trials: usize,
    pub right_before: usize,
    pub right_after: usize,
    /// What the losing version picked in its place.
    pub wrong_pick: Option<String>,
    pub kind: Option<MissKind>,
}

/// One request's repeats that both versions got an answer to: the old pick, then the new.
pub(super) struct Paired<'a> {
    pub(super) case: &'a Case,
    pub(super) picks: Vec<[&'a Pick; 2]>,
}

impl Paired<'_> {
    /// How many picks of the old version, and of the new one, satisfy `is_such`.
    pub(super) fn count(&self, is_such: impl Fn(&Pick) -> bool) -> [usize; 2] {
        [0, 1].map(|side| self.picks.iter().filter(|picks| is_such(picks[side])).count())
    }

    pub(super) fn right(&self) -> [usize; 2] {
        self.count(|pick| pick.miss.is_none())
    }

    pub(super) fn change(&self) -> i64 {
        let [before, after] = self.right();
        after as i64 - before as i64
    }

    fn flip(&self) -> Flip {
        let [right_before, right_after] = self.right();
        let loser = usize::from(right_after < right_before);
        let miss = self.picks.iter().map(|picks| picks[loser]).find(|pick| pick.miss.is_some());
        Flip {
            request: self.case.text.clone(),
            expected: self.case.expected().map(String::from),
            trials: self.picks.len(),
            right_before,
            right_after,
            wrong_pick: miss.and_then(|pick| pick.picked.clone()),
            kind: miss.and_then(|pick| pick.miss),
        }
    }
}

/// With `only`, just the answers for the catalog at that index count.
pub(super) fn paired<'a>(before: &'a Round<'a>, after: &'a Round<'a>, only: Option<usize>) -> Vec<Paired<'a>> {
    let new: HashMap<usize, &Asked<'_>> = after.asked.iter().map(|asked| (asked.case.id, asked)).collect();
    let pair = |old: &'a Asked<'a>| {
        let in_both = |answer: &&Answer| old.answers.iter().any(|old| old.catalog == answer.catalog);
        let answers = old.answers.iter().zip(new.get(&old.case.id)?.answers.iter().filter(in_both));
        let answers = answers.filter(|(old, _)| only.is_none_or(|catalog| catalog == old.catalog));
        let picks: Vec<_> =
            answers.filter_map(|(old, new)| Some([old.pick.as_ref().ok()?, new.pick.as_ref().ok()?])).collect();
        (!picks.is_empty()).then_some(Paired { case: old.case, picks })
    };
    before.asked.iter().filter_map(pair).collect()
}

impl Comparison {
    /// It is also worse if one of several catalogs is, since another's gain could hide that.
    pub(super) fn new(before: &Round<'_>, after: &Round<'_>, level: f64) -> Self {
        let within = |only, level| Self::of(&paired(before, after, only).iter().collect::<Vec<_>>(), level);
        let mut all = within(None, level);
        let catalogs = after.offers.len();
        let is_worse = |catalog: &usize| {
            catalogs > 1 && within(Some(*catalog), level / catalogs as f64).verdict == TrialVerdict::Worse
        };
        all.worse_in =
            (0..catalogs).filter(is_worse).map(|catalog| after.offers[catalog].catalog.name.clone()).collect();
        if !all.worse_in.is_empty() {
            (all.verdict, all.too_few) = (TrialVerdict::Worse, false);
        }
        all
    }

    pub(super) fn of(pairs: &[&Paired<'_>], level: f64) -> Self {
        let direction = pairs.iter().map(|pair| pair.change()).sum::<i64>().signum();
        let p_value = chance_of_gain(pairs.iter().map(|pair| pair.change() * direction));
        let verdict = match direction {
            _ if p_value > level => TrialVerdict::Same,
            1 => TrialVerdict::Better,
            _ => TrialVerdict::Worse,
        };
        let shares: Vec<f64> = pairs.iter().map(|pair| pair.change() as f64 / pair.picks.len() as f64).collect();
        let interval = change_interval(&shares);
        let trials = pairs.iter().map(|pair| pair.picks.len()).sum::<usize>().max(1);
        let [accuracy_before, accuracy_after] =
            [0, 1].map(|side| pairs.iter().map(|pair| pair.right()[side]).sum::<usize>() as f64 / trials as f64);
        let flips =
            |sign: i64| pairs.iter().filter(|pair| pair.change().signum() == sign).map(|pair| pair.flip()).collect();
        Self {
            verdict,
            too_few: verdict == TrialVerdict::Same && interval.iter().any(|end| end.abs() > CHANGE_THAT_MATTERS),
            requests: pairs.len(),
            left_out: 0,
            accuracy_before,
            accuracy_after,
            interval,
            p_value,
            level,
            gained: flips(1),
            lost: flips(-1),
            worse_in: Vec::new(),
        }
    }
}
