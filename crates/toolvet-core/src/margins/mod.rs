//! Measures how decisive each recorded tool choice was. It is the run-time counterpart of the pair search.

pub mod logs;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::analysis::confusion::embedder::{Embedder, embed_checked, text_of};
use crate::analysis::confusion::rounded;
use crate::catalog::tool::Tool;
use crate::language::guidance;
use crate::language::javascript;
use crate::syntax::error::Result;
use crate::syntax::write::OUTPUT_VERSION;

/// The version of a line of the recorder's log.
const LOG_VERSION: u32 = 1;
/// By default, a choice is narrow if its margin is less than this.
pub const DEFAULT_THRESHOLD: f64 = 0.05;
const QUERY_UNITS: usize = 2000;

/// One model call: what was asked, what was on offer, and what the model called.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Choice {
    version: u32,
    query: String,
    offered: Vec<Offer>,
    chosen: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Offer {
    name: String,
    #[serde(default)]
    description: String,
}

/// Keeps an agent's tool choices. Recording only copies text: nothing is embedded until `margins` is called.
///
/// ```
/// use toolvet_core::{Builtin, Catalog, Recorder};
///
/// let text = r#"[{"name": "get_weather", "description": "Today's weather"}, {"name": "book_table"}]"#;
/// let catalogs = Catalog::read("tools.json", text)?;
/// let mut recorder = Recorder::default();
/// recorder.record("How is the weather?", catalogs[0].tools(), ["book_table"]);
/// assert!(recorder.margins(&Builtin, 0.05)?.calls[0].margin.as_ref().is_some_and(|margin| margin.disagrees));
/// # Ok::<(), toolvet_core::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Recorder {
    choices: Vec<Choice>,
}

/// How decisive each recorded choice was.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Margins {
    /// The version of the JSON output.
    pub version: u32,
    /// The embedder's id.
    pub embedder: String,
    /// A margin under this is narrow.
    pub threshold: f64,
    /// In the order that they were recorded.
    pub calls: Vec<Call>,
    /// Pairs that were close in practice, the most often flagged first.
    pub pairs: Vec<ClosePair>,
}

/// One recorded model call.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Call {
    /// What the user asked.
    pub query: String,
    /// The tools that the model called.
    pub chosen: Vec<String>,
    /// `None` where the model called nothing, or a tool that was not offered.
    pub margin: Option<Margin>,
}

/// How one choice stands against the tools' similarity to the query.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Margin {
    /// Each offered tool's similarity to the query, highest first.
    pub scores: Vec<(String, f64)>,
    /// The best chosen score less the best unchosen one. `None` if every tool was chosen.
    pub margin: Option<f64>,
    /// The margin is under the threshold.
    pub narrow: bool,
    /// The tool most like the query was not chosen.
    pub disagrees: bool,
}

/// A tool that was chosen, and its nearest rival.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ClosePair {
    /// The tool that was called.
    pub chosen: String,
    /// The best of those that were not.
    pub rival: String,
    /// In how many calls the choice was narrow, or disagreed.
    pub flagged: usize,
    /// In how many the rival was more like the query.
    pub disagreements: usize,
    /// Over the flagged calls.
    pub mean_margin: f64,
}

impl Margin {
    /// Computes the margin of a choice. `scores` is in the order that the tools were offered, and equal scores keep
    /// that order.
    #[doc(hidden)]
    pub fn of(mut scores: Vec<(String, f64)>, chosen: &[String], threshold: f64) -> Self {
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut this = Self { scores, margin: None, narrow: false, disagrees: false };
        this.margin = this.best(chosen, true).zip(this.best(chosen, false)).map(|(own, rival)| own.1 - rival.1);
        this.narrow = this.margin.is_some_and(|margin| margin < threshold);
        this.disagrees = this.scores.first().is_some_and(|(top, _)| !chosen.contains(top));
        this
    }

    fn best(&self, chosen: &[String], among_chosen: bool) -> Option<&(String, f64)> {
        self.scores.iter().find(|(name, _)| chosen.contains(name) == among_chosen)
    }
}

impl Recorder {
    /// Keeps one model call. One that was offered no tools is left out.
    pub fn record<S: Into<String>>(&mut self, query: &str, offered: &[Tool], chosen: impl IntoIterator<Item = S>) {
        let offered =
            offered.iter().map(|tool| Offer { name: tool.name().into(), description: tool.description().into() });
        self.push(query, offered.collect(), chosen.into_iter().map(Into::into).collect());
    }

