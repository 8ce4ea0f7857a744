//! Carries out the steps of fixes on a tool's entry.

use foldhash::HashSet;

use crate::finding::fix::Step;
use crate::syntax::json::{Json, Kind, NARROW};
use crate::syntax::pointer;

/// Applies the steps in order. Many steps on one large object or one long list need only a single pass over it.
pub(crate) fn apply<'s>(steps: impl IntoIterator<Item = &'s Step>, entry: &mut Json) {
    let steps: Vec<&Step> = steps.into_iter().collect();
    let remove_siblings = |a: &&Step, b: &&Step| match (a, b) {
        (Step::Remove(a), Step::Remove(b)) => pointer::parent(a) == pointer::parent(b),
        _ => false,
    };
    let mut long_list = None;
    for run in steps.chunk_by(remove_siblings) {
        if let [Step::Include(at, item)] = run
            && include_in_long_list(entry, at, item, &mut long_list).is_some()
        {
            continue;
        }
        long_list.take_if(|known| run.iter().any(|step| pointer::contains(step.pointer(), known.at)));
        if let [step] = run {
            _ = step.apply(entry);
        } else if let Some(owner) = entry.at_mut(pointer::parent(run[0].pointer())) {
            owner.remove_all(&run.iter().filter_map(|step| Some(split(step.pointer())?.1)).collect());
        }
    }
}

/// The strings of the long list that was last added to.
struct LongList<'s> {
    at: &'s str,
    strings: HashSet<String>,
}

/// Adds a string to a long list, using a set to skip duplicates. Returns `None` if the list is not long or the item is
/// not a string.
fn include_in_long_list<'s>(entry: &mut Json, at: &'s str, item: &Json, last: &mut Option<LongList<'s>>) -> Option<()> {
    let text = item.as_str()?;
    let Kind::Array(items) = &mut entry.at_mut(at).filter(|list| list.items().len() > NARROW)?.kind else {
        return None;
    };
    last.take_if(|known| known.at != at);
    let known = last.get_or_insert_with(|| LongList {
        at,
        strings: items.iter().filter_map(Json::as_str).map(String::from).collect(),
    });
    if known.strings.insert(text.into()) {
        items.push(item.clone());
    }
    Some(())
}

fn split(at: &str) -> Option<(&str, String)> {
    Some((pointer::parent(at), pointer::keys(at).next_back()?.into_owned()))
}

fn set(entry: &mut Json, at: &str, value: Json) -> Option<()> {
    let (parent, key) = split(at)?;
    if entry.at(parent).is_none() {
        set(entry, parent, Json::object([]))?;
    }
    match entry.at_mut(at) {
        Some(slot) => *slot = value,
        None => entry.at_mut(parent)?.set(&key, value),
    }
    Some(())
}

impl Step {
    fn apply(&self, entry: &mut Json) -> Option<()> {
        match self {
            Self::Set(at, value) => set(entry, at, value.clone()),
            Self::RenameTool(at, name) => set(entry, at, name.as_str().into()),
            Self::Remove(at) => split(at).and_then(|(parent, key)| entry.at_mut(parent)?.remove(&key)).map(drop),
            Self::RenameKey(at, name) => {
                let (parent, key) = split(at)?;
                entry.at_mut(parent).filter(|object| object.get(name).is_none())?.rename(&key, name)
            }
            Self::Include(at, item) => match entry.at_mut(at).map(|list| &mut list.kind) {
                Some(Kind::Array(items)) => (!items.contains(item)).then(|| items.push(item.clone())),
                _ => set(entry, at, Json::array([item.clone()])),
            },
            Self::Exclude(at, item) => {
                let Kind::Array(items) = &mut entry.at_mut(at)?.kind else { return None };
                items.retain(|other| other != item);
                Some(())
            }
            Self::Describe(at, sentence) => {
                let schema = entry.at_mut(at)?;
                let old = schema.text("description").unwrap_or_default();
                let ended = old.trim_end().ends_with(['.', '!', '?', '。']);
                let joint = if old.is_empty() {
                    ""
                } else if ended {
                    " "
                } else {
                    ". "
                };
                schema.set("description", format!("{old}{joint}{sentence}"));
                Some(())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_together_do_what_they_do_one_by_one() {
        let names: Vec<String> = (0..40).map(|n| format!("p{n}")).collect();
        let start = Json::object([
            ("list", Json::array(names.iter().map(String::as_str))),
            ("keys", Json::object(names.iter().map(|name| (name.as_str(), Json::default())))),
        ]);
        let include = |name: &str| Step::Include("/list".into(), name.into());
        let remove = |name: &str| Step::Remove(format!("/keys/{name}"));
        let steps = [
            include("p3"),
            include("new"),
            remove("p1"),
            remove("p39"),
            remove("absent"),
            include("new"),
            Step::Exclude("/list".into(), "new".into()),
            include("new"),
        ];
        let (mut together, mut apart) = (start.clone(), start);
        apply(&steps, &mut together);
        for step in &steps {
            step.apply(&mut apart);
        }
        assert_eq!((together.to_string(), together.list("list").len()), (apart.to_string(), 41));
    }
}
