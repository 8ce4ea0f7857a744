//! Go's declarations.

mod expressions;
mod statements;

use std::cell::RefCell;

use tree_sitter::Node;

use crate::syntax::Span;
use crate::syntax::lowering::{Lowering, at, children, fields, first_child, span};
use crate::syntax::tree::{Class, Expr, Form, Function, Items, Name, Parameter, Special, Statement, Takes};

pub(super) struct Go<'l, 't>(&'l Lowering<'t>, RefCell<Context>);

/// What the meaning of a statement or a name depends on.
#[derive(Default)]
struct Context {
    /// The names of the results of the function that is being lowered, if it names them.
    result_names: Vec<Name>,
    /// Whether its last result is an `error`.
    can_fail: bool,
    has_goto: bool,
    /// The position of the constant that is being lowered, in its group.
    iota: usize,
}

/// The specs of a declaration, whether or not they stand in brackets.
fn specs(declaration: Node<'_>) -> Vec<Node<'_>> {
    let ungrouped = |child: Node<'_>| child.kind().ends_with("_list");
    children(declaration)
        .into_iter()
        .flat_map(|child| if ungrouped(child) { children(child) } else { vec![child] })
        .collect()
}

impl<'l, 't> Go<'l, 't> {
    pub(super) fn new(lowering: &'l Lowering<'t>) -> Self {
        Self(lowering, RefCell::default())
    }
}

impl Go<'_, '_> {
    /// All that a file declares is its package's. A method is called `Type.Method`.
    pub(super) fn file(&self, root: Node<'_>) -> Vec<Statement> {
        let mut statements = Vec::new();
        for node in children(root) {
            match node.kind() {
                "import_declaration" => statements.extend(specs(node).into_iter().filter_map(|spec| self.import(spec))),
                "function_declaration" | "method_declaration" => {
                    statements.push(Statement::Export(self.function_name(node), self.expr(node)))
                }
                "ERROR" => statements.extend(self.0.nested(|| Some(self.file(node))).unwrap_or_default()),
                _ => statements.extend(
                    self.declarations(node)
                        .into_iter()
                        .map(|(name, value)| Statement::Export(self.0.text(name).into(), value)),
                ),
            }
        }
        statements
    }

    fn function_name(&self, node: Node<'_>) -> Name {
        let name = self.0.field_text(node, "name");
        match self.0.child(node, "receiver").and_then(first_child) {
            Some(receiver) => {
                let mut generic = self.0.field_text(receiver, "type").trim_start_matches('*').split('[');
                format!("{}.{name}", generic.next().unwrap_or_default()).into()
            }
            // A package may have many of these.
            None if name == "init" => format!("init {}", node.start_byte()).into(),
            None => name.into(),
        }
    }

    fn import(&self, spec: Node<'_>) -> Option<Statement> {
        let path = self.0.field_text(spec, "path").trim_matches(['"', '`']);
        let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|digits| digits.parse::<u32>().is_ok());
        let name = self
            .0
            .child(spec, "name")
            .map(|name| self.0.text(name))
            .or(path.rsplit('/').find(|part| !is_version(part)))?;
        Some(Statement::Named(name.into(), at(spec, Form::Import(path.into()))))
    }

    fn declarations<'n>(&self, node: Node<'n>) -> Vec<(Node<'n>, Expr)> {
        let mut declared = Vec::new();
        let mut values = Vec::new();
        let is_declaration = matches!(node.kind(), "const_declaration" | "type_declaration" | "var_declaration");
        for (position, spec) in specs(node).into_iter().filter(|_| is_declaration).enumerate() {
            self.1.borrow_mut().iota = position;
            // A constant with no value repeats the one above it.
            if let Some(own) =
                self.0.child(spec, "value").map(children).or((spec.kind() != "const_spec").then(Vec::new))
            {
                values = own;
            }
            let names = fields(spec, "name");
            for (index, &name) in names.iter().enumerate() {
                let value = match (&values[..], self.0.child(spec, "type")) {
                    (&[results], _) if names.len() > 1 => self.nth_result(results, index),
                    ([], Some(declared)) if matches!(spec.kind(), "type_spec" | "type_alias") => {
                        self.named_type(name, spec, declared)
                    }
                    ([], Some(declared)) => self.embedded_file(node, spec).unwrap_or_else(|| self.zero(declared)),
                    _ => values.get(index).map_or(at(spec, Form::UNKNOWN), |&value| self.expr(value)),
                };
                declared.push((name, value));
            }
        }
        declared
    }

    /// Of `var a, b = f()`. The call is made once, so only the first result is known.
    fn nth_result(&self, call: Node<'_>, index: usize) -> Expr {
        let results = || at(call, Form::Special(Special::Results, vec![self.expr(call)]));
        let first = || Form::Index(Box::new(results()), vec![at(call, Form::Number(0.0))]);
        at(call, if index == 0 { first() } else { Form::UNKNOWN })
    }

    fn zero(&self, declared: Node<'_>) -> Expr {
        at(declared, Form::Special(Special::Zero, vec![self.expr(declared)]))
    }

    /// The file that a `//go:embed` comment above a variable names.
    fn embedded_file(&self, declaration: Node<'_>, spec: Node<'_>) -> Option<Expr> {
        let mut comments = [spec, declaration].into_iter().filter_map(|node| node.prev_named_sibling());
        let name = comments.find_map(|comment| self.0.text(comment).strip_prefix("//go:embed "))?;
        Some(at(spec, Form::Special(Special::Embed, vec![at(spec, Form::Piece(name.trim().into()))])))
    }

    fn named_type(&self, name: Node<'_>, spec: Node<'_>, declared: Node<'_>) -> Expr {
        let mut value = self.expr(declared);
        match &mut value.kind {
            Form::Class(class) => class.name = self.0.text(name).into(),
            Form::Function(signature) => signature.type_parameters = self.type_parameters(spec),
            _ => {}
        }
        value
    }

    fn type_parameters(&self, node: Node<'_>) -> Vec<Name> {
        let groups = self.0.child(node, "type_parameters").map(children).unwrap_or_default();
        groups.into_iter().flat_map(|group| fields(group, "name")).map(|name| self.0.text(name).into()).collect()
    }

    fn structure(&self, list: Node<'_>) -> Class {
        let mut class = Class::default();
        for field in children(list) {
            let names = fields(field, "name");
            if names.is_empty() {
                class.bases.push(self.field(field, "type"));
            }
            class.body.extend(names.into_iter().map(|name| Statement::Declare {
                target: self.0.name(name),
                annotation: Some(self.field(field, "type")),
                value: self.0.child(field, "tag").map(|tag| self.expr(tag)),
            }));
        }
        class
    }

    fn parameters(&self, list: Option<Node<'_>>) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for group in list.map(children).unwrap_or_default() {
            let names = Some(fields(group, "name")).filter(|names| !names.is_empty()).unwrap_or(vec![group]);
            let takes = if group.kind().starts_with("variadic") { Takes::TheRest } else { Takes::One };
            parameters.extend(names.into_iter().map(|name| Parameter {
                target: self.0.name(name),
                annotation: Some(self.field(group, "type")),
                default: None,
                takes,
            }));
        }
        parameters
    }

    /// A function, or the type of one, which has no body.
    fn function(&self, node: Node<'_>) -> Function {
        let result = self.0.child(node, "result");
        let result_list = result.filter(|result| result.kind() == "parameter_list");
        let groups = result_list.map(children).unwrap_or_default();
        let result_types: Vec<_> = match result_list {
            Some(_) => groups.iter().filter_map(|&group| self.0.child(group, "type")).collect(),
            None => Vec::from_iter(result),
        };
        let mut body = Vec::new();
        let mut result_names = Vec::new();
        for (&group, &declared) in groups.iter().zip(&result_types) {
            for name in fields(group, "name") {
                body.push(Statement::declaration(self.0.name(name), self.zero(declared)));
                result_names.push(self.0.text(name).into());
            }
        }
        let can_fail = result_types.last().is_some_and(|&last| self.0.text(last) == "error");
        let outer = self.1.replace(Context { result_names, can_fail, ..Context::default() });
        let own = self.0.child(node, "body").map(|block| self.block(block)).unwrap_or_default();
        let has_goto = self.1.replace(outer).has_goto;
        // With a `goto`, any statement may be jumped over.
        body.extend(own.into_iter().map(|statement| match statement {
            Statement::Declare { .. } => statement,
            _ if has_goto => Statement::perhaps(span(node), vec![statement]),
            _ => statement,
        }));
        let receiver = self.0.child(node, "receiver").and_then(first_child);
        Function {
            name: self.0.name_of(node),
            parameters: self.parameters(self.0.child(node, "parameters")),
            type_parameters: self.type_parameters(node),
            receiver: receiver.map(|own| self.0.field_text(own, "name").into()),
            returns: result
                .map(|result| at(result, Form::List(Items::of(result_types.into_iter().map(|one| self.expr(one)))))),
            body,
            span: span(node),
            head: Span {
                start: node.start_byte(),
                end: self.0.child(node, "body").map_or(node.end_byte(), |body| body.start_byte()),
            },
            ..Function::default()
        }
    }
}
