//! Every subschema of a schema in one flat list, made once and shared by the rules.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::language::phrase::code;
use crate::schema::keywords::KeywordSet;
use crate::schema::{Required, Resolver, Types, UNIONS, has_rules_beside};
use crate::syntax::json::Json;
use crate::syntax::pointer;

pub(crate) struct Outline<'a> {
    /// In document order: a node's descendants follow it.
    pub(crate) nodes: Vec<Node<'a>>,
    pub(crate) resolver: Resolver<'a>,
    /// The keywords that occur in any of its nodes.
    pub(crate) keywords: KeywordSet,
    /// Whether it has no fault of shape by the strictest reading.
    pub(super) is_well_formed: OnceCell<bool>,
    by_address: OnceCell<HashMap<*const Json, usize>>,
    references: OnceCell<References>,
}

/// Facts about a schema's `$ref`s. They are cached, because fixes ask for them at every place that they change.
pub(crate) struct References {
    pub(crate) count: usize,
    /// Whether one stands outside the definitions.
    pub(crate) in_use: bool,
    /// Whether one has a constraint beside it.
    pub(crate) constrained: bool,
    /// The indexes of the nodes that they name.
    pub(crate) targets: std::collections::BTreeSet<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    /// What stands where a schema belongs. It may be a boolean, or invalid.
    pub(crate) schema: &'a Json,
    pub(crate) types: Types,
    pub(crate) index: usize,
    /// The index just past the last descendant.
    pub(crate) end: usize,
    pub(crate) parent: Option<usize>,
    /// The parent's keyword that holds it; empty for the root.
    pub(crate) keyword: &'a str,
    /// Whether it is a property that its object requires.
    pub(crate) is_required: bool,
    step: Step<'a>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Alone,
    Key(&'a str),
    Index(usize),
}

impl<'a> Node<'a> {
    pub(crate) fn is_root(&self) -> bool {
        self.parent.is_none()
    }

    /// The name, where the node is a property.
    pub(crate) fn property(&self) -> Option<&'a str> {
        self.key().filter(|_| self.keyword == "properties")
    }

    pub(crate) fn key(&self) -> Option<&'a str> {
        if let Step::Key(key) = self.step { Some(key) } else { None }
    }

    pub(crate) fn is_definition(&self) -> bool {
        matches!(self.keyword, "$defs" | "definitions")
    }

    pub(crate) fn is_branch(&self) -> bool {
        UNIONS.contains(&self.keyword)
    }

    /// Whether it describes the same value as its parent, and not a part of that value.
    pub(crate) fn is_in_place(&self) -> bool {
        self.is_branch() || matches!(self.keyword, "not" | "if" | "then" | "else" | "dependentSchemas" | "dependencies")
    }

    pub(crate) fn is_object(&self) -> bool {
        self.types.has(Types::OBJECT) || (self.types.is_empty() && self.schema.has("properties"))
    }
}

impl<'a> Outline<'a> {
    /// `base` is the pointer to `root` within its tool.
    pub(crate) fn new(root: Option<&'a Json>, base: String) -> Self {
        let mut outline = Self {
            nodes: Vec::with_capacity(16),
            resolver: Resolver::new(root, base),
            keywords: KeywordSet::default(),
            is_well_formed: OnceCell::new(),
            by_address: OnceCell::new(),
            references: OnceCell::new(),
        };
        if let Some(root) = root {
            outline.visit(root, None, "", Step::Alone);
        }
        outline
    }

