//! Statements.

use crate::eval::Evaluator;
use crate::eval::branches::Unwinding;
use crate::eval::flow::{Exit, Flow};
use crate::eval::patterns::Binding;
use crate::eval::scope::{Scope, Variable};
use crate::syntax::Language;
use crate::syntax::tree::{Expr, Statement};

impl<'a> Evaluator<'a> {
    /// `rest` are the statements after it in its block. It empties that if it has followed them too.
    pub(super) fn statement(
        &mut self,
        statement: &'a Statement,
        rest: &mut &'a [Statement],
        scope: &'a Scope<'a>,
    ) -> Flow<'a> {
        match statement {
            Statement::Expr(expr) => self.eval_statement(expr, scope),
            Statement::Declare { target, value: Some(value), .. } => {
                let value = self.eval_moved(value, scope);
                self.bind(target, value, scope, Binding::Declare);
            }
            Statement::Declare { target, .. } if scope.language() == Language::JavaScript => {
                self.bind(target, scope.place(target.span).nothing(), scope, Binding::Declare);
            }
            Statement::Declare { .. } | Statement::Export(..) => {}
            Statement::FunctionWide(declarations) => self.declare_function_wide(declarations, scope),
            Statement::Outer { names, is_global } => {
                for name in names {
                    self.declare_outer(scope, name, *is_global);
                }
            }
            Statement::Named(name, expr) => self.give_name(name, expr, scope),
            Statement::ImportAll(module) => self.import_whole(module, scope),
            Statement::Decorated { target, decorators, value } => {
                let decorators = self.eval_all(decorators, scope).into_iter().zip(decorators);
                let mut value = self.eval(value, scope);
                for (decorator, written) in decorators.rev() {
                    value = self.decorate(decorator, value, scope.place(written.span));
                }
                self.bind(target, value, scope, Binding::Declare);
            }
            Statement::If { test, then, otherwise } if self.defers_main(test, then, scope) => {
                return self.block(otherwise, scope);
            }
            Statement::If { test, then, otherwise } => return self.branch(test, [then, otherwise], rest, scope),
            Statement::Switch { cases, takes_break } => return self.switch(cases, *takes_break, scope),
            Statement::Loop(repeated) => return self.repeat(repeated, scope),
            Statement::Try(attempt) => return self.catching(attempt, scope),
            Statement::Block(statements) => return self.block(statements, scope),
            Statement::Labeled(label, statements) => {
                return self
                    .block(statements, scope)
                    .landing(|exit| matches!(exit, Exit::Break(Some(own)) if **own == **label));
            }
            Statement::Return(expr) => {
                let result = self.eval_moved(expr, scope);
                if self.watch.is_none() || !(self.hooks.is_refusal)(result) {
                    return Flow::exit(Exit::Return(result));
                }
                self.note_use(result);
                self.note_failure(scope.place(expr.span));
                self.branches.unwinding.get_or_insert(Unwinding::Failure(result));
            }
            Statement::Fail(expr) => {
                let results = self.eval(expr, scope);
                let error = results.items().and_then(|mut all| all.pop()).unwrap_or(results);
                if error.given().is_none() {
                    return Flow::exit(Exit::Return(results));
                }
                self.branches.unwinding.get_or_insert(Unwinding::Failure(results));
            }
            Statement::Throw(error) => {
                self.eval(error, scope);
                self.note_failure(scope.place(error.span));
                self.throw();
            }
            Statement::Continue(label) => return Flow::exit(Exit::Continue(label.as_deref())),
            Statement::Break(label) => return Flow::exit(Exit::Break(label.as_deref())),
        }
        Flow::NEXT
    }

    fn declare_function_wide(&mut self, declarations: &'a [Statement], scope: &'a Scope<'a>) {
        let home = scope.of_function();
        for declaration in declarations {
            let Statement::Declare { target, value, .. } = declaration else { continue };
            if let Some(name) = target.name().filter(|name| !home.has(name)) {
                home.define(name, Variable::Set(scope.place(target.span).nothing()));
            }
            if let Some(value) = value {
                let value = self.eval(value, scope);
                self.bind(target, value, scope, Binding::FunctionWide);
            }
        }
    }

    /// An import, a function declaration or a type alias.
    fn give_name(&mut self, name: &'a str, expr: &'a Expr, scope: &'a Scope<'a>) {
        if name == "." {
            return self.import_whole(expr, scope);
        }
        let value = self.eval(expr, scope);
        // JavaScript's imports follow later assignments. In Python, a module that is still loading may set the name later.
        let is_live = match scope.language() {
            Language::JavaScript => !expr.is_definition() && value.library().is_none(),
            _ => self.is_still_loading(expr, value),
        };
        if is_live { scope.define(name, Variable::Live(expr, scope)) } else { self.declare(scope, name, value) }
    }
}
