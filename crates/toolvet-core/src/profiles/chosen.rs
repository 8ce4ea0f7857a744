//! Tests whether the chosen targets would accept a change that a rule is about to suggest.

use crate::analysis::subject::Subject;
use crate::catalog::tool::{Tool, spelled};
use crate::finding::fix::Step;
use crate::finding::steps;
use crate::profiles::{Outcome, Target, objections, strict_flag};
use crate::schema::Types;
use crate::syntax::json::Json;
use crate::syntax::pointer;

#[derive(Clone, Default)]
pub(crate) struct Chosen(pub(crate) Vec<&'static Target>);

impl Chosen {
    pub(crate) fn is_strict_for(&self, tool: &Tool) -> bool {
        strict_flag(tool) == Some(true) || self.0.iter().any(|target| target.is_strict_for(tool))
    }

    /// Whether all the chosen targets accept this keyword on a parameter of this tool.
    pub(crate) fn take(&self, subject: &Subject<'_>, types: Types, keyword: &str, value: Json) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let tool = subject.tool;
        let typed = |name: &str| ("type", spelled(tool, name).into());
        let param = Json::object(types.name().map(typed).into_iter().chain([(keyword, value)]));
        let schema = Json::object([
            typed("object"),
            ("properties", Json::object([("p", param)])),
            ("$defs", Json::object([("part", Json::object([typed("string")]))])),
        ]);
        let at = pointer::join(&(tool.schema_pointer() + "/properties/p"), keyword);
        self.take_with(subject, Step::Set(tool.schema_pointer(), schema), &at)
    }

    /// Whether all the chosen targets accept the place `at` once `change` is applied to the tool.
    pub(crate) fn take_with(&self, subject: &Subject<'_>, change: Step, at: &str) -> bool {
        let mut entry = subject.tool.entry.clone();
        steps::apply(&[change], &mut entry);
        let changed = subject.tool.with_entry(entry);
        let changed = Subject::new(&changed, subject.catalog);
        let objections = |outcome| objections::to_tool(&self.0, &changed, outcome);
        [Outcome::Rejected, Outcome::Ignored, Outcome::Disputed]
            .into_iter()
            .flat_map(objections)
            .all(|objection| objection.hit.pointer != at)
    }
}