    fn push(&mut self, query: &str, offered: Vec<Offer>, chosen: Vec<String>) {
        if !offered.is_empty() {
            self.choices.push(Choice {
                version: LOG_VERSION,
                query: javascript::head(query, QUERY_UNITS).into(),
                offered,
                chosen,
            });
        }
    }

    /// Each call's query, and the tools that were chosen.
    pub(crate) fn calls(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.choices.iter().map(|choice| (choice.query.as_str(), &choice.chosen[..]))
    }

    /// The log that `toolvet margins` reads: one line for each call.
    pub fn to_json_lines(&self) -> String {
        self.choices
            .iter()
            .map(|choice| serde_json::to_string(choice).expect("a choice is plain text") + "\n")
            .collect()
    }

    /// A margin under `threshold` is narrow. Each distinct text is embedded once.
    pub fn margins(&self, embedder: &dyn Embedder, threshold: f64) -> Result<Margins> {
        let mut numbers: HashMap<String, usize> = HashMap::default();
        let mut texts = Vec::new();
        let mut number = |text: String| {
            *numbers.entry(text).or_insert_with_key(|text| {
                texts.push(text.clone());
                texts.len() - 1
            })
        };
        let mut plan = |choice: &Choice| {
            let was_offered = |name: &String| choice.offered.iter().any(|offer| offer.name == *name);
            (!choice.chosen.is_empty() && choice.chosen.iter().all(was_offered) && !choice.query.trim().is_empty())
                .then(|| {
                    let names: HashSet<&str> = choice.offered.iter().map(|offer| offer.name.as_str()).collect();
                    let own_text = |offer: &Offer| {
                        let parted =
                            guidance::part(&offer.description, |name| name != offer.name && names.contains(name));
                        text_of(&offer.name, &parted.own)
                    };
                    let offers: Vec<usize> = choice.offered.iter().map(|offer| number(own_text(offer))).collect();
                    (number(choice.query.clone()), offers)
                })
        };
        let plans: Vec<_> = self.choices.iter().map(&mut plan).collect();
        let vectors = embed_checked(embedder, &texts)?;
        let call = |(choice, plan): (&Choice, Option<(usize, Vec<usize>)>)| {
            let margin = plan.map(|(query, offers)| {
                let score =
                    |(offer, text): (&Offer, usize)| (offer.name.clone(), vectors[query].cosine(&vectors[text]));
                let margin =
                    Margin::of(choice.offered.iter().zip(offers).map(score).collect(), &choice.chosen, threshold);
                // A tie counts as narrow, but not as a disagreement.
                Margin {
                    margin: margin.margin.map(rounded),
                    disagrees: margin.margin.is_some_and(|margin| margin < 0.0),
                    ..margin
                }
            });
            Call { query: choice.query.clone(), chosen: choice.chosen.clone(), margin }
        };
        let calls: Vec<Call> = self.choices.iter().zip(plans).map(call).collect();
        Ok(Margins { version: OUTPUT_VERSION, embedder: embedder.id(), threshold, pairs: close_pairs(&calls), calls })
    }
}

fn close_pairs(calls: &[Call]) -> Vec<ClosePair> {
    let mut flagged: BTreeMap<(&String, &String), Vec<&Margin>> = BTreeMap::new();
    for call in calls {
        let Some(margin) = call.margin.as_ref().filter(|margin| margin.narrow || margin.disagrees) else { continue };
        if let Some((own, rival)) = margin.best(&call.chosen, true).zip(margin.best(&call.chosen, false)) {
            flagged.entry((&own.0, &rival.0)).or_default().push(margin);
        }
    }
    let pair = |((chosen, rival), margins): ((&String, &String), Vec<&Margin>)| ClosePair {
        chosen: chosen.clone(),
        rival: rival.clone(),
        flagged: margins.len(),
        disagreements: margins.iter().filter(|margin| margin.disagrees).count(),
        mean_margin: rounded(margins.iter().filter_map(|margin| margin.margin).sum::<f64>() / margins.len() as f64),
    };
    let mut pairs: Vec<ClosePair> = flagged.into_iter().map(pair).collect();
    pairs.sort_by(|a, b| b.flagged.cmp(&a.flagged).then(a.mean_margin.total_cmp(&b.mean_margin)));
    pairs
}
