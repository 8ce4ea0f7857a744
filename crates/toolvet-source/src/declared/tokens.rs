//! Rust's macros and attributes, whose arguments the parser leaves as tokens.

use tree_sitter::Node;

use super::expressions::{Lowering, last_name, name_in_path, parse_type, scalar, span};
use super::tree::{Call, Expr, Form};
use crate::limits;
use crate::syntax::Span;

/// The tokens between the commas of a bracket.
fn groups(tree: Node<'_>) -> Vec<Vec<Node<'_>>> {
    let tokens: Vec<Node<'_>> =
        tree.children(&mut tree.walk()).filter(|token| !token.kind().contains("comment")).collect();
    let inner = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default();
    inner.split(|token| token.kind() == ",").filter(|group| !group.is_empty()).map(<[_]>::to_vec).collect()
}

impl Lowering<'_> {
    pub(super) fn macro_call(&self, name: &str, tokens: Node<'_>, depth: usize) -> Form {
        let mut call =
            self.with_tokens(Call { name: name.into(), span: span(tokens), ..Call::default() }, tokens, depth);
        match name {
            "concat" => Form::Join(call.positional),
            "vec" => Form::List(call.positional),
            "json" | "object" => call.positional.pop().map_or(Form::Unknown, |value| value.form),
            _ => {
                call.type_argument = Some(parse_type(self.written(tokens).trim_matches(['(', ')'])));
                Form::Call(Box::new(call))
            }
        }
    }

    pub(super) fn with_tokens(&self, mut call: Call, tree: Node<'_>, depth: usize) -> Call {
        for group in groups(tree) {
            match &group[..] {
                [key, equals, value @ ..] if equals.kind() == "=" => {
                    call.named.push((self.written(*key).into(), self.of_tokens(value, depth)))
                }
                value => call.positional.push(self.of_tokens(value, depth)),
            }
        }
        call
    }

    fn of_tokens(&self, tokens: &[Node<'_>], depth: usize) -> Expr {
        let ends = tokens.first().zip(tokens.last());
        let span =
            ends.map_or(Span::default(), |(first, last)| Span { start: first.start_byte(), end: last.end_byte() });
        let form = (depth < limits::NESTING).then(|| self.form_of_tokens(tokens, &self.text[span.range()], depth + 1));
        Expr { form: form.flatten().unwrap_or(Form::Unknown), span }
    }

    fn form_of_tokens(&self, tokens: &[Node<'_>], written: &str, depth: usize) -> Option<Form> {
        let (&last, before) = tokens.split_last()?;
        if last.kind() != "token_tree" {
            let is_text = before.is_empty() && last.kind().ends_with("string_literal");
            return if is_text {
                Some(Form::Text(self.string(written)))
            } else {
                scalar(written).map(Form::Scalar).or_else(|| name_in_path(written))
            };
        }
        let head = written[..written.len() - self.written(last).len()].trim();
        let entry = |group: &Vec<Node<'_>>| {
            let colon = group.iter().position(|token| token.kind() == ":")?;
            Some((self.of_tokens(&group[..colon], depth), self.of_tokens(&group[colon + 1..], depth)))
        };
        Some(match (head, head.strip_suffix('!')) {
            ("", _) if written.starts_with('{') => Form::Object(groups(last).iter().map(entry).collect::<Option<_>>()?),
            ("", _) if written.starts_with('[') => {
                Form::List(groups(last).iter().map(|item| self.of_tokens(item, depth)).collect())
            }
            (_, Some(name)) => self.macro_call(last_name(name), last, depth),
            _ => {
                let (path, types) =
                    head.split_once("::<").map_or((head, None), |(path, types)| (path, types.strip_suffix('>')));
                let Form::Name(owner, name) = name_in_path(path)? else { return None };
                let receiver = owner.map(|owner| Expr { form: Form::Name(None, owner), span: span(last) });
                let call =
                    Call { receiver, name, span: span(last), type_argument: types.map(parse_type), ..Call::default() };
                Form::Call(Box::new(self.with_tokens(call, last, depth)))
            }
        })
    }
}
