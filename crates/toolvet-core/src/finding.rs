//! What every rule, pair and judge reports.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fix::Fix;
use crate::source::Location;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    #[serde(alias = "warning")]
    Warn,
    Error,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warn => "warn",
            Self::Error => "error",
        }
    }
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub rule: Cow<'static, str>,
    pub severity: Severity,
    pub catalog: String,
    /// `None` for a finding about the catalog as a whole.
    pub tool: Option<String>,
    /// A JSON Pointer within the tool's entry.
    pub pointer: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<Cow<'static, str>>,
    /// The chosen providers that it concerns.
    pub targets: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub param: Option<String>,
    /// Text to paste in, such as an `enum`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    #[serde(skip)]
    pub(crate) fix: Option<Box<Fix>>,
    #[serde(skip)]
    pub(crate) wants_fix: bool,
    #[serde(skip)]
    #[doc(hidden)]
    pub catalog_index: usize,
    #[serde(skip)]
    #[doc(hidden)]
    pub tool_index: Option<usize>,
}

/// Another place that belongs to the same finding.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// `None` for a place in the finding's own tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    pub pointer: String,
    pub message: Cow<'static, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip)]
    #[doc(hidden)]
    pub tool_index: Option<usize>,
}

impl Finding {
    /// A finding made outside the rules, by a judge or a source, for `Linter::check_with` to take in.
    #[doc(hidden)]
    pub fn new(rule: impl Into<Cow<'static, str>>, severity: Severity, message: impl Into<String>) -> Self {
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
            catalog_index: 0,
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
        self.related.push(Related {
            tool: None,
            pointer: pointer.into(),
            message: message.into(),
            location: None,
            tool_index: None,
        });
        self
    }

    /// Puts a finding from `Rule::check_catalog` on the tool at this index.
    pub fn on_tool(&mut self, index: usize) -> &mut Self {
        self.tool_index = Some(index);
        self
    }

    pub(crate) fn also_in(&mut self, tool: usize, pointer: String, message: &'static str) -> &mut Self {
        self.also_at(pointer, message)
            .related
            .last_mut()
            .into_iter()
            .for_each(|related| related.tool_index = Some(tool));
        self
    }

    /// Keeps the places in the finding's own tool that `keep` accepts. False if none is left.
    pub(crate) fn keep_places(&mut self, mut keep: impl FnMut(&str) -> bool) -> bool {
        let keeps_first = keep(&self.pointer);
        self.related.retain(|related| related.tool_index.is_some() || keep(&related.pointer));
        let next = self.related.iter().position(|related| related.tool_index.is_none()).filter(|_| !keeps_first);
        if let Some(next) = next {
            Related { pointer: self.pointer, location: self.location, .. } = self.related.remove(next);
            (self.param, self.fix) = (None, None);
        }
        keeps_first || next.is_some()
    }

    pub(crate) fn param(&mut self, path: impl Into<String>) -> &mut Self {
        self.param = Some(path.into());
        self
    }

    /// The fix is only worked out for runs that use it.
    pub(crate) fn fix(&mut self, fix: impl FnOnce() -> Option<Fix>) -> &mut Self {
        if self.wants_fix {
            self.fix = fix().map(Box::new);
        }
        self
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
}
