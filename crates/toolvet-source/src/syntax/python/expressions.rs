//! Python's expressions.

use tree_sitter::Node;

use super::Python;
use crate::syntax::lowering::{at, binary, children, fields, first_child, items, joined_tests, span, unary};
use crate::syntax::tree::{
    Clause, Collection, Comprehension, Expr, Form, Function, Item, Items, Key, Special, Statement,
};
use crate::syntax::{Span, strings};

impl Python<'_, '_> {
    pub(super) fn optional(&self, node: Node<'_>, field: &str) -> Option<Expr> {
        self.0.child(node, field).map(|child| self.expr(child))
    }

    pub(super) fn field(&self, node: Node<'_>, field: &str) -> Expr {
        self.optional(node, field).unwrap_or(at(node, Form::UNKNOWN))
    }

    pub(super) fn expr(&self, node: Node<'_>) -> Expr {
        let opaque = || Form::Special(Special::Opaque, self.all(children(node)));
        at(node, self.0.nested(|| Some(self.form(node).unwrap_or_else(opaque))).unwrap_or(Form::UNKNOWN))
    }

    pub(super) fn all(&self, nodes: Vec<Node<'_>>) -> Vec<Expr> {
        nodes.into_iter().map(|node| self.expr(node)).collect()
    }

    /// `a`, or `a, b`, where the grammar has no node for the tuple.
    pub(super) fn one_or_tuple(&self, around: Node<'_>, nodes: Vec<Node<'_>>) -> Expr {
        match nodes[..] {
            [only] => self.expr(only),
            _ => at(around, Form::List(Items { collection: Collection::Tuple, ..Items::of(self.all(nodes)) })),
        }
    }

    fn form(&self, node: Node<'_>) -> Option<Form> {
        let boxed = |field| Box::new(self.field(node, field));
        let nth = |index: usize| children(node).get(index).map(|&child| self.expr(child));
        let listed = |collection| Form::List(Items { collection, ..self.items(node) });
        Some(match node.kind() {
            "identifier" => Form::Name(self.0.text(node).into()),
            "string" => Form::Text(self.pieces(node)?),
            "concatenated_string" => {
                Form::Text(children(node).into_iter().filter_map(|part| self.pieces(part)).flatten().collect())
            }
            "integer" => Form::Number(self.0.number(node)?),
            "float" => Form::Float(self.0.number(node)?),
            "true" | "false" => Form::Bool(node.kind() == "true"),
            "none" => Form::Null,
            "ellipsis" => Form::Name("Ellipsis".into()),
            "type" | "parenthesized_expression" | "await" => nth(0)?.kind,
            "list" | "list_pattern" => listed(Collection::List),
            "tuple" | "expression_list" | "pattern_list" | "tuple_pattern" => listed(Collection::Tuple),
            "set" => listed(Collection::Set),
            // In `Literal[*NAMES]`.
            "list_splat" | "splat_type" => {
                Form::List(Items { list: vec![Item { key: Key::Spread, value: nth(0)? }], ..Items::default() })
            }
            "dictionary" => Form::Object(None, self.items(node)),
            "attribute" => Form::Member(boxed("object"), self.0.field_text(node, "attribute").into()),
            "member_type" => nth(0)?.member(self.0.text(*children(node).last()?)).kind,
            "subscript" => self.subscript(node),
            "generic_type" => Form::Index(Box::new(nth(0)?), self.all(children(*children(node).last()?))),
            "union_type" => binary("|", nth(0)?, nth(1)?),
            "call" => Form::Call(boxed("function"), self.arguments(self.0.child(node, "arguments")?)),
            "binary_operator" | "boolean_operator" => {
                binary(self.0.field_text(node, "operator"), self.field(node, "left"), self.field(node, "right"))
            }
            "comparison_operator" => self.comparison(node)?,
            "not_operator" => Form::Not(boxed("argument")),
            "unary_operator" => unary(self.0.field_text(node, "operator"), self.field(node, "argument")),
            "conditional_expression" => Form::Choice(Box::new([nth(1)?, nth(0)?, nth(2)?])),
            "named_expression" => Form::Assign(boxed("name"), boxed("value")),
            "assignment" => Form::Assign(boxed("left"), boxed("right")),
            "list_comprehension" | "dictionary_comprehension" | "generator_expression" => {
                self.comprehension(node, Collection::List)?
            }
            "set_comprehension" => self.comprehension(node, Collection::Set)?,
            "yield" => {
                self.0.note_yield();
                let is_delegated = node.child(1).is_some_and(|second| second.kind() == "from");
                let operation = if is_delegated { Special::YieldEach } else { Special::Yield };
                Form::Special(operation, vec![nth(0).unwrap_or(at(node, Form::Null))])
            }
            "lambda" => Form::Function(Box::new(Function {
                parameters: self.parameters(node),
                body: vec![Statement::Return(self.field(node, "body"))],
                span: span(node),
                ..Function::default()
            })),
            _ => return None,
        })
    }

