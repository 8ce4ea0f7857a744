//! Every identifier of a file, including those in code that our own tree leaves out.

use tree_sitter::Node;

use crate::syntax::Span;
use crate::syntax::lowering::span;

pub(crate) struct Identifier {
    pub(crate) span: Span,
    pub(crate) position: Position,
}

/// Where an identifier stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position {
    /// By itself, as `tool` does in `send(tool)`.
    Alone,
    /// Before a dot, with the member that follows: `tool` in `tool.name`.
    Owner(Span),
    /// After a dot, with what stands before: `name` in `tool.name`.
    Member(Span),
    /// In an import statement, or in a list of exports.
    Import,
}

pub(super) fn all(root: Node<'_>) -> Vec<Identifier> {
    let mut found = Vec::new();
    let mut waiting = vec![(root, Position::Alone)];
    while let Some((node, position)) = waiting.pop() {
        if is_identifier(node, position) {
            found.push(Identifier { span: span(node), position });
            continue;
        }
        let is_import = position == Position::Import
            || matches!(node.kind(), "import_statement" | "import_from_statement" | "export_specifier");
        let member = accessed_member(node);
        let declared = node.child_by_field_name("name").filter(|_| only_labels_its_name(node));
        for child in node.named_children(&mut node.walk()).filter(|child| Some(*child) != declared) {
            let position = match member {
                _ if is_import => Position::Import,
                Some(member) if member == child => Position::Member(node.named_child(0).map(span).unwrap_or_default()),
                Some(member) => Position::Owner(span(member)),
                None => Position::Alone,
            };
            waiting.push((child, position));
        }
    }
    found
}

fn is_identifier(node: Node<'_>, position: Position) -> bool {
    matches!(position, Position::Member(_)) || matches!(node.kind(), "identifier" | "shorthand_property_identifier")
}

fn accessed_member(node: Node<'_>) -> Option<Node<'_>> {
    node.child_by_field_name(match node.kind() {
        "attribute" => "attribute",
        "member_expression" => "property",
        "selector_expression" => "field",
        _ => return None,
    })
}

/// Whether the node's `name` declares or labels something, and so reads no variable.
fn only_labels_its_name(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "keyword_argument" | "function_declaration" | "function_expression" | "const_spec" | "var_spec"
    )
}
