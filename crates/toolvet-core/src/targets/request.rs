//! Limits on the whole request, and each provider's verdict.

use super::checks::{Check, Hit, Limit};
use super::tables::ALL;
use super::{Found, Outcome, Standing, Target, Verdict};
use crate::text::phrase::code;
use crate::{Catalog, Finding};

/// A verdict for every target, and findings for the chosen ones.
pub(crate) fn request_findings(
    chosen: &[&'static Target],
    catalog: &Catalog,
    standings: &[Standing],
) -> (Vec<Verdict>, Vec<Finding>) {
    let (mut verdicts, mut found) = (Vec::new(), Found::default());
    let repeats = |index: &usize| {
        catalog.find(catalog.tools[*index].name()).is_some_and(|first| {
            first != *index
                && catalog.tools[first].server == catalog.tools[*index].server
                && !catalog.tools[first].name().is_empty()
        })
    };
    let repeated: Vec<usize> = (0..catalog.tools.len()).filter(repeats).collect();
    for (position, target) in ALL.iter().enumerate() {
        let mut request = None;
        for entry in target.tables.iter().chain(target.if_strict).flat_map(|table| *table) {
            let Check::Request(limit) = &entry.check else { continue };
            for (index, hit) in limit.hits(target, catalog, standings, &repeated) {
                request = request.or_else(|| (entry.outcome == Outcome::Rejected).then(|| hit.message.clone()));
                if !chosen.iter().any(|chosen| chosen.id == target.id) {
                    break;
                }
                found.add(target, entry, Some(index), hit);
            }
        }
        let rejected_tools = standings.iter().filter(|standing| standing.rejected[position]).count();
        verdicts.push(Verdict {
            target: target.id,
            accepted: rejected_tools == 0 && request.is_none(),
            rejected_tools,
            request,
        });
    }
    (verdicts, found.into_findings())
}

impl Limit {
    /// A count is reported at the first tool past it.
    fn hits(
        &self,
        target: &Target,
        catalog: &Catalog,
        standings: &[Standing],
        repeated: &[usize],
    ) -> Vec<(usize, Hit)> {
        let (most, what, weight): (_, _, fn(&Standing) -> usize) = match *self {
            Self::SameName => {
                let hit = |&index: &usize| {
                    let tool = &catalog.tools[index];
                    (
                        index,
                        Hit {
                            pointer: tool.pointer("name"),
                            message: format!("the name {} is used twice", code(tool.name())),
                            fix: None,
                        },
                    )
                };
                return repeated.iter().map(hit).collect();
            }
            Self::Tools(most) => (most, "tools", |_| 1),
            Self::StrictTools(most) => (most, "strict tools", |_| 1),
            Self::OptionalParams(most) => (most, "optional parameters", |standing| standing.optional_params),
            Self::UnionParams(most) => (most, "parameters with a union type", |standing| standing.union_params),
        };
        let counts_all = matches!(self, Self::Tools(_));
        let (mut total, mut first_past) = (if counts_all { catalog.builtins.len() } else { 0 }, None);
        for (index, standing) in
            standings.iter().enumerate().filter(|(index, _)| counts_all || target.is_strict_for(&catalog.tools[*index]))
        {
            total += weight(standing);
            first_past = first_past.or((total > most).then_some(index));
        }
        let hit = || Hit {
            pointer: String::new(),
            message: format!("{total} {what} in one request, over the limit of {most}"),
            fix: None,
        };
        first_past.map(|index| (index, hit())).into_iter().collect()
    }
}
