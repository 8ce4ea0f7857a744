//! What the three languages share in turning a parser's nodes into our tree.

use std::cell::Cell;

use foldhash::HashMap;
use tree_sitter::Node;

use crate::limits;
use crate::syntax::tree::{Expr, Form, Item, Items, ListEnd, Name, Operator, Special, Statement};
use crate::syntax::{Span, SyntaxError};

pub(super) struct Lowering<'t> {
    text: &'t str,
    /// The parser would compare a name with each of its fields' in turn.
    field_ids: HashMap<&'static str, u16>,
    depth: Cell<usize>,
    /// Some nodes are lowered twice, as `a` is in `a += 1`, which doubles the work at each level where they nest.
    steps_left: Cell<usize>,
    /// How many more strings have single quotes than double.
    single_quotes: Cell<isize>,
    /// Whether the function that is being lowered has a `yield`.
    has_yield: Cell<bool>,
}

/// The variable that holds what a `switch` or a `match` compares. No variable in source can have this name.
pub(super) const SUBJECT: &str = " subject";

pub(super) fn span(node: Node<'_>) -> Span {
    Span { start: node.start_byte(), end: node.end_byte() }
}

pub(super) fn at(node: Node<'_>, kind: Form) -> Expr {
    Expr { kind, span: span(node) }
}

/// The named children, less comments.
pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    // A cursor costs an allocation, and asking by index costs a walk from the first child.
    const FEW: usize = 3;
    match node.named_child_count() {
        count @ ..=FEW => (0..count as u32).filter_map(|index| node.named_child(index)).filter(is_code).collect(),
        _ => node.named_children(&mut node.walk()).filter(is_code).collect(),
    }
}

fn is_code(node: &Node<'_>) -> bool {
    !node.is_extra() || node.is_error()
}

pub(super) fn first_child(node: Node<'_>) -> Option<Node<'_>> {
    let first = node.named_child(0)?;
    if is_code(&first) { Some(first) } else { children(node).first().copied() }
}

pub(super) fn fields<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(field, &mut node.walk()).filter(Node::is_named).collect()
}

/// Whether the node has this keyword, such as `async`, before its first named part that is no modifier.
pub(super) fn has_keyword(node: Node<'_>, keyword: &str) -> bool {
    let mut leading = (0..node.child_count() as u32).filter_map(|index| node.child(index));
    let is_modifier = |part: &Node<'_>| {
        !part.is_named() || part.is_extra() || part.kind().ends_with("modifier") || part.kind() == "decorator"
    };
    leading.by_ref().take_while(is_modifier).any(|part| part.kind() == keyword)
}

/// Nodes that hold only types. An error in one is mostly syntax that is newer than the grammar, and changes no value.
const ONLY_TYPES: [&str; 7] = [
    "ambient_declaration",
    "interface_declaration",
    "type_alias_declaration",
    "type_annotation",
    "type_arguments",
    "type_parameter",
    "type_parameters",
];

/// The outermost nodes that are in error.
pub(super) fn errors(root: Node<'_>, may_define_tools: impl Fn(Span) -> bool) -> Vec<SyntaxError> {
    let mut found = Vec::new();
    let mut waiting = vec![(root, true)];
    while let Some((node, may_hide_tools)) = waiting.pop() {
        if node.is_error() || node.is_missing() {
            found.push(SyntaxError { span: span(node), may_hide_tools });
        } else if node.has_error() {
            let may_hide_tools = may_hide_tools && (!ONLY_TYPES.contains(&node.kind()) || may_define_tools(span(node)));
            let is_plain_function = ["function", "method", "func_"].iter().any(|kind| node.kind().contains(kind))
                && !may_define_tools(span(node));
            let plain_body = node.child_by_field_name("body").filter(|_| is_plain_function);
            waiting.extend(
                node.children(&mut node.walk()).map(|child| (child, may_hide_tools && Some(child) != plain_body)),
            );
        }
    }
    found.reverse();
    found
}

impl<'t> Lowering<'t> {
    pub(super) fn new(text: &'t str, grammar: &tree_sitter::Language) -> Self {
        let ids = 1..=grammar.field_count() as u16;
        let field_ids = ids.filter_map(|id| Some((grammar.field_name_for_id(id)?, id))).collect();
        let steps_left = Cell::new(limits::LOWERINGS_FOR_A_BYTE * (text.len() + 1));
        Self {
            text,
            field_ids,
            depth: Cell::new(0),
            steps_left,
            single_quotes: Cell::new(0),
            has_yield: Cell::new(false),
        }
    }

