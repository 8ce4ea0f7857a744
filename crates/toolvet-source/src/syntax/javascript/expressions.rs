//! The expressions of JavaScript and TypeScript.

use tree_sitter::Node;

use super::JavaScript;
use crate::syntax::lowering::{assignment, at, binary, children, first_child, has_keyword, items, span, unary};
use crate::syntax::tree::{Expr, Form, Item, Items, Key, Operator, Special};
use crate::syntax::{Span, strings};

impl JavaScript<'_, '_> {
    pub(super) fn optional(&self, node: Node<'_>, field: &str) -> Option<Expr> {
        self.0.child(node, field).map(|child| self.expr(child))
    }

    pub(super) fn field(&self, node: Node<'_>, field: &str) -> Expr {
        self.optional(node, field).unwrap_or(at(node, Form::UNKNOWN))
    }

    pub(super) fn expr(&self, node: Node<'_>) -> Expr {
        let opaque = || Form::Special(Special::Opaque, self.all(node));
        at(node, self.0.nested(|| Some(self.form(node).unwrap_or_else(opaque))).unwrap_or(Form::UNKNOWN))
    }

    fn all(&self, parent: Node<'_>) -> Vec<Expr> {
        children(parent).into_iter().map(|part| self.expr(part)).collect()
    }

    fn form(&self, node: Node<'_>) -> Option<Form> {
        let boxed = |field| Box::new(self.field(node, field));
        let operator = || self.0.field_text(node, "operator");
        let written =
            |field| at(self.0.child(node, field).unwrap_or(node), Form::Piece(self.0.field_text(node, field).into()));
        Some(match node.kind() {
            "identifier"
            | "import"
            | "meta_property"
            | "shorthand_property_identifier"
            | "shorthand_property_identifier_pattern"
            | "super"
            | "this" => Form::Name(self.0.text(node).into()),
            "string" | "template_string" => Form::Text(self.pieces(node)),
            "number" => Form::Number(self.0.number(node)?),
            "true" | "false" => Form::Bool(node.kind() == "true"),
            "null" => Form::Null,
            "undefined" => Form::Undefined,
            "regex" => Form::Special(Special::Regex, vec![written("pattern"), written("flags")]),
            "parenthesized_expression"
            | "await_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "instantiation_expression" => self.expr(first_child(node)?).kind,
            "type_assertion" => self.expr(*children(node).last()?).kind,
            "array" | "array_pattern" => Form::List(self.with_gaps(node)),
            "object" | "object_pattern" => Form::Object(None, self.items(node)),
            "enum_declaration" => Form::Object(None, self.enum_members(self.0.child(node, "body")?)),
            "member_expression" => Form::Member(boxed("object"), self.0.field_text(node, "property").into()),
            "subscript_expression" => Form::Index(boxed("object"), vec![self.field(node, "index")]),
            "call_expression" => self.call(node, "function")?,
            "new_expression" => self.call(node, "constructor")?,
            "binary_expression" => match operator() {
                "==" => Form::Binary(Operator::LooselyEqual, boxed("left"), boxed("right")),
                "!=" => {
                    Form::Not(Box::new(at(node, Form::Binary(Operator::LooselyEqual, boxed("left"), boxed("right")))))
                }
                token => binary(token, self.field(node, "left"), self.field(node, "right")),
            },
            "unary_expression" => unary(operator(), self.field(node, "argument")),
            "ternary_expression" => {
                Form::Choice(Box::new(["condition", "consequence", "alternative"].map(|field| self.field(node, field))))
            }
            "assignment_expression" | "assignment_pattern" => Form::Assign(boxed("left"), boxed("right")),
            "augmented_assignment_expression" => Form::Assign(
                boxed("left"),
                Box::new(at(node, binary(operator(), self.field(node, "left"), self.field(node, "right")))),
            ),
            "update_expression" => self.update(node),
            "sequence_expression" => Form::Sequence(self.all(node)),
            "yield_expression" => {
                self.0.note_yield();
                let operation = if has_keyword(node, "*") { Special::YieldEach } else { Special::Yield };
                Form::Special(operation, vec![self.all(node).pop().unwrap_or(at(node, Form::Undefined))])
            }
            "arrow_function"
            | "function_expression"
            | "function_declaration"
            | "method_definition"
            | "generator_function"
            | "generator_function_declaration" => Form::Function(Box::new(self.function(node)?)),
            "class" | "class_declaration" | "abstract_class_declaration" => Form::Class(Box::new(self.class(node)?)),
            _ => return None,
        })
    }

    /// `++i` is `i = i + 1`, and `i++` is one less than that.
    fn update(&self, node: Node<'_>) -> Form {
        let step = || at(node, Form::Number(if self.0.field_text(node, "operator") == "++" { 1.0 } else { -1.0 }));
        let next = at(node, binary("+", self.field(node, "argument"), step()));
        let assigned = assignment(node, self.field(node, "argument"), next);
        if self.0.text(node).starts_with(['+', '-']) { assigned.kind } else { binary("-", assigned, step()) }
    }

