//! Goes through the parts of a tree, in the order that they are written. Types are left out, since they do nothing.

use crate::syntax::tree::{Clause, Expr, Form, Function, Item, Key, LoopHead, Statement};

/// Each method goes on into the parts of what it is given, unless it is overridden.
pub(crate) trait Visitor<'a>: Sized {
    fn expr(&mut self, expr: &'a Expr) {
        walk_expr(self, expr);
    }

    fn statement(&mut self, statement: &'a Statement) {
        walk_statement(self, statement);
    }

    fn function(&mut self, function: &'a Function) {
        walk_function(self, function);
    }

    /// A name or a pattern that is declared.
    fn declared(&mut self, target: &'a Expr) {
        self.expr(target);
    }

    fn block(&mut self, statements: &'a [Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }
}

fn walk_item<'a>(visitor: &mut impl Visitor<'a>, item: &'a Item) {
    if let Key::Computed(key) = &item.key {
        visitor.expr(key);
    }
    visitor.expr(&item.value);
}

pub(crate) fn walk_function<'a>(visitor: &mut impl Visitor<'a>, function: &'a Function) {
    for parameter in &function.parameters {
        parameter.default.iter().for_each(|default| visitor.expr(default));
        visitor.declared(&parameter.target);
    }
    visitor.block(&function.body);
}

pub(crate) fn walk_expr<'a>(visitor: &mut impl Visitor<'a>, expr: &'a Expr) {
    match &expr.kind {
        Form::Null | Form::Undefined | Form::Bool(_) | Form::Number(_) | Form::Float(_) => {}
        Form::Piece(_) | Form::Name(_) | Form::Import(_) => {}
        Form::Text(parts) | Form::Sequence(parts) | Form::Special(_, parts) => {
            parts.iter().for_each(|part| visitor.expr(part));
        }
        Form::List(items) => items.list.iter().for_each(|item| walk_item(visitor, item)),
        Form::Object(class, items) => {
            class.iter().for_each(|class| visitor.expr(class));
            items.list.iter().for_each(|item| walk_item(visitor, item));
        }
        Form::Member(only, _) | Form::Not(only) => visitor.expr(only),
        Form::Index(owner, keys) => {
            visitor.expr(owner);
            keys.iter().for_each(|key| visitor.expr(key));
        }
        Form::Call(callee, arguments) => {
            visitor.expr(callee);
            arguments.list.iter().for_each(|item| walk_item(visitor, item));
        }
        Form::Binary(_, left, right) | Form::Assign(left, right) => {
            visitor.expr(left);
            visitor.expr(right);
        }
        Form::Choice(parts) => parts.iter().for_each(|part| visitor.expr(part)),
        Form::Function(function) => visitor.function(function),
        Form::Class(class) => {
            class.bases.iter().for_each(|base| visitor.expr(base));
            class.keywords.iter().for_each(|item| walk_item(visitor, item));
            visitor.block(&class.body);
            visitor.block(&class.statics);
        }
        Form::Comprehension(comprehension) => {
            for clause in &comprehension.clauses {
                match clause {
                    Clause::For { target, over } => {
                        visitor.expr(over);
                        visitor.declared(target);
                    }
                    Clause::If(test) => visitor.expr(test),
                }
            }
            walk_item(visitor, &comprehension.item);
        }
    }
}

pub(crate) fn walk_statement<'a>(visitor: &mut impl Visitor<'a>, statement: &'a Statement) {
    match statement {
        Statement::Expr(only) | Statement::Named(_, only) | Statement::Export(_, only) => visitor.expr(only),
        Statement::ImportAll(only) | Statement::Return(only) => visitor.expr(only),
        Statement::Fail(only) | Statement::Throw(only) => visitor.expr(only),
        Statement::Declare { target, value, .. } => {
            value.iter().for_each(|value| visitor.expr(value));
            visitor.declared(target);
        }
        Statement::Decorated { target, decorators, value } => {
            decorators.iter().chain([value]).for_each(|part| visitor.expr(part));
            visitor.declared(target);
        }
        Statement::FunctionWide(block) | Statement::Block(block) | Statement::Labeled(_, block) => visitor.block(block),
        Statement::If { test, then, otherwise } => {
            visitor.expr(test);
            visitor.block(then);
            visitor.block(otherwise);
        }
        Statement::Switch { cases, .. } => {
            for case in cases {
                case.test.iter().for_each(|test| visitor.expr(test));
                visitor.block(&case.body);
            }
        }
        Statement::Loop(repeated) => {
            match &repeated.head {
                LoopHead::Each { target, over, .. } => {
                    visitor.expr(over);
                    visitor.declared(target);
                }
                LoopHead::While { test, update, .. } => {
                    visitor.expr(test);
                    visitor.block(update);
                }
            }
            visitor.block(&repeated.body);
            visitor.block(&repeated.otherwise);
        }
        Statement::Try(attempt) => {
            visitor.block(&attempt.body);
            attempt.handlers.iter().for_each(|handler| visitor.block(handler));
            visitor.block(&attempt.otherwise);
            visitor.block(&attempt.finally);
        }
        Statement::Outer { .. } | Statement::Continue(_) | Statement::Break(_) => {}
    }
}
