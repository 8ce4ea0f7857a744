//! What every rule, pair and judge reports.

pub(crate) mod fix;
pub(crate) mod meta;
pub(crate) mod steps;

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::observation::Observation;
use crate::finding::fix::Fix;
use crate::syntax::source::Location;

/// How much a finding weighs in the gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Advice, which never fails a run.
    Info,
    /// It fails a strict run.
    #[serde(alias = "warning")]
    Warn,
    /// It fails the run.
    Error,
}

impl Severity {
    /// The name that JSON output gives it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warn => "warn",
            Self::Error => "error",
        }
    }
}

/// One fault, from a rule or a judge.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub rule: Cow<'static, str>,
    /// The severity, after any override in the config.
    pub severity: Severity,
    /// The name of its catalog.
    pub catalog: String,
    /// `None` for a finding about the catalog as a whole.
    pub tool: Option<String>,
    /// A JSON Pointer within the tool's entry.
    pub pointer: String,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<Cow<'static, str>>,
    /// The chosen providers that it concerns.
    pub targets: Vec<&'static str>,
    /// The path of the parameter that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub param: Option<String>,
    /// Text to paste in, such as an `enum`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// The similarity, or a judge's answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Where `pointer` is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// More places that belong to it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    #[serde(skip)]
    pub(crate) fix: Option<Box<Fix>>,
    #[serde(skip)]
    pub(crate) wants_fix: bool,
    /// The words of the text at `pointer` that it is about.
    #[serde(skip)]
    pub(crate) words: Option<String>,
    /// The texts that caused a safety rule's finding. If they change, the finding counts as a new one.
    #[serde(skip)]
    pub(crate) grounds: Vec<String>,
    #[serde(skip)]
    #[doc(hidden)]
    pub catalog_index: Option<usize>,
    #[serde(skip)]
    #[doc(hidden)]
    pub tool_index: Option<usize>,
    /// Which of its catalog's `instructions` it is about.
    #[serde(skip)]
    pub(crate) instructions_index: Option<usize>,
    #[serde(skip)]
    pub(crate) listing: Option<Box<Listing>>,
}

/// How to word a message that lists its places, so that it stays true when an ignore or a baseline takes some out.
#[derive(Debug, Clone)]
pub(crate) struct Listing {
    /// One for each place, in order.
    names: Vec<String>,
    message: fn(&[String]) -> String,
}

/// Another place that belongs to the same finding.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// `None` for a place in the finding's own tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// A JSON Pointer within that tool's entry.
    pub pointer: String,
    /// What the place has to do with the finding.
    pub message: Cow<'static, str>,
    /// Where `pointer` is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip)]
    pub(crate) fix: Option<Box<Fix>>,
    /// Whether the place only shows what the finding conflicts with. Ignores and baselines do not match on such a
    /// place.
    #[serde(skip)]
    pub(crate) is_evidence: bool,
    #[serde(skip)]
    #[doc(hidden)]
    pub tool_index: Option<usize>,
}

impl Related {
    fn new(pointer: String, message: Cow<'static, str>) -> Self {
        Self { tool: None, pointer, message, location: None, fix: None, is_evidence: false, tool_index: None }
    }

    /// Whether this place is another occurrence of the same fault in the finding's own tool.
    fn is_another_fault(&self) -> bool {
        self.tool_index.is_none() && !self.is_evidence
    }
}