    fn visit(&mut self, schema: &'a Json, parent: Option<usize>, keyword: &'a str, step: Step<'a>) {
        let index = self.nodes.len();
        self.nodes.push(Node {
            schema,
            types: Types::declared(schema),
            index,
            end: 0,
            parent,
            keyword,
            is_required: false,
            step,
        });
        for (keyword, value) in schema.entries() {
            self.keywords = self.keywords.with(keyword);
            match keyword {
                "properties" => {
                    let required = Required::of(schema);
                    for (key, child) in value.entries() {
                        let own = self.nodes.len();
                        self.visit(child, Some(index), keyword, Step::Key(key));
                        self.nodes[own].is_required = required.has(key);
                    }
                }
                "patternProperties" | "$defs" | "definitions" | "dependentSchemas" | "dependencies" => {
                    let children =
                        value.entries().filter(|(_, child)| !(keyword == "dependencies" && child.is_array()));
                    for (key, child) in children {
                        self.visit(child, Some(index), keyword, Step::Key(key));
                    }
                }
                "anyOf" | "oneOf" | "allOf" | "prefixItems" | "items" if value.is_array() => {
                    for (position, child) in value.items().iter().enumerate() {
                        self.visit(child, Some(index), keyword, Step::Index(position));
                    }
                }
                "items"
                | "additionalProperties"
                | "additionalItems"
                | "propertyNames"
                | "contains"
                | "not"
                | "if"
                | "then"
                | "else"
                | "unevaluatedItems"
                | "unevaluatedProperties"
                | "contentSchema"
                    if !value.is_null() =>
                {
                    self.visit(value, Some(index), keyword, Step::Alone);
                }
                "$id" | "$anchor" | "$dynamicAnchor" => {
                    let place = self.pointer(&self.nodes[index]);
                    self.resolver.declare(keyword, value, schema, place);
                }
                _ => {}
            }
        }
        self.nodes[index].end = self.nodes.len();
    }

    pub(crate) fn root(&self) -> Option<&Node<'a>> {
        self.nodes.first()
    }

    pub(crate) fn parent(&self, node: &Node<'a>) -> Option<&Node<'a>> {
        node.parent.map(|parent| &self.nodes[parent])
    }

    /// The node, then its parent, and so on to the root.
    pub(crate) fn ancestry<'s>(&'s self, node: &'s Node<'a>) -> impl Iterator<Item = &'s Node<'a>> {
        std::iter::successors(Some(node), |node| self.parent(node))
    }

    pub(crate) fn children<'s>(&'s self, node: &Node<'a>) -> impl Iterator<Item = &'s Node<'a>> + use<'s, 'a> {
        let inside = &self.nodes[..node.end];
        std::iter::successors(inside.get(node.index + 1), |child| inside.get(child.end))
    }

    /// The node that a node's `$ref` names.
    pub(crate) fn target(&self, node: &Node<'a>) -> Option<&Node<'a>> {
        let target = self.resolver.follow(node.schema)?;
        let index = || self.nodes.iter().map(|node| (std::ptr::from_ref(node.schema), node.index)).collect();
        self.by_address.get_or_init(index).get(&std::ptr::from_ref(target)).map(|&index| &self.nodes[index])
    }

    pub(crate) fn references(&self) -> &References {
        let all = || self.nodes.iter().filter(|node| node.schema.has("$ref"));
        self.references.get_or_init(|| References {
            count: all().count(),
            in_use: all().any(|node| !self.ancestry(node).any(Node::is_definition)),
            constrained: all().any(|node| has_rules_beside(node.schema, "$ref")),
            targets: all().filter_map(|node| self.target(node)).map(|target| target.index).collect(),
        })
    }

    /// For each node, whether it can apply to a call. A definition can only if a `$ref` leads to it.
    pub(crate) fn reachable(&self) -> Vec<bool> {
        let mut reached = vec![false; self.nodes.len()];
        let mut pending: Vec<&Node<'a>> = self.root().into_iter().collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node.index], true) {
                pending.extend(self.children(node).filter(|child| !child.is_definition()).chain(self.target(node)));
            }
        }
        reached
    }

    /// The pointer to the node within its tool.
    pub(crate) fn pointer(&self, node: &Node<'a>) -> String {
        let Some(parent) = self.parent(node) else { return self.resolver.base().into() };
        let mut path = self.pointer(parent);
        pointer::push(&mut path, node.keyword);
        match node.step {
            Step::Alone => {}
            Step::Key(key) => pointer::push(&mut path, key),
            Step::Index(index) => pointer::push(&mut path, &index.to_string()),
        }
        path
    }

    pub(crate) fn keyword_pointer(&self, node: &Node<'a>, keyword: &str) -> String {
        pointer::join(&self.pointer(node), keyword)
    }

    /// What to call the node in a message: its nearest property, or the schema.
    pub(crate) fn subject(&self, node: &Node<'a>) -> String {
        self.ancestry(node).find_map(Node::key).map_or("the schema".into(), code)
    }
}
