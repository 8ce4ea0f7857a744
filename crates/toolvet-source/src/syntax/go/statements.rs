//! Go's statements.

use tree_sitter::Node;

use super::Go;
use crate::syntax::lowering::{
    SUBJECT, assignment, at, binary, children, equals_subject, first_child, joined_tests, span,
};
use crate::syntax::tree::{Case, Collection, Expr, Form, Items, LoopHead, Special, Statement, Visits};

fn tuple(node: Node<'_>, values: Vec<Expr>) -> Expr {
    at(node, Form::List(Items { collection: Collection::Tuple, ..Items::of(values) }))
}

fn one_or_tuple(node: Node<'_>, mut values: Vec<Expr>) -> Expr {
    if values.len() == 1 { values.remove(0) } else { tuple(node, values) }
}

impl Go<'_, '_> {
    pub(super) fn block(&self, node: Node<'_>) -> Vec<Statement> {
        self.statements(children(node))
    }

    fn statements(&self, nodes: Vec<Node<'_>>) -> Vec<Statement> {
        self.0.statements(nodes, |node, block| self.statement(node, block))
    }

    fn body(&self, node: Node<'_>, field: &str) -> Vec<Statement> {
        self.statements(Vec::from_iter(self.0.child(node, field)))
    }

    fn statement(&self, node: Node<'_>, block: &mut Vec<Statement>) -> Option<()> {
        let label = || first_child(node).map(|label| self.0.text(label).into());
        let statement = match node.kind() {
            "statement_list" => {
                block.extend(self.block(node));
                return Some(());
            }
            "var_declaration" | "const_declaration" | "type_declaration" => {
                let declared = self.declarations(node).into_iter();
                block.extend(declared.map(|(name, value)| Statement::declaration(self.0.name(name), value)));
                return Some(());
            }
            "block" | "ERROR" => Statement::Block(self.block(node)),
            "labeled_statement" => {
                Statement::labeled(self.0.field_text(node, "label"), self.statements(children(node).split_off(1)))
            }
            "expression_statement" | "go_statement" => Statement::Expr(self.expr(first_child(node)?)),
            // It runs later than it stands, so what it changes is in doubt until then.
            "defer_statement" => Statement::perhaps(span(node), vec![Statement::Expr(self.expr(first_child(node)?))]),
            "short_var_declaration" | "receive_statement" if self.0.child(node, "left").is_some() => {
                let (target, value) = self.sides(node)?;
                Statement::declaration(target, value)
            }
            "assignment_statement" => {
                let (target, value) = self.sides(node)?;
                let value = match self.0.field_text(node, "operator") {
                    "=" => value,
                    token => at(node, binary(token, self.sides(node)?.0, value)),
                };
                Statement::Expr(assignment(node, target, value))
            }
            "inc_statement" | "dec_statement" => {
                let token = if node.kind() == "inc_statement" { "+" } else { "-" };
                let next = binary(token, self.expr(first_child(node)?), at(node, Form::Number(1.0)));
                Statement::Expr(assignment(node, self.expr(first_child(node)?), at(node, next)))
            }
            "if_statement" => self.after_initializer(
                node,
                vec![Statement::If {
                    test: self.field(node, "condition"),
                    then: self.body(node, "consequence"),
                    otherwise: self.body(node, "alternative"),
                }],
            ),
            "expression_switch_statement" | "type_switch_statement" | "select_statement" => self.switch(node),
            "for_statement" => self.repetition(node)?,
            "return_statement" => self.returning(node),
            "continue_statement" => Statement::Continue(label()),
            "break_statement" => Statement::Break(label()),
            "goto_statement" => {
                self.1.borrow_mut().has_goto = true;
                return Some(());
            }
            "empty_statement" | "fallthrough_statement" => return Some(()),
            _ => Statement::Expr(self.expr(node)),
        };
        block.push(statement);
        Some(())
    }

    fn after_initializer(&self, node: Node<'_>, statements: Vec<Statement>) -> Statement {
        Statement::Block(self.body(node, "initializer").into_iter().chain(statements).collect())
    }

