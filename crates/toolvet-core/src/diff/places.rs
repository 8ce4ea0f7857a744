//! Where a change is written, and what tells one break from another.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::analysis::subject::Subject;
use crate::catalog::canonical::canonical_tool;
use crate::diff::matching::{Match, Placed};
use crate::language::digest::digest;
use crate::schema::compare::Part;
use crate::syntax::json::Json;
use crate::syntax::source::Location;

/// `filter.tags[]`, `filter.tags` and `filter`: a path, and each that it leads through.
fn outwards(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once(path).chain(path.rmatch_indices(['.', '[', '(']).map(|(at, _)| &path[..at]))
}

/// What is worked out once for a tool, however many changes it has.
pub(super) struct Places<'m, 'a> {
    found: &'m Match<'a>,
    /// The pointer of each parameter, by its path.
    pointers: OnceCell<HashMap<String, String>>,
    /// The old and the new input schema.
    schemas: OnceCell<[Option<Json>; 2]>,
    whole_digest: OnceCell<String>,
}

impl<'m, 'a> Places<'m, 'a> {
    pub(super) fn of(found: &'m Match<'a>) -> Self {
        Self { found, pointers: OnceCell::new(), schemas: OnceCell::new(), whole_digest: OnceCell::new() }
    }

    /// The place in the new version, or in the old one if the tool is gone.
    pub(super) fn location(&self, part: &Part) -> Option<Location> {
        let Placed { tool, catalog, .. } = self.found.new.or(self.found.old)?;
        let pointer = match part {
            Part::Whole => tool.pointer("name"),
            Part::Field(key) => tool.pointer(key),
            Part::Input(path) => {
                let pointers = self.pointers.get_or_init(|| {
                    let subject = Subject::new(tool, catalog);
                    subject.params().iter().map(|param| (param.path.clone(), param.pointer.clone())).collect()
                });
                // A parameter that is gone is shown at the nearest one around it.
                outwards(path).find_map(|outer| pointers.get(outer)).cloned().unwrap_or_else(|| tool.pointer("name"))
            }
        };
        Some(tool.locate(&pointer))
    }

    /// A digest of what broke, before and after. A message may abbreviate, so it alone could stand for a wider break.
    pub(super) fn fingerprint(&self, part: &Part) -> String {
        match part {
            Part::Input(path) if !path.is_empty() => self.digest_of(|schema| {
                let holding = outwards(path).filter_map(|name| schema.get("properties")?.get(name));
                Json::array(holding.cloned())
            }),
            _ => self.whole_digest.get_or_init(|| self.digest_of(Json::clone)).clone(),
        }
    }

    fn digest_of(&self, part_of: impl Fn(&Json) -> Json) -> String {
        let schema_of = |placed: Placed<'_>| canonical_tool(placed.tool).remove("inputSchema").unwrap_or_default();
        let schemas = self.schemas.get_or_init(|| [self.found.old, self.found.new].map(|placed| placed.map(schema_of)));
        let side = |schema: &Json| {
            let mut own = part_of(schema);
            keep_only_rules(&mut own);
            own.to_string()
        };
        digest(&schemas.each_ref().map(|schema| schema.as_ref().map(side).unwrap_or_default()).join("\n"))
    }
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
