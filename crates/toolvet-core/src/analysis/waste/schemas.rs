//! Parts of a schema that say nothing, or nothing new.

use foldhash::HashMap;

use crate::finding::fix::Step;
use crate::language::mentions::is_same_folded;
use crate::schema::{Node, Outline};
use crate::syntax::json::Json;

/// The size of the `$ref` that would replace a copy.
const REFERENCE_BYTES: usize = 30;
const LEAST_COPIES: usize = 3;
pub(crate) const LEAST_SAVED_BYTES: usize = 400;

/// The definitions that the root schema never refers to, even indirectly. Empty if some reference cannot be followed.
pub(crate) fn unused_definitions<'o, 'a>(outline: &'o Outline<'a>) -> Vec<&'o Node<'a>> {
    if !outline.nodes.iter().any(Node::is_definition) {
        return Vec::new();
    }
    let reached = outline.reachable();
    let is_unclear = |node: &Node<'a>| {
        let is_dynamic = node.schema.has("$dynamicRef") || node.schema.has("$recursiveRef");
        reached[node.index] && (is_dynamic || (node.schema.has("$ref") && outline.target(node).is_none()))
    };
    if outline.nodes.iter().any(is_unclear) {
        return Vec::new();
    }
    let is_unused = |node: &&Node<'a>| {
        node.is_definition()
            && node.parent.is_some_and(|parent| reached[parent])
            && !reached[node.index..node.end].contains(&true)
    };
    outline.nodes.iter().filter(is_unused).collect()
}

/// Steps that remove these definitions, and any list of them that is left empty.
pub(crate) fn without_definitions<'a>(outline: &Outline<'a>, unused: &[&Node<'a>]) -> Vec<Step> {
    let mut steps = Vec::new();
    for group in unused.chunk_by(|a, b| (a.parent, a.keyword) == (b.parent, b.keyword)) {
        let Some(owner) = outline.parent(group[0]) else { continue };
        if owner.schema.entries_of(group[0].keyword).count() == group.len() {
            steps.push(Step::Remove(outline.keyword_pointer(owner, group[0].keyword)));
        } else {
            steps.extend(group.iter().map(|node| Step::Remove(outline.pointer(node))));
        }
    }
    steps
}

/// The nodes whose `title` only respells their key, or the tool's name.
pub(crate) fn redundant_titles<'o, 'a>(outline: &'o Outline<'a>, tool_name: &str) -> Vec<&'o Node<'a>> {
    let is_redundant = |node: &&Node<'a>| {
        let Some(title) = node.schema.text("title") else { return false };
        match node.key() {
            Some(key) => is_same_folded(title, key),
            None => {
                node.is_root()
                    && (title.ends_with("Arguments") && !title.contains(' ') || is_same_folded(title, tool_name))
            }
        }
    };
    outline.nodes.iter().filter(is_redundant).collect()
}

/// Schemas with the same `properties` or `enum`.
pub(crate) struct Copies<'o, 'a> {
    pub(crate) nodes: Vec<&'o Node<'a>>,
    pub(crate) keyword: &'static str,
    pub(crate) saved_bytes: usize,
}

pub(crate) fn copies<'o, 'a>(outline: &'o Outline<'a>, least_saved_bytes: usize) -> Vec<Copies<'o, 'a>> {
    let body = |node: &Node<'a>| {
        ["properties", "enum"].into_iter().find_map(|keyword| Some((keyword, node.schema.field(keyword)?)))
    };
    let candidates = || outline.nodes.iter().skip(1).filter_map(|node| Some((node, body(node)?)));
    if candidates().nth(LEAST_COPIES - 1).is_none() {
        return Vec::new();
    }
    // Writing a body out is costly, so only bodies that agree in these cheap features are written out and compared.
    let signature = |node: &Node<'a>, body: &'a Json| {
        (
            node.end - node.index,
            body.children().count(),
            body.entries().next().map(|(key, _)| key).or(body.items().first().and_then(Json::as_str)),
        )
    };
    let mut alike: HashMap<_, usize> = HashMap::default();
    for (node, (_, body)) in candidates() {
        *alike.entry(signature(node, body)).or_default() += 1;
    }
    let reached = std::cell::LazyCell::new(|| outline.reachable());
    let mut by_text: HashMap<String, Copies<'o, 'a>> = HashMap::default();
    for (node, (keyword, body)) in
        candidates().filter(|(node, (_, body))| alike[&signature(node, body)] >= LEAST_COPIES && reached[node.index])
    {
        let text = body.to_string();
        let saved_bytes = text.len().saturating_sub(REFERENCE_BYTES);
        by_text.entry(text).or_insert(Copies { nodes: Vec::new(), keyword, saved_bytes }).nodes.push(node);
    }
    let mut groups: Vec<_> = by_text.into_values().collect();
    groups.sort_by_key(|group| group.nodes[0].index);
    // Replacing a copy also removes the schemas nested in it, so those are not counted again.
    let mut is_gone = vec![false; outline.nodes.len()];
    groups.retain_mut(|group| {
        group.nodes.retain(|node| !is_gone[node.index]);
        group.saved_bytes *= group.nodes.len().saturating_sub(1);
        let is_worth_it = group.nodes.len() >= LEAST_COPIES && group.saved_bytes >= least_saved_bytes;
        for copy in group.nodes.iter().skip(1).filter(|_| is_worth_it) {
            is_gone[copy.index..copy.end].fill(true);
        }
        is_worth_it
    });
    groups
}
