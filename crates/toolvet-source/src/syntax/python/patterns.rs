//! The patterns of `match`, as tests that also assign to the names which they capture.

use tree_sitter::Node;

use super::Python;
use crate::syntax::lowering::{SUBJECT, assignment, at, binary, children, first_child, joined_tests, unary};
use crate::syntax::tree::{Expr, Form, Items, Special};

/// The positions that lead from the subject to the part which a pattern is matched against.
type Path<'p> = &'p [usize];

fn part_of_subject(node: Node<'_>, path: Path<'_>) -> Expr {
    let index = |owner, &position: &usize| {
        at(node, Form::Index(Box::new(owner), vec![at(node, Form::Number(position as f64))]))
    };
    path.iter().fold(at(node, Form::Name(SUBJECT.into())), index)
}

impl Python<'_, '_> {
    pub(super) fn case_test(&self, clause: Node<'_>) -> Expr {
        let patterns: Vec<_> = children(clause).into_iter().filter(|child| child.kind() == "case_pattern").collect();
        let matches = match patterns[..] {
            [only] => self.pattern(only, &[]),
            _ => self.sequence(clause, &patterns, &[]).unwrap_or_else(|| self.undecided(&patterns, clause)),
        };
        let guard = self.0.child(clause, "guard").and_then(first_child).map(|test| self.expr(test));
        joined_tests(clause, "&&", std::iter::once(matches).chain(guard).collect())
    }

    fn pattern(&self, node: Node<'_>, path: Path<'_>) -> Expr {
        self.0.nested(|| self.modelled_pattern(node, path)).unwrap_or_else(|| self.undecided(&[node], node))
    }

    fn modelled_pattern(&self, node: Node<'_>, path: Path<'_>) -> Option<Expr> {
        let equals = |value| at(node, binary("==", part_of_subject(node, path), value));
        let captures = |name: Node<'_>| {
            let capture = assignment(name, self.0.name(name), part_of_subject(name, path));
            at(name, Form::Sequence(vec![capture, at(name, Form::Bool(true))]))
        };
        let parts = children(node);
        Some(match (node.kind(), &parts[..]) {
            ("case_pattern", []) => at(node, Form::Bool(true)),
            ("case_pattern", [inner]) => self.pattern(*inner, path),
            ("dotted_name", [name]) => captures(*name),
            ("dotted_name", [first, members @ ..]) if members.len() < 8 => {
                equals(members.iter().fold(self.0.name(*first), |owner, &name| owner.member(self.0.text(name))))
            }
            ("integer" | "float", _) if node.prev_sibling().is_some_and(|sign| sign.kind() == "-") => {
                equals(at(node, unary("-", self.expr(node))))
            }
            ("string" | "concatenated_string" | "integer" | "float" | "true" | "false" | "none", _) => {
                equals(self.expr(node))
            }
            ("union_pattern", _) if !self.0.text(node).ends_with(" _") => {
                joined_tests(node, "||", parts.iter().map(|&part| self.pattern(part, path)).collect())
            }
            ("as_pattern", [inner, name]) => {
                joined_tests(node, "&&", vec![self.pattern(*inner, path), captures(*name)])
            }
            ("tuple_pattern", [inner]) if !self.0.text(node).contains(',') => self.pattern(*inner, path),
            ("list_pattern" | "tuple_pattern", _) => self.sequence(node, &parts, path)?,
            _ => return None,
        })
    }

    /// `None` if it has a `*rest`.
    fn sequence(&self, node: Node<'_>, patterns: &[Node<'_>], path: Path<'_>) -> Option<Expr> {
        if patterns.iter().any(|&pattern| self.0.text(pattern).starts_with('*')) {
            return None;
        }
        let name = |name: &str| at(node, Form::Name(name.into()));
        let call = |callee, arguments: Vec<Expr>| at(node, Form::Call(Box::new(name(callee)), Items::of(arguments)));
        let kinds = at(node, Form::List(Items::of([name("list"), name("tuple")])));
        let is_sequence = call("isinstance", vec![part_of_subject(node, path), kinds]);
        let length = call("len", vec![part_of_subject(node, path)]);
        let has_length = at(node, binary("==", length, at(node, Form::Number(patterns.len() as f64))));
        let items = patterns.iter().enumerate().map(|(index, &item)| self.pattern(item, &[path, &[index]].concat()));
        Some(joined_tests(node, "&&", [is_sequence, has_length].into_iter().chain(items).collect()))
    }

    /// Patterns that may or may not match. Whatever they capture is unknown.
    fn undecided(&self, patterns: &[Node<'_>], around: Node<'_>) -> Expr {
        let mut captures = Vec::new();
        let mut waiting = patterns.to_vec();
        while let Some(node) = waiting.pop() {
            let parts = children(node);
            match node.kind() {
                "identifier" => captures.push(assignment(node, self.0.name(node), at(node, Form::UNKNOWN))),
                "dotted_name" if parts.len() > 1 => {}
                // The first part names a class or an attribute.
                "class_pattern" | "keyword_pattern" => waiting.extend(parts.into_iter().skip(1)),
                _ => waiting.extend(parts),
            }
        }
        at(around, Form::Special(Special::Opaque, captures))
    }
}
