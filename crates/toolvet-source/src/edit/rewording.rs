//! A text of which only some words change.

use indexmap::IndexMap;
use toolvet_core::catalog::origin::SourceEdit;

use crate::edit::{Slot, replacing};
use crate::node::{Node, Spot};
use crate::syntax::{Language, Span};
use crate::text::whole_matches;

/// The words that differ are replaced where the source has them as they are.
pub(super) fn in_one_place(node: &Node, old: &str, new: &str) -> Option<SourceEdit> {
    let shared = |pairs: &mut dyn Iterator<Item = (&str, &str)>| {
        pairs.take_while(|(a, b)| a == b).map(|(word, _)| word.len()).sum::<usize>()
    };
    let words = |text| str::split_inclusive(text, is_between_words).collect::<Vec<_>>();
    let start = shared(&mut words(old).into_iter().zip(words(new)));
    let tail = shared(&mut words(&old[start..]).into_iter().rev().zip(words(&new[start..]).into_iter().rev()));
    let (before, after) = (&old[start..old.len() - tail], &new[start..new.len() - tail]);
    let ending = before
        .chars()
        .next_back()
        .filter(|last| !last.is_alphanumeric() && after.ends_with(*last))
        .map_or(0, char::len_utf8);
    let (before, after) = (&before[..before.len() - ending], &after[..after.len() - ending]);
    // These would mean something else in some kind of literal.
    if after.contains(['"', '\'', '`', '\\', '{', '}', '$', '%', '\n']) {
        return None;
    }

    let earlier = whole_matches(old, before).take_while(|&at| at < start).count();
    let (literal, at) = places(node, before).nth(earlier)?;
    replacing_words(literal, at, before, after)
}

/// For a text in which some names are changed wherever they stand, and nothing else is.
pub(super) fn name_by_name(node: &Node, old: &str, new: &str) -> Option<Vec<SourceEdit>> {
    /// The text is searched once for each.
    const MOST_NAMES: usize = 16;
    let mut words = old.split(is_between_words).zip(new.split(is_between_words));
    let renamed: IndexMap<&str, &str> = words.clone().filter(|(before, after)| before != after).collect();
    let is_renaming = old.matches(is_between_words).eq(new.matches(is_between_words))
        && words.all(|(before, after)| renamed.get(before).is_none_or(|name| *name == after));
    if !is_renaming || renamed.len() > MOST_NAMES {
        return None;
    }
    let mut edits = Vec::new();
    for (before, after) in renamed {
        let places: Vec<_> = places(node, before).collect();
        if places.len() != old.split(is_between_words).filter(|word| *word == before).count() {
            return None;
        }
        for (literal, at) in places {
            edits.push(replacing_words(literal, at, before, after)?);
        }
    }
    Some(edits)
}

fn is_between_words(c: char) -> bool {
    !(c.is_alphanumeric() || c == '_')
}

/// Each literal of the text that has these words, and their offset in it.
fn places<'n>(node: &'n Node, words: &'n str) -> impl Iterator<Item = (&'n Spot, usize)> {
    let literals = node.slots.iter().filter(|slot| matches!(slot, Slot::Words(_))).map(Slot::spot);
    literals.flat_map(move |literal| whole_matches(literal.written(), words).map(move |at| (literal, at)))
}

fn replacing_words(literal: &Spot, at: usize, before: &str, after: &str) -> Option<SourceEdit> {
    let start = literal.span.start + at;
    let is_in_a_tag = literal.layout.language == Language::Go && literal.written().contains("json:");
    (!is_in_a_tag).then(|| SourceEdit {
        shown: None,
        ..replacing(literal, Span { start, end: start + before.len() }, after.into())
    })
}
