//! What changed in a server's `instructions`.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::{Catalog, INSTRUCTIONS_POINTER, joined_instructions};
use crate::diff::INSTRUCTIONS;
use crate::schema::compare::Change;
use crate::syntax::source::Location;

pub(super) struct Rewording {
    /// The label that the change is listed under.
    pub(super) label: String,
    pub(super) old: String,
    pub(super) new: String,
}

/// The `instructions` that differ between the sides.
pub(super) struct Instructions {
    pub(super) changed: Vec<Rewording>,
    /// Those that only the new side records, with an empty old text.
    pub(super) first_seen: Vec<Rewording>,
    pub(super) notes: Vec<String>,
}

impl Instructions {
    pub(super) fn of(old: &[Catalog], new: &[Catalog]) -> Self {
        let (was, is) = (by_server(old), by_server(new));
        // If both sides are plain files, or a server was added or removed, a missing text means that there are no
        // instructions. Otherwise it means that they were not recorded.
        let are_files = old.iter().chain(new).all(|catalog| !catalog.is_from_server);
        let mut found = Self { changed: Vec::new(), first_seen: Vec::new(), notes: Vec::new() };
        for server in was.keys().chain(is.keys()).collect::<BTreeSet<_>>() {
            let label = server.map_or(INSTRUCTIONS.into(), |server| format!("{server}/{INSTRUCTIONS}"));
            let texts =
                [&was, &is].map(|side| side.get(server).cloned().or((are_files || !side.is_empty()).then(String::new)));
            if let [None, Some(text)] = &texts {
                found.first_seen.push(Rewording { label: label.clone(), old: String::new(), new: text.clone() });
            }
            match texts {
                [Some(old), Some(new)] if old != new => found.changed.push(Rewording { label, old, new }),
                [None, Some(text)] | [Some(text), None] if !text.is_empty() && found.notes.is_empty() => {
                    found.notes.push("only one side records the server's `instructions`, so they were not compared; `toolvet dump` saves them".into());
                }
                _ => {}
            }
        }
        found
    }

    pub(super) fn changes(&self) -> impl Iterator<Item = (String, Change)> {
        self.changed.iter().map(|Rewording { label, old, new }| {
            (label.clone(), Change::of_text("the server's instructions changed", old, new))
        })
    }
}

/// Where the instructions are written in a program, or else the start of the file that has them.
pub(super) fn location(catalogs: &[Catalog]) -> Option<Location> {
    let origin = catalogs.iter().flat_map(|catalog| &catalog.instructions).find_map(|told| told.origin.as_ref());
    match origin.map(|origin| origin.place(INSTRUCTIONS_POINTER, None)) {
        Some((source, range)) => Some(source.locate(range)),
        None => Some(catalogs.iter().flat_map(Catalog::tools).next()?.source().locate(0..0)),
    }
}

fn by_server(catalogs: &[Catalog]) -> BTreeMap<Option<&str>, String> {
    joined_instructions(catalogs.iter().flat_map(|catalog| &catalog.instructions))
}
