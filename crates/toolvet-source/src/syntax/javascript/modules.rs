//! Imports, exports and namespaces.

use tree_sitter::Node;

use super::JavaScript;
use crate::syntax::lowering::{at, children, first_child, has_keyword, span};
use crate::syntax::tree::{Expr, Form, Function, Item, Items, Key, Statement};

/// Whether the import is a declaration, and not a call of `require` or `import`.
pub(super) fn is_static(language: &JavaScript<'_, '_>, import: &Expr) -> bool {
    let written = language.0.between(import.span);
    written.starts_with("import") && !written.contains('(')
}

impl JavaScript<'_, '_> {
    fn module(&self, statement: Node<'_>) -> Option<Expr> {
        Some(at(statement, Form::Import(self.optional(statement, "source")?.constant()?.into())))
    }

    /// `name` or `name as alias`: the name, and what it is to be called.
    fn specifier(&self, node: Node<'_>) -> (&str, &str) {
        let name = self.0.field_text(node, "name");
        (name, self.0.child(node, "alias").map_or(name, |alias| self.0.text(alias)))
    }

    /// The specifiers of an import or an export, less those of types.
    fn specifiers(&self, list: Node<'_>) -> Vec<(&str, &str)> {
        children(list).into_iter().filter(|&one| !has_keyword(one, "type")).map(|one| self.specifier(one)).collect()
    }

    pub(super) fn import(&self, node: Node<'_>, block: &mut Vec<Statement>) -> Option<()> {
        let clause = first_child(node)?;
        match clause.kind() {
            _ if has_keyword(node, "type") => {}
            "import_require_clause" => {
                block.push(Statement::Named(self.0.text(first_child(clause)?).into(), self.module(clause)?));
            }
            "import_clause" => {
                for part in children(clause) {
                    let named = match part.kind() {
                        "identifier" => vec![(Some("default"), self.0.text(part))],
                        "namespace_import" => vec![(None, self.0.text(first_child(part)?))],
                        _ => self.specifiers(part).into_iter().map(|(name, alias)| (Some(name), alias)).collect(),
                    };
                    for (name, alias) in named {
                        let value = name.into_iter().fold(self.module(node)?, Expr::member);
                        block.push(Statement::Named(alias.into(), value));
                    }
                }
            }
            _ => block.push(Statement::Expr(self.module(node)?)),
        }
        Some(())
    }

    pub(super) fn export(&self, node: Node<'_>, block: &mut Vec<Statement>) -> Option<()> {
        let local = |name: &str| at(node, Form::Name(name.into()));
        if let Some(value) = self.optional(node, "value") {
            block.push(Statement::declaration(local("default"), value));
            block.push(Statement::Export("default".into(), local("default")));
        } else if let Some(declaration) = self.0.child(node, "declaration") {
            let start = block.len();
            self.statement(declaration, block)?;
            let is_default = has_keyword(node, "default");
            let export = |name: &str| Statement::Export(if is_default { "default" } else { name }.into(), local(name));
            let exports: Vec<_> = block[start..].iter().flat_map(declared_names).map(export).collect();
            block.extend(exports);
        } else if !has_keyword(node, "type") {
            let clause = first_child(node)?;
            match clause.kind() {
                "namespace_export" => {
                    block.push(Statement::Export(self.0.text(first_child(clause)?).into(), self.module(node)?));
                }
                "export_clause" => block.extend(self.specifiers(clause).into_iter().map(|(name, alias)| {
                    let value = self.module(node).map_or_else(|| local(name), |module| module.member(name));
                    Statement::Export(alias.into(), value)
                })),
                _ if has_keyword(node, "=") => {
                    let replacement =
                        Form::Assign(Box::new(local("module").member("exports")), Box::new(self.expr(clause)));
                    block.push(Statement::Expr(at(node, replacement)));
                }
                _ => block.push(Statement::ImportAll(self.module(node)?)),
            }
        }
        Some(())
    }

    /// A namespace is a function that is called at once, and returns what it exports.
    pub(super) fn namespace(&self, node: Node<'_>) -> Option<Statement> {
        let mut body = Vec::new();
        let mut exports = Items::default();
        for statement in self.body(node, "body") {
            match statement {
                Statement::Export(name, value) => exports.list.push(Item { key: Key::Name(name, value.span), value }),
                other => body.push(other),
            }
        }
        body.push(Statement::Return(at(node, Form::Object(None, exports))));
        let function = at(node, Form::Function(Box::new(Function { body, span: span(node), ..Function::default() })));
        let value = at(node, Form::Call(Box::new(function), Items::default()));
        Some(Statement::declaration(self.0.name(self.0.child(node, "name")?), value))
    }
}

fn declared_names(statement: &Statement) -> Vec<&str> {
    match statement {
        Statement::Named(name, _) => vec![name],
        Statement::FunctionWide(declarations) => declarations.iter().flat_map(declared_names).collect(),
        Statement::Declare { target, .. } => names_in(target),
        _ => Vec::new(),
    }
}

fn names_in(pattern: &Expr) -> Vec<&str> {
    match &pattern.kind {
        Form::Object(_, parts) | Form::List(parts) => {
            parts.list.iter().flat_map(|part| names_in(&part.value)).collect()
        }
        Form::Assign(target, _) => names_in(target),
        _ => pattern.name().into_iter().collect(),
    }
}
