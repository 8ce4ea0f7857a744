//! Renames tools, and the mentions of them in every description.

use foldhash::{HashMap, HashSet};

use super::{Fix, Safety};
use crate::dialect::Dialect;
use crate::json::Json;
use crate::score::is_snake_case;
use crate::text::phrase::code;
use crate::text::verbs::{Verb, base_form, opening};
use crate::text::words::{Key, WordSet, name_words};
use crate::{Catalog, Linter, Subject, Tool};

static MEANS_GET: WordSet = WordSet::new("return retrieve fetch provide give obtain show display tell");
/// They open a description, and name no act.
static EMPTY_VERBS: WordSet = WordSet::new("allow enable help assist do perform take make bring keep");

pub(super) fn fix(tool: &Tool, name: &str) -> Fix {
    Fix::set(format!("rename it to {}", code(name)), Safety::Unsafe, tool.pointer("name"), name)
}

pub(super) fn apply(catalog: &Catalog, renames: &[(usize, String)]) -> Catalog {
    let by_name = renames.iter().map(|(index, name)| (catalog.tools[*index].name(), name.as_str())).collect();
    catalog.with_tools(catalog.tools.iter().map(|tool| renamed(tool, &by_name)).collect())
}

/// Each tool's index with its better name.
pub(super) fn plan(linter: &Linter, catalog: &Catalog) -> Vec<(usize, String)> {
    // Names that differ only in case or punctuation clash once a client tidies them.
    let outline =
        |name: &str| name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
    let mut owners: HashMap<String, usize> = HashMap::default();
    catalog.tools.iter().for_each(|tool| *owners.entry(outline(tool.name())).or_default() += 1);
    let mut claimed = HashSet::default();
    let mut renames = Vec::new();
    // toolmark derives `llmName` and its form tools from the name.
    for (index, tool) in catalog.tools.iter().enumerate().filter(|(_, tool)| tool.dialect != Dialect::Toolmark) {
        let Some(name) = better_name(linter, &Subject::new(tool, catalog)) else { continue };
        let (old, new) = (outline(tool.name()), outline(&name));
        if owners[&old] == 1 && (old == new || !owners.contains_key(&new)) && claimed.insert(new) {
            renames.push((index, name));
        }
    }
    renames
}

fn better_name(linter: &Linter, subject: &Subject<'_>) -> Option<String> {
    let old = subject.tool.name();
    let keeps_dots = linter.targets.iter().all(|target| target.accepts_name("a.b"));
    let snake = |part: &str| name_words(part).map(str::to_ascii_lowercase).collect::<Vec<_>>().join("_");
    let parts = old.split('.').map(snake).filter(|part| !part.is_empty());
    let mut name = parts.collect::<Vec<_>>().join(if keeps_dots { "." } else { "_" });
    let has_some_verb = name_words(old).any(|word| Verb::of(Key::of(word)).is_some_and(|verb| !verb.third_person));
    let verb =
        opening(subject.tool.description()).next().filter(|word| Verb::of(Key::of(word)).is_some()).map(base_form);
    // A name as short as `lpop` is an abbreviated command.
    let needs_verb = old.len() > 4 && subject.is_english() && !has_some_verb && !linter.rubric.name_has_verb(subject);
    if let Some(verb) = verb.filter(|verb| needs_verb && !EMPTY_VERBS.contains(verb) && !name.contains(verb.as_str())) {
        let namespace = subject
            .catalog
            .namespaces()
            .words_in(old)
            .min(1)
            .max(old.rsplit_once('.').map_or(0, |(scope, _)| name_words(scope).count()));
        let at = name.split_inclusive(['_', '.']).take(namespace).map(str::len).sum::<usize>();
        let verb = if MEANS_GET.contains(&verb) { "get" } else { &verb };
        if at < name.len() && name.len() + verb.len() < 64 {
            name.insert_str(at, &format!("{verb}_"));
        }
    }
    let accepted = linter.targets.iter().all(|target| target.accepts_name(&name));
    (name != old && is_snake_case(&name) && name.len() <= old.len().max(64) && accepted).then_some(name)
}

fn renamed(tool: &Tool, renames: &HashMap<&str, &str>) -> Tool {
    fn update_mentions(value: &mut Json, renames: &HashMap<&str, &str>) {
        for (key, child) in value.children_mut() {
            match child.as_str().filter(|_| key == Some("description")) {
                Some(text) => child.kind = Json::from(with_new_names(text, renames)).kind,
                None if matches!(key, Some("const" | "enum" | "default" | "examples")) => {}
                None => update_mentions(child, renames),
            }
        }
    }
    let mut entry = tool.entry.clone();
    update_mentions(&mut entry, renames);
    if let Some(name) = renames.get(tool.name()) {
        fix(tool, name).apply(&mut entry);
    }
    tool.with_entry(entry)
}

/// A name that is also a plain word counts as a mention only in backticks or before "tool".
fn with_new_names(text: &str, renames: &HashMap<&str, &str>) -> String {
    let apart = |c: char| !(c.is_ascii_alphanumeric() || "_.-".contains(c));
    let (mut out, mut done) = (String::new(), 0);
    for word in text.split(apart).map(|word| word.trim_matches(['.', '-'])) {
        let Some(name) = renames.get(word) else { continue };
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let after = &text[start + word.len()..];
        if text[..start].ends_with(['/', '#', '=']) {
            // It is part of a URL or a path, which no rename changes.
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
