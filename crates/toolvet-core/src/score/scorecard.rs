//! What one tool lacks, before that is turned into points.

use crate::analysis::subject::Subject;
use crate::score::checks::Check;
use crate::score::rubric::Rubric;

/// A check that a tool fails.
pub(crate) struct Loss {
    pub(super) check: &'static Check,
    /// The check whose advice earns the points back. It is usually `check` itself.
    pub(super) advice: &'static Check,
    /// How much of the check's points it loses, from 0 to 1.
    pub(super) share: f64,
    /// `None` where only the total is wanted.
    pub(super) detail: Option<Box<Detail>>,
}

#[derive(Clone)]
pub(super) struct Detail {
    pub(super) pointer: String,
    pub(super) message: String,
    /// How the fix is written, where the check's own sample does not fit this tool.
    pub(super) sample: Option<String>,
}

impl Detail {
    pub(super) fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), message: message.into(), sample: None }
    }

    pub(super) fn written(self, sample: String) -> Self {
        Self { sample: Some(sample), ..self }
    }
}

/// What a tool is scored for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScoreMode {
    Total,
    Explained,
    /// The total, as if a person had rewritten each scaffold well.
    Reachable,
}

pub(super) struct Scorecard<'s, 'a> {
    pub(super) rubric: &'s Rubric,
    pub(super) subject: &'s Subject<'a>,
    pub(super) reading: ScoreMode,
    pub(super) losses: Vec<Loss>,
}

impl Scorecard<'_, '_> {
    pub(super) fn trusts_scaffolds(&self) -> bool {
        self.reading == ScoreMode::Reachable
    }

    /// Whether a part of the tool is known only at run time, in which case it costs no points. `at` can assume MCP's
    /// keys, because such tools always use them.
    pub(super) fn is_unknown(&self, at: &str) -> bool {
        self.subject.tool.is_unknown(at)
    }

    pub(super) fn lose_share(&mut self, check: &'static Check, share: f64, detail: impl FnOnce() -> Detail) {
        let detail = (self.reading == ScoreMode::Explained).then(|| Box::new(detail()));
        self.losses.push(Loss { check, advice: check, share, detail });
    }

    pub(super) fn lose(&mut self, check: &'static Check, detail: impl FnOnce() -> Detail) {
        self.lose_share(check, 1.0, detail);
    }
}
