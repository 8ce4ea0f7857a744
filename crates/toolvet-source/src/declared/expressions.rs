//! Expressions and types. The three grammars name their nodes differently, so one function serves them all.

use tree_sitter::Node;

use super::Language;
use super::tree::{Call, Expr, Form, Type};
use crate::eval::texts::dedented;
use crate::limits;
use crate::syntax::Span;
use crate::syntax::strings::{self, Escapes};

pub(super) struct Lowering<'t> {
    pub(super) text: &'t str,
    pub(super) language: Language,
}

pub(super) fn span(node: Node<'_>) -> Span {
    Span { start: node.start_byte(), end: node.end_byte() }
}

/// Its named children, without comments.
pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.kind().contains("comment")).collect()
}

pub(super) fn last_name(path: &str) -> &str {
    path.rsplit(['.', ':']).next().unwrap_or(path).trim().trim_start_matches("r#").trim_start_matches('@')
}

pub(super) fn names_in(path: &str) -> Vec<String> {
    path.split(['.', ':']).map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect()
}

impl<'t> Lowering<'t> {
    pub(super) fn written(&self, node: Node<'_>) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    pub(super) fn field_text(&self, node: Node<'_>, field: &str) -> &'t str {
        node.child_by_field_name(field).map_or("", |child| self.written(child))
    }

    pub(super) fn expr(&self, node: Node<'_>, depth: usize) -> Expr {
        Expr { form: self.form(node, depth + 1).unwrap_or(Form::Unknown), span: span(node) }
    }

    fn form(&self, node: Node<'_>, depth: usize) -> Option<Form> {
        (depth <= limits::NESTING).then_some(())?;
        let field = |name| node.child_by_field_name(name);
        let all = |node| children(node).into_iter().map(|child| self.expr(child, depth)).collect();
        let written = self.written(node);
        Some(match node.kind() {
            "string_literal" | "raw_string_literal" | "verbatim_string_literal" => Form::Text(self.string(written)),
            "interpolated_string_expression" => self.interpolated(node, depth)?,
            "identifier" | "self" | "this" => Form::Name(None, last_name(written).into()),
            "scoped_identifier" | "field_access" | "member_access_expression" | "class_literal" => {
                name_in_path(written)?
            }
            "binary_expression" if self.field_text(node, "operator") == "+" => Form::Join(self.summands(node, depth)),
            "parenthesized_expression"
            | "reference_expression"
            | "try_expression"
            | "cast_expression"
            | "argument"
            | "array_creation_expression"
            | "interpolation" => {
                self.form(*children(node).iter().rfind(|child| child.kind() != "interpolation_brace")?, depth + 1)?
            }
            "array_expression" | "array_initializer" | "element_value_array_initializer" => Form::List(all(node)),
            "macro_invocation" => {
                self.macro_call(last_name(self.field_text(node, "macro")), *children(node).last()?, depth)
            }
            "call_expression" | "invocation_expression" => Form::Call(Box::new(self.with_arguments(
                self.callee(field("function")?, depth),
                field("arguments"),
                depth,
            ))),
            "method_invocation" => {
                let receiver = field("object").map(|object| self.expr(object, depth));
                let call = Call {
                    receiver,
                    name: self.field_text(node, "name").into(),
                    span: span(field("name")?),
                    ..Call::default()
                };
                Form::Call(Box::new(self.with_arguments(call, field("arguments"), depth)))
            }
            "object_creation_expression" | "struct_expression" | "annotation" | "marker_annotation" | "attribute" => {
                Form::Call(Box::new(self.construction(node, depth)?))
            }
            _ => Form::Scalar(scalar(written)?),
        })
    }

    /// A long text is a sum that leans to the left, and is laid flat here so that it has no depth.
    fn summands(&self, sum: Node<'_>, depth: usize) -> Vec<Expr> {
        let (mut parts, mut left) = (Vec::new(), Some(sum));
        while let Some(node) = left {
            let is_sum = node.kind() == "binary_expression" && self.field_text(node, "operator") == "+";
            parts.extend(
                if is_sum { node.child_by_field_name("right") } else { Some(node) }.map(|part| self.expr(part, depth)),
            );
            left = node.child_by_field_name("left").filter(|_| is_sum);
        }
        parts.reverse();
        parts
    }

    fn callee(&self, function: Node<'_>, depth: usize) -> Call {
        let type_argument = function.child_by_field_name("type_arguments").map(|list| parse_type(self.written(list)));
        let function = function.child_by_field_name("function").filter(|_| type_argument.is_some()).unwrap_or(function);
        let part = |names: [&str; 3]| names.into_iter().find_map(|name| function.child_by_field_name(name));
        let name = part(["field", "name", "name"]).unwrap_or(function);
        Call {
            receiver: part(["value", "path", "expression"]).map(|receiver| self.expr(receiver, depth)),
            name: self.written(name).into(),
            span: span(name),
            type_argument: type_argument.and_then(|mut list| list.arguments.pop()),
            ..Call::default()
        }
    }

    /// A constructor, a struct literal or an attribute. Each goes by the name of its type.
    pub(super) fn construction(&self, node: Node<'_>, depth: usize) -> Option<Call> {
        let parts = children(node);
        let name = node.child_by_field_name("type").or(node.child_by_field_name("name")).or(parts.first().copied())?;
        let own_name = parse_type(self.written(name)).name;
        let own_name =
            own_name.strip_suffix("Attribute").filter(|_| self.language == Language::CSharp).unwrap_or(&own_name);
        let call = Call { name: own_name.into(), span: span(node), ..Call::default() };
        let arguments = parts.into_iter().find(|part| part.kind().ends_with("_list") || part.kind() == "token_tree");
        Some(match arguments.filter(|list| list.kind() == "token_tree") {
            Some(tokens) => self.with_tokens(call, tokens, depth),
            None => self.with_arguments(call, arguments, depth),
        })
    }

    fn with_arguments(&self, mut call: Call, list: Option<Node<'_>>, depth: usize) -> Call {
        for argument in list.map(children).unwrap_or_default() {
            let parts = children(argument);
            let pair = match (argument.kind(), &parts[..]) {
                ("attribute_argument", [inner]) if inner.kind() == "assignment_expression" => children(*inner),
                ("shorthand_field_initializer", [name]) => vec![*name, *name],
                ("attribute_argument" | "element_value_pair" | "field_initializer", _) => parts,
                _ => vec![argument],
            };
            match pair[..] {
                [key, value] => call.named.push((self.written(key).into(), self.expr(value, depth))),
                [value] => call.positional.push(self.expr(value, depth)),
                _ => {}
            }
        }
        call
    }

    /// C#'s `$"…{name}…"`. The raw and the verbatim form are not known.
    fn interpolated(&self, node: Node<'_>, depth: usize) -> Option<Form> {
        let written = self.written(node);
        (written.starts_with("$\"") && !written.starts_with("$\"\"\"")).then_some(())?;
        let part = |child: Node<'_>| match child.kind() {
            "interpolation" => Some(self.expr(child, depth)),
            "string_content" | "escape_sequence" => {
                let text = self.unescaped(self.written(child)).replace("{{", "{").replace("}}", "}");
                Some(Expr { form: Form::Text(text), span: span(child) })
            }
            _ => None,
        };
        Some(Form::Join(children(node).into_iter().filter_map(part).collect()))
    }

    fn unescaped(&self, written: &str) -> String {
        let escapes = match self.language {
            Language::Rust => Escapes::Rust,
            Language::Java | Language::CSharp => Escapes::Java,
        };
        strings::unescaped(written, escapes)
    }

    pub(super) fn string(&self, written: &str) -> String {
        let written = written.replace("\r\n", "\n");
        let inner = |quotes: usize| {
            let (start, end) = (
                written.find('"').unwrap_or(0) + quotes,
                written.rfind('"').map_or(0, |end| (end + 1).saturating_sub(quotes)),
            );
            written.get(start..end).unwrap_or_default()
        };
        let quotes = written.bytes().take_while(|&byte| byte == b'"').count();
        match self.language {
            Language::Rust if written.starts_with('r') => inner(1).into(),
            Language::CSharp if written.starts_with('@') => inner(1).replace("\"\"", "\""),
            Language::CSharp if quotes > 2 => text_block(inner(quotes)).trim_end_matches('\n').into(),
            Language::Java if quotes > 2 => self.unescaped(&text_block(inner(3))),
            _ => self.unescaped(inner(1)),
        }
    }
}

