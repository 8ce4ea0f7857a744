//! Which slots of the tools can be edited.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::collect::Tool;
use crate::edit::{self, Slot};
use crate::node::{Data, Node, Spot};
use crate::project::Project;
use crate::syntax::{Language, Layout, Span};
use crate::{Editing, uses};

/// A generator says so within this many bytes of a file's start.
const HEADER_BYTES: usize = 400;

/// Gives each text its literals as slots, and drops the slots that come out differently in several places.
///
/// What a helper writes once may differ from tool to tool, and an edit there would be wrong for some.
pub(super) fn settle(mut tools: Vec<&mut Node>) {
    let varying = varying_spots(tools.iter().map(|tool| &**tool).collect());
    for tool in &mut tools {
        tool.visit(&mut |node| {
            if let Data::Text(_, literals) = &node.data {
                node.slots.extend(literals.iter().cloned().map(Slot::Words));
            }
            node.slots.retain(|slot| !varying.contains(&slot.spot().id()));
        });
    }
}

fn varying_spots(mut waiting: Vec<&Node>) -> HashSet<(usize, Span)> {
    let mut first_outcomes = HashMap::default();
    let mut varying = HashSet::default();
    while let Some(node) = waiting.pop() {
        let literals = if let Data::Text(_, literals) = &node.data { &literals[..] } else { &[] };
        // Each parameter's new entry goes after the same one.
        let own = node.slots.iter().filter(|slot| !matches!(slot, Slot::Entry(..)));
        for spot in own.map(Slot::spot).chain(literals) {
            if !node.has_value_of(first_outcomes.entry(spot.id()).or_insert(node)) {
                varying.insert(spot.id());
            }
        }
        match &node.data {
            Data::List(items) => waiting.extend(items),
            Data::Object(children) => waiting.extend(children.values()),
            _ => {}
        }
    }
    varying
}

/// Gives each tool a copy of its node that has only the slots whose edits cannot change what the program does.
pub(super) fn keep_editable(project: &Project<'_>, editing: &Editing<'_>, tools: Vec<&mut Tool<'_>>) {
    let in_names: HashSet<_> = tools.iter().flat_map(|tool| &tool.name_literals).map(Spot::id).collect();
    let mut packages: HashMap<String, Option<PathBuf>> = HashMap::default();
    let mut package_if_editable = |layout: &Layout| {
        let path = Path::new(&layout.path);
        let look = || {
            if layout.language == Language::Python {
                layout.hidden_libraries.get_or_init(|| edit::hidden_libraries(project, path));
            }
            ((editing.may_edit)(path) && !is_generated(layout)).then(|| project.package_of(path))
        };
        packages.entry(layout.path.clone()).or_insert_with(look).clone()
    };
    uses::with_test(project, editing.users, |serves_only_tools| {
        for tool in tools {
            // What another package defines may serve code that was not read.
            let home = project.package_of(Path::new(tool.name_place.file.name()));
            let mut is_editable = |slot: &Slot| {
                package_if_editable(&slot.spot().layout).is_some_and(|package| package == home)
                    && !in_names.contains(&slot.spot().id())
                    && serves_only_tools(slot)
            };
            let mut editable = tool.node.clone();
            editable.visit(&mut |node| node.slots.retain(&mut is_editable));
            tool.editable = Some(editable);
        }
    });
}

/// The next run of its generator would undo an edit.
fn is_generated(layout: &Layout) -> bool {
    let text = layout.source.text();
    let header = &text[..text.floor_char_boundary(HEADER_BYTES)];
    header.contains("DO NOT EDIT") || header.contains("@generated")
}
