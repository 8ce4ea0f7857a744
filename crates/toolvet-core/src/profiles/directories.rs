//! What the directories of Claude and ChatGPT demand of a tool, and what is left for a person to check.

use serde::Serialize;

use crate::analysis::subject::Subject;
use crate::catalog::Catalog;
use crate::profiles::checks::Check::{Directory, TitleOrHintMissing};
use crate::profiles::checks::Probe;
use crate::profiles::client_tables::{disputed, rejected};
use crate::profiles::demands::Demand::*;
use crate::profiles::tables::MCP_LOADING;
use crate::profiles::{Entry, Outcome, Target, named};

const CLAUDE_REVIEW: &str = "Anthropic's review criteria for connectors";
const CLAUDE_POLICY: &str = "Anthropic's software directory policy";
const MCPJAM: &str = "MCPJam/inspector, claude-readiness";
const OPENAI_GUIDELINES: &str = "OpenAI's plugin guidelines";
const OPENAI_REFERENCE: &str = "OpenAI's Apps SDK reference";

// A demand is disputed where only one source makes it, or it is judged from a tool's words.
pub(super) static CLAUDE: &[Entry] = &[
    rejected(Directory(LongName), CLAUDE_REVIEW),
    rejected(Directory(Undescribed), CLAUDE_REVIEW),
    rejected(TitleOrHintMissing, CLAUDE_REVIEW),
    rejected(Directory(ReadOnlyAndDestructive), MCPJAM),
    rejected(Directory(SafeAndUnsafeMethods), CLAUDE_REVIEW),
    rejected(Directory(ChatHistory), CLAUDE_POLICY),
    disputed(Directory(ReadsAndWrites), MCPJAM),
    disputed(Directory(ChangeMarkedHarmless), CLAUDE_REVIEW),
    disputed(Directory(UnnamedApi), CLAUDE_REVIEW),
    disputed(Directory(Steering), CLAUDE_POLICY),
    disputed(Directory(MovesMoney), CLAUDE_POLICY),
    disputed(Directory(ViewUnderAnotherKey), MCPJAM),
];

pub(super) static CHATGPT: &[Entry] = &[
    rejected(Directory(Undescribed), OPENAI_GUIDELINES),
    rejected(Directory(ReadOnlyAndDestructive), OPENAI_GUIDELINES),
    rejected(Directory(ChatHistory), OPENAI_GUIDELINES),
    rejected(Directory(LongStatus), OPENAI_REFERENCE),
    rejected(Directory(UnknownFileParameter), OPENAI_REFERENCE),
    disputed(Directory(LongName), "MCPJam/inspector, openai-readiness"),
    disputed(Directory(ChangeMarkedHarmless), OPENAI_GUIDELINES),
    disputed(Directory(PromotingName), OPENAI_GUIDELINES),
    disputed(Directory(Steering), OPENAI_GUIDELINES),
    disputed(Directory(RestrictedData), OPENAI_GUIDELINES),
    disputed(Directory(PreciseLocation), OPENAI_GUIDELINES),
    disputed(Directory(MovesMoney), OPENAI_GUIDELINES),
];

const FOR_BOTH: [&str; 3] = [
    "Each description and each hint is true of what the tool does, and no text promotes a product",
    "There are a privacy policy, a test account and examples, and sign-in works",
    "Each MCP App's view can be read, with the type `text/html;profile=mcp-app` and a whole `csp`",
];
const FOR_CLAUDE: [&str; 2] = [
    "No tool reads Claude's memory or the user's files, shows adverts, or only makes images, video or audio",
    "A tool that only an MCP App's view calls has `_meta.ui.visibility: [\"app\"]`",
];
const FOR_CHATGPT: [&str; 3] = [
    "`openWorldHint` is true for each tool that reaches the public web",
    "No tool is a generic executor of other operations, shows adverts or sells digital goods",
    "Results hold no needless ids, timestamps or logs",
];

const DIRECTORIES: [(&str, &[&str]); 2] = [("claude-directory", &FOR_CLAUDE), ("chatgpt", &FOR_CHATGPT)];

/// Whether people review what is sent to this target.
pub fn is_directory(target: &str) -> bool {
    DIRECTORIES.iter().any(|(id, _)| *id == target)
}

/// How the tools stand with one directory.
#[derive(Debug, Serialize)]
pub struct Checklist {
    /// The target's id.
    pub target: &'static str,
    /// What toolvet can check.
    pub items: Vec<Item>,
    /// What it cannot.
    pub for_a_person: Vec<&'static str>,
}

/// One thing that a directory objects to.
#[derive(Debug, Serialize)]
pub struct Item {
    /// The fault, in words.
    pub fault: String,
    /// Whether any tool has it.
    pub mark: Mark,
    /// The names of the tools that have it.
    pub tools: Vec<String>,
}

/// How the tools stand with one item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// No tool has the fault.
    None,
    /// A tool has it, and the directory surely refuses that.
    Found,
    /// A tool has it, and a reviewer decides.
    Maybe,
}

/// One for each of these targets that is a directory.
pub fn checklists(targets: &[String], catalogs: &[Catalog]) -> Vec<Checklist> {
    let checklist = |target: &Target| {
        let (_, own) = DIRECTORIES.into_iter().find(|(id, _)| *id == target.id)?;
        let tables = target.tables.iter().filter(|table| !std::ptr::eq(**table, MCP_LOADING));
        let entries: Vec<&Entry> = tables.copied().flatten().collect();
        let for_a_person = [&FOR_BOTH[..], own].concat();
        Some(Checklist { target: target.id, items: items(&entries, catalogs), for_a_person })
    };
    named(targets).into_iter().filter_map(checklist).collect()
}

fn items(entries: &[&Entry], catalogs: &[Catalog]) -> Vec<Item> {
    let blank = |entry: &&Entry| Item { fault: entry.check.describe(), mark: Mark::None, tools: Vec::new() };
    let mut items: Vec<Item> = entries.iter().map(blank).collect();
    for (tool, catalog) in catalogs.iter().flat_map(|catalog| catalog.tools.iter().map(move |tool| (tool, catalog))) {
        let subject = Subject::new(tool, catalog);
        let mut probe = Probe::detailed(&subject);
        for (entry, item) in entries.iter().zip(&mut items) {
            if probe.hits(&entry.check).iter().any(|hit| !tool.is_unknown(&hit.pointer)) {
                item.mark = if entry.outcome == Outcome::Rejected { Mark::Found } else { Mark::Maybe };
                item.tools.push(tool.label());
            }
        }
    }
    items
}
