//! Ranks tools for a query, as the clients do that hide tools behind a search.

#![allow(missing_docs, reason = "only the front ends use it")]

pub(crate) mod text;
mod tokens;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::analysis::parallel;
use crate::catalog::Catalog;
use crate::search::tokens::{Token, each_word, token};

/// BM25's two constants: how soon more of one word stops counting, and how much a long text counts against a tool.
const K1: f32 = 1.2;
const B: f32 = 0.75;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Codex,
    /// An approximation, since Anthropic publishes the fields and not the formula.
    Claude,
}

impl Engine {
    /// How many tools a search returns unless the model asks for another number.
    pub fn limit(self) -> usize {
        match self {
            Self::Codex => 8,
            Self::Claude => 5,
        }
    }

    /// What a reader must know to trust its ranks.
    pub fn caveat(self) -> Option<&'static str> {
        (self == Self::Claude).then_some(
            "the ranks are an approximation: Anthropic says which fields it searches, but not how it ranks them",
        )
    }
}

/// A tool that has a token, and the token's weight in it.
struct Posting {
    tool: usize,
    weight: f32,
}

pub struct Index {
    tools: usize,
    /// Each list is in the catalog's order.
    postings: HashMap<Token, Vec<Posting>>,
}

/// Each tool's score for one query, in the catalog's order. It is 0 for a tool that shares no word with the query.
pub struct Ranking(Vec<f32>);

impl Index {
    pub fn new(engine: Engine, catalog: &Catalog) -> Self {
        Self::of_words(engine, catalog, |_| true)
    }

    /// An index for queries whose words all pass `may_be_asked`. Other words need no stem, and only make a text longer.
    pub(crate) fn of_words(engine: Engine, catalog: &Catalog, may_be_asked: fn(&str) -> bool) -> Self {
        let texts = parallel::map(catalog.tools.len(), |index| {
            let (mut tokens, mut length) = (Vec::new(), 0_usize);
            each_word(&engine.text(&catalog.tools[index], catalog), |word| {
                length += 1;
                tokens.extend(may_be_asked(word).then(|| token(word)));
            });
            tokens.sort_unstable();
            (tokens, length)
        });
        let average_length = texts.iter().map(|(_, length)| length).sum::<usize>() as f32 / texts.len() as f32;
        let mut postings: HashMap<Token, Vec<Posting>> = HashMap::default();
        for (tool, (tokens, length)) in texts.iter().enumerate() {
            let damping = K1 * (1.0 - B + B * (*length as f32 / average_length));
            for repeats in tokens.chunk_by(|a, b| a == b) {
                let times = repeats.len() as f32;
                let weight = times * (K1 + 1.0) / (times + damping);
                postings.entry(repeats[0]).or_default().push(Posting { tool, weight });
            }
        }
        Self { tools: texts.len(), postings }
    }

    fn having(&self, token: Token) -> &[Posting] {
        self.postings.get(&token).map_or(&[], Vec::as_slice)
    }

    pub fn search(&self, query: &str) -> Ranking {
        let mut scores = vec![0.0; self.tools];
        each_word(query, |word| {
            let having = self.having(token(word));
            let rarity = (1.0 + ((self.tools - having.len()) as f32 + 0.5) / (having.len() as f32 + 0.5)).ln();
            for posting in having {
                scores[posting.tool] += rarity * posting.weight;
            }
        });
        Ranking(scores)
    }

    /// The words of the query that this tool's text lacks.
    pub fn lacking(&self, query: &str, tool: usize) -> Vec<String> {
        let (mut words, mut seen) = (Vec::new(), HashSet::default());
        each_word(query, |word| {
            let token = token(word);
            if seen.insert(token) && self.having(token).binary_search_by_key(&tool, |posting| posting.tool).is_err() {
                words.push(word.to_owned());
            }
        });
        words
    }
}

impl Ranking {
    /// The client leaves a tie to chance. Here the earlier tool goes first, so that a run can be repeated.
    fn order(&self, a: usize, b: usize) -> std::cmp::Ordering {
        self.0[b].total_cmp(&self.0[a]).then(a.cmp(&b))
    }

    /// A tool's place, from 1, among all that share a word with the query.
    pub fn place(&self, tool: usize) -> Option<usize> {
        let ahead = (0..self.0.len()).filter(|&other| self.order(other, tool).is_lt());
        (self.0[tool] > 0.0).then(|| ahead.count() + 1)
    }

    /// The indexes of the best tools, in order.
    pub fn first(&self, most: usize) -> Vec<usize> {
        let mut matches: Vec<usize> = (0..self.0.len()).filter(|&tool| self.0[tool] > 0.0).collect();
        if matches.len() > most {
            matches.select_nth_unstable_by(most, |&a, &b| self.order(a, b));
            matches.truncate(most);
        }
        matches.sort_unstable_by(|&a, &b| self.order(a, b));
        matches
    }
}
