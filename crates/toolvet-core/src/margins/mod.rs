//! The runtime twin of the pair search: how decisive each real tool choice was.

mod logs;

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

pub use self::logs::read_log;
use crate::confusion::{Embedder, embed_checked, rounded, text_of};
use crate::report::OUTPUT_VERSION;
use crate::text::javascript;
use crate::{Result, Tool};

/// The version of a line of the recorder's log.
const LOG_VERSION: u32 = 1;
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

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Margins {
    pub version: u32,
    pub embedder: String,
    pub threshold: f64,
    pub calls: Vec<Call>,
    /// Pairs that were close in practice, the most often flagged first.
    pub pairs: Vec<ClosePair>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Call {
    pub query: String,
    pub chosen: Vec<String>,
    /// `None` where the model called nothing, or a tool that was not offered.
    pub margin: Option<Margin>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Margin {
    /// Each offered tool's similarity to the query, highest first.
    pub scores: Vec<(String, f64)>,
    /// The best chosen score less the best unchosen one. `None` if every tool was chosen.
    pub margin: Option<f64>,
    pub narrow: bool,
    /// The tool most like the query was not chosen.
    pub disagrees: bool,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ClosePair {
    pub chosen: String,
    pub rival: String,
    pub flagged: usize,
    pub disagreements: usize,
    pub mean_margin: f64,
}

impl Margin {
    /// `scores` is in the order offered, which ties keep.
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
                    let offers: Vec<usize> =
                        choice.offered.iter().map(|offer| number(text_of(&offer.name, &offer.description))).collect();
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
                // A tie is narrow, and goes against nothing.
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
