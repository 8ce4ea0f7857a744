//! Where a change is written, and what tells one break from another.

use crate::analysis::subject::Subject;
use crate::catalog::canonical::canonical_tool;
use crate::catalog::tool::Tool;
use crate::diff::matching::Match;
use crate::language::digest::digest;
use crate::schema::compare::Part;
use crate::syntax::json::Json;
use crate::syntax::source::Location;

/// Whether a path such as `filter.tags[]` is `outer`, or leads into it.
fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[', '(']))
}

/// The place in the new version, or in the old one if the tool is gone.
pub(super) fn location(found: &Match<'_>, part: &Part) -> Option<Location> {
    let placed = found.new.or(found.old)?;
    let tool = placed.tool;
    let pointer = match part {
        Part::Whole => tool.pointer("name"),
        Part::Field(key) => tool.pointer(key),
        Part::Input(path) => {
            let subject = Subject::new(tool, placed.catalog);
            // A parameter that is gone is shown at the nearest one around it.
            let around = subject.params().iter().filter(|param| is_within(path, &param.path));
            around
                .max_by_key(|param| param.path.len())
                .map_or_else(|| tool.pointer("name"), |param| param.pointer.clone())
        }
    };
    Some(tool.locate(&pointer))
}

/// A digest of what broke, before and after. A message may abbreviate, so it alone could stand for a wider break.
pub(super) fn fingerprint(found: &Match<'_>, part: &Part) -> String {
    let side = |tool: &Tool| {
        let schema = canonical_tool(tool).remove("inputSchema").unwrap_or_default();
        let mut own = match part {
            Part::Input(path) if !path.is_empty() => {
                let holding = schema.entries_of("properties").filter(|(name, _)| is_within(path, name));
                Json::array(holding.map(|(_, parameter)| parameter.clone()))
            }
            _ => schema,
        };
        keep_only_rules(&mut own);
        own.to_string()
    };
    let sides = [found.old, found.new].map(|placed| placed.map(|placed| side(placed.tool)).unwrap_or_default());
    digest(&sides.join("\n"))
}

/// Removes descriptions and titles, and sorts keys, so that rewording does not change a break's digest.
fn keep_only_rules(schema: &mut Json) {
    for key in ["description", "title"] {
        if schema.text(key).is_some() {
            schema.remove(key);
        }
    }
    schema.sort_keys_by_key(str::to_owned);
    schema.children_mut().for_each(|(_, child)| keep_only_rules(child));
}
