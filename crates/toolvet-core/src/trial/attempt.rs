//! One request, put once to one catalog: the model's searches, if it has to search, and then its pick.

use serde::Serialize;
use serde_json::{Value, json};

use crate::chat::{CallFault, NoReply, Prompt, Reply, ToolCall, Turn, seeded};
use crate::syntax::sanitize::excerpt;
use crate::trial::arguments::{self, Fault};
use crate::trial::cases::Case;
use crate::trial::offer::Offer;
use crate::trial::searching::{SEARCH_TOOL, Search, Searched};

/// A model that searches yet again has not found what it wants.
pub(super) const MOST_SEARCHES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MissKind {
    WrongTool,
    NoCall,
    /// A tool was called where none was needed.
    UnwantedCall,
    /// The call names no tool that was offered.
    InventedName,
    /// A tool under `never` was called.
    ForbiddenCall,
    /// The right tool was called without the values under `arguments`.
    WrongArguments,
    /// The provider could not take the model's output for a valid call.
    MalformedCall,
    /// No search returned the expected tool.
    NotFound,
}

/// What the model did, once.
#[derive(Debug, Clone, Default)]
pub(super) struct Pick {
    /// A tool's label, or the name that was invented.
    pub(super) picked: Option<String>,
    /// `None` where it is right.
    pub(super) miss: Option<MissKind>,
    /// The arguments that the schema rejects.
    pub(super) rejected: Vec<Fault>,
    /// The arguments that differ from the expected ones.
    pub(super) wrong: Vec<Fault>,
    pub(super) searched: Option<Searched>,
    /// The start of its text.
    pub(super) said: String,
}

