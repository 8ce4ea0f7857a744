//! Python's statements.

mod expressions;
mod patterns;

use tree_sitter::Node;

use crate::syntax::Span;
use crate::syntax::lowering::{Lowering, SUBJECT, at, children, fields, first_child, has_keyword, span};
use crate::syntax::tree::{
    Case, Class, Expr, Form, Function, FunctionRole, Loop, LoopHead, Operator, Parameter, Special, Statement, Takes,
    Try, Visits,
};

const MOST_NESTED_BRANCHES: usize = 100;

pub(super) struct Python<'l, 't>(pub(super) &'l Lowering<'t>);

/// For `Layout`: each top-level `from … import`, and the opening imports.
pub(super) fn imports(root: Node<'_>, lowering: &Lowering<'_>) -> (Vec<(String, Vec<Span>)>, Option<Span>) {
    let statements = children(root);
    let is_import = |node: &&Node<'_>| node.kind().contains("import");
    let opening: Vec<_> = statements.iter().skip_while(|node| !is_import(node)).take_while(is_import).collect();
    let opening = opening
        .first()
        .zip(opening.last())
        .map(|(first, last)| Span { start: first.start_byte(), end: last.end_byte() });
    let from_import = |&node: &Node<'_>| {
        (lowering.field_text(node, "module_name").to_owned(), fields(node, "name").into_iter().map(span).collect())
    };
    (statements.iter().filter(|node| node.kind() == "import_from_statement").map(from_import).collect(), opening)
}

impl Python<'_, '_> {
    pub(super) fn block(&self, node: Node<'_>) -> Vec<Statement> {
        let lowered =
            |child| self.0.nested(|| self.statement(child)).unwrap_or(Statement::Expr(at(child, Form::UNKNOWN)));
        children(node).into_iter().map(lowered).collect()
    }

    fn body(&self, node: Node<'_>, field: &str) -> Vec<Statement> {
        self.0.child(node, field).map(|block| self.block(block)).unwrap_or_default()
    }

    fn statement(&self, node: Node<'_>) -> Option<Statement> {
        let names = || children(node).into_iter().map(|name| self.0.text(name).into()).collect();
        let operand = || first_child(node).map_or(at(node, Form::Null), |value| self.expr(value));
        Some(match node.kind() {
            "expression_statement" if node.named_child_count() == 1 => return self.statement(first_child(node)?),
            "assignment" => Statement::Declare {
                target: self.field(node, "left"),
                annotation: self.optional(node, "type"),
                value: self.optional(node, "right"),
            },
            "augmented_assignment" => self.augmented(node),
            "type_alias_statement" => {
                let name = self.0.field_text(node, "left").split('[').next()?;
                Statement::Named(name.into(), self.field(node, "right"))
            }
            "function_definition" | "class_definition" => self.definition(node, node, Vec::new())?,
            "decorated_definition" => {
                let decorators = children(node).into_iter().filter(|child| child.kind() == "decorator");
                let decorators = decorators.filter_map(first_child).map(|decorator| self.expr(decorator)).collect();
                self.definition(self.0.child(node, "definition")?, node, decorators)?
            }
            "import_statement" | "import_from_statement" => Statement::Block(self.import(node)),
            "global_statement" => Statement::Outer { names: names(), is_global: true },
            "nonlocal_statement" => Statement::Outer { names: names(), is_global: false },
            "if_statement" => self.branches(node, &fields(node, "alternative"))?,
            "for_statement" => {
                let (target, over) = (self.field(node, "left"), self.field(node, "right"));
                self.repetition(node, LoopHead::Each { target, over, takes: Visits::Items })
            }
            "while_statement" => {
                let test = self.field(node, "condition");
                self.repetition(node, LoopHead::While { test, update: Vec::new(), tests_first: true })
            }
            "try_statement" => self.attempt(node),
            "with_statement" => self.with(node),
            "match_statement" => self.matching(node)?,
            // What was half typed may have swallowed whole definitions.
            "ERROR" => Statement::Block(self.block(node)),
            "return_statement" => Statement::Return(operand()),
            "raise_statement" => Statement::Throw(operand()),
            "assert_statement" => {
                let failure =
                    Statement::Throw(children(node).get(1).map_or(at(node, Form::Null), |&message| self.expr(message)));
                Statement::If { test: operand(), then: Vec::new(), otherwise: vec![failure] }
            }
            "delete_statement" => {
                let targets = first_child(node).filter(|list| list.kind() == "expression_list").unwrap_or(node);
                Statement::Expr(at(node, Form::Special(Special::Delete, self.all(children(targets)))))
            }
            "continue_statement" => Statement::Continue(None),
            "break_statement" => Statement::Break(None),
            // Pydantic may take the string after a field for its description.
            "string" if follows_an_assignment(node) => Statement::Expr(self.expr(node)),
            // A string by itself is a docstring, which its definition holds.
            "pass_statement" | "future_import_statement" | "string" | "concatenated_string" => {
                Statement::Block(Vec::new())
            }
            _ => Statement::Expr(self.expr(node)),
        })
    }

