//! A change in a tool's JSON, as edits to its source. Only what is certain is edited.

mod imports;
mod narrowing;
mod retelling;
mod rewording;
mod slot;
mod writing;

use toolvet_core::Json;
use toolvet_core::catalog::origin::SourceEdit;

pub(crate) use self::imports::hidden_libraries;
pub(crate) use self::slot::{Brackets, Slot};
use crate::node::{Node, Spot};
use crate::syntax::{Language, Span};

fn replacing(spot: &Spot, span: Span, text: String) -> SourceEdit {
    SourceEdit {
        source: spot.layout.source.clone(),
        range: span.range(),
        shown: Some(text.trim().into()),
        list_start: None,
        text,
    }
}

fn after(spot: &Spot, text: String) -> SourceEdit {
    replacing(spot, Span { start: spot.span.end, ..spot.span }, text)
}

/// `None` if some part of the change cannot be made.
pub(crate) fn between(node: &Node, old: &Json, new: &Json, edits: &mut Vec<SourceEdit>) -> Option<()> {
    if old == new {
        return Some(());
    }
    if let Some((old, new)) = old.as_str().zip(new.as_str()) {
        let reworded = rewording::in_one_place(node, old, new).map(|edit| vec![edit]);
        let reworded = reworded.or_else(|| rewording::name_by_name(node, old, new));
        edits.extend(reworded.or_else(|| Some(vec![retelling::edit(node, old, new)?]))?);
    } else if old.is_array() && old.items().len() == new.items().len() {
        for (index, (old, new)) in old.items().iter().zip(new.items()).enumerate().filter(|(_, (old, new))| old != new)
        {
            between(node.get(&index.to_string())?, old, new, edits)?;
        }
    } else if old.is_object() && new.is_object() && old.entries().all(|(key, _)| new.get(key).is_some()) {
        for (key, value) in new.entries().filter(|(key, value)| old.get(key) != Some(value)) {
            match old.get(key) {
                Some(before) if before.as_bool().is_some() => edits.push(flipped(node, key, value.as_bool()?)?),
                Some(before) => between(node.get(key)?, before, value, edits)?,
                None if node.get(key).is_none() && node.is_sure() => {
                    edits.extend(node.slots.iter().find_map(|slot| slot.add(node, key, value))?)
                }
                None => return None,
            }
        }
    } else {
        return None;
    }
    Some(())
}

/// Turns a flag around that is written right in its object, as `True` or `true` after its key.
fn flipped(owner: &Node, key: &str, flag: bool) -> Option<SourceEdit> {
    let key = &owner.get(key).filter(|node| node.is_sure())?.spot;
    owner.slots.iter().map(Slot::spot).find(|own| own.id().0 == key.id().0 && own.span.holds(key.span))?;
    let words = if key.layout.language == Language::Python { ["False", "True"] } else { ["false", "true"] };
    let (old, new) = (words[usize::from(!flag)], words[usize::from(flag)]);
    let text = key.layout.source.text();
    let value =
        text[key.span.end..].trim_start_matches(['"', '\'']).trim_start().strip_prefix([':', '='])?.trim_start();
    value.strip_prefix(old).filter(|rest| rest.trim_start().starts_with([',', '}', ')']))?;
    let start = text.len() - value.len();
    Some(replacing(key, Span { start, end: start + old.len() }, new.into()))
}
