//! Renames tools, and the mentions of them in every description.

use foldhash::{HashMap, HashSet};

use crate::catalog::Catalog;
use crate::finding::fix::Fix;
use crate::language::mentions::folded;
use crate::language::word_set::WordSet;
use crate::language::words::{name_words, words};
use crate::syntax::json::Json;
use crate::syntax::lines::offset_in;

/// After a name, these show that it is not the tool's, as in "the `weather` field".
static KINDS_OF_DATA: WordSet = WordSet::new("field key column property parameter param argument");

/// Chooses the renames to make, as a tool's index and its fix. `offers` has an entry for each tool. A rename that would
/// make two names clash is left out, and so is one of a tool that the server's instructions name, since no fix edits
/// those.
pub(super) fn plan(catalog: &Catalog, offers: Vec<Option<Fix>>) -> Vec<(usize, Fix)> {
    // Names that differ only in case or punctuation clash once a client tidies them.
    let mut owners: HashMap<String, usize> = HashMap::default();
    for tool in &catalog.tools {
        *owners.entry(folded(tool.name())).or_default() += 1;
    }
    let in_instructions: HashSet<&str> = catalog.instructions.iter().flat_map(|told| names_in(&told.text)).collect();
    let mut claimed = HashSet::default();
    let mut renames = Vec::new();

    for (index, offer) in offers.into_iter().enumerate() {
        let Some(fix) = offer.filter(|_| !in_instructions.contains(catalog.tools[index].name())) else { continue };
        let old = folded(catalog.tools[index].name());
        let new = folded(fix.new_name().unwrap_or_default());
        if owners[&old] == 1 && (old == new || !owners.contains_key(&new)) && claimed.insert(new) {
            renames.push((index, fix));
        }
    }
    renames
}

pub(super) fn apply(catalog: &Catalog, renames: &[(usize, Fix)], frozen: &[bool]) -> Catalog {
    let new_names =
        renames.iter().filter_map(|(index, fix)| Some((catalog.tools[*index].name(), fix.new_name()?))).collect();
    let mut entries: Vec<Json> = catalog.tools.iter().map(|tool| tool.entry.clone()).collect();
    for (entry, _) in entries.iter_mut().zip(frozen).filter(|(_, frozen)| !**frozen) {
        update_mentions(entry, &new_names);
    }
    for (index, fix) in renames {
        fix.apply(&mut entries[*index]);
    }
    catalog.with_tools(catalog.tools.iter().zip(entries).map(|(tool, entry)| tool.with_entry(entry)).collect())
}

fn update_mentions(value: &mut Json, renames: &HashMap<&str, &str>) {
    for (key, child) in value.children_mut() {
        match child.as_str().filter(|_| key == Some("description")) {
            Some(text) => child.kind = Json::from(with_new_names(text, renames)).kind,
            None if matches!(
                key,
                Some("const" | "enum" | "default" | "example" | "examples" | "input_examples" | "inputExamples")
            ) => {}
            None => update_mentions(child, renames),
        }
    }
}

/// Each run of the characters that a name may have.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !(c.is_ascii_alphanumeric() || "_.-".contains(c))).map(|word| word.trim_matches(['.', '-']))
}

/// Replaces the mentions of renamed tools in a text. A name that is also a plain word is replaced only in backticks, in
/// a call, or before "tool".
fn with_new_names(text: &str, renames: &HashMap<&str, &str>) -> String {
    let mut out = String::new();
    let mut done = 0;
    for word in names_in(text) {
        let Some(name) = renames.get(word) else { continue };
        let start = offset_in(text, word);
        let after = &text[start + word.len()..];
        if text[..start].ends_with(['/', '#', '=']) {
            // It is part of a URL or a path, which no rename changes.
            continue;
        }
        if words(after).next().is_some_and(|next| KINDS_OF_DATA.contains(next)) && after.starts_with(['`', ' ']) {
            continue;
        }
        if name_words(word).count() > 1
            || (after.starts_with(['`', '(']) && !after.starts_with("(s)"))
            || after.starts_with(" tool")
        {
            out.extend([&text[done..start], name]);
            done = start + word.len();
        }
    }
    out + &text[done..]
}