    fn augmented(&self, node: Node<'_>) -> Statement {
        let operator = match self.0.field_text(node, "operator") {
            "+=" => Operator::Extend,
            "|=" => Operator::Update,
            token => Operator::of(token),
        };
        let value = Form::Binary(operator, Box::new(self.field(node, "left")), Box::new(self.field(node, "right")));
        Statement::declaration(self.field(node, "left"), at(node, value))
    }

    fn branches(&self, node: Node<'_>, alternatives: &[Node<'_>]) -> Option<Statement> {
        if node.kind() == "else_clause" {
            return Some(Statement::Block(self.body(node, "body")));
        }
        // Each `elif` is one level deeper than the last, so a long chain is laid flat.
        if alternatives.len() > MOST_NESTED_BRANCHES {
            let case = |&clause: &Node<'_>| {
                let is_else = clause.kind() == "else_clause";
                Case {
                    test: (!is_else).then(|| self.field(clause, "condition")),
                    body: self.body(clause, if is_else { "body" } else { "consequence" }),
                    falls_through: false,
                }
            };
            let cases = std::iter::once(&node).chain(alternatives).map(case).collect();
            return Some(Statement::Switch { cases, takes_break: false });
        }
        let otherwise =
            alternatives.split_first().and_then(|(next, rest)| self.0.nested(|| self.branches(*next, rest)));
        Some(Statement::If {
            test: self.field(node, "condition"),
            then: self.body(node, "consequence"),
            otherwise: otherwise.into_iter().collect(),
        })
    }

    fn repetition(&self, node: Node<'_>, head: LoopHead) -> Statement {
        let otherwise = self.0.child(node, "alternative").map(|clause| self.body(clause, "body")).unwrap_or_default();
        Statement::Loop(Box::new(Loop { head, body: self.body(node, "body"), otherwise, label: None }))
    }

    fn attempt(&self, node: Node<'_>) -> Statement {
        let body = self.body(node, "body");
        let mut attempt =
            Try { body, handlers: Vec::new(), otherwise: Vec::new(), finally: Vec::new(), span: span(node) };
        for clause in children(node) {
            let block = || children(clause).pop().map(|block| self.block(block)).unwrap_or_default();
            match clause.kind() {
                "except_clause" => {
                    let caught = self.0.child(clause, "value").and_then(|value| self.0.child(value, "alias"));
                    let caught = caught.or(self.0.child(clause, "alias"));
                    let binding = caught.map(|name| Statement::declaration(self.0.name(name), at(name, Form::UNKNOWN)));
                    attempt.handlers.push(binding.into_iter().chain(block()).collect());
                }
                "else_clause" => attempt.otherwise = block(),
                "finally_clause" => attempt.finally = block(),
                _ => {}
            }
        }
        Statement::Try(Box::new(attempt))
    }

    fn with(&self, node: Node<'_>) -> Statement {
        let clause = children(node).into_iter().find(|child| child.kind() == "with_clause");
        let enter = |manager: Node<'_>| at(manager, Form::Special(Special::Enter, vec![self.expr(manager)]));
        let opening = |item: Node<'_>| {
            let value = self.0.child(item, "value")?;
            Some(match self.0.child(value, "alias").and_then(first_child) {
                Some(target) => Statement::declaration(self.expr(target), enter(first_child(value)?)),
                None => Statement::Expr(enter(value)),
            })
        };
        let mut body: Vec<_> = clause.map(children).unwrap_or_default().into_iter().filter_map(opening).collect();
        body.extend(self.body(node, "body"));
        if clause.is_some_and(|clause| self.0.text(clause).contains("suppress(")) {
            let (handlers, span) = (vec![Vec::new()], span(node));
            return Statement::Try(Box::new(Try { body, handlers, otherwise: Vec::new(), finally: Vec::new(), span }));
        }
        Statement::Block(body)
    }

    fn matching(&self, node: Node<'_>) -> Option<Statement> {
        let subject = self.one_or_tuple(node, fields(node, "subject"));
        let case = |clause: Node<'_>| Case {
            test: Some(self.case_test(clause)),
            body: self.body(clause, "consequence"),
            falls_through: false,
        };
        let cases = children(self.0.child(node, "body")?).into_iter().filter(|clause| clause.kind() == "case_clause");
        Some(Statement::Block(vec![
            Statement::declaration(at(node, Form::Name(SUBJECT.into())), subject),
            Statement::Switch { cases: cases.map(case).collect(), takes_break: false },
        ]))
    }

    fn import(&self, node: Node<'_>) -> Vec<Statement> {
        let module = |name: &str| at(node, Form::Import(name.into()));
        let from = self.0.child(node, "module_name").map(|name| self.0.text(name));
        let mut statements = Vec::new();
        for imported in fields(node, "name") {
            let alias = self.0.child(imported, "alias").map(|alias| self.0.text(alias));
            let name = self.0.text(self.0.child(imported, "name").unwrap_or(imported));
            statements.push(match (from, alias, name.split_once('.')) {
                (Some(from), ..) => Statement::Named(alias.unwrap_or(name).into(), module(from).member(name)),
                (None, None, Some((package, _))) => Statement::Block(vec![
                    Statement::Expr(module(name)),
                    Statement::Named(package.into(), module(package)),
                ]),
                (None, ..) => Statement::Named(alias.unwrap_or(name).into(), module(name)),
            });
        }
        let takes_all = children(node).last().is_some_and(|last| last.kind() == "wildcard_import");
        statements.extend(from.filter(|_| takes_all).map(|from| Statement::ImportAll(module(from))));
        statements
    }

    fn definition(&self, node: Node<'_>, whole: Node<'_>, decorators: Vec<Expr>) -> Option<Statement> {
        let name = self.0.child(node, "name")?;
        let block = self.0.child(node, "body")?;
        let first = first_child(block)
            .map(|first| first_child(first).filter(|_| first.kind() == "expression_statement").unwrap_or(first));
        // An f-string is no docstring.
        let is_docstring =
            |first: &Node<'_>| first.kind().ends_with("string") && !self.0.text(*first).starts_with(['f', 'F']);
        // A syntax error may have swallowed the docstring, so it is not known to be missing.
        let swallowed = || node.has_error().then(|| at(name, Form::UNKNOWN));
        let docstring = first.filter(is_docstring).map(|string| self.expr(string)).or_else(swallowed);
        let (body, is_generator) = self.0.function_body(|| self.block(block));
        let form = match node.kind() {
            "class_definition" => {
                let arguments = self.0.child(node, "superclasses").map(children).unwrap_or_default();
                let (keywords, bases): (Vec<_>, _) =
                    arguments.into_iter().partition(|one| one.kind() == "keyword_argument");
                Form::Class(Box::new(Class {
                    name: self.0.text(name).into(),
                    bases: self.all(bases),
                    keywords: keywords.into_iter().map(|keyword| self.item(keyword)).collect(),
                    docstring,
                    body,
                    statics: Vec::new(),
                }))
            }
            _ => Form::Function(Box::new(Function {
                name: self.0.name_of(node),
                parameters: self.parameters(node),
                returns: self.optional(node, "return_type"),
                docstring,
                body,
                span: span(node),
                head: Span { start: whole.start_byte(), end: self.0.child(node, "parameters")?.end_byte() },
                role: decorators.iter().find_map(role_given_by).unwrap_or_default(),
                is_async: has_keyword(node, "async"),
                is_generator,
                ..Function::default()
            })),
        };
        Some(Statement::Decorated { target: self.0.name(name), decorators, value: at(node, form) })
    }

    fn parameters(&self, function: Node<'_>) -> Vec<Parameter> {
        let parameter = |node: Node<'_>| {
            let named = match node.kind() {
                "typed_parameter" => first_child(node)?,
                "keyword_separator" | "positional_separator" | "ERROR" => return None,
                _ => self.0.child(node, "name").unwrap_or(node),
            };
            let (takes, name) = match named.kind() {
                "list_splat_pattern" => (Takes::TheRest, first_child(named)?),
                "dictionary_splat_pattern" => (Takes::TheNamedRest, first_child(named)?),
                _ => (Takes::One, named),
            };
            Some(Parameter {
                target: self.0.name(name),
                annotation: self.optional(node, "type"),
                default: self.optional(node, "value"),
                takes,
            })
        };
        self.0
            .child(function, "parameters")
            .map(children)
            .unwrap_or_default()
            .into_iter()
            .filter_map(parameter)
            .collect()
    }
}

fn role_given_by(decorator: &Expr) -> Option<FunctionRole> {
    let (Form::Name(name) | Form::Member(_, name)) = &decorator.kind else { return None };
    match &**name {
        "staticmethod" => Some(FunctionRole::Unbound),
        "classmethod" => Some(FunctionRole::OfClass),
        "property" => Some(FunctionRole::Getter),
        "cached_property" => Some(FunctionRole::CachedGetter),
        _ => None,
    }
}

fn follows_an_assignment(string: Node<'_>) -> bool {
    let statement = string.parent().filter(|parent| parent.kind() == "expression_statement").unwrap_or(string);
    statement.prev_named_sibling().is_some_and(|before| {
        first_child(before).unwrap_or(before).kind() == "assignment" || before.kind() == "assignment"
    })
}