    pub(super) fn child<'n>(&self, node: Node<'n>, field: &str) -> Option<Node<'n>> {
        node.child_by_field_id(*self.field_ids.get(field)?)
    }

    /// `lower` adds what each node comes to. A node that it cannot lower, or that nests too deep, is opaque.
    pub(super) fn statements(
        &self,
        nodes: Vec<Node<'_>>,
        lower: impl Fn(Node<'_>, &mut Vec<Statement>) -> Option<()>,
    ) -> Vec<Statement> {
        let mut block = Vec::new();
        for node in nodes {
            if self.nested(|| lower(node, &mut block)).is_none() {
                block.push(Statement::Expr(at(node, Form::UNKNOWN)));
            }
        }
        block
    }

    pub(super) fn text(&self, node: Node<'_>) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    pub(super) fn between(&self, span: Span) -> &'t str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub(super) fn field_text(&self, node: Node<'_>, field: &str) -> &'t str {
        self.child(node, field).map_or("", |child| self.text(child))
    }

    pub(super) fn name_of(&self, node: Node<'_>) -> Option<(Name, Span)> {
        self.child(node, "name").map(|name| (self.text(name).into(), span(name)))
    }

    pub(super) fn name(&self, node: Node<'_>) -> Expr {
        at(node, Form::Name(self.text(node).into()))
    }

    pub(super) fn number(&self, node: Node<'_>) -> Option<f64> {
        let digits = self.text(node).replace('_', "").to_ascii_lowercase();
        let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| digits.starts_with(prefix));
        match radix {
            Some((_, radix)) => u64::from_str_radix(&digits[2..], radix).ok().map(|whole| whole as f64),
            None => digits.parse().ok(),
        }
    }

    pub(super) fn note_yield(&self) {
        self.has_yield.set(true);
    }

    /// Lowers a function's body, and tells whether the function is a generator.
    pub(super) fn function_body<T>(&self, lower: impl FnOnce() -> T) -> (T, bool) {
        let outer = self.has_yield.replace(false);
        let body = lower();
        (body, self.has_yield.replace(outer))
    }

    /// `None` past the limit on nesting.
    pub(super) fn nested<T>(&self, lower: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = self.depth.get();
        self.depth.set(depth + 1);
        self.steps_left.set(self.steps_left.get().saturating_sub(1));
        let lowered = if depth < limits::NESTING && !self.has_given_up() { lower() } else { None };
        self.depth.set(depth);
        lowered
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.steps_left.get() == 0
    }

    pub(super) fn note_quote(&self, quote: &str) {
        let lead = isize::from(quote == "'") - isize::from(quote == "\"");
        self.single_quotes.set(self.single_quotes.get() + lead);
    }

    pub(super) fn usual_quote(&self) -> char {
        if self.single_quotes.get() > 0 { '\'' } else { '"' }
    }
}

/// The children of a node in brackets.
pub(super) fn items<'t>(node: Node<'t>, lower: impl Fn(Node<'t>) -> Item) -> Items {
    let nodes = children(node);
    let end = ListEnd { last_item: nodes.last().copied().map(span), bracket: node.end_byte().saturating_sub(1) };
    let list = nodes.into_iter().map(lower).collect();
    Items { list, end: Some(end).filter(|_| !node.has_error()), ..Items::default() }
}

pub(super) fn binary(token: &str, left: Expr, right: Expr) -> Form {
    let affirmed = match token {
        "!=" | "!==" | "<>" => "==",
        "is not" => "is",
        "not in" => "in",
        _ => return Form::Binary(Operator::of(token), Box::new(left), Box::new(right)),
    };
    let span = Span { start: left.span.start, end: right.span.end.max(left.span.start) };
    Form::Not(Box::new(Expr { kind: binary(affirmed, left, right), span }))
}

pub(super) fn unary(token: &str, operand: Expr) -> Form {
    let span = operand.span;
    let special = |operation, operand| Form::Special(operation, vec![operand]);
    match (token, &operand.kind) {
        ("!" | "not", _) => Form::Not(Box::new(operand)),
        ("-", Form::Number(number)) => Form::Number(-number),
        ("-", Form::Float(number)) => Form::Float(-number),
        ("-", _) => binary("*", Expr { kind: Form::Number(-1.0), span }, operand),
        ("+", _) => binary("*", Expr { kind: Form::Number(1.0), span }, operand),
        ("void", _) => Form::Sequence(vec![operand, Expr { kind: Form::Undefined, span }]),
        ("typeof", _) => special(Special::TypeOf, operand),
        ("delete", _) => special(Special::Delete, operand),
        ("&", _) => special(Special::AddressOf, operand),
        ("*", _) => special(Special::Dereference, operand),
        _ => special(Special::Opaque, operand),
    }
}

pub(super) fn assignment(node: Node<'_>, target: Expr, value: Expr) -> Expr {
    at(node, Form::Assign(Box::new(target), Box::new(value)))
}

/// The test of a `case`: whether the subject equals this value.
pub(super) fn equals_subject(value: Expr) -> Expr {
    let span = value.span;
    Expr { kind: binary("==", Expr { kind: Form::Name(SUBJECT.into()), span }, value), span }
}

/// The tests joined by `||` or `&&`.
pub(super) fn joined_tests(node: Node<'_>, token: &str, mut tests: Vec<Expr>) -> Expr {
    // Halving keeps the tree shallow however many tests there are.
    match tests.len() {
        0 => at(node, Form::Bool(token == "&&")),
        1 => tests.remove(0),
        count => {
            let later = tests.split_off(count / 2);
            at(node, binary(token, joined_tests(node, token, tests), joined_tests(node, token, later)))
        }
    }
}