impl Finding {
    pub(crate) fn new(rule: impl Into<Cow<'static, str>>, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            rule: rule.into(),
            severity,
            catalog: String::new(),
            tool: None,
            pointer: String::new(),
            message: message.into(),
            help: None,
            targets: Vec::new(),
            param: None,
            suggestion: None,
            score: None,
            location: None,
            related: Vec::new(),
            fix: None,
            wants_fix: false,
            words: None,
            grounds: Vec::new(),
            catalog_index: None,
            instructions_index: None,
            listing: None,
            tool_index: None,
        }
    }

    /// Says what to do about it.
    pub fn help(&mut self, help: impl Into<Cow<'static, str>>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Sets this finding's severity, unless the config sets the rule's.
    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    /// Adds another place in the same tool.
    pub fn also_at(&mut self, pointer: impl Into<String>, message: impl Into<Cow<'static, str>>) -> &mut Self {
        self.related.push(Related::new(pointer.into(), message.into()));
        self
    }

    /// Puts a finding from `Rule::check_catalog` on the tool at this index.
    pub fn on_tool(&mut self, index: usize) -> &mut Self {
        self.tool_index = Some(index);
        self
    }

    pub(crate) fn also_in(&mut self, tool: usize, pointer: String, message: &'static str) -> &mut Self {
        self.related.push(Related { tool_index: Some(tool), ..Related::new(pointer, message.into()) });
        self
    }

    /// Adds, as evidence, the place that the finding's own place disagrees with.
    pub(crate) fn against(&mut self, pointer: impl Into<String>, message: &'static str) -> &mut Self {
        self.related.push(Related { is_evidence: true, ..Related::new(pointer.into(), message.into()) });
        self
    }

    /// Adds, as evidence, the code that the finding's own place disagrees with.
    pub(crate) fn against_code(&mut self, seen: &Observation, message: &'static str) -> &mut Self {
        let related = Related::new(self.pointer.clone(), message.into());
        self.related.push(Related { is_evidence: true, location: Some(seen.location()), ..related });
        self
    }

    pub(crate) fn against_in(&mut self, tool: usize, pointer: String, message: &'static str) -> &mut Self {
        self.related.push(Related {
            is_evidence: true,
            tool_index: Some(tool),
            ..Related::new(pointer, message.into())
        });
        self
    }

    /// The pointers to each occurrence of the fault in the finding's own tool.
    pub(crate) fn places(&self) -> impl Iterator<Item = &str> {
        let others = self.related.iter().filter(|related| related.is_another_fault());
        std::iter::once(&self.pointer).chain(others.map(|related| &related.pointer)).map(String::as_str)
    }

    /// Keeps the `places` that `keep` accepts. False if none is left.
    pub(crate) fn keep_places(&mut self, keep: impl FnMut(&str) -> bool) -> bool {
        let kept: Vec<bool> = self.places().map(keep).collect();
        if !kept.contains(&false) {
            return true;
        }
        if let Some(listing) = &mut self.listing {
            let mut kept = kept.iter();
            listing.names.retain(|_| kept.next() == Some(&true));
            self.message = (listing.message)(&listing.names);
        }
        let (keeps_first, mut others) = (kept[0], kept[1..].iter());
        self.related.retain(|related| !related.is_another_fault() || others.next() == Some(&true));
        let next = self.related.iter().position(Related::is_another_fault).filter(|_| !keeps_first);
        if let Some(next) = next {
            let first = self.related.remove(next);
            self.pointer = first.pointer;
            self.fix = first.fix;
            self.param = None;
        }
        keeps_first || next.is_some()
    }

    pub(crate) fn caused_by(&mut self, texts: impl IntoIterator<Item: Into<String>>) -> &mut Self {
        self.grounds = texts.into_iter().map(Into::into).collect();
        self
    }

    pub(crate) fn at_words(&mut self, words: &str) -> &mut Self {
        self.words = Some(words.into());
        self
    }

    pub(crate) fn param(&mut self, path: impl Into<String>) -> &mut Self {
        self.param = Some(path.into());
        self
    }

    /// Offers a fix for the place that was added last. It is only worked out for runs that use it.
    pub(crate) fn fix(&mut self, fix: impl FnOnce() -> Option<Fix>) -> &mut Self {
        if self.wants_fix {
            let offered = fix().map(|fix| Box::new(Fix { rule: self.rule.clone(), ..fix }));
            match self.related.last_mut() {
                Some(place) => place.fix = offered,
                None => self.fix = offered,
            }
        }
        self
    }

    /// The fixes of all its places.
    pub(crate) fn into_fixes(self) -> impl Iterator<Item = Fix> {
        self.fix.into_iter().chain(self.related.into_iter().filter_map(|place| place.fix)).map(|fix| *fix)
    }
}

/// Where a rule puts its findings.
pub struct Findings<'a> {
    pub(crate) rule: &'a Cow<'static, str>,
    pub(crate) severity: Severity,
    pub(crate) tool_index: Option<usize>,
    pub(crate) wants_fixes: bool,
    pub(crate) list: &'a mut Vec<Finding>,
}

impl Findings<'_> {
    /// Reports a fault at a JSON Pointer within the tool. The engine finds its line and column.
    pub fn report(&mut self, pointer: impl Into<String>, message: impl Into<String>) -> &mut Finding {
        let finding = Finding::new(self.rule.clone(), self.severity, message);
        self.list.push(Finding {
            pointer: pointer.into(),
            tool_index: self.tool_index,
            wants_fix: self.wants_fixes,
            ..finding
        });
        self.list.last_mut().expect("one was just added")
    }

    /// Like `report`, for a fault whose message lists its places. `names` has one for this place, and one for each that
    /// `also_at` will add.
    pub(crate) fn report_list(
        &mut self,
        pointer: &str,
        names: Vec<String>,
        message: fn(&[String]) -> String,
    ) -> &mut Finding {
        let finding = self.report(pointer, message(&names));
        finding.listing = Some(Box::new(Listing { names, message }));
        finding
    }
}
