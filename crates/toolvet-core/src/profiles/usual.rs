//! The targets that a tool is held to where the user names none.

use crate::analysis::subject::Subject;
use crate::catalog::dialect::Dialect;
use crate::catalog::observation::Fact;
use crate::catalog::tool::Tool;
use crate::profiles::checks::Check;
use crate::profiles::objections::{self, Objection};
use crate::profiles::tables::{ALL, MCP_LOADING};
use crate::profiles::verdict::is_rejected_by;
use crate::profiles::{Outcome, Target};
use crate::syntax::json::Json;

/// What any one of these refuses of an MCP tool is worth a warning.
const MAJOR: [&str; 4] = ["mcp", "openai", "anthropic", "claude-code"];

/// What two of these refuse alike is too. No two of them share a table of their own.
const OTHERS: [&str; 7] = ["claude-desktop", "cursor", "vscode", "gemini-cli", "llama-cpp", "xai", "moonshot"];

/// The ids of the targets that count alone, and of those that count in pairs.
fn ids_for(tool: &Tool) -> (&[&'static str], &'static [&'static str]) {
    let shown_by_program = tool.observations().iter().find_map(|seen| match &seen.fact {
        Fact::OfferedTo { target } => Some(std::slice::from_ref(target)),
        _ => None,
    });
    let alone: &[&str] = match tool.dialect {
        // A client's set-up shows its own client.
        _ if tool.server.is_some() => &[],
        Dialect::Mcp => return (&MAJOR, &OTHERS),
        Dialect::OpenAi => &["openai"],
        Dialect::Anthropic => &["anthropic"],
        Dialect::Gemini | Dialect::GeminiInteractions => &["gemini"],
        Dialect::Bedrock => &["bedrock"],
        Dialect::Function => shown_by_program.unwrap_or(&["openai", "anthropic"]),
        Dialect::WebMcp | Dialect::Toolmark | Dialect::Manifest => &[],
    };
    (alone, &[])
}

/// Whether a default rule of its own reports it, or it may be only how the file was written out.
fn is_left_to_others(Objection { entry, hit, .. }: &Objection, subject: &Subject<'_>) -> bool {
    match entry.check {
        Check::SchemaMissing | Check::InvalidExamples => true,
        // Python's SDK dumps an unset field as null, and leaves it out when it answers a client.
        _ if !subject.catalog.is_from_server && subject.tool.entry.at(&hit.pointer).is_some_and(Json::is_null) => true,
        Check::Name(_) | Check::PrefixedName(..) => !subject.has_name,
        Check::InvalidByOwnDraft
        | Check::Invalid2020
        | Check::InvalidDraftSeven
        | Check::InvalidForGemini
        | Check::RootNotObject => !subject.schema_faults().is_empty(),
        _ => false,
    }
}

pub(crate) fn objections(subject: &Subject<'_>) -> Vec<Objection> {
    let (alone, in_pairs) = ids_for(subject.tool);
    let objects = |target: &&Target| is_rejected_by(target, subject);
    let counted = ALL.iter().filter(|target| alone.contains(&target.id) || in_pairs.contains(&target.id));
    let mut found = objections::to_tool(&Vec::from_iter(counted.filter(objects)), subject, Outcome::Rejected);
    found.retain(|objection| {
        let is_wide = objection.targets.len() > 1 || alone.contains(&objection.targets[0]);
        is_wide && !is_left_to_others(objection, subject)
    });
    // Targets word one fault differently, and one finding is enough for a place.
    let mut places = foldhash::HashSet::default();
    found.retain(|objection| places.insert(objection.hit.pointer.clone()));
    found
}

/// Whether a client on the official SDK then loads none of the server's tools.
pub(crate) fn drops_the_list(objection: &Objection) -> bool {
    MCP_LOADING.as_ptr_range().contains(&std::ptr::from_ref(objection.entry))
}
