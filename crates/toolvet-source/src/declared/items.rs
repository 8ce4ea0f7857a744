//! Parses a file, and gathers what it declares.

use std::sync::Arc;

use toolvet_core::syntax::lines::with_line_feeds;
use toolvet_core::syntax::source::Source;
use tree_sitter::Node;

use super::expressions::{Lowering, children, last_name, names_in, parse_type, span};
use super::tree::{Call, Constant, Expr, Form, Item, ItemKind, Type, Unit};
use super::{Language, csharp, text};
use crate::limits;
use crate::syntax::{Layout, Span};
use crate::text::whole_matches;

/// An import with a longer path is not followed.
const MOST_NAMES: usize = 16;

pub(super) fn parse(path: &str, source: Source, language: Language) -> Option<Unit> {
    let grammar = match language {
        Language::Rust => tree_sitter_rust::LANGUAGE,
        Language::Java => tree_sitter_java::LANGUAGE,
        Language::CSharp => tree_sitter_c_sharp::LANGUAGE,
    };
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let source = Arc::new(source);
    let tree = parser.parse(text::for_parser(&with_line_feeds(source.text()), language), None)?;
    let root = tree.root_node();
    let comment_at = |(at, _)| {
        let node = root.named_descendant_for_byte_range(at, at + 1).filter(|node| node.kind().contains("comment"))?;
        Some(Span {
            start: node.start_byte(),
            end: node.start_byte() + source.text()[node.byte_range()].trim_end().len(),
        })
    };
    let comments = source.text().match_indices("toolvet:").filter_map(comment_at);
    let directives = comments.flat_map(|comment| text::over_attributes(source.text(), comment)).collect();
    let unit = Unit {
        layout: Arc::new(Layout::without_edits(path, source.clone(), directives)),
        constants: Default::default(),
        assigned: Default::default(),
        types: Vec::new(),
        functions: Vec::new(),
        chains: Vec::new(),
        imports: Default::default(),
        unread: Vec::new(),
        error: None,
    };
    let mut gatherer = Gatherer { lowering: Lowering { text: source.text(), language }, unit };
    gatherer.visit(root, &[], &Scope { span: span(root), owner: Some(String::new()) }, 0);
    Some(gatherer.unit)
}

/// What a declaration stands in. See [`Constant`].
struct Scope {
    span: Span,
    owner: Option<String>,
}

struct Gatherer<'t> {
    lowering: Lowering<'t>,
    unit: Unit,
}

/// Each named child, with the comments and the attributes that stand right before it.
fn with_preambles(parent: Node<'_>) -> Vec<(Node<'_>, Vec<Node<'_>>)> {
    let (mut all, mut preamble) = (Vec::new(), Vec::new());
    for child in parent.named_children(&mut parent.walk()) {
        if child.kind().contains("comment") || child.kind() == "attribute_item" {
            preamble.push(child);
        } else {
            all.push((child, std::mem::take(&mut preamble)));
        }
    }
    all
}

fn marks_a_test(attribute: &str) -> bool {
    let needs_test = attribute.starts_with("#[cfg(all(")
        && !attribute.contains("not(test)")
        && whole_matches(attribute, "test").any(|at| !attribute[..at].ends_with(['"', '-']));
    needs_test || matches!(attribute, "#[cfg(test)]" | "#[test]" | "#[tokio::test]")
}

fn marks_a_tool(code: &str) -> bool {
    ["#[tool", "@Tool", "@McpTool", "[McpServerTool"].iter().any(|mark| code.contains(mark))
}

/// The attributes within `cfg_attr`, as if its condition held. Any other stands for itself.
fn unconditional(attribute: Call) -> Vec<Call> {
    if attribute.name != "cfg_attr" {
        return vec![attribute];
    }
    let inner = attribute.positional.into_iter().filter_map(|inner| match inner.form {
        Form::Call(call) => Some(*call),
        Form::Name(_, name) => Some(Call { name, span: inner.span, ..Call::default() }),
        _ => None,
    });
    inner.collect()
}

