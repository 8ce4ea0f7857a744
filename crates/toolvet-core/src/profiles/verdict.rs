//! Whether each provider takes a catalog.

use serde::Serialize;

use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::catalog::client::Client;
use crate::language::phrase::count;
use crate::profiles::checks::Probe;
use crate::profiles::directories::is_directory;
use crate::profiles::request::{ParamCounts, Request};
use crate::profiles::tables::{self, ALL};
use crate::profiles::{Entry, Outcome, Target, objections, usual};

/// Whether one provider takes a catalog as it is.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The provider's id.
    pub target: &'static str,
    /// Whether it refuses nothing.
    pub accepted: bool,
    /// How many tools it refuses for faults in the tools themselves.
    pub rejected_tools: usize,
    /// A limit on the whole request that the catalog is past.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// A remark on what refusing those tools means, if it is not simply that they are dropped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<&'static str>,
    #[serde(skip)]
    loses_list: bool,
}

const WHOLE_LIST: &str = "and so the server's whole list";

impl Verdict {
    /// What the target rejects, in words. `None` if it takes everything.
    #[doc(hidden)]
    pub fn refusal(&self) -> Option<String> {
        let remark = self.remark.map(|remark| format!(", {remark}")).unwrap_or_default();
        let tools = (self.rejected_tools > 0).then(|| count(self.rejected_tools, "tool") + &remark);
        let parts: Vec<String> = [tools, self.request.clone()].into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join(", and "))
    }

    /// The whole verdict, to follow the target's name.
    #[doc(hidden)]
    pub fn words(&self) -> String {
        // Only a directory's reviewers can accept a server.
        let consent = if is_directory(self.target) { "passes the automatic checks" } else { "accepts" };
        self.refusal().map_or(consent.into(), |what| format!("rejects {what}"))
    }

    /// Whether the target would load none of the tools.
    pub fn loses_the_list(&self) -> bool {
        self.loses_list
    }
}

/// What the verdicts need to know of one tool.
pub(crate) struct ToolVerdicts {
    /// For each target, in the order of `ALL`.
    rejected: [bool; ALL.len()],
    /// Whether this tool would make the official SDK's client throw on the whole list of tools.
    spoils_list: bool,
    load: ParamCounts,
}

impl ToolVerdicts {
    pub(crate) fn of(subject: &Subject<'_>) -> Self {
        if subject.tool.refusals().next().is_some() {
            // Its framework fails before any target sees it.
            return Self { rejected: [true; ALL.len()], spoils_list: true, load: ParamCounts::of(subject) };
        }
        if subject.tool.unknown_parts().next().is_some() {
            return Self::of_what_is_known(subject);
        }
        let rejected = std::array::from_fn(|index| is_rejected_by(&ALL[index], subject));
        Self { rejected, spoils_list: rejects(tables::MCP_LOADING, subject), load: ParamCounts::of(subject) }
    }

    pub(crate) fn is_refused_by(&self, client: Client) -> bool {
        self.rejected[place_of(client)]
    }

    pub(crate) fn spoils_list_for(&self, client: Client) -> bool {
        self.spoils_list && ALL[place_of(client)].loads_as_the_sdk()
    }

    fn of_what_is_known(subject: &Subject<'_>) -> Self {
        let mut spoils_list = false;
        let rejected = std::array::from_fn(|index| {
            let mut objections = objections::to_tool(&[&ALL[index]], subject, Outcome::Rejected);
            objections.retain(|objection| !subject.tool.is_unknown(&objection.hit.pointer));
            spoils_list |= objections.iter().any(usual::drops_the_list);
            !objections.is_empty()
        });
        Self { rejected, spoils_list, load: ParamCounts::of(subject) }
    }
}

/// The index of the client's target in `ALL`. A client that has no target of its own is checked against `mcp`.
fn place_of(client: Client) -> usize {
    ALL.iter().position(|target| target.id == client.id()).unwrap_or(0)
}

impl Client {
    /// The id of the target that this client's tools are checked against.
    pub fn target(self) -> &'static str {
        ALL[place_of(self)].id
    }
}

/// A message about a limit of the client on all tools together, if the catalog exceeds it or may do so.
pub(crate) fn client_limit(catalog: &Catalog, client: Client, tool_verdicts: &[ToolVerdicts]) -> Option<String> {
    let load = |index: usize| tool_verdicts[index].load;
    let request = Request::new(catalog, &load);
    let mut hits = [Outcome::Rejected, Outcome::Disputed]
        .into_iter()
        .flat_map(|outcome| request.hits(&ALL[place_of(client)], outcome));
    hits.next().map(|(_, _, hit)| hit.message)
}

/// Each target's verdict on the catalog. `tool_verdicts` has an entry for each tool.
pub(crate) fn verdicts(catalog: &Catalog, tool_verdicts: &[ToolVerdicts]) -> Vec<Verdict> {
    let load = |index: usize| tool_verdicts[index].load;
    let request = Request::new(catalog, &load);
    let verdict = |(position, target): (usize, &Target)| {
        let excess = request.hits(target, Outcome::Rejected).next().map(|(_, _, hit)| hit.message);
        let rejected_tools = tool_verdicts.iter().filter(|tool| tool.rejected[position]).count();
        let loses_list = target.loads_as_the_sdk() && tool_verdicts.iter().any(|tool| tool.spoils_list);
        let remark = if loses_list { Some(WHOLE_LIST) } else { target.remark };
        Verdict {
            remark: remark.filter(|_| rejected_tools > 0),
            loses_list,
            target: target.id,
            accepted: rejected_tools == 0 && excess.is_none(),
            rejected_tools,
            request: excess,
        }
    };
    ALL.iter().enumerate().map(verdict).collect()
}

pub(super) fn is_rejected_by(target: &Target, subject: &Subject<'_>) -> bool {
    target.tables_for(subject.tool).any(|table| rejects(table, subject))
}

/// Targets share tables, and both a rule and the verdicts ask, so each table is run once for a tool.
fn rejects(table: &'static [Entry], subject: &Subject<'_>) -> bool {
    let address = table.as_ptr().addr();
    if let Some(&(_, answer)) = subject.rejections.borrow().iter().find(|(seen, _)| *seen == address) {
        return answer;
    }
    let mut probe = Probe::yes_or_no(subject);
    let answer = table.iter().any(|entry| entry.outcome == Outcome::Rejected && probe.finds(entry));
    subject.rejections.borrow_mut().push((address, answer));
    answer
}

pub(crate) fn fits_gemini_parameters(subject: &Subject<'_>) -> bool {
    !rejects(tables::GEMINI_SCHEMA, subject)
}
