//! Go's expressions and types.

use tree_sitter::Node;

use super::Go;
use crate::syntax::lowering::{at, binary, children, first_child, items, span, unary};
use crate::syntax::tree::{Expr, Form, Item, Items, Key, Special};
use crate::syntax::{Span, strings};

impl Go<'_, '_> {
    pub(super) fn field(&self, node: Node<'_>, field: &str) -> Expr {
        self.0.child(node, field).map_or(at(node, Form::UNKNOWN), |child| self.expr(child))
    }

    pub(super) fn expr(&self, node: Node<'_>) -> Expr {
        let opaque = || Form::Special(Special::Opaque, self.all(children(node)));
        at(node, self.0.nested(|| Some(self.form(node).unwrap_or_else(opaque))).unwrap_or(Form::UNKNOWN))
    }

    pub(super) fn all(&self, nodes: Vec<Node<'_>>) -> Vec<Expr> {
        nodes.into_iter().map(|node| self.expr(node)).collect()
    }

    fn form(&self, node: Node<'_>) -> Option<Form> {
        let boxed = |field| Box::new(self.field(node, field));
        let built_in_type = |name: &str, part| Form::Index(Box::new(at(node, Form::Name(name.into()))), vec![part]);
        Some(match node.kind() {
            "identifier" | "blank_identifier" | "type_identifier" | "package_identifier" => {
                Form::Name(self.0.text(node).into())
            }
            "interpreted_string_literal" | "raw_string_literal" => Form::Text(vec![self.piece(node)]),
            "int_literal" => Form::Number(octal(self.0.text(node)).or_else(|| self.0.number(node))?),
            "float_literal" => Form::Float(self.0.number(node)?),
            "iota" => Form::Number(self.1.borrow().iota as f64),
            "true" | "false" => Form::Bool(node.kind() == "true"),
            "nil" => Form::Null,
            "parenthesized_expression"
            | "parenthesized_type"
            | "literal_element"
            | "type_assertion_expression"
            | "type_elem" => self.expr(first_child(node)?).kind,
            "type_conversion_expression" => match first_child(node)?.kind() {
                "generic_type" => Form::Call(boxed("type"), Items::of([self.field(node, "operand")])),
                _ => self.field(node, "operand").kind,
            },
            "selector_expression" => Form::Member(boxed("operand"), self.0.field_text(node, "field").into()),
            "qualified_type" => Form::Member(boxed("package"), self.0.field_text(node, "name").into()),
            "index_expression" => Form::Index(boxed("operand"), vec![self.field(node, "index")]),
            "slice_expression" => {
                let bound = |field| self.0.child(node, field).map_or(at(node, Form::Null), |bound| self.expr(bound));
                Form::Special(
                    Special::Slice,
                    vec![self.field(node, "operand"), bound("start"), bound("end"), at(node, Form::Null)],
                )
            }
            "type_instantiation_expression" => Form::Index(boxed("type"), self.all(children(node).split_off(1))),
            "generic_type" => Form::Index(boxed("type"), self.type_arguments(node)),
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                built_in_type("[]", self.field(node, "element"))
            }
            "map_type" => built_in_type("map", self.field(node, "value")),
            "pointer_type" => built_in_type("*", self.expr(first_child(node)?)),
            "interface_type" => Form::Name("any".into()),
            "struct_type" => Form::Class(Box::new(self.structure(first_child(node)?))),
            "call_expression" => {
                let types = self.type_arguments(node);
                let callee = if types.is_empty() {
                    boxed("function")
                } else {
                    Box::new(at(node, Form::Index(boxed("function"), types)))
                };
                Form::Call(callee, self.items(self.0.child(node, "arguments")?))
            }
            "binary_expression" => {
                binary(self.0.field_text(node, "operator"), self.field(node, "left"), self.field(node, "right"))
            }
            "unary_expression" => unary(self.0.field_text(node, "operator"), self.field(node, "operand")),
            "composite_literal" => self.composite(self.0.child(node, "type"), self.0.child(node, "body")?),
            "func_literal" | "function_type" | "function_declaration" | "method_declaration" => {
                Form::Function(Box::new(self.function(node)))
            }
            _ => return None,
        })
    }

    fn type_arguments(&self, node: Node<'_>) -> Vec<Expr> {
        self.0
            .child(node, "type_arguments")
            .map(children)
            .unwrap_or_default()
            .into_iter()
            .map(|one| self.expr(one))
            .collect()
    }

    fn piece(&self, string: Node<'_>) -> Expr {
        let span = Span {
            start: string.start_byte() + 1,
            end: string.end_byte().saturating_sub(1).max(string.start_byte() + 1),
        };
        let written = self.0.between(span);
        let text = if string.kind().starts_with("raw") {
            strings::raw(written)
        } else {
            strings::unescaped(written, strings::Escapes::Go)
        };
        Expr { kind: Form::Piece(text), span }
    }

    /// A literal within a slice or a map may leave out its type.
    fn composite(&self, declared: Option<Node<'_>>, body: Node<'_>) -> Form {
        let declared = declared.map(|node| first_child(node).filter(|_| node.kind() == "pointer_type").unwrap_or(node));
        let element = declared.and_then(|node| self.0.child(node, "element").or(self.0.child(node, "value")));
        let value = |node: Node<'_>| match first_child(node).filter(|inner| inner.kind() == "literal_value") {
            Some(inner) => at(inner, self.0.nested(|| Some(self.composite(element, inner))).unwrap_or(Form::UNKNOWN)),
            None => self.expr(node),
        };
        let entries = items(body, |node| match children(node)[..] {
            [key, element_node] if node.kind() == "keyed_element" => {
                let key = if element.is_some() {
                    Key::Computed(self.expr(key))
                } else {
                    Key::Name(self.0.text(key).into(), span(key))
                };
                Item { key, value: value(element_node) }
            }
            _ => Item::plain(value(node)),
        });
        match declared {
            Some(list) if self.0.child(list, "element").is_some() => Form::List(entries),
            _ => Form::Object(declared.filter(|_| element.is_none()).map(|node| Box::new(self.expr(node))), entries),
        }
    }

    pub(super) fn items(&self, node: Node<'_>) -> Items {
        items(node, |child| match first_child(child).filter(|_| child.kind() == "variadic_argument") {
            Some(list) => Item { key: Key::Spread, value: self.expr(list) },
            None => Item::plain(self.expr(child)),
        })
    }
}

/// `0644`, as the mode of a file is written.
fn octal(written: &str) -> Option<f64> {
    u32::from_str_radix(written.strip_prefix('0')?, 8).ok().map(f64::from)
}