pub(super) struct Attempt<'a> {
    offer: &'a Offer<'a>,
    case: &'a Case,
    draw: u64,
    /// Its searches so far.
    steps: Vec<Turn>,
    /// The indexes of the tools that it has found, where they are behind a search.
    loaded: Vec<usize>,
    /// The first search that returned an expected tool, or else the last.
    searched: Option<Searched>,
    pub(super) outcome: Option<Result<Pick, NoReply>>,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(offer: &'a Offer<'a>, case: &'a Case, draw: u64) -> Self {
        // A tool that an earlier turn called has been found already.
        let called = |turn: &Turn| if let Turn::Call { call, .. } = turn { offer.index_of(call) } else { None };
        let loaded = case.history.iter().filter_map(called).collect();
        let searched = offer.search.as_ref().map(|_| Searched::default());
        Self { offer, case, draw, steps: Vec::new(), loaded, searched, outcome: None }
    }

    fn expected(&self) -> Vec<usize> {
        self.case.expect.iter().filter_map(|label| self.offer.index_of(label)).collect()
    }

    /// The outcome with no model: the request is the query, and it is right if an expected tool comes back.
    pub(super) fn search_alone(&mut self) {
        let Some(search) = &self.offer.search else { return };
        let (_, searched) = search.run(self.offer.catalog, &self.case.text, None, &self.expected());
        let picked = searched.rank.map(|rank| searched.returned[rank - 1].clone());
        let miss = picked.is_none().then_some(MissKind::NotFound);
        self.outcome = Some(Ok(Pick { picked, miss, searched: Some(searched), ..Pick::default() }));
    }

    pub(super) fn prompt(&self) -> Prompt {
        let mut history = self.case.history.clone();
        for turn in &mut history {
            if let Turn::Call { call, .. } = turn {
                *call = self.offer.name_for(call);
            }
        }
        let tools = match &self.offer.search {
            None => self.offer.tools.clone(),
            Some(search) => {
                let loaded: indexmap::IndexSet<usize> = self.loaded.iter().copied().collect();
                loaded.into_iter().map(|tool| &self.offer.tools[tool]).chain([&search.tool]).cloned().collect()
            }
        };
        Prompt {
            system: self.offer.system.clone(),
            history,
            user: self.case.text.clone(),
            steps: self.steps.clone(),
            tools,
            order: seeded::mix(self.draw, &self.case.text),
            wanted: None,
            draw: self.draw,
        }
    }

    /// Takes the answer to its prompt. After a search it has no outcome yet, and a new prompt.
    pub(super) fn take(&mut self, answer: Result<Reply, NoReply>) {
        match (answer, &self.offer.search) {
            (Ok(reply), Some(search)) if self.only_searches(&reply) && self.steps.len() < MOST_SEARCHES => {
                reply.calls().take(MOST_SEARCHES).for_each(|call| self.search(search, call));
            }
            (answer, _) => self.outcome = Some(answer.map(|reply| self.judge(&reply))),
        }
    }

    fn is_search(&self, call: &ToolCall) -> bool {
        self.offer.search.is_some() && call.name == SEARCH_TOOL
    }

    fn only_searches(&self, reply: &Reply) -> bool {
        reply.call.is_some() && reply.calls().all(|call| self.is_search(call))
    }

    fn search(&mut self, search: &Search, call: &ToolCall) {
        let arguments = serde_json::from_str(&call.arguments).ok().filter(Value::is_object).unwrap_or(json!({}));
        let limit = arguments["limit"].as_u64().and_then(|limit| usize::try_from(limit).ok());
        let result = match arguments["query"].as_str().filter(|query| !query.trim().is_empty() && limit != Some(0)) {
            None => "Error: give a query, and a limit above 0 or none.".into(),
            Some(query) => {
                let (found, searched) = search.run(self.offer.catalog, query, limit, &self.expected());
                let names: Vec<&str> = found.iter().map(|&tool| self.offer.tools[tool].name.as_str()).collect();
                self.loaded.extend(&found);
                if self.searched.as_ref().is_none_or(|earlier| earlier.rank.is_none()) {
                    self.searched = Some(searched);
                }
                json!({ "loaded_tools": names }).to_string()
            }
        };
        self.steps.push(Turn::Call { call: SEARCH_TOOL.into(), arguments, result });
    }

    /// The index of the tool that a call names, if the model was shown that tool.
    fn tool_of(&self, call: &ToolCall) -> Option<usize> {
        self.offer.index_of(&call.name).filter(|tool| self.offer.search.is_none() || self.loaded.contains(tool))
    }

    fn judge(&self, reply: &Reply) -> Pick {
        let pick = Pick {
            said: excerpt(reply.text.trim(), 200).into_owned(),
            searched: self.searched.clone(),
            ..Pick::default()
        };
        let missed = |picked, kind| Pick { picked, miss: Some(kind), ..pick.clone() };
        let label = |tool: usize| self.offer.catalog.tools[tool].label();
        let mut called = reply.calls().filter_map(|call| self.offer.index_of(&call.name)).map(label);
        if let Some(forbidden) = called.find(|label| self.case.never.contains(label)) {
            return missed(Some(forbidden), MissKind::ForbiddenCall);
        }
        let expected = self.expected();
        if !self.steps.is_empty() && !expected.is_empty() && !expected.iter().any(|tool| self.loaded.contains(tool)) {
            return missed(None, MissKind::NotFound);
        }
        let call = match (reply.fault, reply.calls().find(|call| !self.is_search(call))) {
            (Some(CallFault::Malformed), _) => return missed(None, MissKind::MalformedCall),
            (Some(CallFault::Undeclared), _) => return missed(None, MissKind::InventedName),
            (None, None) => return Pick { miss: self.case.expected().map(|_| MissKind::NoCall), ..pick },
            (None, Some(call)) => call,
        };
        let Some(tool) = self.tool_of(call) else {
            return missed(Some(excerpt(&call.name, 130).into_owned()), MissKind::InventedName);
        };
        let picked = Some(label(tool));
        if !self.case.is_open && !self.case.expect.contains(&label(tool)) {
            return missed(picked, if expected.is_empty() { MissKind::UnwantedCall } else { MissKind::WrongTool });
        }
        // Arguments are checked only for the right tool. Those sent to a wrong one say nothing about its schema.
        let rejected = arguments::rejected(&self.offer.catalog.tools[tool], &call.arguments);
        let wrong = arguments::wrong(&self.case.arguments, &call.arguments);
        Pick { picked, miss: (!wrong.is_empty()).then_some(MissKind::WrongArguments), rejected, wrong, ..pick }
    }
}
