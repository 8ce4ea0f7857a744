//! Functions, classes and enums.

use tree_sitter::Node;

use super::JavaScript;
use crate::syntax::Span;
use crate::syntax::lowering::{assignment, at, children, fields, first_child, has_keyword, items, span};
use crate::syntax::tree::{Class, Expr, Form, Function, FunctionRole, Item, Items, Parameter, Statement, Takes};

fn this(node: Node<'_>) -> Expr {
    at(node, Form::Name("this".into()))
}

impl JavaScript<'_, '_> {
    pub(super) fn function(&self, node: Node<'_>) -> Option<Function> {
        let mut listed = self.0.child(node, "parameters").map(children).unwrap_or_default();
        // `this: Type` only declares a type.
        listed.retain(|&one| self.0.field_text(one, "pattern") != "this");
        listed.extend(self.0.child(node, "parameter"));
        let block = self.0.child(node, "body")?;
        let (own, is_generator) = self.0.function_body(|| match block.kind() {
            "statement_block" => self.block(block),
            _ => vec![Statement::Return(self.expr(block))],
        });
        let role = match node.kind() {
            "arrow_function" => FunctionRole::Unbound,
            "method_definition" if has_keyword(node, "get") => FunctionRole::Getter,
            _ => FunctionRole::Method,
        };
        Some(Function {
            name: self.0.name_of(node),
            body: listed.iter().filter_map(|&one| self.kept_as_field(one)).chain(own).collect(),
            parameters: listed.into_iter().map(|one| self.parameter(one)).collect(),
            span: span(node),
            head: Span { start: node.start_byte(), end: block.start_byte() },
            role,
            is_generator,
            ..Function::default()
        })
    }

    fn parameter(&self, node: Node<'_>) -> Parameter {
        let pattern = self.0.child(node, "pattern").unwrap_or(node);
        let rest = first_child(pattern).filter(|_| pattern.kind() == "rest_pattern");
        Parameter {
            target: self.expr(rest.unwrap_or(pattern)),
            annotation: None,
            default: self.optional(node, "value"),
            takes: if rest.is_some() { Takes::TheRest } else { Takes::One },
        }
    }

    /// `constructor(private server: Server)` also sets `this.server`.
    fn kept_as_field(&self, parameter: Node<'_>) -> Option<Statement> {
        let pattern = self.0.child(parameter, "pattern")?;
        let before = self.0.between(Span { start: parameter.start_byte(), end: pattern.start_byte() });
        let is_kept = ["private ", "public ", "protected ", "readonly "].iter().any(|word| before.contains(word));
        let field = || this(parameter).member(self.0.text(pattern));
        is_kept.then(|| Statement::Expr(assignment(parameter, field(), self.expr(pattern))))
    }

    pub(super) fn class(&self, node: Node<'_>) -> Option<Class> {
        let heritage = children(node).into_iter().filter(|child| child.kind() == "class_heritage").flat_map(children);
        let bases = heritage.filter_map(|clause| self.optional(clause, "value")).collect();
        let mut class = Class { name: self.0.field_text(node, "name").into(), bases, ..Class::default() };
        let mut decorators = Vec::new();
        for member in children(self.0.child(node, "body")?) {
            let value = match member.kind() {
                "decorator" => {
                    decorators.push(member);
                    continue;
                }
                "class_static_block" => {
                    class.statics.push(Statement::Block(self.body(member, "body")));
                    continue;
                }
                "method_definition" => Some(self.expr(member)),
                "public_field_definition" => self.optional(member, "value"),
                _ => continue,
            };
            let name = self.0.child(member, "name")?;
            // A setter must not hide the getter of the same name.
            let prefix = if has_keyword(member, "set") { "set " } else { "" };
            let own_name = self.0.text(name).trim_matches(['"', '\'']);
            let target = at(name, Form::Name(format!("{prefix}{own_name}").into()));
            let members = if has_keyword(member, "static") { &mut class.statics } else { &mut class.body };
            members.push(Statement::Declare { target, annotation: None, value });
            for decorator in decorators.drain(..) {
                let arguments = [this(name), at(name, Form::Piece(own_name.into())), at(name, Form::UNKNOWN)];
                class.statics.extend(self.decoration(decorator, Items::of(arguments)));
            }
        }
        let around = node.parent().filter(|parent| parent.kind() == "export_statement");
        for decorator in [node].into_iter().chain(around).flat_map(|holder| fields(holder, "decorator")) {
            class.statics.extend(self.decoration(decorator, Items::of([this(decorator)])));
        }
        Some(class)
    }

    fn decoration(&self, decorator: Node<'_>, arguments: Items) -> Option<Statement> {
        Some(Statement::Expr(at(decorator, Form::Call(Box::new(self.expr(first_child(decorator)?)), arguments))))
    }

    /// A member with no value is one more than the member before it.
    pub(super) fn enum_members(&self, body: Node<'_>) -> Items {
        let next = std::cell::Cell::new(Some(0.0));
        let member = |node: Node<'_>| {
            let counted = || at(node, next.get().map_or(Form::UNKNOWN, Form::Number));
            let value = self.optional(node, "value").unwrap_or_else(counted);
            next.set(if let Form::Number(number) = value.kind { Some(number + 1.0) } else { None });
            Item { key: self.key(self.0.child(node, "name").unwrap_or(node)), value }
        };
        Items { end: None, ..items(body, member) }
    }
}
