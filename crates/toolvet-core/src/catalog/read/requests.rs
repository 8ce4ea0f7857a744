//! A log or a training file offers the same tools in request after request. Each counts once.

use foldhash::HashMap;

use crate::catalog::dialect;
use crate::catalog::read::collect::{Entry, Page};
use crate::catalog::tool::Writing;

/// Adds the tools of every request to `main`. If requests define one name in different ways, no model saw those
/// definitions together, so each later one goes on a further page. Those pages are returned.
pub(super) fn merge(requests: Vec<Page>, main: &mut Page) -> Vec<Page> {
    let mut merged = Merged { pages: vec![std::mem::take(main)], ..Merged::default() };
    let is_alone = requests.len() == 1;
    for request in requests {
        let first = &mut merged.pages[0];
        add_new(&mut first.builtins, request.builtins);
        add_new(&mut first.gaps, request.gaps);
        if is_alone {
            first.entries.extend(request.entries);
        } else {
            merged.add(request.entries);
        }
    }
    *main = merged.pages.remove(0);
    merged.pages
}

fn add_new(known: &mut Vec<String>, mut more: Vec<String>) {
    more.retain(|item| !known.contains(item));
    known.extend(more);
}

#[derive(Default)]
struct Merged {
    pages: Vec<Page>,
    /// Where each definition was put, by its name and its text: the page, and the place on it.
    places: HashMap<(String, String), (usize, usize)>,
    /// How many pages hold each name.
    pages_with: HashMap<String, usize>,
}

impl Merged {
    fn add(&mut self, entries: Vec<Entry>) {
        // A name that one request has twice is a fault, so its copies stay on one page, where a rule will see them.
        let mut page_here: HashMap<String, usize> = HashMap::default();
        let mut added = Vec::new();
        for entry in entries {
            let name = full_name(&entry);
            let definition = (name.clone(), entry.value.to_string());
            if let Some(&(page, place)) = self.places.get(&definition) {
                self.pages[page].entries[place].writing = Writing::Repeated;
                page_here.entry(name).or_insert(page);
                continue;
            }
            let page = *page_here.entry(name).or_insert_with_key(|name| {
                let pages = self.pages_with.entry(name.clone()).or_default();
                *pages += 1;
                *pages - 1
            });
            if page == self.pages.len() {
                self.pages.push(Page { name: Some(format!("variant-{}", page + 1)), ..Page::default() });
            }
            added.push((definition, (page, self.pages[page].entries.len())));
            self.pages[page].entries.push(entry);
        }
        self.places.extend(added);
    }
}

fn full_name(entry: &Entry) -> String {
    let body = dialect::wrapper(&entry.value).and_then(|key| entry.value.get(key)).unwrap_or(&entry.value);
    let namespace = entry.namespace.as_ref().map_or("", |namespace| &namespace.name);
    [namespace, body.text("name").unwrap_or_default()].join("\0")
}
