//! The statements of JavaScript and TypeScript.

mod definitions;
mod expressions;
mod modules;

use tree_sitter::Node;

use crate::syntax::lowering::{Lowering, SUBJECT, at, children, equals_subject, fields, first_child, span};
use crate::syntax::tree::{Case, Form, LoopHead, Statement, Try, Visits};

pub(super) struct JavaScript<'l, 't>(pub(super) &'l Lowering<'t>);

impl JavaScript<'_, '_> {
    pub(super) fn block(&self, node: Node<'_>) -> Vec<Statement> {
        self.statements(children(node))
    }

    /// Functions and then imports come first, since they may be used above the place where they stand.
    fn statements(&self, nodes: Vec<Node<'_>>) -> Vec<Statement> {
        let mut block = self.0.statements(nodes, |node, block| self.statement(node, block));
        block.sort_by_key(|statement| match statement {
            Statement::Named(_, value) if value.is_definition() => 0,
            Statement::Named(..) | Statement::Export(..) | Statement::ImportAll(_) => 1,
            Statement::Expr(import) if matches!(import.kind, Form::Import(_)) && modules::is_static(self, import) => 1,
            _ => 2,
        });
        block
    }

    fn body(&self, node: Node<'_>, field: &str) -> Vec<Statement> {
        match self.0.child(node, field) {
            Some(body) if matches!(body.kind(), "statement_block" | "else_clause") => self.block(body),
            single => self.statements(Vec::from_iter(single)),
        }
    }

    fn statement(&self, node: Node<'_>, block: &mut Vec<Statement>) -> Option<()> {
        let label = || self.0.child(node, "label").map(|label| self.0.text(label).into());
        let operand = || first_child(node).map_or(at(node, Form::Undefined), |value| self.expr(value));
        let statement = match node.kind() {
            "expression_statement" => return self.statement(first_child(node)?, block),
            "lexical_declaration" => {
                block.extend(self.declarations(node));
                return Some(());
            }
            "variable_declaration" => Statement::FunctionWide(self.declarations(node)),
            "function_declaration" | "generator_function_declaration" => {
                Statement::Named(self.0.name_of(node)?.0, self.expr(node))
            }
            "class_declaration" | "abstract_class_declaration" | "enum_declaration" => {
                Statement::declaration(self.0.name(self.0.child(node, "name")?), self.expr(node))
            }
            "internal_module" | "module" => self.namespace(node)?,
            "import_statement" => return self.import(node, block),
            "export_statement" => return self.export(node, block),
            "statement_block" | "ERROR" => Statement::Block(self.block(node)),
            "labeled_statement" => Statement::labeled(self.0.field_text(node, "label"), self.body(node, "body")),
            "try_statement" => self.attempt(node),
            "switch_statement" => self.switch(node)?,
            "if_statement" => Statement::If {
                test: self.field(node, "condition"),
                then: self.body(node, "consequence"),
                otherwise: self.body(node, "alternative"),
            },
            "for_in_statement" => {
                let takes = if self.0.field_text(node, "operator") == "in" { Visits::Keys } else { Visits::Items };
                let head = LoopHead::Each { target: self.field(node, "left"), over: self.field(node, "right"), takes };
                Statement::repeating(head, self.body(node, "body"))
            }
            "for_statement" | "while_statement" | "do_statement" => self.conditional_loop(node),
            "with_statement" => Statement::perhaps(span(node), self.body(node, "body")),
            "return_statement" => Statement::Return(operand()),
            "throw_statement" => Statement::Throw(operand()),
            "continue_statement" => Statement::Continue(label()),
            "break_statement" => Statement::Break(label()),
            "ambient_declaration"
            | "debugger_statement"
            | "empty_statement"
            | "function_signature"
            | "hash_bang_line"
            | "interface_declaration"
            | "type_alias_declaration" => return Some(()),
            _ => Statement::Expr(self.expr(node)),
        };
        block.push(statement);
        Some(())
    }

    fn declarations(&self, node: Node<'_>) -> Vec<Statement> {
        let declarator = |one: Node<'_>| Statement::Declare {
            target: self.field(one, "name"),
            annotation: None,
            value: self.optional(one, "value"),
        };
        children(node).into_iter().map(declarator).collect()
    }

    fn conditional_loop(&self, node: Node<'_>) -> Statement {
        let condition = fields(node, "condition").into_iter().find(|test| test.kind() != "empty_statement");
        let head = LoopHead::While {
            test: condition.map_or(at(node, Form::Bool(true)), |test| self.expr(test)),
            update: self.body(node, "increment"),
            tests_first: node.kind() != "do_statement",
        };
        let mut statements = self.body(node, "initializer");
        statements.push(Statement::repeating(head, self.body(node, "body")));
        Statement::Block(statements)
    }

    fn attempt(&self, node: Node<'_>) -> Statement {
        let handler = |clause: Node<'_>| {
            let caught = self.optional(clause, "parameter");
            let binding = caught.map(|target| Statement::declaration(target, at(clause, Form::UNKNOWN)));
            binding.into_iter().chain(self.body(clause, "body")).collect()
        };
        Statement::Try(Box::new(Try {
            body: self.body(node, "body"),
            handlers: self.0.child(node, "handler").map(handler).into_iter().collect(),
            otherwise: Vec::new(),
            finally: self.0.child(node, "finalizer").map(|clause| self.body(clause, "body")).unwrap_or_default(),
            span: span(node),
        }))
    }

    fn switch(&self, node: Node<'_>) -> Option<Statement> {
        let case = |case: Node<'_>| Case {
            test: self.optional(case, "value").map(equals_subject),
            body: self.statements(fields(case, "body")),
            falls_through: true,
        };
        let is_case = |child: &Node<'_>| matches!(child.kind(), "switch_case" | "switch_default");
        let cases = children(self.0.child(node, "body")?).into_iter().filter(is_case).map(case).collect();
        Some(Statement::Block(vec![
            Statement::declaration(at(node, Form::Name(SUBJECT.into())), self.field(node, "value")),
            Statement::Switch { cases, takes_break: true },
        ]))
    }
}
