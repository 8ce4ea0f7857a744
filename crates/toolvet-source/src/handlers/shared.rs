//! Code that many tools go through, such as telemetry, asks for keys that only some of them have.

use foldhash::HashMap;
use toolvet_core::catalog::observation::Fact;

use super::Outcome;
use crate::eval::value::PlaceId;

/// Code that this many tools go through is not any one tool's.
const SEVERAL: usize = 3;

/// A key that is not declared is no fault where most tools read it, or where several others lack it too.
pub(super) fn drop_reads_of_common_code(outcomes: &mut [Outcome<'_>]) {
    let mut readers: HashMap<(PlaceId, String), usize> = HashMap::default();
    let mut lackers: HashMap<(PlaceId, String), usize> = HashMap::default();
    for outcome in outcomes.iter() {
        outcome.key_reads.iter().for_each(|read| *readers.entry(read.clone()).or_default() += 1);
        for (fact, place) in &outcome.facts {
            if let Fact::ReadsUndeclared { key } = fact {
                *lackers.entry((place.id(), key.clone())).or_default() += 1;
            }
        }
    }
    let most = SEVERAL.max(outcomes.len() / 2);
    for outcome in outcomes {
        outcome.facts.retain(|(fact, place)| {
            let Fact::ReadsUndeclared { key } = fact else { return true };
            let read = (place.id(), key.clone());
            readers.get(&read).is_none_or(|&count| count < most) && lackers[&read] < SEVERAL
        });
    }
}