/// The lines of a text between triple quotes, without the indent that they share with its closing quotes.
fn text_block(inner: &str) -> String {
    let lines = inner.split_once('\n').map_or(inner, |(_, lines)| lines);
    let mut text = dedented(&format!("{lines}|"));
    text.pop();
    Vec::from_iter(text.split('\n').map(str::trim_end)).join("\n")
}

pub(super) fn name_in_path(path: &str) -> Option<Form> {
    path.chars().all(|c| c.is_alphanumeric() || "_.:#".contains(c) || c.is_whitespace()).then_some(())?;
    let mut names = path.rsplit(['.', ':']).map(str::trim).filter(|name| !name.is_empty());
    let name = names.next()?;
    Some(Form::Name(names.next().map(String::from), name.into()))
}

/// A number, a flag or null, in the spelling of any of the languages.
pub(super) fn scalar(written: &str) -> Option<serde_json::Value> {
    if written.len() > 40 {
        return None;
    }
    let is_number = written.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let digits = written.split(['u', 'i', 'f', 'F', 'l', 'L', 'd', 'D', 'm', 'M', 'U']).next().filter(|_| is_number);
    serde_json::from_str(&digits.unwrap_or(written).replace('_', "")).ok()
}

/// `a.b.List<int?>[]`, and the like.
pub(super) fn parse_type(written: &str) -> Type {
    type_within(written, 0)
}

fn type_within(written: &str, depth: usize) -> Type {
    let written = written.trim();
    let around = |name: &str, inner: &str| Type::around(name, type_within(inner, depth + 1));
    if depth > 16 {
        return Type::default();
    }
    if let Some(inner) = written.strip_suffix('?') {
        return around("?", inner);
    }
    if let Some(inner) = written.strip_suffix("[]").or_else(|| written.strip_prefix('[')?.split([';', ']']).next()) {
        return around("[]", inner);
    }
    let (path, inner) =
        written.split_once('<').map_or((written, ""), |(path, rest)| (path, rest.strip_suffix('>').unwrap_or(rest)));
    let mut open = 0;
    let arguments = inner.split(|c| {
        open += i32::from("<(".contains(c)) - i32::from(">)".contains(c));
        c == ',' && open == 0
    });
    let arguments = arguments.filter(|argument| !argument.trim().is_empty() && !argument.trim().starts_with('\''));
    // The last word leaves out `&'a`, `mut` and `? extends`.
    let full_name = path.trim_end_matches(':').rsplit([' ', '&']).next().unwrap_or(path);
    let mut path = names_in(full_name);
    path.pop();
    let arguments = arguments.map(|argument| type_within(argument, depth + 1)).collect();
    Type { name: last_name(full_name).into(), arguments, path }
}