    /// The target and the value of an assignment. Several of either are a tuple.
    fn sides(&self, node: Node<'_>) -> Option<(Expr, Expr)> {
        let (left, right) = (self.0.child(node, "left")?, self.0.child(node, "right")?);
        let (targets, values) =
            (children(left), if right.kind() == "expression_list" { children(right) } else { vec![right] });
        let value = match values[..] {
            [only] if targets.len() > 1 => {
                let parts = |second| vec![self.field(only, "operand"), self.field(only, second)];
                let form = match only.kind() {
                    "index_expression" => Form::Special(Special::LookUp, parts("index")),
                    "type_assertion_expression" => Form::Special(Special::Assertion, parts("type")),
                    _ => Form::Special(Special::Results, vec![self.expr(only)]),
                };
                at(only, form)
            }
            _ => one_or_tuple(right, self.all(values)),
        };
        Some((one_or_tuple(left, self.all(targets)), value))
    }

    fn switch(&self, node: Node<'_>) -> Statement {
        let subject = self.0.child(node, "value").map_or(at(node, Form::Bool(true)), |value| self.expr(value));
        let mut statements = vec![Statement::declaration(at(node, Form::Name(SUBJECT.into())), subject)];
        let alias = self.0.child(node, "alias").map(|alias| self.0.name(alias));
        statements.extend(alias.map(|alias| Statement::declaration(alias, at(node, Form::Name(SUBJECT.into())))));
        let cases = children(node).into_iter().filter_map(|case| self.case(case)).collect();
        statements.push(Statement::Switch { cases, takes_break: true });
        self.after_initializer(node, statements)
    }

    fn case(&self, node: Node<'_>) -> Option<Case> {
        let test = match node.kind() {
            "expression_case" => {
                let values = self.all(children(self.0.child(node, "value")?));
                Some(joined_tests(node, "||", values.into_iter().map(equals_subject).collect()))
            }
            "type_case" | "communication_case" => Some(at(node, Form::UNKNOWN)),
            "default_case" => None,
            _ => return None,
        };
        let list = children(node).pop().filter(|last| last.kind() == "statement_list");
        let last = list.and_then(|list| children(list).pop());
        Some(Case {
            test,
            body: self.statements(self.0.child(node, "communication").into_iter().chain(list).collect()),
            falls_through: last.is_some_and(|last| last.kind() == "fallthrough_statement"),
        })
    }

    fn repetition(&self, node: Node<'_>) -> Option<Statement> {
        let clause = first_child(node)?;
        let body = self.body(node, "body");
        let condition = match clause.kind() {
            "range_clause" => {
                let targets = self.0.child(clause, "left").map(|left| self.items(left)).unwrap_or_default();
                let (target, over) = (at(clause, Form::List(targets)), self.field(clause, "right"));
                return Some(Statement::repeating(LoopHead::Each { target, over, takes: Visits::KeysAndItems }, body));
            }
            "for_clause" => self.0.child(clause, "condition"),
            "block" => None,
            _ => Some(clause),
        };
        let test = condition.map_or(at(node, Form::Bool(true)), |test| self.expr(test));
        let head = LoopHead::While { test, update: self.body(clause, "update"), tests_first: true };
        Some(self.after_initializer(clause, vec![Statement::repeating(head, body)]))
    }

    fn returning(&self, node: Node<'_>) -> Statement {
        let Some(values) = first_child(node).map(children) else {
            let names = self.1.borrow().result_names.iter().map(|name| at(node, Form::Name(name.clone()))).collect();
            return Statement::Return(one_or_tuple(node, names));
        };
        // A call that stands last may well succeed, unless it makes an error.
        let is_an_error = |last: &Node<'_>| match last.kind() {
            "nil" => false,
            "call_expression" => self.0.field_text(*last, "function").to_ascii_lowercase().contains("error"),
            _ => true,
        };
        let fails = self.1.borrow().can_fail && values.last().is_some_and(is_an_error);
        let value = one_or_tuple(node, self.all(values));
        if fails { Statement::Fail(value) } else { Statement::Return(value) }
    }
}