    fn call(&self, node: Node<'_>, callee_field: &str) -> Option<Form> {
        let arguments = match self.0.child(node, "arguments") {
            Some(tagged) if tagged.kind() == "template_string" => self.tag_arguments(node, tagged),
            list => list.map(|list| self.items(list)).unwrap_or_default(),
        };
        let specifier = arguments.list.first().and_then(|first| first.value.constant());
        Some(match (self.0.field_text(node, callee_field), specifier) {
            ("require" | "import" | "await import", Some(specifier)) => Form::Import(specifier.into()),
            // A bundler's copy of zod stands for the library.
            ("__export", _) if self.0.text(node).contains("ZodObject:") => Form::Assign(
                Box::new(arguments.list.into_iter().next()?.value),
                Box::new(at(node, Form::Import("zod".into()))),
            ),
            ("__exportStar", _) => {
                let mut arguments = arguments;
                arguments.list.reverse();
                Form::Call(Box::new(at(node, Form::Name("Object".into())).member("assign")), arguments)
            }
            // A compiler's wrappers around `require`.
            ("__importDefault" | "__importStar" | "__toESM" | "_interopRequireDefault", _) => {
                arguments.list.into_iter().next()?.value.kind
            }
            _ => Form::Call(Box::new(self.field(node, callee_field)), arguments),
        })
    }

    /// A tag is given the pieces of its template, and then the values between them.
    fn tag_arguments(&self, call: Node<'_>, template: Node<'_>) -> Items {
        let mut parts = self.pieces(template);
        if self.0.field_text(call, "function") == "String.raw" {
            for piece in parts.iter_mut().step_by(2) {
                piece.kind = Form::Piece(strings::raw(self.0.between(piece.span)));
            }
        }
        let (pieces, values): (Vec<_>, Vec<_>) = parts.into_iter().enumerate().partition(|(index, _)| index % 2 == 0);
        let pieces = at(template, Form::List(Items::of(pieces.into_iter().map(|(_, piece)| piece))));
        Items::of(std::iter::once(pieces).chain(values.into_iter().map(|(_, value)| value)))
    }

    /// The items of an array, with `undefined` for each gap in `[, second]`.
    fn with_gaps(&self, array: Node<'_>) -> Items {
        let mut items = self.items(array);
        let mut position = 0;
        let mut is_after_item = false;
        for part in array.children(&mut array.walk()).filter(|part| !part.is_extra()) {
            if part.kind() == "," && !is_after_item {
                items.list.insert(position.min(items.list.len()), Item::plain(at(part, Form::Undefined)));
            }
            position += usize::from(part.kind() == ",");
            is_after_item = part.is_named();
        }
        items
    }

    pub(super) fn key(&self, node: Node<'_>) -> Key {
        match (node.kind(), first_child(node)) {
            ("computed_property_name", Some(inner)) => Key::Computed(self.expr(inner)),
            ("string", _) => Key::Computed(self.expr(node)),
            _ => Key::Name(self.0.text(node).into(), span(node)),
        }
    }

    fn items(&self, node: Node<'_>) -> Items {
        items(node, |child| self.item(child).unwrap_or(Item { key: Key::Spread, value: at(child, Form::UNKNOWN) }))
    }

    fn item(&self, node: Node<'_>) -> Option<Item> {
        let key_in = |field| self.0.child(node, field).map(|key| self.key(key));
        Some(match node.kind() {
            "pair" | "pair_pattern" => Item { key: key_in("key")?, value: self.field(node, "value") },
            "shorthand_property_identifier" | "shorthand_property_identifier_pattern" => {
                Item { key: self.key(node), value: self.expr(node) }
            }
            "object_assignment_pattern" => {
                let with_default =
                    Form::Assign(Box::new(self.field(node, "left")), Box::new(self.field(node, "right")));
                Item { key: key_in("left")?, value: at(node, with_default) }
            }
            "method_definition" => Item { key: key_in("name")?, value: self.expr(node) },
            "spread_element" | "rest_pattern" => Item { key: Key::Spread, value: self.expr(first_child(node)?) },
            "ERROR" => return None,
            _ => Item::plain(self.expr(node)),
        })
    }

    fn pieces(&self, string: Node<'_>) -> Vec<Expr> {
        self.0.note_quote(self.0.text(string).get(..1).unwrap_or_default());
        let piece = |start: usize, end: usize| {
            let span = Span { start, end: end.max(start) };
            Expr { kind: Form::Piece(strings::unescaped(self.0.between(span), strings::Escapes::JavaScript)), span }
        };
        let mut pieces = Vec::new();
        let mut done = string.start_byte() + 1;
        for hole in children(string).into_iter().filter(|part| part.kind() == "template_substitution") {
            pieces.push(piece(done, hole.start_byte()));
            pieces.push(first_child(hole).map_or(at(hole, Form::UNKNOWN), |inner| self.expr(inner)));
            done = hole.end_byte();
        }
        pieces.push(piece(done.min(string.end_byte()), string.end_byte().saturating_sub(1)));
        pieces
    }
}
