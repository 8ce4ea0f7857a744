//! Turns what a tool lacks, and its findings, into points.

use std::borrow::Cow;

use crate::analysis::naming::Verbs;
use crate::analysis::subject::Subject;
use crate::catalog::tool::Tool;
use crate::finding::meta::Cost;
use crate::profiles::chosen::Chosen;
use crate::score::Deduction;
use crate::score::charge::Charge;
use crate::score::checks::Category;
use crate::score::gains::SEE_THE_FINDING;
use crate::score::options::{Categories, ScoreOptions};
use crate::score::samples;
use crate::score::scorecard::{Loss, ScoreMode, Scorecard};
use crate::syntax::error::{Error, Result};

pub(crate) struct Rubric {
    pub(super) weights: Categories,
    pub(super) verbs: Verbs,
    pub(super) chosen: Chosen,
}

/// The points that a tool keeps, and where the others went if that was asked.
pub(crate) struct Tally {
    pub(crate) left: Categories,
    pub(super) deductions: Vec<Deduction>,
}

impl Rubric {
    pub(crate) fn new(options: &ScoreOptions, chosen: Chosen) -> Result<Self> {
        if options.weights.sum() != 100 {
            return Err(Error::in_config(
                "/score/weights",
                format!("score.weights must add up to 100, not {}", options.weights.sum()),
            ));
        }
        Ok(Self { weights: options.weights, verbs: Verbs::with(&options.verbs), chosen })
    }

    pub(crate) fn losses(&self, subject: &Subject<'_>, reading: ScoreMode) -> Vec<Loss> {
        let mut scorecard = Scorecard { rubric: self, subject, reading, losses: Vec::new() };
        scorecard.description();
        scorecard.parameters();
        scorecard.hints();
        scorecard.closed_schema();
        scorecard.name();
        scorecard.examples();
        scorecard.losses
    }

    /// Converts points from the default weights to the configured ones. The result is at least one, unless the category
    /// has no weight.
    fn scaled(&self, points: f64, category: Category) -> u32 {
        let weight = self.weights.get(category);
        let scaled = points * f64::from(weight) / f64::from(Categories::default().get(category));
        (scaled.round() as u32).max(1).min(weight)
    }

    pub(crate) fn tally(&self, tool: &Tool, losses: &[Loss], charges: &[Charge<'_>], reading: ScoreMode) -> Tally {
        let mut tally = Tally { left: self.weights, deductions: Vec::new() };
        for loss in losses {
            let check = loss.check;
            let points = tally.take(check.category, self.scaled(f64::from(check.points) * loss.share, check.category));
            let Some(detail) = loss.detail.as_deref().filter(|_| points > 0) else { continue };
            tally.deductions.push(Deduction {
                id: String::new(),
                check: check.id,
                cause: loss.advice.cause,
                category: check.category,
                points,
                pointer: detail.pointer.clone(),
                message: detail.message.clone(),
                fix: loss.advice.fix,
                sample: Some(detail.sample.clone().unwrap_or_else(|| samples::about(tool, loss.advice.sample)))
                    .filter(|sample| !sample.is_empty()),
                location: tool.locate(&detail.pointer),
            });
        }
        for charge in charges {
            let is_priced = match charge.meta.cost {
                Cost::Within(checks) => {
                    reading == ScoreMode::Reachable || losses.iter().any(|loss| checks.contains(&loss.check.id))
                }
                Cost::BySeverity | Cost::Category | Cost::Nothing => false,
            };
            if !is_priced {
                self.charge(&mut tally, tool, charge, reading);
            }
        }
        tally
    }

    fn charge(&self, tally: &mut Tally, tool: &Tool, charge: &Charge<'_>, reading: ScoreMode) {
        let own = charge.category(tool);
        let mut wanted = self.scaled(f64::from(charge.points()), own);
        if matches!(charge.meta.cost, Cost::Category) {
            wanted = wanted.max(tally.left.get(own));
        }
        // If the finding's own category has too few points left, the fullest category pays, so that the finding still
        // costs something.
        let fullest = Category::ALL.into_iter().max_by_key(|&category| tally.left.get(category));
        let category = fullest.filter(|_| tally.left.get(own) < wanted).unwrap_or(own);
        let points = tally.take(category, wanted);
        if reading == ScoreMode::Explained && points > 0 {
            tally.deductions.push(deduction(tool, charge, category, points));
        }
    }
}

impl Tally {
    /// Deducts points from a category, but no more than it has left. Returns how many were deducted.
    fn take(&mut self, category: Category, points: u32) -> u32 {
        let left = self.left.get_mut(category);
        let taken = points.min(*left);
        *left -= taken;
        taken
    }
}

fn deduction(tool: &Tool, charge: &Charge<'_>, category: Category, points: u32) -> Deduction {
    let finding = charge.finding;
    let (fix, particular) = match &finding.help {
        Some(Cow::Borrowed(help)) => (*help, None),
        help => (SEE_THE_FINDING, help.as_deref().map(String::from)),
    };
    let others = if charge.count > 1 { format!(", and {} more like it", charge.count - 1) } else { String::new() };
    Deduction {
        id: String::new(),
        check: charge.meta.id,
        cause: charge.meta.id,
        category,
        points,
        pointer: finding.pointer.clone(),
        message: format!("{}{others}", finding.message),
        fix,
        sample: particular.or_else(|| finding.suggestion.clone()),
        location: tool.locate(&finding.pointer),
    }
}