impl Gatherer<'_> {
    fn visit(&mut self, node: Node<'_>, preamble: &[Node<'_>], scope: &Scope, depth: usize) {
        let written = self.lowering.written(node);
        let is_for_tests = preamble.iter().any(|&line| marks_a_test(self.lowering.written(line)));
        if is_for_tests || depth > 4 * limits::NESTING {
            return;
        }
        // An error within a body may also be syntax that is newer than the parser.
        if node.is_error()
            && (scope.owner.is_some() || marks_a_tool(written) || self.lowering.language.may_define_tools(written))
        {
            self.unit.error.get_or_insert(span(node));
        }
        // A body that is half typed may swallow the tools after it.
        if node.kind() == "block" && node.has_error() && marks_a_tool(written) {
            self.unit.error.get_or_insert(span(node));
        }
        let inner = self.note(node, preamble, scope);
        for (child, preamble) in with_preambles(node) {
            self.visit(child, &preamble, inner.as_ref().unwrap_or(scope), depth + 1);
        }
    }

    /// Notes what the node declares. It gives the scope that the node opens, if any.
    fn note(&mut self, node: Node<'_>, preamble: &[Node<'_>], scope: &Scope) -> Option<Scope> {
        let field = |name| node.child_by_field_name(name);
        let of_type = |name: &str| Some(Scope { span: span(node), owner: Some(name.into()) });
        match node.kind() {
            "struct_item" | "enum_item" | "type_item" | "class_declaration" | "record_declaration"
            | "struct_declaration" | "enum_declaration" => {
                self.unit.types.extend(self.of_type(node, preamble));
                return of_type(self.lowering.field_text(node, "name"));
            }
            "mod_item" | "interface_declaration" => return of_type(self.lowering.field_text(node, "name")),
            "impl_item" => return of_type(&parse_type(self.lowering.field_text(node, "type")).name),
            "function_item" | "method_declaration" => {
                self.note_function(node, preamble, scope);
                return Some(Scope { span: span(node), owner: None });
            }
            "constructor_declaration" | "lambda_expression" | "closure_expression" => {
                return Some(Scope { span: span(node), owner: None });
            }
            "const_item" | "static_item" | "let_declaration" => {
                self.note_constant(field("name").or(field("pattern"))?, field("value"), scope)
            }
            "variable_declarator" => {
                self.note_constant(field("name")?, children(node).into_iter().skip(1).last(), scope)
            }
            "parameter" | "formal_parameter" => self.note_constant(field("name").or(field("pattern"))?, None, scope),
            "assignment_expression" | "compound_assignment_expr" if scope.owner.is_none() => {
                self.unit.assigned.insert(last_name(self.lowering.field_text(node, "left")).into());
            }
            "use_declaration" | "import_declaration" => self.note_imports(children(node).pop()?, &[]),
            "macro_definition" if marks_a_tool(self.lowering.written(node)) => self.unit.unread.push(span(node)),
            "identifier" if self.lowering.written(node).ends_with(csharp::LISTER) => self.unit.unread.push(span(node)),
            "call_expression"
            | "struct_expression"
            | "method_invocation"
            | "object_creation_expression"
            | "invocation_expression" => self.note_chain(node),
            _ => {}
        }
        None
    }

    /// `outer` is the path before the braces that the import stands in.
    fn note_imports(&mut self, import: Node<'_>, outer: &[String]) {
        let (own, list) = (import.child_by_field_name("path"), import.child_by_field_name("list"));
        let written = if list.is_some() {
            own.map_or("", |own| self.lowering.written(own))
        } else {
            self.lowering.written(import)
        };
        let mut path = [outer, &names_in(written)].concat();
        match list {
            Some(list) if own.is_some() && path.len() < MOST_NAMES => {
                children(list).into_iter().for_each(|inner| self.note_imports(inner, &path))
            }
            _ => self.unit.imports.extend(path.pop().map(|name| (name, path))),
        }
    }

    fn note_constant(&mut self, name: Node<'_>, value: Option<Node<'_>>, scope: &Scope) {
        let value = value.map_or(Expr { form: Form::Unknown, span: span(name) }, |value| self.lowering.expr(value, 0));
        let constant = Constant { scope: scope.span, owner: scope.owner.clone(), value };
        self.unit.constants.entry(self.lowering.written(name).into()).or_default().push(constant);
    }

    fn note_chain(&mut self, node: Node<'_>) {
        let written = self.lowering.written(node);
        let start = written[..written.floor_char_boundary(200)].split(['(', '{']).next().unwrap_or_default();
        // The shorter chains within one start where it does.
        let is_within_the_last = self.unit.chains.last().is_some_and(|last| last.span.start == node.start_byte());
        if (start.contains("Tool") || start.ends_with(".setName") || start.ends_with(".name")) && !is_within_the_last {
            self.unit.chains.push(self.lowering.expr(node, 0));
        }
    }

    fn note_function(&mut self, node: Node<'_>, preamble: &[Node<'_>], scope: &Scope) -> Option<()> {
        let mut function = self.member(node, preamble)?;
        function.members = self.members(node.child_by_field_name("parameters")?);
        let body = node.child_by_field_name("body").map(children).unwrap_or_default();
        if let ([], [.., last]) = (&function.members[..], &body[..]) {
            let value = if last.kind() == "return_statement" { children(*last).pop() } else { Some(*last) };
            let is_only_way_out = self.lowering.written(node).matches("return ").count()
                <= usize::from(last.kind() == "return_statement");
            self.note_constant(node.child_by_field_name("name")?, value.filter(|_| is_only_way_out), scope);
        }
        self.unit.functions.extend(Some(function).filter(|function| !function.attributes.is_empty()));
        Some(())
    }

    fn of_type(&self, node: Node<'_>, preamble: &[Node<'_>]) -> Option<Item> {
        let mut item = self.member(node, preamble)?;
        let parts = children(node);
        let lists =
            parts.iter().filter(|part| ["_list", "_body", "parameters"].iter().any(|end| part.kind().ends_with(end)));
        let is_record = node.kind() == "record_declaration";
        // The parameters of a class in C# are for its constructor, and no fields.
        item.members = lists
            .filter(|list| is_record || list.kind() != "parameter_list")
            .flat_map(|&list| self.members(list))
            .collect();
        let base = parts
            .iter()
            .find(|part| matches!(part.kind(), "superclass" | "base_list"))
            .and_then(|&list| children(list).first().copied());
        let wrapped = parts
            .iter()
            .find(|part| part.kind() == "ordered_field_declaration_list")
            .and_then(|list| list.child_by_field_name("type"));
        item.declared = item.declared.or(base.or(wrapped).map(|other| parse_type(self.lowering.written(other))));
        item.kind = match node.kind() {
            "enum_item" | "enum_declaration" => ItemKind::Enum,
            kind if kind == "type_item" || wrapped.is_some() => ItemKind::Alias,
            _ => ItemKind::Record,
        };
        Some(item)
    }

    /// The parameters, the fields or the variants in a list.
    fn members(&self, list: Node<'_>) -> Vec<Item> {
        let is_member = |node: Node<'_>| match node.kind() {
            "parameter"
            | "formal_parameter"
            | "spread_parameter"
            | "enum_variant"
            | "enum_constant"
            | "enum_member_declaration" => true,
            "field_declaration" if self.lowering.language != Language::CSharp => !self.has_modifier(node, "static"),
            "property_declaration" => self.has_modifier(node, "public") && !self.has_modifier(node, "static"),
            _ => false,
        };
        let members = with_preambles(list).into_iter().filter(|(node, _)| is_member(*node));
        members.flat_map(|(node, preamble)| self.each_declared(node, &preamble)).collect()
    }

    /// Java's `int width, height;` declares two fields.
    fn each_declared(&self, node: Node<'_>, preamble: &[Node<'_>]) -> Vec<Item> {
        let mut cursor = node.walk();
        let later = node.children_by_field_name("declarator", &mut cursor).skip(1).filter_map(|declarator| {
            let name = declarator.child_by_field_name("name")?;
            Some(Item { name: self.lowering.written(name).into(), span: span(name), ..self.member(node, preamble)? })
        });
        self.member(node, preamble).into_iter().chain(later).collect()
    }

    fn has_modifier(&self, node: Node<'_>, word: &str) -> bool {
        let modifiers = children(node).into_iter().filter(|part| part.kind().starts_with("modifier"));
        modifiers.flat_map(|part| self.lowering.written(part).split_whitespace()).any(|own| own == word)
    }

    fn member(&self, node: Node<'_>, preamble: &[Node<'_>]) -> Option<Item> {
        let field = |name| node.child_by_field_name(name);
        // Java's `String... names` has its type and its declarator last, in no fields.
        let mut of_varargs = if node.kind() == "spread_parameter" { children(node) } else { Vec::new() };
        let declarator = field("declarator").or(of_varargs.pop());
        let name = field("name").or(field("pattern")).or_else(|| declarator?.child_by_field_name("name"))?;
        let as_type = |written| parse_type(self.lowering.written(written));
        let declared = field("type").or(field("return_type")).or(field("returns")).map(as_type);
        let declared = declared.or(of_varargs.pop().map(|item| Type::around("[]", as_type(item))));
        let after_name = children(node)
            .pop()
            .filter(|last| node.kind() == "parameter" && self.lowering.language == Language::CSharp && *last != name);
        let has_data = node.kind() == "enum_variant" && field("body").is_some();
        Some(Item {
            kind: if has_data { ItemKind::Record } else { ItemKind::Other },
            name: last_name(self.lowering.written(name)).into(),
            span: span(name),
            attributes: self.attributes(node, preamble),
            doc: self.doc(preamble),
            declared,
            is_required: self.has_modifier(node, "required") || (node.kind() == "parameter" && after_name.is_none()),
            default: after_name.map(|value| self.lowering.expr(value, 0)),
            members: Vec::new(),
        })
    }

    fn attributes(&self, node: Node<'_>, preamble: &[Node<'_>]) -> Vec<Call> {
        let holders = preamble.iter().copied().chain(children(node));
        let holders = holders.filter(|part| matches!(part.kind(), "attribute_item" | "attribute_list" | "modifiers"));
        let is_attribute = |part: &Node<'_>| matches!(part.kind(), "attribute" | "annotation" | "marker_annotation");
        holders
            .flat_map(children)
            .filter(is_attribute)
            .filter_map(|attribute| self.lowering.construction(attribute, 0))
            .flat_map(unconditional)
            .collect()
    }

    /// The lines that start with `///`, or in Rust a comment that starts with `/**`.
    fn doc(&self, preamble: &[Node<'_>]) -> Option<(String, Span)> {
        let block = |&comment: &Node<'_>| {
            let lines = self.lowering.written(comment).strip_prefix("/**")?.strip_suffix("*/")?.lines();
            let lines = Vec::from_iter(lines.map(|line| line.trim().trim_start_matches('*').trim_start()));
            Some((lines.join("\n").trim().to_string(), span(comment)))
        };
        if let Some(doc) = preamble.iter().find_map(block).filter(|_| self.lowering.language == Language::Rust) {
            return Some(doc);
        }
        let line = |&comment: &Node<'_>| {
            let text =
                self.lowering.written(comment).strip_prefix("///").filter(|text| !text.starts_with('/'))?.trim_end();
            Some((
                text.strip_prefix(' ').unwrap_or(text),
                comment.start_byte(),
                comment.start_byte() + "///".len() + text.len(),
            ))
        };
        let lines: Vec<_> = preamble.iter().filter_map(line).collect();
        let span = Span { start: lines.first()?.1, end: lines.last()?.2 };
        Some((Vec::from_iter(lines.into_iter().map(|(text, ..)| text)).join("\n").trim().into(), span))
    }
}
