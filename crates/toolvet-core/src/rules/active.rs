//! A rule that is built and ready to run.

use std::borrow::Cow;

use crate::analysis::rule::Rule;
use crate::analysis::subject::Subject;
use crate::finding::meta::{Meta, Needs};
use crate::finding::{Finding, Findings, Severity};

pub(crate) struct ActiveRule {
    pub(crate) id: Cow<'static, str>,
    /// For a custom rule, this is `Meta::USUAL`.
    pub(crate) meta: &'static Meta,
    severity: Severity,
    pub(crate) rule: Box<dyn Rule>,
}

impl ActiveRule {
    pub(crate) fn built_in(meta: &'static Meta, rule: Box<dyn Rule>) -> Self {
        Self { id: meta.id.into(), meta, severity: meta.severity, rule }
    }

    pub(crate) fn custom(id: Cow<'static, str>, severity: Severity, rule: Box<dyn Rule>) -> Self {
        Self { id, meta: &Meta::USUAL, severity, rule }
    }

    /// Where the rule puts its findings on one tool, or on a catalog.
    pub(crate) fn sink<'a>(
        &'a self,
        tool_index: Option<usize>,
        wants_fixes: bool,
        list: &'a mut Vec<Finding>,
    ) -> Findings<'a> {
        Findings { rule: &self.id, severity: self.severity, tool_index, wants_fixes, list }
    }

    pub(crate) fn check_tool(&self, subject: &Subject<'_>, index: usize, wants_fixes: bool, found: &mut Vec<Finding>) {
        if subject.has_name || self.meta.needs == Needs::Entry {
            self.rule.check_tool(subject, &mut self.sink(Some(index), wants_fixes, found));
        }
    }
}