    fn subscript(&self, node: Node<'_>) -> Form {
        let (owner, keys) = (self.field(node, "value"), fields(node, "subscript"));
        let slice = match keys[..] {
            [only] if only.kind() == "slice" => only,
            _ => return Form::Index(Box::new(owner), self.all(keys)),
        };
        let mut bounds = [(); 3].map(|()| at(slice, Form::Null));
        let mut colons = 0;
        for part in slice.children(&mut slice.walk()).filter(|part| !part.is_extra()) {
            match part.is_named() {
                true => bounds[colons.min(2)] = self.expr(part),
                false => colons += 1,
            }
        }
        Form::Special(Special::Slice, std::iter::once(owner).chain(bounds).collect())
    }

    /// `a < b < c` is `a < b and b < c`.
    fn comparison(&self, node: Node<'_>) -> Option<Form> {
        let operands = children(node);
        // Each inner operand is lowered twice, which must not compound.
        let is_simple = |operand: &Node<'_>| operand.descendant_count() < 32;
        if !operands.get(1..operands.len().checked_sub(1)?)?.iter().all(is_simple) {
            return None;
        }
        let compared = |pair: &[Node<'_>]| {
            let between = self.0.between(Span { start: pair[0].end_byte(), end: pair[1].start_byte() });
            let words: Vec<&str> = between.split_whitespace().filter(|word| *word != "\\").collect();
            at(node, binary(&words.join(" "), self.expr(pair[0]), self.expr(pair[1])))
        };
        Some(joined_tests(node, "&&", operands.windows(2).map(compared).collect()).kind)
    }

    fn comprehension(&self, node: Node<'_>, collection: Collection) -> Option<Form> {
        let clause = |clause: Node<'_>| match clause.kind() {
            "for_in_clause" => Some(Clause::For {
                target: self.field(clause, "left"),
                over: self.one_or_tuple(clause, fields(clause, "right")),
            }),
            "if_clause" => Some(Clause::If(self.expr(first_child(clause)?))),
            _ => None,
        };
        let clauses = children(node).into_iter().filter_map(clause).collect();
        let item = self.item(self.0.child(node, "body")?);
        Some(Form::Comprehension(Box::new(Comprehension { item, clauses, collection })))
    }

    fn arguments(&self, node: Node<'_>) -> Items {
        match node.kind() {
            "generator_expression" => Items::of([self.expr(node)]),
            _ => self.items(node),
        }
    }

    fn items(&self, node: Node<'_>) -> Items {
        items(node, |child| self.item(child))
    }

    pub(super) fn item(&self, node: Node<'_>) -> Item {
        let inner = || first_child(node).map_or(at(node, Form::UNKNOWN), |inner| self.expr(inner));
        match (node.kind(), self.0.name_of(node)) {
            ("keyword_argument", Some((name, span))) => {
                Item { key: Key::Name(name, span), value: self.field(node, "value") }
            }
            ("pair", _) => Item { key: Key::Computed(self.field(node, "key")), value: self.field(node, "value") },
            ("list_splat" | "list_splat_pattern", _) => Item { key: Key::Spread, value: inner() },
            ("dictionary_splat", _) => Item { key: Key::SpreadNamed, value: inner() },
            ("ERROR", _) => Item { key: Key::SpreadNamed, value: at(node, Form::UNKNOWN) },
            _ => Item::plain(self.expr(node)),
        }
    }

    fn pieces(&self, string: Node<'_>) -> Option<Vec<Expr>> {
        let parts = children(string);
        let opening = self.0.text(*parts.first()?);
        self.0.note_quote(opening);
        let has_prefix = |letter: char| opening.to_ascii_lowercase().contains(letter);
        let piece = |part: Node<'_>| match part.kind() {
            // Only Unicode's table of names would tell what `\N{…}` stands for.
            "string_content" if !has_prefix('r') && self.0.text(part).replace(r"\\", "").contains(r"\N{") => {
                Some(at(part, Form::UNKNOWN))
            }
            "string_content" => {
                let written = self.0.text(part);
                let text = if has_prefix('r') {
                    strings::raw(written)
                } else {
                    strings::unescaped(written, strings::Escapes::Python)
                };
                Some(at(
                    part,
                    Form::Piece(if has_prefix('f') { text.replace("{{", "{").replace("}}", "}") } else { text }),
                ))
            }
            "interpolation" if part.child_count() == 3 => Some(self.field(part, "expression")),
            "interpolation" => Some(self.formatted(part)),
            "ERROR" => Some(at(part, Form::UNKNOWN)),
            _ => None,
        };
        Some(parts.into_iter().filter_map(piece).collect())
    }

    /// `{value!r:>8}`. A format that has holes of its own is not known.
    fn formatted(&self, hole: Node<'_>) -> Expr {
        let written = |field| self.0.field_text(hole, field).get(1..).unwrap_or_default();
        let prints_its_code = hole.children(&mut hole.walk()).any(|part| part.kind() == "=");
        let value = self.field(hole, "expression");
        if prints_its_code || written("format_specifier").contains('{') {
            let format = hole.child_by_field_name("format_specifier").map(children).unwrap_or_default();
            let inner = format.into_iter().map(|inner| self.field(inner, "expression"));
            return at(hole, Form::Special(Special::Opaque, std::iter::once(value).chain(inner).collect()));
        }
        let [conversion, format] =
            ["type_conversion", "format_specifier"].map(|field| at(hole, Form::Piece(written(field).into())));
        at(hole, Form::Special(Special::Format, vec![value, conversion, format]))
    }
}
