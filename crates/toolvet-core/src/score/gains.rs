//! Advice: one line for each cause, in a tool and across a run.

use std::borrow::Cow;

use serde::Serialize;

use crate::score::{Deduction, ToolScore};

/// One change, made wherever it is called for.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Gain {
    /// The `cause` of the deductions that it earns back.
    pub cause: &'static str,
    /// What to do.
    pub fix: Cow<'static, str>,
    /// In how many tools.
    pub tools: usize,
    /// The points of all of those together.
    pub points: u32,
}

impl ToolScore {
    /// One line of advice for each cause: its first deduction, and the points of all its deductions. The costliest
    /// comes first.
    #[doc(hidden)]
    pub fn advice(&self) -> Vec<(&Deduction, u32)> {
        let mut lines: Vec<(&Deduction, u32)> = Vec::new();
        for deduction in &self.deductions {
            match lines.iter_mut().find(|(first, _)| first.cause == deduction.cause) {
                Some((_, points)) => *points += deduction.points,
                None => lines.push((deduction, deduction.points)),
            }
        }
        lines.sort_by_key(|&(_, points)| std::cmp::Reverse(points));
        lines
    }
}

/// The advice for a finding whose own help is about its one tool.
pub(super) const SEE_THE_FINDING: &str = "mend what `toolvet check` reports";

/// Sums the advice over all the tools, with the largest gain first.
pub(super) fn across(tools: &[ToolScore]) -> Vec<Gain> {
    let mut gains: Vec<Gain> = Vec::new();
    for (deduction, points) in tools.iter().flat_map(ToolScore::advice) {
        match gains.iter_mut().find(|gain| gain.cause == deduction.cause) {
            Some(gain) => {
                gain.tools += 1;
                gain.points += points;
            }
            None => {
                let fix = match deduction.fix {
                    SEE_THE_FINDING => format!("{SEE_THE_FINDING} as `{}`", deduction.cause).into(),
                    fix => fix.into(),
                };
                gains.push(Gain { cause: deduction.cause, fix, tools: 1, points });
            }
        }
    }
    gains.sort_by_key(|gain| std::cmp::Reverse(gain.points));
    gains
}
