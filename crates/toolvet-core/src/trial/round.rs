//! One version of a catalog, put to the model with a set of requests.

use serde::Serialize;

use crate::chat::{NoReply, Prompt, Reply, seeded};
use crate::syntax::sanitize::excerpt;
use crate::trial::Trial;
use crate::trial::arguments::{self, Fault};
use crate::trial::cases::Case;
use crate::trial::offer::Offer;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MissKind {
    WrongTool,
    NoCall,
    /// A tool was called where none was needed.
    UnwantedCall,
    /// The call names no tool that was offered.
    InventedName,
}

/// What the model did, once.
#[derive(Debug, Clone)]
pub(super) struct Pick {
    /// A tool's label, or the name that was invented.
    pub(super) picked: Option<String>,
    /// `None` where it is right.
    pub(super) miss: Option<MissKind>,
    pub(super) faults: Vec<Fault>,
    /// The start of its text.
    pub(super) said: String,
}

/// One request, and each repeat's pick or the API's failure.
pub(super) struct Asked<'a> {
    pub(super) case: &'a Case,
    pub(super) answers: Vec<Result<Pick, NoReply>>,
}

pub(super) struct Round<'a> {
    pub(super) offer: &'a Offer<'a>,
    pub(super) asked: Vec<Asked<'a>>,
}

impl Asked<'_> {
    pub(super) fn picks(&self) -> impl Iterator<Item = &Pick> {
        self.answers.iter().flatten()
    }

    pub(super) fn right(&self) -> usize {
        self.picks().filter(|pick| pick.miss.is_none()).count()
    }
}

impl Round<'_> {
    pub(super) fn failures(&self) -> impl Iterator<Item = &NoReply> {
        self.asked.iter().flat_map(|asked| &asked.answers).filter_map(|answer| answer.as_ref().err())
    }
}

impl Trial<'_> {
    /// Asks the model about every side's cases. They go in one batch, so that the cost is known at the start. A
    /// different `stage` gets fresh answers.
    pub(super) fn rounds<'a, const N: usize>(
        &self,
        sides: [(&'a Offer<'a>, &[&'a Case]); N],
        stage: u64,
    ) -> [Round<'a>; N] {
        let mut prompts = Vec::new();
        for (offer, cases) in sides {
            for case in cases {
                prompts.extend((0..case.times as u64).map(|repeat| self.prompt(offer, case, (stage << 32) | repeat)));
            }
        }
        let mut answers = self.chat.ask(&prompts).into_iter();
        sides.map(|(offer, cases)| {
            let asked = cases.iter().map(|&case| {
                let own = answers.by_ref().take(case.times);
                Asked { case, answers: own.map(|answer| answer.map(|reply| pick(offer, case, &reply))).collect() }
            });
            Round { offer, asked: asked.collect() }
        })
    }

    fn prompt(&self, offer: &Offer<'_>, case: &Case, repeat: u64) -> Prompt {
        let draw = seeded::mix(self.seed, &repeat.to_string());
        Prompt {
            system: offer.system.clone(),
            user: case.text.clone(),
            tools: offer.tools.clone(),
            order: seeded::mix(draw, &case.text),
            wanted: None,
            draw,
        }
    }
}

fn pick(offer: &Offer<'_>, case: &Case, reply: &Reply) -> Pick {
    let said = excerpt(reply.text.trim(), 200).into_owned();
    let Some(call) = &reply.call else {
        return Pick { picked: None, miss: case.expected().map(|_| MissKind::NoCall), faults: Vec::new(), said };
    };
    let Some(tool) = offer.tool_called(&call.name) else {
        let picked = Some(excerpt(&call.name, 130).into_owned());
        return Pick { picked, miss: Some(MissKind::InventedName), faults: Vec::new(), said };
    };
    let label = tool.label();
    let miss = match case.expected() {
        _ if case.expect.contains(&label) => None,
        Some(_) => Some(MissKind::WrongTool),
        None => Some(MissKind::UnwantedCall),
    };
    // Arguments are checked only for a right pick. Those sent to the wrong tool say nothing about its schema.
    let faults = if miss.is_none() { arguments::faults(tool, &call.arguments) } else { Vec::new() };
    Pick { picked: Some(label), miss, faults, said }
}
