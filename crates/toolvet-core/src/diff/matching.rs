//! Matches each old tool with its new version. The name is enough, unless several files or pages share it.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};

use crate::catalog::Catalog;
use crate::catalog::dialect::Dialect;
use crate::catalog::tool::Tool;

/// A tool in its catalog.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub(super) tool: &'a Tool,
    pub(super) catalog: &'a Catalog,
    /// The part of the catalog's name that tells it from the other catalogs of its side. It does not depend on where
    /// that side's folder is.
    part: &'a str,
}

pub(super) struct Match<'a> {
    /// The tool's name, with its file or page where others share the name.
    pub(super) label: String,
    /// The name that findings and pairs use.
    own_label: String,
    pub(super) old: Option<Placed<'a>>,
    pub(super) new: Option<Placed<'a>>,
    /// Whether the program's server that had it is still there, and another server or an agent has it now.
    pub(super) has_left_its_server: bool,
}

impl Match<'_> {
    pub(super) fn own_label(&self) -> &str {
        &self.own_label
    }

    pub(super) fn differs(&self) -> bool {
        self.old.map(|old| &old.tool.entry) != self.new.map(|new| &new.tool.entry)
    }
}

/// Matches the old tools with the new ones. The result is in order of name.
pub(super) fn pair_up<'a>(old: &'a [Catalog], new: &'a [Catalog]) -> Vec<Match<'a>> {
    let mut by_name: BTreeMap<(Option<&str>, &str), [Vec<Placed<'a>>; 2]> = BTreeMap::new();
    let names = [old, new].map(|side| side.iter().map(own_name).collect::<HashSet<_>>());
    let mut new_parts = HashSet::default();
    for (side, catalogs) in [old, new].into_iter().enumerate() {
        let folder = shared_folder(catalogs);
        for catalog in catalogs {
            let is_on_both_sides = names.iter().all(|side| side.contains(own_name(catalog)));
            let part = if is_on_both_sides { own_name(catalog) } else { &own_name(catalog)[folder.len()..] };
            new_parts.extend((side == 1).then_some(part));
            for tool in &catalog.tools {
                let server = tool.server.as_ref().map(|server| server.name.as_str());
                by_name.entry((server, tool.name())).or_default()[side].push(Placed { tool, catalog, part });
            }
        }
    }
    let mut matches: Vec<Match<'a>> = by_name.into_values().flat_map(|[old, new]| pair_namesakes(old, new)).collect();
    for found in &mut matches {
        found.has_left_its_server = found.old.zip(found.new).is_some_and(|(old, new)| {
            let are_served = old.tool.is_in_program() && old.tool.dialect == Dialect::Mcp && new.tool.is_in_program();
            are_served && old.part != new.part && new_parts.contains(old.part)
        });
    }
    matches
}

fn own_name(catalog: &Catalog) -> &str {
    catalog.page.as_deref().unwrap_or(&catalog.name)
}

/// The start that all the catalogs' names share, up to a `/`.
fn shared_folder(catalogs: &[Catalog]) -> &str {
    let Some(first) = catalogs.first().filter(|first| first.page.is_none()).map(own_name) else { return "" };
    let mut folders = first.rmatch_indices(['/', '\\']).map(|(at, _)| &first[..=at]);
    folders.find(|folder| catalogs.iter().all(|catalog| own_name(catalog).starts_with(folder))).unwrap_or_default()
}

fn pair_namesakes<'a>(mut old: Vec<Placed<'a>>, mut new: Vec<Placed<'a>>) -> Vec<Match<'a>> {
    let is_shared = [&old, &new].iter().any(|side| side.iter().any(|placed| placed.part != side[0].part));
    let mut pairs = Vec::new();
    // The likeliest matches are made first, and what is left is matched in order.
    let keys: [fn(&Placed<'a>) -> String; 6] = [
        |placed| format!("{}\0{}\0{}", placed.part, placed.tool.label(), placed.tool.entry),
        |placed| format!("{}\0{}", placed.part, placed.tool.label()),
        |placed| format!("{}\0{}", placed.tool.label(), placed.tool.entry),
        |placed| format!("{}\0{:?}", placed.tool.label(), placed.tool.dialect),
        |placed| placed.tool.namespace_name().unwrap_or_default().into(),
        |_| String::new(),
    ];
    let first_key = if old.len() > 1 || new.len() > 1 { 0 } else { keys.len() - 1 };
    for key in &keys[first_key..] {
        let mut waiting: HashMap<String, VecDeque<usize>> = HashMap::default();
        for (index, placed) in new.iter().enumerate() {
            waiting.entry(key(placed)).or_default().push_back(index);
        }
        let mut is_taken = vec![false; new.len()];
        old.retain(|placed| {
            let Some(index) = waiting.get_mut(&key(placed)).and_then(VecDeque::pop_front) else { return true };
            is_taken[index] = true;
            pairs.push((Some(*placed), Some(new[index])));
            false
        });
        new = new.into_iter().zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|(placed, _)| placed).collect();
    }
    pairs.extend(old.into_iter().map(|placed| (Some(placed), None)));
    pairs.extend(new.into_iter().map(|placed| (None, Some(placed))));

    let labelled = |(old, new): (Option<Placed<'a>>, Option<Placed<'a>>)| {
        let placed = new.or(old)?;
        let own_label = placed.tool.label();
        let label = if is_shared { format!("{own_label} ({})", placed.part) } else { own_label.clone() };
        Some(Match { label, own_label, old, new, has_left_its_server: false })
    };
    pairs.into_iter().filter_map(labelled).collect()
}
